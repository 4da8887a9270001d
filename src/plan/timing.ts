import { type Slot, slotsOf } from './rounds.ts';
import type { Schedule } from './schedule.ts';

/** When the plan runs a task, and what keeps it from running sooner. */
export interface Timing {
  round: number;
  agent_id: string;
  /** Time units from the first launch, if every estimate holds. */
  start: number;
  /**
   * first: nothing is before it. need: it waits for `after`. person: `after` is work for a person. busy: its subagent
   * does `after` first. step: a task that is given out with it waits for `after`.
   * checkpoint: an earlier story is finished first. full: an earlier round or stage has no room for it.
   */
  held_by: 'first' | 'need' | 'person' | 'busy' | 'step' | 'checkpoint' | 'full';
  after: string | null;
}

export function timingOf(schedule: Schedule, id: string): Timing | undefined {
  const { tasks, rounds, stats, settings } = schedule;
  const slots = slotsOf(schedule, stats.round_overhead);
  const slot = slots.get(id);
  if (!slot) return undefined;
  const { round, lane, start } = slot;
  const timing = (held_by: Timing['held_by'], after: string | null = null) => ({
    ...{ round: round.round, agent_id: lane.agent_id, start },
    ...{ held_by, after },
  });

  // Another subagent learns of a task only when its whole step ends.
  const knownAt = (need: string, { lane: other, end }: Slot) =>
    other === lane
      ? end
      : (slots.get(other.steps?.find((step) => step.tasks.includes(need))?.tasks.at(-1) ?? need)?.end ?? end);
  const [last] = tasks
    .find((task) => task.id === id)!
    .waits_for.flatMap((wait) => wait.tasks.filter((need) => slots.has(need)))
    .map((need) => ({ id: need, round: slots.get(need)!.round, end: knownAt(need, slots.get(need)!) }))
    .sort((a, b) => b.end - a.end);
  const previous = lane.tasks[lane.tasks.indexOf(id) - 1];
  if (previous && slots.get(previous)!.end > (last?.end ?? 0)) return timing('busy', previous);
  if (last && last.round.round >= round.round - 1)
    return timing(tasks.find((task) => task.id === last.id)!.manual ? 'person' : 'need', last.id);
  // Its step may begin late for the sake of a later task in it.
  const awaited = lane.steps?.[0]?.waits_for.at(-1);
  if (awaited) return timing('step', awaited);
  if (round === rounds[0]) return timing(lane.steps?.[0]?.start ? 'full' : 'first');
  return timing(
    settings.checkpoints && schedule.stories?.some((story) => story.round === round.round - 1) ? 'checkpoint' : 'full',
  );
}
