import { isDeepStrictEqual } from 'node:util';
import { gcd, sum } from './numbers.ts';
import type { Agent, Problem } from './problem.ts';

/** A problem as stages see it. A stage takes `stagePrice` plus its longest lane. */
export type Model = ReturnType<typeof modelOf>;

export function modelOf(problem: Problem) {
  const { predecessors, handovers, roundOverhead, weights } = problem;
  const tasks = [...predecessors.keys()];
  const agents = agentsOf(problem);
  const kinds = [...new Set(agents)];
  const leastOver = (figure: (kind: Agent) => number) =>
    kinds.reduce((best, kind) => Math.min(best, figure(kind)), Infinity);
  const least = tasks.map((task) => leastOver((kind) => kind.durations[task]!));
  const [stagePrice, roundPrice] = handovers ? [handovers.cost, roundOverhead] : [roundOverhead, 0];
  const durations = kinds.flatMap((kind) => kind.durations.filter(Number.isFinite));
  const traded = weights.cost > 0 || weights.heaviest > 0;
  const capped = kinds.some((kind) => kind.maxTasks < Infinity || kind.maxTokens < Infinity);
  return {
    ...problem,
    tasks,
    agents,
    stagePrice,
    /** With hand-overs, what a round adds to its stages. A plain round is one stage, whose price is the launch. */
    roundPrice,
    /** The value is something other than the time. */
    traded,
    /** All agents are alike. In a model, agents that are alike are one object. */
    alike: kinds.length === 1,
    capped,
    pricesDiffer: kinds.some((kind) => kind.pricePerToken !== kinds[0]!.pricePerToken),
    /** Like agents, no caps, and only the time counts. */
    plain: kinds.length === 1 && !capped && !traded,
    /** Each task's duration on the agent that is best at it. */
    least,
    /** What each task costs on the cheapest agent that can take it. */
    leastCost: problem.tokens.map((tokens, task) =>
      leastOver((kind) => (kind.durations[task]! < Infinity ? tokens * kind.pricePerToken : Infinity)),
    ),
    /** The length of the longest chain that starts with each task. */
    chains: chainsOf(predecessors, least),
    /** Every duration and every price of a stage or round is a multiple of this. */
    grain: durations.reduce(gcd, gcd(stagePrice, roundPrice)) || 1,
    /** Orders tasks by phase and priority, and still after their needs. */
    byRank: byRank(problem),
  };
}

/** Gives each task a figure made of its own and of the greatest among the tasks that wait for it, or else 0. */
function passBack(predecessors: Problem['predecessors'], figureOf: (task: number, after: number) => number) {
  const figures = predecessors.map(() => 0);
  for (let task = figures.length - 1, most = 0; task >= 0; task--) {
    figures[task] = figureOf(task, figures[task]!);
    most = Math.max(most, figures[task]!);
    // Thousands of tasks in a row may share one long list of needs, which is then gone through once.
    if (predecessors[task] === predecessors[task - 1]) continue;
    for (const need of predecessors[task]!) figures[need] = Math.max(figures[need]!, most);
    most = 0;
  }
  return figures;
}

/** A task ranks as low as anything that waits for it. */
function byRank({ predecessors, ranks = [] }: Problem): (a: number, b: number) => number {
  const last = Math.max(0, ...ranks);
  const urgency = passBack(predecessors, (task, after) => Math.max(last - (ranks[task] ?? 0), after));
  return (a, b) => urgency[b]! - urgency[a]! || a - b;
}

/** For each task, the sum of `amounts` along the heaviest chain that starts with it. */
export const chainsOf = (predecessors: Problem['predecessors'], amounts: readonly number[]) =>
  passBack(predecessors, (task, after) => amounts[task]! + after);

/** The agents without the caps that cannot bind. Those that are then alike are one object. */
function agentsOf({ agents, tokens }: Problem): Agent[] {
  const eased = agents.map((agent) => ({
    ...agent,
    maxTasks: agent.maxTasks < tokens.length ? agent.maxTasks : Infinity,
    maxTokens: agent.maxTokens < sum(tokens) ? agent.maxTokens : Infinity,
  }));
  return eased.map((agent) => eased.find((other) => isDeepStrictEqual(other, agent))!);
}
