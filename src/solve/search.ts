import { urgencyBound } from './bounds.ts';
import type { Budget } from './budget.ts';
import { firstStages, type Relations, relationsOf } from './first-stages.ts';
import type { Model } from './model.ts';
import { roundUp, TOLERANCE } from './numbers.ts';
import type { Stage } from './stages.ts';

/** What is known of the time that a set of unfinished tasks needs. */
interface Known {
  bound: number;
  best?: { time: number; stages: Stage[] };
}

/** Larger blocks are not proved in any time that a user would wait. */
export const MOST_SEARCHED = 200;
const MOST_REMEMBERED = 250_000;

/**
 * Branch and bound for like agents without caps. It asks whether the tasks can be done within some time, from the bound
 * upwards. Each "no" raises the bound, and a "yes" comes with a plan. What one run learns, later runs keep.
 */
export class Search {
  private readonly known = new Map<string, Known>();
  private readonly relations: Relations;
  /** A task's tail is a bound on the time of the task with all that waits for it. */
  private readonly tails: number[];

  constructor(
    private readonly model: Model,
    private readonly budget: Budget,
  ) {
    this.relations = relationsOf(model);
    this.tails = model.chains.map((chain) => chain + model.stagePrice);
    budget.count(10 * model.tasks.length ** 2);
  }

  /** Looks for a plan shorter than `toBeat`, for about so many steps. */
  run(steps: number, toBeat: number): Known {
    const { model, budget, tails, relations } = this;
    // Tails are small problems of the same kind, and each one that is solved cuts the search of the larger ones short.
    const end = budget.spent + steps / 2;
    for (const task of model.tasks.toReversed()) {
      for (const next of relations.successors[task]!)
        tails[task] = Math.max(tails[task]!, model.least[task]! + tails[next]!);
      const { bound } = this.close(relations.below[task]!, Infinity, (end - budget.spent) / 3);
      tails[task] = Math.max(tails[task]!, bound);
    }
    return this.close(model.tasks, toBeat, steps / 2);
  }

  /** Brings the bound and the best plan of some tasks together, as far as the steps last. */
  private close(tasks: number[], toBeat: number, steps: number): Known {
    const { model, budget, tails } = this;
    const { grain } = model;
    const left = tasks.toSorted((a, b) => tails[b]! - tails[a]! || a - b);
    budget.count(20 * left.length);
    if (this.known.size > MOST_REMEMBERED) this.known.clear();
    const known = this.knownOf(left);
    known.bound = Math.max(known.bound, roundUp(urgencyBound(model, left, tails), grain));
    budget.attempt(steps, () => {
      for (;;) {
        const best = Math.min(toBeat, known.best?.time ?? Infinity);
        if (known.bound >= best) return;
        // A low limit is quick to refute, but where durations are fine-grained there would be too many of them.
        const stride = best < Infinity ? (best - known.bound) / 4 : known.bound / 200;
        this.finish(left, known, known.bound + Math.floor(stride / grain) * grain);
      }
    });
    return known;
  }

  /** Stages that finish the tasks within `limit`. Undefined is a proof that there are none. */
  private finish(left: number[], known: Known, limit: number): Known['best'] {
    const { model, relations, tails, budget } = this;
    if (known.bound > limit) return undefined;
    if (known.best && known.best.time <= limit) return known.best;
    const found = firstStages({ model, relations, tails, budget }, left, limit, (rest, length, lanes) => {
      const time = model.stagePrice + length;
      if (urgencyBound(model, rest, tails) > limit - time + TOLERANCE) return false;
      const after = this.finish(rest, this.knownOf(rest), limit - time);
      if (after)
        known.best = { time: time + after.time, stages: [{ lanes: lanes(), opensRound: true }, ...after.stages] };
      return after !== undefined;
    });
    if (found) return known.best;
    known.bound = limit + model.grain;
    return undefined;
  }

  private knownOf(left: number[]): Known {
    if (left.length === 0) return { bound: 0, best: { time: 0, stages: [] } };
    const words = new Array<number>((this.tails.length + 15) >> 4).fill(0);
    for (const task of left) words[task >> 4]! |= 1 << (task & 15);
    const key = String.fromCharCode(...words);
    const known = this.known.get(key) ?? { bound: 0 };
    if (this.known.size <= MOST_REMEMBERED) this.known.set(key, known);
    return known;
  }
}
