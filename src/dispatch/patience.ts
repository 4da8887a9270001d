import type { Board, BoardLane } from './board.ts';
import { perList } from './graph.ts';

// These were fitted on simulated runs of real graphs. The result changes by under 2% across a wide range of each.
/** How much of the work in another lane's hand is taken to be left. */
const LEFT_IN_HAND = 0.8;
/** A step that runs long does more harm than a short one does good, so it is judged as this much longer. */
const STRETCH = 1.2;
/** How uncertain its length is, as a share of its tasks' efforts. */
const SPREAD = 0.3;
/** A chain this near to the time that is left counts as critical. */
const CRITICAL = 0.9;

/**
 * Tells whether one more task in a step would cost more in waiting than the step that it saves. A step's tasks are
 * reported together, so a longer step holds back all that they free, and uses up work that another lane could have had.
 */
export function keepsWaiting(
  board: Board,
  others: readonly BoardLane[],
  tails: readonly number[],
  step: readonly number[],
): (task: number) => boolean {
  if (others.length === 0) return () => false;
  const { tasks, stepCost } = board;
  const { length, busy, ends, behind, horizon } = outlook(board, others, step);
  const startOf = (task: number) => ends[task]! - tasks[task]!.effort;
  const taken = new Set([...step, ...others.flatMap(({ hand }) => hand)]);
  const freed: number[] = [];
  const spare: number[] = [];
  for (let task = 0; task < tasks.length; task++) {
    if (taken.has(task)) continue;
    if (!behind[task]) spare.push(task);
    else if (startOf(task) <= length) freed.push(task);
  }
  const [first, second] = freed.sort((a, b) => tails[b]! - tails[a]!);
  const variance = step.reduce((sum, task) => sum + tasks[task]!.effort ** 2, 0);

  return (task) => {
    const heldBack = task === first ? second : first;
    // The next link of a chain is of use to nobody else.
    if (behind[task] && heldBack === undefined) return false;
    const { effort } = tasks[task]!;
    // Splitting here would put two more steps on the critical chain: one to part and one to meet again.
    if (heldBack !== undefined && length + effort + tails[heldBack]! > horizon * CRITICAL + 2 * stepCost) return true;
    const until = (length + effort) * STRETCH;
    let idle = 0;
    for (const time of busy) idle += Math.max(0, until - time);
    for (const other of spare) if (other !== task) idle -= Math.max(0, Math.min(ends[other]!, until) - startOf(other));
    // The mean of max(0, idle) under uncertainty, smoothly.
    const spread = SPREAD * others.length * Math.sqrt(variance + effort ** 2);
    return spread * Math.log1p(Math.exp(idle / spread)) > stepCost;
  };
}

/** With the step as it is: when each task could end at the soonest, whether it comes after the step, and the time left. */
function outlook({ tasks, stepCost }: Board, others: readonly BoardLane[], step: readonly number[]) {
  const effortOf = (some: readonly number[]) => some.reduce((sum, task) => sum + tasks[task]!.effort, 0);
  const length = stepCost + effortOf(step);
  const busy = others.map(({ hand }) => effortOf(hand) * LEFT_IN_HAND);
  const ends = new Float64Array(tasks.length).fill(-1);
  const behind = new Uint8Array(tasks.length);
  others.forEach(({ hand }, lane) => {
    for (const task of hand) ends[task] = busy[lane]!;
  });
  for (const task of step) {
    ends[task] = length;
    behind[task] = 1;
  }
  const after = perList((needs: readonly number[]) => {
    let start = 0;
    let late = 0;
    for (const need of needs) {
      start = Math.max(start, ends[need]!);
      late |= behind[need]!;
    }
    return { start, late };
  });
  let work = busy.reduce((sum, time) => sum + time, length);
  let last = 0;
  for (let task = 0; task < tasks.length; task++) {
    if (ends[task]! >= 0) continue;
    const { needs, effort } = tasks[task]!;
    const { start, late } = after(needs);
    ends[task] = start + effort;
    behind[task] = late;
    work += effort;
    last = Math.max(last, start + effort);
  }
  return { length, busy, ends, behind, horizon: Math.max(last, work / (others.length + 1)) };
}
