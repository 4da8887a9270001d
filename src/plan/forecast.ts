import type { Board } from '../dispatch/board.ts';
import { play } from '../dispatch/play.ts';
import { sum } from '../solve/numbers.ts';
import { type Random, seededRandom } from '../solve/random.ts';
import { effortsOf, type PlacedLane } from './lanes.ts';
import { budgetOf, hasSkill } from './team.ts';
import { needsAmong, type Workload } from './workload.ts';

/** How far real tasks are from their estimates: the deviation of the logarithm. */
const SIGMA = 0.7;
/** Long lists average their errors out within one run, and get fewer. */
const RUNS = 25;
const TASKS_IN_ALL_RUNS = 1600;

export interface Forecast {
  /** The speed-up of each run. Plans of one task list meet the same errors in the same run. */
  runs: number[];
  /** Their median. */
  expected: number;
}

/** Speed-ups against one agent of speed 1, over seeded runs in which every estimate is off. */
export function forecast(workload: Workload, rounds: PlacedLane[][], mostRuns = RUNS): Forecast {
  const { settings, estimates } = workload;
  const planned = rounds.flat().flatMap((lane) => lane.tasks);
  if (planned.length === 0) return { runs: [], expected: 1 };
  const alone = effortsOf([], estimates, settings.token_unit);
  // A lane alone hands nothing over, and the one agent that it is compared with takes turns too.
  const clocks = rounds.map((lanes) =>
    (settings.handovers && lanes.length > 1 ? dispatched : barrier)(workload, lanes),
  );
  const random = seededRandom(1);
  const runs = Math.floor(mostRuns * Math.min(1, TASKS_IN_ALL_RUNS / RUNS / planned.length)) | 1;
  const speedups = Array.from({ length: runs }, () => {
    const takes = alone.map((effort) => effort * noise(random));
    return (
      (settings.round_overhead + sum(planned.map((task) => takes[task]!))) / sum(clocks.map((clock) => clock(takes)))
    );
  });
  return { runs: speedups, expected: Number(speedups.toSorted((a, b) => a - b)[runs >> 1]!.toFixed(3)) };
}

/** Log-normal with a mean of 1. */
function noise(random: Random): number {
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Math.exp(SIGMA * normal - SIGMA ** 2 / 2);
}

/** From what each task takes at speed 1 to the time of a round, its launch included. */
type Clock = (takes: number[]) => number;

const barrier =
  ({ settings }: Workload, lanes: PlacedLane[]): Clock =>
  (takes) =>
    settings.round_overhead +
    Math.max(...lanes.map(({ agent, tasks }) => sum(tasks.map((task) => takes[task]!)) / agent.speed_factor));

function dispatched({ settings, graph, estimates, flight, nearest }: Workload, lanes: PlacedLane[]): Clock {
  const efforts = effortsOf([lanes], estimates, settings.token_unit);
  const members = new Set(lanes.flatMap((lane) => lane.tasks));
  const all = graph.order.sequence().filter((task) => members.has(task));
  const places = new Map(all.map((task, place) => [task, place]));
  const needs = needsAmong(all, lanes === flight.lanes ? flight.nearest : nearest);
  const board: Board = {
    tasks: all.map((task, place) => ({
      needs: needs[place]!,
      effort: efforts[task]!,
      tokens: estimates[task]!.tokens,
      files: graph.tasks[task]!.writes,
    })),
    lanes: lanes.map(({ agent, tasks }) => {
      const own = new Set(tasks);
      const able = all.map((task) => own.has(task) || hasSkill(agent, estimates[task]!.skill));
      return {
        state: 'unstarted',
        planned: tasks.map((task) => places.get(task)!),
        hand: [],
        known: [],
        // A lane in flight keeps its list, whatever the caps are now.
        room: {
          tasks: Math.max(agent.kappa ?? Infinity, tasks.length),
          tokens: Math.max(budgetOf(agent), sum(tasks.map((task) => estimates[task]!.tokens))),
        },
        speed: agent.speed_factor,
        canTake: (place) => able[place]!,
      };
    }),
    stepCost: settings.handover_cost,
    keepPlan: settings.solver.objective === 'cost_aware',
  };
  return (takes) =>
    play(board, settings.round_overhead, (place, lane) => takes[all[place]!]! / lanes[lane]!.agent.speed_factor).time;
}
