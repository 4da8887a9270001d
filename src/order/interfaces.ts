// The rules that hold once interfaces are agreed: an import is no reason to wait, and what shares a file shares a lane.

import { posix } from 'node:path';
import { groupBy } from '../collections.ts';
import { isTestPath } from '../read/path-words.ts';
import type { Task } from '../read/task-list.ts';
import { Bits } from './bits.ts';
import { isFile } from './claims.ts';
import type { Corrections } from './corrections.ts';
import { PathMap } from './overlap.ts';
import { phaseWaits, writesUnknown } from './position.ts';
import type { Cause, Precedence } from './precedence.ts';

/** Why two tasks go to one lane. */
export interface Tie {
  task: number;
  other: number;
  detail: string;
}

const RUNS = /^(?:re-?)?(?:run|execute)$/;
const NAMES_A_CHECK = /\b(?:tests?|suites?|lint\w*|type[ -]?check\w*|builds?|compil\w+|coverage)\b|テスト|测试/i;
const NAMES_A_RESULT = /\b(?:pass\w*|fail\w*|green|red|succe\w+|coverage)\b/i;
/** Runs that a project's ordinary checks leave out, and commands that change files. */
const GOES_FURTHER =
  /\b(?:quickstart|manual\w*|e2e|end-to-end|smoke|bench\w*|performance|load|browser|docker|migrat\w+|generat\w+|format(?:ting|ter)?)\b(?![ :-]+check)/i;

/** Whether a task does no more than run the project's checks. If so it is ticked with nobody doing it, so doubt means no. */
export function onlyRunsChecks({ checkOnly, manual, wholeTree, verb, description }: Task): boolean {
  if (!checkOnly || manual || GOES_FURTHER.test(description)) return false;
  const runs = RUNS.test(verb);
  return NAMES_A_CHECK.test(description) ? runs || NAMES_A_RESULT.test(description) : runs && wholeTree;
}

/** It works on files of its own, and may do so beside others. Looking at a named file counts, since it may end in a fix. */
export const isWriter = ({ wholeTree, manual, checkOnly, installs, writes, verb }: Task) =>
  !wholeTree && !manual && (!checkOnly || installs || (writes.length > 0 && !RUNS.test(verb)));

type Ordered = { tasks: Task[]; order: Precedence; metByChecks: Set<number> };

/**
 * Makes each of `some` pending tasks that ranges over others' work follow it: a whole-tree task, a check or a person's task
 * follows all the writing, and a task on a folder follows the writing in it. One that stands above all of that work
 * prepares it and does not wait, unless it could get in a writer's way. What needs such a task still comes after it.
 * With `aboveOnly` it waits just for what its place in the list implies, which is what a part of the list must include.
 * Returns the tasks that follow.
 */
export function followWriting({ tasks, order, metByChecks }: Ordered, some: number[], aboveOnly = false): number[] {
  const among = some.filter((task) => !tasks[task]!.done && !metByChecks.has(task)).sort((a, b) => a - b);
  const none = () => new Bits(tasks.length);
  const [writers, alone, byPath] = [none(), none(), new PathMap<Bits>()];
  for (const task of among.filter((each) => isWriter(tasks[each]!))) {
    writers.add(task);
    for (const path of tasks[task]!.writes) byPath.at(path, none).add(task);
  }
  const followers = among.filter((task) => {
    const { id, line, phase, writes, wholeTree, manual } = tasks[task]!;
    const folders = writers.has(task) ? writes.filter((path) => !isFile(path)) : undefined;
    if (folders && (folders.length === 0 || tasks[task]!.installs)) return false;
    const inside = folders?.flatMap((folder) => byPath.overlapping(folder));
    const range = (inside?.reduce((all, { value }) => all.addAll(value), none()) ?? writers.copy())
      .delete(task)
      .members();
    const mayLead = folders || (!wholeTree && !manual && writes.length === 0);
    if (mayLead && !(range[0]! < task)) return false;
    const on = aboveOnly ? range.filter((other) => other < task && phaseWaits(phase, tasks[other]!.phase)) : range;
    const detail = folders ? `it may change their files in ${folders[0]}` : `${id} follows the writing`;
    order.add({ task, on: new Bits(tasks.length, on), reason: folders ? 'same file' : 'whole tree', detail, line });
    return true;
  });
  if (aboveOnly) return followers;
  // Nothing runs beside a task on the whole tree, not even a check. A person may look while the others run.
  const sweeping = none();
  for (const task of followers.filter((each) => !writers.has(each) && !tasks[each]!.manual)) {
    const { wholeTree, line } = tasks[task]!;
    const detail = 'nothing runs beside a task that works on the whole tree';
    order.add({ task, on: (wholeTree ? alone : sweeping).copy(), reason: 'whole tree', detail, line });
    alone.add(task);
    if (wholeTree) sweeping.add(task);
  }
  return followers;
}

