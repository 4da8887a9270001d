import type { Model } from './model.ts';
import { isBetter, sum } from './numbers.ts';
import type { Lane } from './problem.ts';

/** Lanes that run side by side and need nothing of each other. */
export interface Stage {
  /** The tasks of each agent. A list may be empty. */
  lanes: number[][];
  /** It begins a round: the agents are launched afresh, with their whole caps. Every plain stage does. */
  opensRound: boolean;
}

export const lengthOf = ({ agents }: Model, tasks: number[], agent: number) =>
  tasks.reduce((length, task) => length + agents[agent]!.durations[task]!, 0);

/** What an agent has been given: in the present launch, and as a load over the whole plan. */
export interface Usage {
  tasks: number;
  tokens: number;
  load: number;
}

export const unused = ({ agents }: Model): Usage[] => agents.map(() => ({ tasks: 0, tokens: 0, load: 0 }));

const tokensOf = ({ tokens }: Model, tasks: number[]) => sum(tasks.map((task) => tokens[task]!));

export const usageAfter = (model: Model, before: Usage[], { lanes, opensRound }: Stage): Usage[] =>
  before.map(({ tasks, tokens, load }, agent) => {
    const own = lanes[agent] ?? [];
    return {
      tasks: (opensRound ? 0 : tasks) + own.length,
      tokens: (opensRound ? 0 : tokens) + tokensOf(model, own),
      load: load + lengthOf(model, own, agent),
    };
  });

export type Plan = ReturnType<typeof planOf>;

/** A plan's `value` is what the objective minimises. Its `score` is the value, then its tie-breaks. */
export function planOf(model: Model, stages: Stage[]) {
  const { agents, weights } = model;
  let usage = unused(model);
  let [time, cost, launches] = [0, 0, 0];
  for (const stage of stages) {
    const { lanes, opensRound } = stage;
    const lengths = lanes.map((tasks, agent) => lengthOf(model, tasks, agent));
    time += (opensRound ? model.roundPrice : 0) + model.stagePrice + Math.max(...lengths);
    cost += sum(lanes.map((tasks, agent) => tokensOf(model, tasks) * agents[agent]!.pricePerToken));
    launches += lanes.filter((tasks, agent) => tasks.length > 0 && (opensRound || usage[agent]!.tasks === 0)).length;
    usage = usageAfter(model, usage, stage);
  }
  const value =
    weights.time * time + weights.cost * cost + weights.heaviest * Math.max(...usage.map(({ load }) => load));
  return { stages, time, value, score: [value, time, cost, launches, stages.length] };
}

/** The first, unless the second is better. */
export const better = (plan: Plan, other: Plan | undefined) =>
  other && isBetter(other.score, plan.score) ? other : plan;

/** The stages as rounds. With hand-overs, an agent's part of a stage is one step of its lane. */
export function roundsOf(model: Model, stages: Stage[]): Lane[][] {
  const rounds: Required<Lane>[][] = [];
  let start = 0;
  for (const { lanes, opensRound } of stages) {
    if (opensRound) {
      rounds.push(model.agents.map((_, agent) => ({ agent, tasks: [], steps: [] })));
      start = 0;
    }
    const ends = lanes.map((tasks, agent) => start + model.stagePrice + lengthOf(model, tasks, agent));
    lanes.forEach((tasks, agent) => {
      if (tasks.length > 0)
        rounds.at(-1)![agent]!.steps.push({ tasks: tasks.toSorted(model.byRank), start, end: ends[agent]! });
    });
    start = Math.max(...ends);
  }
  return rounds.map((lanes) =>
    lanes
      .filter(({ steps }) => steps.length > 0)
      .map(({ agent, steps }) => ({
        agent,
        tasks: steps.flatMap((step) => step.tasks),
        ...(model.handovers && { steps }),
      })),
  );
}
