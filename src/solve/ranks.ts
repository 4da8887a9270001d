import type { Problem } from './problem.ts';

/** Orders tasks by rank, and still topologically: a task ranks as low as anything that waits for it. */
export function byRank({ predecessors, ranks }: Problem): (a: number, b: number) => number {
  if (!ranks) return (a, b) => a - b;
  const urgency = [...ranks];
  const passedOn = new Map<readonly number[], number>();
  for (let task = urgency.length - 1; task >= 0; task--) {
    const [list, own] = [predecessors[task]!, urgency[task]!];
    if (own >= (passedOn.get(list) ?? Infinity)) continue;
    passedOn.set(list, own);
    for (const other of list) urgency[other] = Math.min(urgency[other]!, own);
  }
  return (a, b) => urgency[a]! - urgency[b]! || a - b;
}
