import type { BoardTask } from './board.ts';

/** Computes once for each long array. Thousands of tasks may share one list of needs that is as long. */
export function perList<Item, Result>(compute: (list: readonly Item[]) => Result): (list: readonly Item[]) => Result {
  const known = new Map<readonly Item[], Result>();
  return (list) => {
    if (list.length < 16) return compute(list);
    if (!known.has(list)) known.set(list, compute(list));
    return known.get(list)!;
  };
}

/** For each task, the effort of the heaviest chain that starts with it. */
export function tailsOf(tasks: readonly BoardTask[]): number[] {
  const tails = tasks.map(() => 0);
  let longest = 0;
  for (let task = tasks.length - 1; task >= 0; task--) {
    const { needs, effort } = tasks[task]!;
    tails[task]! += effort;
    longest = Math.max(longest, tails[task]!);
    if (tasks[task - 1]?.needs === needs) continue;
    for (const need of needs) tails[need] = Math.max(tails[need]!, longest);
    longest = 0;
  }
  return tails;
}

/** Whether the tasks fit into so many chains. If they do, no more than so many can ever run at once. */
export function fitsChains(tasks: readonly BoardTask[], most: number): boolean {
  const ends: number[] = [];
  // For each task and chain, the last task of the chain that it is or comes after.
  const reached: number[][] = [];
  const reachOf = perList((needs: readonly number[]) =>
    Array.from({ length: most }, (_, chain) =>
      needs.reduce((last, need) => Math.max(last, reached[need]![chain]!), -1),
    ),
  );
  return tasks.every(({ needs }, task) => {
    const reach = reachOf(needs);
    const latest = Math.max(...ends.filter((end, chain) => reach[chain] === end));
    const chain = latest < 0 ? ends.length : ends.indexOf(latest);
    if (chain >= most) return false;
    ends[chain] = task;
    reached[task] = reach.with(chain, task);
    return true;
  });
}
