import { durationOf, type PlacedLane, type Terms } from './lanes.ts';
import type { PlannedTask, Round, Schedule } from './schedule.ts';
import { storiesOf } from './stories.ts';
import { timeline } from './timeline.ts';

/** The rounds as the plan stores them. */
export function roundsOf(terms: Terms, placed: PlacedLane[][], tasks: PlannedTask[], firstRound: number): Round[] {
  const idsOf = (some: number[]) => some.map((task) => tasks[task]!.id);
  return placed.map((lanes, at) => ({
    round: firstRound + at,
    duration: durationOf(terms, lanes),
    lanes: lanes.map((lane) => {
      const unawaited = new Set(idsOf(lanes.flatMap((other) => (other === lane ? [] : other.tasks))));
      const seen = new Set<string[]>();
      const awaitedBy = (task: number) =>
        tasks[task]!.waits_for.flatMap(({ tasks: needs }) =>
          !seen.has(needs) && seen.add(needs) ? needs.filter((id) => unawaited.delete(id)) : [],
        );
      const steps = lane.steps?.map((step) => ({
        ...step,
        tasks: idsOf(step.tasks),
        waits_for: step.tasks.flatMap(awaitedBy),
      }));
      return { agent_id: lane.agent.id, tasks: idsOf(lane.tasks), ...(steps && { steps }) };
    }),
  }));
}

/** The stories that the plan finishes, soonest first. */
export function storyEnds({ graph }: Terms, plan: Pick<Schedule, 'tasks' | 'rounds' | 'stats'>) {
  const slots = new Map(timeline(plan).map((slot) => [slot.task.id, slot]));
  return [...storiesOf(graph.tasks)]
    .flatMap(([id, own]) => {
      const left = own.filter((task) => !graph.tasks[task]!.done).map((task) => slots.get(graph.tasks[task]!.id));
      const [last] = left.every((slot) => slot !== undefined) ? left.sort((a, b) => b.end - a.end) : [];
      return last ? [{ id, round: last.round, time: last.end }] : [];
    })
    .sort((a, b) => a.time - b.time);
}
