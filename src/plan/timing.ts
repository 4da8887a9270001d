import type { Schedule } from './schedule.ts';
import { predecessorsOf, timeline } from './timeline.ts';

/**
 * first: nothing is before it. need: it waits for `after`. person: `after` is work for a person. busy: its subagent
 * does `after` first. step: a task that is given out with it waits for `after`.
 * checkpoint: an earlier story is finished first. full: an earlier round or stage has no room for it.
 */
type HeldBy = 'first' | 'need' | 'person' | 'busy' | 'step' | 'checkpoint' | 'full';

export type Timing = NonNullable<ReturnType<typeof timingOf>>;

/** When the plan runs a task, and what holds it back. `start` is in time units from the first launch, if every estimate holds. */
export function timingOf(schedule: Schedule, id: string) {
  const { rounds, settings, stories = [] } = schedule;
  const slots = new Map(timeline(schedule).map((slot) => [slot.task.id, slot]));
  const slot = slots.get(id);
  if (!slot) return undefined;
  const { task, round } = slot;
  const place = { round, agent_id: slot.agent, start: slot.start };
  const timing = (held_by: HeldBy, after: string | null = null) => ({ ...place, held_by, after });
  const lane = rounds.find((each) => each.round === round)!.lanes[slot.lane]!;

  const [last] = predecessorsOf(task)
    .flatMap((need) => slots.get(need) ?? [])
    // Another subagent learns of a task only when its whole step ends.
    .map((need) => (need.round === round && need.lane === slot.lane ? need : { ...need, end: need.stepEnd }))
    .sort((a, b) => b.end - a.end);
  const previous = lane.tasks[lane.tasks.indexOf(id) - 1];
  if (previous && slots.get(previous)!.end > (last?.end ?? 0)) return timing('busy', previous);
  if (last && last.round >= round - 1) return timing(last.task.manual ? 'person' : 'need', last.task.id);
  // Its step may begin late for the sake of a later task in it.
  const awaited = lane.steps?.[0]?.waits_for.at(-1);
  if (awaited) return timing('step', awaited);
  if (round === rounds[0]!.round) return timing(lane.steps?.[0]?.start ? 'full' : 'first');
  return timing(settings.checkpoints && stories.some((story) => story.round === round - 1) ? 'checkpoint' : 'full');
}
