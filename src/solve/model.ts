import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../collections.ts';
import { gcd, sum } from './numbers.ts';
import type { Objective, Problem } from './problem.ts';

/** An agent, without the caps that cannot bind and the prices that do not count. Agents that are alike are one object. */
export interface Worker {
  /** Infinity where it cannot take the task. */
  durations: number[];
  maxTasks: number;
  maxTokens: number;
  pricePerToken: number;
}

/** Tasks that share one list of needs. Where one long run waits for another, this costs their sum, not their product. */
export interface Join {
  needs: readonly number[];
  waiters: number[];
}

/** A problem as stages see it. A stage takes `stagePrice` plus its longest lane. */
export interface Model {
  problem: Problem;
  tasks: number[];
  joins: Join[];
  workers: Worker[];
  stagePrice: number;
  /** With hand-overs, what a round adds to its stages. A plain round is one stage, whose price is the launch. */
  roundPrice: number;
  /** A plan's value is the weighted sum of its time, its cost and the heaviest load of one agent. */
  weights: { time: number; cost: number; heaviest: number };
  /** The value is something other than the time. */
  traded: boolean;
  /** All workers are alike. */
  alike: boolean;
  capped: boolean;
  pricesDiffer: boolean;
  /** Like workers, no caps, and only the time counts. */
  plain: boolean;
  /** Each task's duration on the worker that is best at it. */
  least: number[];
  /** What each task costs on the cheapest worker that can take it. */
  leastCost: number[];
  /** The length of the longest chain that starts with each task. */
  chains: number[];
  /** Every duration and every price of a stage or round is a multiple of this. */
  grain: number;
  /** Orders tasks by phase and priority, and still after their needs. */
  byRank: (a: number, b: number) => number;
}

export function modelOf(problem: Problem): Model {
  const { predecessors, handovers, roundOverhead, objective } = problem;
  const tasks = [...predecessors.keys()];
  const joins = joinsOf(predecessors);
  const workers = workersOf(problem);
  const kinds = [...new Set(workers)];
  const leastOver = (figure: (kind: Worker) => number) =>
    kinds.reduce((best, kind) => Math.min(best, figure(kind)), Infinity);
  const least = tasks.map((task) => leastOver((kind) => kind.durations[task]!));
  const [stagePrice, roundPrice] = handovers ? [handovers.cost, roundOverhead] : [roundOverhead, 0];
  const weights = weightsOf(objective);
  const durations = kinds.flatMap((kind) => kind.durations.filter(Number.isFinite));
  const traded = weights.cost > 0 || weights.heaviest > 0;
  const capped = kinds.some((kind) => kind.maxTasks < Infinity || kind.maxTokens < Infinity);
  return {
    problem,
    tasks,
    joins,
    workers,
    stagePrice,
    roundPrice,
    weights,
    traded,
    alike: kinds.length === 1,
    capped,
    pricesDiffer: kinds.some((kind) => kind.pricePerToken !== kinds[0]!.pricePerToken),
    plain: kinds.length === 1 && !capped && !traded,
    least,
    leastCost: problem.tokens.map((tokens, task) =>
      leastOver((kind) => (kind.durations[task]! < Infinity ? tokens * kind.pricePerToken : Infinity)),
    ),
    chains: chainsOf(joins, least),
    grain: durations.reduce(gcd, gcd(stagePrice, roundPrice)) || 1,
    byRank: byRank(problem, joins),
  };
}

/** Gives each task a figure made of its own and of the greatest among the tasks that wait for it, or else 0. */
function passBack(joins: Join[], own: readonly number[], combine: (own: number, after: number) => number) {
  const figures = own.map(() => 0);
  const byFirstWaiter = new Map(joins.map((join) => [join.waiters[0]!, join]));
  for (let task = own.length - 1; task >= 0; task--) {
    figures[task] = combine(own[task]!, figures[task]!);
    const join = byFirstWaiter.get(task);
    if (!join) continue;
    const most = join.waiters.reduce((most, waiter) => Math.max(most, figures[waiter]!), 0);
    for (const need of join.needs) figures[need] = Math.max(figures[need]!, most);
  }
  return figures;
}

/** A task ranks as low as anything that waits for it. */
function byRank({ ranks }: Problem, joins: Join[]): Model['byRank'] {
  if (!ranks) return (a, b) => a - b;
  const last = ranks.reduce((most, rank) => Math.max(most, rank), 0);
  const own = ranks.map((rank) => last - rank);
  const urgency = passBack(joins, own, Math.max);
  return (a, b) => urgency[b]! - urgency[a]! || a - b;
}

export const joinsOf = (predecessors: Problem['predecessors']): Join[] =>
  [...groupBy(predecessors.keys(), (task) => predecessors[task]!)].map(([needs, waiters]) => ({ needs, waiters }));

/** For each task, the sum of `amounts` along the heaviest chain that starts with it. */
export const chainsOf = (joins: Join[], amounts: readonly number[]) =>
  passBack(joins, amounts, (own, after) => own + after);

function weightsOf(objective: Objective): Model['weights'] {
  if (objective.kind === 'weighted') return { time: objective.makespanWeight, cost: 0, heaviest: 1 };
  return { time: 1, cost: objective.kind === 'cost_aware' ? objective.costWeight : 0, heaviest: 0 };
}

function workersOf({ agents, tokens, objective }: Problem): Worker[] {
  const allTokens = sum(tokens);
  const kinds: Worker[] = [];
  return agents.map((agent) => {
    const worker: Worker = {
      durations: agent.durations.map((time, task) =>
        time === null || tokens[task]! > agent.maxTokens ? Infinity : time,
      ),
      maxTasks: agent.maxTasks < tokens.length ? agent.maxTasks : Infinity,
      maxTokens: agent.maxTokens < allTokens ? agent.maxTokens : Infinity,
      pricePerToken: objective.kind === 'cost_aware' ? agent.pricePer1kTokens / 1000 : 0,
    };
    const twin = kinds.find((kind) => isDeepStrictEqual(kind, worker));
    if (!twin) kinds.push(worker);
    return twin ?? worker;
  });
}
