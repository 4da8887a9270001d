import type { Problem } from '../../src/solve/problem.ts';

interface State {
  /** By task: when its step ends, if it has one. */
  ends: (number | undefined)[];
  /** By agent. */
  lanes: { free: number; tasks: number; tokens: number; load: number }[];
  /** When the last step began. Steps are tried in the order of their starts. */
  latestStart: number;
  cost: number;
}

export function objectiveValue({ objective }: Problem, time: number, cost: number, heaviest: number): number {
  if (objective.kind === 'weighted') return objective.makespanWeight * time + heaviest;
  return objective.kind === 'cost_aware' ? time + objective.costWeight * cost : time;
}

/** The least value of any plan with hand-overs, by trying every next step. Written from the problem alone. */
export function leastValue(problem: Problem): number {
  const { predecessors, agents, tokens, roundOverhead } = problem;
  const seen = new Set<string>();
  let best = Infinity;

  function tryStep(state: State, agent: number, step: number[]): void {
    const { durations, maxTasks, maxTokens, pricePer1kTokens } = agents[agent]!;
    const lane = state.lanes[agent]!;
    const needs = step.flatMap((task) => predecessors[task]!).filter((task) => !step.includes(task));
    if (step.some((task) => durations[task] === null) || needs.some((task) => state.ends[task] === undefined)) return;
    const length = step.reduce((total, task) => total + durations[task]!, 0);
    const spent = step.reduce((total, task) => total + tokens[task]!, 0);
    const start = Math.max(lane.free, ...needs.map((task) => state.ends[task]!));
    if (start < state.latestStart || lane.tasks + step.length > maxTasks || lane.tokens + spent > maxTokens) return;
    const free = start + problem.handovers!.cost + length;
    const after = { free, tasks: lane.tasks + step.length, tokens: lane.tokens + spent, load: lane.load + length };
    visit({
      ends: state.ends.map((end, task) => (step.includes(task) ? free : end)),
      lanes: state.lanes.with(agent, after),
      latestStart: start,
      cost: state.cost + (spent / 1000) * pricePer1kTokens,
    });
  }

  function visit(state: State): void {
    const time = Math.max(...state.lanes.map((lane) => lane.free));
    const value = objectiveValue(problem, time, state.cost, Math.max(...state.lanes.map((lane) => lane.load)));
    if (value >= best) return;
    const left = [...state.ends.keys()].filter((task) => state.ends[task] === undefined);
    if (left.length === 0) best = value;
    const key = JSON.stringify(state);
    if (left.length === 0 || seen.has(key)) return;
    seen.add(key);
    for (let subset = 2 ** left.length - 1; subset > 0; subset--) {
      const step = left.filter((_, at) => subset & (1 << at));
      for (const agent of agents.keys()) tryStep(state, agent, step);
    }
    if (state.lanes.every((lane) => lane.tasks === 0)) return;
    const lanes = state.lanes.map(({ load }) => ({ free: time + roundOverhead, tasks: 0, tokens: 0, load }));
    visit({ ...state, ends: state.ends.map((end) => (end === undefined ? end : 0)), lanes });
  }

  const lanes = agents.map(() => ({ free: roundOverhead, tasks: 0, tokens: 0, load: 0 }));
  visit({ ends: tokens.map(() => undefined), lanes, latestStart: 0, cost: 0 });
  return best;
}
