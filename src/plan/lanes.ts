import type { AgentSettings } from '../settings/schema.ts';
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

/** The time units of each task: on the agent that is to run it, or else at speed 1. */
export function effortsOf(rounds: PlacedLane[][], estimates: Estimate[], tokenUnit: number): number[] {
  const speeds = new Map(rounds.flat().flatMap(({ agent, tasks }) => tasks.map((task) => [task, agent.speed_factor])));
  return estimates.map(({ tokens }, task) => unitsFor(tokens, tokenUnit, speeds.get(task)));
}

export const durationOf = (lanes: PlacedLane[], efforts: number[]) =>
  Math.max(...lanes.map(({ tasks, steps }) => steps?.at(-1)?.end ?? sum(tasks.map((task) => efforts[task]!))));
