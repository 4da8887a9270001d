import { sum } from '../solve/numbers.ts';
import { durationOf, type PlacedLane } from './lanes.ts';
import type { PlannedTask, Round, Schedule } from './schedule.ts';
import { storiesOf } from './stories.ts';
import type { Workload } from './workload.ts';

/** The rounds as the plan stores them. */
export function roundsOf(placed: PlacedLane[][], tasks: PlannedTask[], firstRound: number): Round[] {
  const efforts = tasks.map((task) => task.effort);
  const idsOf = (some: number[]) => some.map((task) => tasks[task]!.id);
  return placed.map((lanes, at) => ({
    round: firstRound + at,
    duration: durationOf(lanes, efforts),
    lanes: lanes.map((lane) => {
      const unawaited = new Set(idsOf(lanes.flatMap((other) => (other === lane ? [] : other.tasks))));
      const seen = new Set<string[]>();
      const awaitedBy = (task: number) =>
        tasks[task]!.waits_for.flatMap(({ tasks: needs }) =>
          !seen.has(needs) && seen.add(needs) ? needs.filter((id) => unawaited.delete(id)) : [],
        );
      const steps = lane.steps?.map(({ tasks: own, start, end }) => ({
        tasks: idsOf(own),
        start,
        end,
        waits_for: own.flatMap(awaitedBy),
      }));
      return { agent_id: lane.agent.id, tasks: idsOf(lane.tasks), ...(steps && { steps }) };
    }),
  }));
}

/** Where and when a task runs. Times count from the first launch. */
export interface Slot {
  round: Round;
  lane: Round['lanes'][number];
  start: number;
  end: number;
}

export function slotsOf({ rounds, tasks }: Pick<Schedule, 'rounds' | 'tasks'>, overhead: number): Map<string, Slot> {
  const efforts = new Map(tasks.map((task) => [task.id, task.effort]));
  const slots = new Map<string, Slot>();
  let launch = 0;
  for (const round of rounds) {
    for (const lane of round.lanes) {
      const load = (ids: string[]) => sum(ids.map((id) => efforts.get(id) ?? 0));
      for (const step of lane.steps ?? [{ tasks: lane.tasks, end: load(lane.tasks) }]) {
        let end = launch + overhead + step.end - load(step.tasks);
        for (const id of step.tasks) {
          const start = end;
          end += load([id]);
          slots.set(id, { round, lane, start, end });
        }
      }
    }
    launch += overhead + round.duration;
  }
  return slots;
}

/** The stories that the plan finishes, soonest first. */
export function storyEnds(
  { graph, settings }: Workload,
  plan: Pick<Schedule, 'rounds' | 'tasks'>,
): Schedule['stories'] {
  const slots = slotsOf(plan, settings.round_overhead);
  return [...storiesOf(graph.tasks)]
    .flatMap(([id, own]) => {
      const left = own.filter((task) => !graph.tasks[task]!.done).map((task) => slots.get(graph.tasks[task]!.id));
      const [last] = left.every((slot) => slot !== undefined) ? left.sort((a, b) => b.end - a.end) : [];
      return last ? [{ id, round: last.round.round, time: last.end }] : [];
    })
    .sort((a, b) => a.time - b.time);
}
