import { perList } from '../collections.ts';
import { rounded, sum } from '../solve/numbers.ts';
import { type Random, seededRandom } from '../solve/random.ts';
import { effortsOf, type PlacedLane, tasksOf } from './lanes.ts';
import type { Workload } from './workload.ts';

/** How far real tasks are from their estimates: the deviation of the logarithm. */
const SIGMA = 0.7;
/** An odd number, so that one run is the median. */
const RUNS = 25;

/** The median speed-up against one agent of speed 1, over seeded runs of the plan in which every estimate is off. */
export function expectedSpeedup(workload: Workload, rounds: PlacedLane[][]): number {
  const { settings } = workload;
  const planned = tasksOf(rounds.flat());
  if (planned.length === 0) return 1;
  const alone = effortsOf(workload, []);
  const random = seededRandom(1);
  const speedups = Array.from({ length: RUNS }, () => {
    const takes = alone.map((effort) => effort * noise(random));
    const time = sum(rounds.map((lanes) => settings.round_overhead + lengthOf(workload, lanes, takes)));
    return (settings.round_overhead + sum(planned.map((task) => takes[task]!))) / time;
  });
  return rounded(speedups.sort((a, b) => a - b)[RUNS >> 1]!, 3);
}

/** Log-normal with a mean of 1. */
function noise(random: Random): number {
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Math.exp(SIGMA * normal - SIGMA ** 2 / 2);
}

/** A round's length, if each step begins once its lane is free and its needs are met. `takes` are times at speed 1. */
function lengthOf({ settings, flight, nearest }: Workload, lanes: PlacedLane[], takes: number[]): number {
  const timeOf = (tasks: number[], { agent }: PlacedLane) =>
    sum(tasks.map((task) => takes[task]!)) / agent.speed_factor;
  // A lane alone hands nothing over, and the one agent that it is compared with takes turns too.
  if (!settings.handovers || lanes.length === 1) return Math.max(...lanes.map((lane) => timeOf(lane.tasks, lane)));
  const needs = lanes === flight.lanes ? flight.nearest : nearest;
  const steps = lanes.flatMap((lane) => lane.steps!.map((step) => ({ ...step, lane })));
  const ends = new Map<number, number>();
  const metAt = perList((some: readonly number[]) => some.reduce((end, need) => Math.max(end, ends.get(need) ?? 0), 0));
  const free = new Map(lanes.map((lane) => [lane, 0]));
  for (const { tasks, lane } of steps.sort((a, b) => a.start - b.start)) {
    const start = tasks.reduce((start, task) => Math.max(start, metAt(needs[task]!)), free.get(lane)!);
    free.set(lane, start + settings.handover_cost + timeOf(tasks, lane));
    for (const task of tasks) ends.set(task, free.get(lane)!);
  }
  return Math.max(...free.values());
}
