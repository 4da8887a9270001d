import type { Graph } from '../order/graph.ts';
import type { AgentSettings, Settings } from '../settings/schema.ts';
import { sum } from '../solve/numbers.ts';
import type { Step } from '../solve/problem.ts';
import { type Estimate, unitsFor } from './effort.ts';

/** A lane of a plan in the making. Tasks are positions in the task list. */
export interface PlacedLane {
  agent: AgentSettings;
  tasks: number[];
  /** With hand-overs. */
  steps?: Step[];
}

/** What the lanes, and the order and the times of their tasks, follow from. */
export interface Terms {
  graph: Graph;
  estimates: Estimate[];
  settings: Settings;
  team: AgentSettings[];
}

export const tasksOf = (lanes: { tasks: number[] }[]) => lanes.flatMap((lane) => lane.tasks);

/** The time units that some tasks take an agent, or else one of speed 1. */
export const timeOf = ({ estimates, settings }: Terms, tasks: number[], agent?: AgentSettings) =>
  sum(tasks.map((task) => unitsFor(estimates[task]!.tokens, settings.token_unit, agent?.speed_factor)));

/** The time units of each task: on the agent that is to run it, or else at speed 1. */
export function effortsOf(terms: Terms, rounds: PlacedLane[][]): number[] {
  const agents = new Map(rounds.flat().flatMap(({ agent, tasks }) => tasks.map((task) => [task, agent])));
  return terms.estimates.map((_, task) => timeOf(terms, [task], agents.get(task)));
}

export const durationOf = (terms: Terms, lanes: PlacedLane[]) =>
  Math.max(...lanes.map(({ agent, tasks, steps }) => steps?.at(-1)?.end ?? timeOf(terms, tasks, agent)));
