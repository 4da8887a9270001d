import { perList } from '../collections.ts';
import type { BoardTask } from './board.ts';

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
