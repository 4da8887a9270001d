import type { Budget } from '../budget.ts';
import { isBetter, sum, TOLERANCE } from '../numbers.ts';
import type { Random } from '../random.ts';
import { copyDraft, type Draft } from './draft.ts';
import type { Model } from './model.ts';
import { Moves } from './moves.ts';
import { Timeline } from './timeline.ts';

/** What one run of annealing is after. */
export interface Aim {
  /** What the walk lowers. Above `limit`, any figure above it will do. */
  energy(timeline: Timeline, draft: Draft, limit: number): number;
  /** What the best draft is chosen by. */
  score(timeline: Timeline, draft: Draft): number[];
  /** The temperature at the start and at the end. */
  hot: number;
  cold: number;
}

/** About how many steps to spend, and the value at which to stop sooner. */
export interface Run {
  steps: number;
  enough: number;
}

const STEPS_PER_MOVE = 30;
/** Moves per task. With fewer than the first, a run is not worth making; with fewer than the second, it starts cooler. */
const [FEWEST_MOVES, AMPLE_MOVES] = [4, 1500];

/** Simulated annealing. The result is never worse than the start. */
export function anneal(model: Model, start: Draft, aim: Aim, run: Run, random: Random, budget: Budget): Draft {
  const timeline = new Timeline(model).play(start);
  const cost = STEPS_PER_MOVE + timeline.effort;
  const count = Math.floor(run.steps / cost);
  if (count < FEWEST_MOVES * model.size) {
    budget.count(run.steps);
    return start;
  }
  const moves = new Moves(model, random);
  const best = copyDraft(start);
  let [current, trial] = [copyDraft(start), copyDraft(start)];
  let energy = aim.energy(timeline, start, Infinity);
  let bestScore = aim.score(timeline, start);
  const mildness = Math.min(1, Math.sqrt(count / model.size / AMPLE_MOVES));
  const cooling = (aim.cold / aim.hot) ** (1 / count);
  for (let move = 0, heat = aim.hot * mildness; move < count; move++, heat *= cooling) {
    if (bestScore[0]! <= run.enough + TOLERANCE || budget.timedOut) break;
    budget.count(cost);
    moves.change(copyDraft(current, trial));
    const limit = energy - heat * Math.log(1 - random());
    const tried = aim.energy(timeline.play(trial), trial, limit);
    if (tried > limit) continue;
    [current, trial, energy] = [trial, current, tried];
    if (timeline.value > bestScore[0]! + TOLERANCE) continue;
    const score = aim.score(timeline, current);
    if (!isBetter(score, bestScore)) continue;
    bestScore = score;
    copyDraft(current, best);
  }
  return best;
}

/** The least value. Fewer steps and lanes that end early do not lower it by themselves, but lead to plans that do. */
export function valueAim(model: Model): Aim {
  const { goal, workers, tokens, size, stepCost } = model;
  const prices = workers.map((worker) => worker.pricePerToken);
  const perTime = goal.time + goal.heaviest;
  const typical = (perTime * sum(model.least) + goal.cost * sum(tokens) * Math.min(...prices)) / size || 1;
  return {
    energy({ value, steps, free }) {
      let ends = 0;
      for (let agent = 0; agent < free.length; agent++) ends += free[agent]!;
      return value + (goal.time * (0.2 * ends + 0.5 * steps * stepCost)) / free.length;
    },
    score: ({ value, launches, steps }) => [value, launches, steps],
    hot: 0.2 * typical,
    cold: 0.04 * typical,
  };
}
