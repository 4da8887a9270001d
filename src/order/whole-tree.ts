import type { Phase } from '../read/phases.ts';
import type { Task } from '../read/task-list.ts';
import { Bits } from './bits.ts';
import { phaseWaits } from './position.ts';
import type { Precedence } from './precedence.ts';

/** A baseline run, or one that must see tests fail, means nothing if later work overtakes it. */
const keepsPlace = ({ phase, description }: Task, first: Phase) =>
  phase === first || /\b(?:baseline|before|fail|failing|red)\b/i.test(description);

const isDocument = (path: string) => /\.(?:md|rst|adoc)$|^docs?\/$/i.test(path);

/** Work that a whole-tree check does not see: a person's own check, and documentation unless the check is about that. */
const isAside = ({ manual, wholeTree, writes }: Task) =>
  !wholeTree && (writes.length > 0 ? writes.every(isDocument) : manual);
const seesAll = ({ checkOnly, description }: Task) =>
  !checkOnly || /\b(?:format|prettier|markdown|doc|link|spell|readme)/i.test(description);

/**
 * Orders each whole-tree task against every task that it could see, so that none of those runs beside it.
 * It waits for what stands above it, except in a story that runs side by side with its own. What stands below waits
 * for it, except in such a story or where a review says that it is not needed. Against those it goes as late as it
 * can, so that whole-tree tasks gather instead of each stopping every lane.
 */
export function isolateWholeTree(tasks: Task[], order: Precedence, reviewed: Bits): void {
  const pending = tasks.flatMap((task, at) => (task.done ? [] : [at]));
  const sweeping = pending.filter((task) => tasks[task]!.wholeTree);
  if (sweeping.length === 0) return;
  const aside = Bits.where(tasks, isAside);
  const blind = Bits.where(tasks, (task) => task.wholeTree && !seesAll(task));
  const wait = (task: number, on: Bits) => {
    const { wholeTree, id, line } = tasks[task]!;
    if (blind.has(task)) on.deleteAll(aside);
    // A person's check that stands below is of the finished tree.
    if (aside.has(task) && !tasks[task]!.manual) on.deleteAll(blind);
    const detail = wholeTree
      ? `${id} works on the whole tree`
      : 'nothing runs beside a task that works on the whole tree';
    order.add({ task, on, reason: 'whole tree', detail, line });
  };

  for (const task of pending) {
    const { phase, wholeTree } = tasks[task]!;
    const mayPass = (other: number) => !wholeTree && reviewed.has(task) && !keepsPlace(tasks[other]!, tasks[0]!.phase);
    const above = (wholeTree ? pending : sweeping).filter(
      (other) => other < task && phaseWaits(phase, tasks[other]!.phase) && !mayPass(other),
    );
    wait(task, new Bits(tasks.length, above));
  }

  // A task's stage is the length of the longest chain of whole-tree tasks before it.
  const sequence = order.sequence().filter((task) => !tasks[task]!.done);
  const stage = new Int32Array(tasks.length);
  for (const task of sequence) {
    for (const other of sweeping)
      if (order.precedes(other, task)) stage[task] = Math.max(stage[task]!, stage[other]! + 1);
  }
  const rank = (task: number) => stage[task]! * 2 + Number(tasks[task]!.wholeTree);
  const [earlier, earlierSweeping] = [new Bits(tasks.length), new Bits(tasks.length)];
  for (const task of sequence.sort((a, b) => rank(a) - rank(b))) {
    wait(task, (tasks[task]!.wholeTree ? earlier : earlierSweeping).copy());
    earlier.add(task);
    if (tasks[task]!.wholeTree) earlierSweeping.add(task);
  }
}
