import { perList } from '../collections.ts';

/**
 * The heaviest chain of the `open` tasks, which are in running order. `endOf` is the earliest time by which some of them
 * can all be done.
 */
export function criticalPath(open: number[], nearest: (readonly number[])[], effortOf: (task: number) => number) {
  const finish = new Map<number | undefined, number>([[undefined, 0]]);
  const latest = perList((tasks: readonly number[]) =>
    tasks.reduce<number | undefined>((best, task) => (finish.get(task)! > finish.get(best)! ? task : best), undefined),
  );
  const endOf = (tasks: readonly number[]) => finish.get(latest(tasks))!;
  for (const task of open) finish.set(task, endOf(nearest[task]!) + effortOf(task));
  const path: number[] = [];
  for (let task = latest(open); task !== undefined; task = latest(nearest[task]!)) path.push(task);
  return { path: path.reverse(), endOf };
}
