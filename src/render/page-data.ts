import { cached, rangesOf } from '../collections.ts';
import type { TaskDetail } from '../page/data.ts';
import type { Schedule } from '../plan/schedule.ts';
import type { Slot } from '../plan/timeline.ts';
import { duration } from './figures.ts';

export function taskDetails(schedule: Schedule, timeline: Slot[]): TaskDetail[] {
  const position = new Map(schedule.tasks.map(({ id }, index) => [id, index]));
  const slots = new Map(timeline.map((slot) => [slot.task, slot]));
  // Thousands of tasks may share one list.
  const ranges = cached((ids: string[]) => rangesOf(ids.flatMap((id) => position.get(id) ?? [])));
  return schedule.tasks.map((task) => {
    const slot = slots.get(task);
    const unplanned = task.done ? '' : 'not in this plan';
    const facts = {
      Planned: slot ? `round ${slot.round}, ${slot.agent}` : unplanned,
      Estimate: duration(task.effort, schedule),
      Phase: task.phase,
      Source: `${schedule.source.tasks_md}:${task.line}`,
    };
    return {
      id: task.id,
      description: task.description,
      details: task.details,
      file_paths: task.file_paths,
      done: task.done,
      agent: slot?.agent,
      facts: Object.entries(facts).flatMap(([label, value]) => (value ? { label, value } : [])),
      reasons: (task.reasons ?? task.waits_for).map((wait) => ({ ...wait, tasks: ranges(wait.tasks) })),
      after: task.waits_for.flatMap(({ tasks }) => ranges(tasks)),
      handovers: ranges(slot?.handovers.map((other) => other.task.id) ?? []),
    };
  });
}
