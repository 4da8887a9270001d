import { type Model, predecessorsOf, successorsOf } from '../drafts/model.ts';
import { roundUp } from '../numbers.ts';

/** How near to one end of the plan each task can be. A plan read backwards is a plan, so both ends are alike. */
export interface Reach {
  /** From that end to the far side of the task, the cost of its own step included. */
  through: number[];
  /** From that end to the task's step, if the task is the nearest of its lane, so that its neighbours are in others. */
  outermost: number[];
}

/** Beyond this many tasks only chains are counted, since the better bound takes quadratic time. */
const MAX_SIZE = 400;

/** A bound on the span of some tasks, in ascending order, with joints at the ends as in a block. */
export type PieceBound = (tasks: number[], head: number, tail: number) => number;

export function reachOf(model: Model, side: 'start' | 'end', pieceBound?: PieceBound): Reach {
  const { size, least, stepCost } = model;
  const chains = side === 'start' ? model.chainBefore : model.chainAfter;
  const through = chains.map((chain, task) => chain + stepCost + least[task]!);
  const outermost = chains.map((chain) => (chain > 0 ? chain + stepCost : 0));
  if (size > MAX_SIZE) return { through, outermost };

  const beyond: number[][] = [];
  const seen = new Int32Array(size).fill(-1);
  for (let at = 0; at < size; at++) {
    const task = side === 'start' ? at : size - 1 - at;
    const neighbours = side === 'start' ? predecessorsOf(model, task) : successorsOf(model, task);
    const all = [...neighbours];
    for (const other of all) seen[other] = task;
    for (const neighbour of neighbours) {
      for (const other of beyond[neighbour]!) {
        if (seen[other] !== task) all.push(other);
        seen[other] = task;
      }
    }
    beyond[task] = all.sort((a, b) => through[b]! - through[a]!);
    const shared = sharedWork(model, beyond[task], through);
    let begin = Math.max(cheapestStep(model, beyond[task], through), shared);
    if (pieceBound && neighbours.length > 1) {
      // Branches meet here. From the task where they parted, or else from the plan's end, they are a piece of their own.
      const fork = all.find((other) => neighbours.every((neighbour) => beyond[neighbour]!.includes(other)));
      const branches = beyond[task].filter(
        (other) => fork === undefined || other === fork || beyond[other]!.includes(fork),
      );
      const [far, tasks] = [Number(fork !== undefined), [...branches, task].sort((a, b) => a - b)];
      const span = side === 'start' ? pieceBound(tasks, far, 1) : pieceBound(tasks, 1, far);
      begin = Math.max(begin, span + (fork === undefined ? 0 : through[fork]! - stepCost));
    }
    through[task] = begin + least[task]!;
    outermost[task] = all.length > 0 ? Math.max(through[beyond[task][0]!]!, shared) : 0;
  }
  return { through, outermost };
}

/** Each of these tasks is in our step or has ended before it. The step does best to take in those that end last. */
function cheapestStep({ least, stepCost, workers }: Model, latestFirst: number[], through: number[]): number {
  let room = Math.max(...workers.map((worker) => worker.maxTasks));
  let inside = stepCost;
  let best = Infinity;
  for (const task of latestFirst) {
    best = Math.min(best, through[task]! + inside);
    if (--room === 0) return best;
    inside += least[task]!;
  }
  return Math.min(best, inside);
}

/** The tasks that cannot begin before some time still have to share the lanes after it. */
function sharedWork(model: Model, tasks: number[], through: number[]): number {
  const { least, work, capacity, grain } = model;
  const begin = (task: number) => through[task]! - least[task]!;
  let total = 0;
  let bound = 0;
  for (const task of tasks.toSorted((a, b) => begin(b) - begin(a))) {
    total += work[task]!;
    bound = Math.max(bound, begin(task) + total / capacity);
  }
  return roundUp(bound, grain);
}