/** The ties that always hold. A task that writes several files is tied by the first that an earlier task writes. */
export function tiesOf(tasks: Task[], { entries }: Corrections, sameFile: Cause[]): Tie[] {
  const writes = (task: number) => !tasks[task]!.done && isWriter(tasks[task]!);
  const ties = new Map<number, Tie>();
  for (const { task, on, detail } of sameFile) {
    const other = ties.has(task) ? undefined : on.members().find(writes);
    if (other !== undefined) ties.set(task, { task, other, detail });
  }
  const writers = [...tasks.keys()].filter(writes);
  const firstIn = new Map<string, number>();
  const guessed = writers.flatMap((task, at): Tie[] => {
    const [own, other] = [tasks[task]!, writers[at - 1]];
    const isPlaced = ties.has(task) || entries.get(task)?.with;
    if (writesUnknown(own) && !isPlaced && other !== undefined && tasks[other]!.section === own.section)
      return [{ task, other, detail: `${own.id} names no file, so it probably goes on with the task above it` }];
    return own.writes.flatMap((path) => {
      if (!isFile(path) && !firstIn.has(path)) firstIn.set(path, task);
      return firstIn.has(path) ? [{ task, other: firstIn.get(path)!, detail: `both write in ${path}` }] : [];
    });
  });
  const given = [...entries].flatMap(([task, entry]) =>
    (entry.with ?? []).map((other) => ({ task, other, detail: 'the review puts them together' })),
  );
  const tests = testTies(tasks, writers).filter(({ task }) => !entries.get(task)?.with);
  return [...ties.values(), ...guessed, ...tests, ...given].filter(
    ({ task, other }) => task !== other && writes(task) && writes(other),
  );
}

/** A test goes with the source file of its name. Of several, it takes the one that its path is most like, then the nearest. */
export function testTies(tasks: Task[], writers: number[]): Tie[] {
  const stemOf = (path: string) =>
    posix
      .basename(path)
      .replace(/\..*/, '')
      .replace(/^test_|[_-](?:test|spec)s?$|Tests?$/, '');
  const keyOf = (path: string) => stemOf(path).replace(/[_-]/g, '').toLowerCase();
  const firsts = new Map<string, number>();
  for (const task of writers) for (const path of tasks[task]!.writes) if (!firsts.has(path)) firsts.set(path, task);
  const files = [...firsts.keys()].filter((path) => isFile(path) && !/\.(?:md|json|ya?ml)$/.test(path) && keyOf(path));
  const code = files.filter((path) => !isTestPath(path));
  const sources = groupBy(code, keyOf);
  return files.filter(isTestPath).flatMap((test) => {
    const task = firsts.get(test)!;
    const likeness = (path: string) =>
      Number(stemOf(path) === stemOf(test)) + path.split('/').filter((folder) => test.includes(`${folder}/`)).length;
    const distance = (path: string) => Math.abs(firsts.get(path)! - task);
    const [source] = (sources.get(keyOf(test)) ?? []).toSorted(
      (a, b) => likeness(b) - likeness(a) || distance(a) - distance(b),
    );
    return source ? [{ task, other: firsts.get(source)!, detail: `${test} tests ${source}` }] : [];
  });
}

/** A shortest chain of ties between two tasks; empty if there is none. */
export function tiesBetween(ties: Tie[], from: number, to: number): Tie[] {
  const chains = new Map<number, Tie[]>([[from, []]]);
  for (const [reached, chain] of chains) {
    for (const tie of ties) {
      const next = tie.task === reached ? tie.other : tie.other === reached ? tie.task : reached;
      if (!chains.has(next)) chains.set(next, [...chain, tie]);
    }
  }
  return chains.get(to) ?? [];
}
