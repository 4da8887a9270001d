import type { PlannedTask, Schedule } from '../plan/schedule.ts';

/** When and where a pending task runs, in time units from the start of the plan. */
export interface Slot {
  task: PlannedTask;
  round: number;
  agent: string;
  start: number;
  end: number;
}

export function tasksById({ tasks }: Schedule): Map<string, PlannedTask> {
  return new Map(tasks.map((task) => [task.id, task]));
}

/** Every pending task, round by round and lane by lane. A round's overhead comes before its lanes start. */
export function timeline(schedule: Schedule): Slot[] {
  const tasks = tasksById(schedule);
  const slots: Slot[] = [];
  let barrier = 0;
  for (const { round, lanes } of schedule.rounds) {
    const launch = barrier + schedule.stats.round_overhead;
    for (const lane of lanes) {
      let clock = launch;
      for (const task of lane.tasks.flatMap((id) => tasks.get(id) ?? [])) {
        slots.push({ task, round, agent: lane.agent_id, start: clock, end: clock + task.effort });
        clock += task.effort;
      }
      barrier = Math.max(barrier, clock);
    }
  }
  return slots;
}
