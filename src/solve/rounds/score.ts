import type { Lane } from '../problem.ts';
import type { Model } from './model.ts';

/** Rounds of lanes. Ascending task numbers are a valid order within any lane. */
export type Plan = Lane[][];

/**
 * What plans are ranked by, the first difference deciding. `second` is the cost where the goal asks for the cheapest
 * of the fastest, otherwise the time. `held` is the balance: Σ over rounds of lanes × the longest lane.
 */
export type Score = [value: number, second: number, launches: number, held: number];

export interface ScoredPlan {
  plan: Plan;
  score: Score;
}

export function addScores(a: Readonly<Score>, b: Readonly<Score>): Score {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]];
}

export function laneLength(model: Model, lane: Lane): number {
  const { durations } = model.workers[lane.agent]!;
  let length = 0;
  for (const task of lane.tasks) length += durations[task]!;
  return length;
}

export function planTime(model: Model, plan: Plan): number {
  let time = 0;
  for (const lanes of plan) time += Math.max(...lanes.map((lane) => laneLength(model, lane))) + model.overhead;
  return time;
}

/** What rounds add to a plan's score. `loads` holds each worker's load before them and is brought up to date. */
export function scoreRounds(model: Model, rounds: Plan, loads = model.workers.map(() => 0)): Score {
  const { goal } = model;
  const heaviestBefore = Math.max(...loads);
  let time = 0;
  let cost = 0;
  let launches = 0;
  let held = 0;
  for (const lanes of rounds) {
    let longest = 0;
    for (const lane of lanes) {
      const length = laneLength(model, lane);
      const price = model.workers[lane.agent]!.pricePerToken;
      longest = Math.max(longest, length);
      loads[lane.agent]! += length;
      if (price > 0) for (const task of lane.tasks) cost += price * model.tokens[task]!;
    }
    time += longest + model.overhead;
    launches += lanes.length;
    held += lanes.length * longest;
  }
  const value = goal.time * time + goal.cost * cost + goal.heaviest * (Math.max(...loads) - heaviestBefore);
  return [value, goal.cheapest ? cost : time, launches, held];
}

export function scored(model: Model, plan: Plan): ScoredPlan {
  return { plan, score: scoreRounds(model, plan) };
}

/** Turns a plan of a model into one of its mirror, and back. */
export function mirrorPlan(model: Model, plan: Plan): Plan {
  const mirrored = ({ agent, tasks }: Lane) => ({ agent, tasks: tasks.map((task) => model.size - 1 - task).reverse() });
  return plan.map((lanes) => lanes.map(mirrored)).reverse();
}
