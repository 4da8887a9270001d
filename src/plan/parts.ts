import { groupBy, perList } from '../collections.ts';
import { ranksOf, storiesOf } from './stories.ts';
import type { Workload } from './workload.ts';

/**
 * Cuts the open tasks where a round must end: at each checkpoint and, with hand-overs, where tasks wait for a person.
 * Each part is in running order, and needs nothing of a later one.
 */
export function partsOf(workload: Workload): number[][] {
  const { open, settings } = workload;
  const parts = settings.checkpoints ? byStory(workload) : [open];
  return parts
    .flatMap((part) => (settings.handovers ? byPerson(workload, part) : [part]))
    .filter((part) => part.length > 0);
}

/** A story's part has its tasks, the shared phases above it, and whatever else they need. The rest comes last. */
function byStory({ graph: { tasks }, open, nearest }: Workload): number[][] {
  const ranks = ranksOf(tasks);
  const stories = [...storiesOf(tasks).values()].sort((a, b) => ranks[a[0]!]! - ranks[b[0]!]!);
  const numbers = tasks.map(() => stories.length);
  stories.forEach((own, number) => {
    for (const task of own) numbers[task] = Math.min(numbers[task]!, number);
  });
  for (let task = tasks.length - 1, below = stories.length; task >= 0; task--) {
    if (numbers[task]! < stories.length) below = Math.min(below, numbers[task]!);
    else if (!tasks[task]!.phase.closing) numbers[task] = below;
  }
  for (const task of open.toReversed())
    for (const need of nearest[task]!) numbers[need] = Math.min(numbers[need]!, numbers[task]!);
  return grouped(open, (task) => numbers[task]!);
}

/** All that can be done without the person comes before the pause. */
function byPerson({ graph: { tasks }, nearest }: Workload, part: number[]): number[][] {
  const numbers = new Map<number, number>();
  const after = (pause: number) =>
    perList((needs: readonly number[]) =>
      needs.reduce((last, need) => Math.max(last, (numbers.get(need) ?? -1) + (tasks[need]!.manual ? pause : 0)), 0),
    );
  const [forPerson, forAgent] = [after(0), after(1)];
  for (const task of part) numbers.set(task, (tasks[task]!.manual ? forPerson : forAgent)(nearest[task]!));
  return grouped(part, (task) => numbers.get(task)!);
}

const grouped = (tasks: number[], numberOf: (task: number) => number) =>
  [...groupBy(tasks, numberOf)].sort(([a], [b]) => a - b).map(([, group]) => group);
