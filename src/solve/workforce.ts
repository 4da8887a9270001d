import { gcd, sum } from './numbers.ts';
import type { Agent, Lane, Objective, Problem } from './problem.ts';

/** An agent as the search sees it: limits that cannot bind and prices that do not count are left out. */
export interface Worker {
  /** Infinity where it cannot take the task. */
  durations: number[];
  maxTasks: number;
  maxTokens: number;
  pricePerToken: number;
  /** The index of the first worker that is just like this one. */
  kind: number;
  /** Work done per time unit at most: 1 for the fastest. */
  speed: number;
}

/** A plan's value is the weighted sum of its time, its cost and its heaviest load. */
export interface Goal {
  time: number;
  cost: number;
  heaviest: number;
  /** Cost breaks ties in the value, ahead of launches. */
  cheapest: boolean;
  /** The value is something other than the time. */
  traded: boolean;
}

/** What both kinds of search derive from a problem's agents, efforts and objective. */
export interface Workforce {
  source: Problem;
  size: number;
  workers: Worker[];
  tokens: number[];
  /** What a task counts against a task cap: 1, or 0 for a joint, a task of no length that stands for a neighbouring block. */
  slots: number[];
  /** Each task's duration on the worker that is best at it. */
  least: number[];
  /** No worker spends less than work / speed on the task. */
  work: number[];
  /** The sum of the workers' speeds. */
  capacity: number;
  overhead: number;
  /** Every lane's length is a multiple of this. */
  laneGrain: number;
  /** Values that differ do so by at least this, or count as equal. */
  valueGrain: number;
  /** All workers are alike. */
  uniform: boolean;
  capped: boolean;
  goal: Goal;
}

/** Values with prices or fractional weights in them are told apart down to this. */
const FINEST_VALUE = 1e-6;

export function workforceOf(source: Problem): Workforce {
  const overhead = source.roundOverhead;
  const goal = goalOf(source.objective);
  const tasks = source.predecessors.map((_, task) => task);
  let workers = buildWorkers(source);
  const uniform = workers.every((worker) => worker.kind === 0);
  if (uniform) workers = workers.slice(0, Math.max(1, tasks.length));
  const kinds = workers.filter((worker, index) => worker.kind === index);
  const least = tasks.map((task) => kinds.reduce((best, kind) => Math.min(best, kind.durations[task]!), Infinity));
  if (!uniform) setSpeeds(workers, least);
  const work = tasks.map((task) =>
    kinds.reduce((best, kind) => Math.min(best, kind.durations[task]! * kind.speed), Infinity),
  );

  let laneGrain = 0;
  for (const kind of kinds) {
    for (const duration of kind.durations) if (duration < Infinity) laneGrain = gcd(laneGrain, duration);
  }
  laneGrain ||= 1;
  const wholeValues = goal.cost === 0 && Number.isInteger(goal.time);
  const tokensCount = kinds.some((kind) => kind.maxTokens < Infinity || kind.pricePerToken > 0);
  return {
    source,
    size: tasks.length,
    workers,
    tokens: tasks.map((task) => (tokensCount ? source.tokens[task]! : 0)),
    slots: least.map((duration) => (duration > 0 ? 1 : 0)),
    least,
    work,
    capacity: sum(workers.map((worker) => worker.speed)),
    overhead,
    laneGrain,
    valueGrain: !goal.traded
      ? gcd(gcd(laneGrain, overhead), source.handovers?.cost ?? 0)
      : wholeValues
        ? 1
        : FINEST_VALUE,
    uniform,
    capped: kinds.some((kind) => kind.maxTasks < Infinity || kind.maxTokens < Infinity),
    goal,
  };
}

/** Agents that shared one list of durations still do, which keeps 64 identical workers as cheap as one. */
export function mapDurations(
  agents: readonly Agent[],
  change: (durations: Agent['durations']) => Agent['durations'],
): Agent[] {
  const changed = new Map<Agent['durations'], Agent['durations']>();
  return agents.map((agent) => {
    const durations = changed.get(agent.durations) ?? change(agent.durations);
    changed.set(agent.durations, durations);
    return { ...agent, durations };
  });
}

/** A round's lanes, given to the first of like agents in the order of their first tasks, unless loads count. */
export function withFirstAgents({ workers, goal }: Workforce, lanes: Lane[]): Lane[] {
  const idle = new Set(workers.keys());
  const named = lanes
    .toSorted((a, b) => a.tasks[0]! - b.tasks[0]!)
    .map((lane) => {
      const agent = goal.heaviest > 0 ? lane.agent : [...idle].find((other) => workers[other] === workers[lane.agent])!;
      idle.delete(agent);
      return { ...lane, agent };
    });
  return named.sort((a, b) => a.agent - b.agent);
}

function goalOf(objective: Objective): Goal {
  const time = { time: 1, cost: 0, heaviest: 0, cheapest: false, traded: false };
  if (objective.kind === 'lexicographic') return time;
  if (objective.kind === 'weighted') return { ...time, time: objective.makespanWeight, heaviest: 1, traded: true };
  return objective.costWeight > 0 ? { ...time, cost: objective.costWeight, traded: true } : { ...time, cheapest: true };
}

function buildWorkers({ agents, tokens, objective }: Problem): Worker[] {
  const allTokens = sum(tokens);
  const workers: Worker[] = [];
  for (const agent of agents) {
    const maxTasks = agent.maxTasks < tokens.length ? agent.maxTasks : Infinity;
    const maxTokens = agent.maxTokens < allTokens ? agent.maxTokens : Infinity;
    const pricePerToken = objective.kind === 'cost_aware' ? agent.pricePer1kTokens / 1000 : 0;
    const twin = workers.find((worker, index) => {
      if (worker.maxTasks !== maxTasks || worker.maxTokens !== maxTokens) return false;
      if (worker.pricePerToken !== pricePerToken) return false;
      const { durations } = agents[index]!;
      return durations === agent.durations || durations.every((duration, task) => duration === agent.durations[task]);
    });
    workers.push(
      twin ?? {
        durations: agent.durations.map((time, task) => (time === null || tokens[task]! > maxTokens ? Infinity : time)),
        maxTasks,
        maxTokens,
        pricePerToken,
        kind: workers.length,
        speed: 1,
      },
    );
  }
  return workers;
}

/** Any positive speeds give valid bounds; those near the true ones give tight bounds. */
function setSpeeds(workers: Worker[], least: number[]): void {
  for (const worker of workers) {
    const tasks = least.flatMap((_, task) => (worker.durations[task]! < Infinity ? [task] : []));
    const own = sum(tasks.map((task) => worker.durations[task]!));
    worker.speed = own > 0 ? sum(tasks.map((task) => least[task]!)) / own : 2 ** -20;
  }
}
