import { groupBy } from '../collections.ts';
import { some } from '../wording.ts';
import type { PlannedTask, Round, Schedule } from './schedule.ts';

/** When and where a planned task runs, in time units from the start of the plan. */
export interface Slot {
  task: PlannedTask;
  round: number;
  agent: string;
  /** Its lane's position in the round. */
  lane: number;
  start: number;
  end: number;
  /** When its step ends. In plain rounds that is `end`. */
  stepEnd: number;
  /** The tasks of other lanes in its round that it waits for. */
  handovers: Slot[];
}

export function tasksById({ tasks }: Pick<Schedule, 'tasks'>): Map<string, PlannedTask> {
  return new Map(tasks.map((task) => [task.id, task]));
}

export const predecessorsOf = ({ waits_for: waits }: PlannedTask): string[] =>
  waits.length === 1 ? waits[0]!.tasks : [...new Set(waits.flatMap((wait) => wait.tasks))];

/** Every planned task in the order of starting, so each comes after all that it waits for. A round's overhead comes first. */
export function timeline(schedule: Pick<Schedule, 'tasks' | 'rounds' | 'stats'>): Slot[] {
  const tasks = tasksById(schedule);
  let barrier = 0;
  return schedule.rounds.flatMap((round) => {
    const launch = barrier + schedule.stats.round_overhead;
    barrier = launch + round.duration;
    return slotsOf(round, launch, tasks).sort((a, b) => a.start - b.start || a.end - b.end);
  });
}

function slotsOf({ round, lanes }: Round, launch: number, tasks: Map<string, PlannedTask>): Slot[] {
  const slots = new Map<string, Slot>();
  const awaited = new Map<Slot, string[]>();
  lanes.forEach(({ agent_id: agent, tasks: ids, steps }, lane) => {
    for (const step of steps ?? [{ tasks: ids, start: 0, end: 0, waits_for: [] }]) {
      const others = new Set(step.waits_for);
      let start = launch + step.start;
      for (const task of step.tasks.flatMap((id) => tasks.get(id) ?? [])) {
        const stepEnd = Math.max(start + task.effort, launch + step.end);
        // What the step itself costs is counted with its last task, so that a gap always means waiting.
        const end = task.id === step.tasks.at(-1) ? stepEnd : start + task.effort;
        const slot = { task, round, agent, lane, start, end, stepEnd, handovers: [] };
        slots.set(task.id, slot);
        // A wait is shown once, on the first task that needs it.
        const needs = others.size > 0 ? predecessorsOf(task).filter((id) => others.delete(id)) : [];
        awaited.set(slot, needs);
        start = end;
      }
    }
  });
  for (const [slot, ids] of awaited) slot.handovers = ids.flatMap((id) => slots.get(id) ?? []);
  return [...slots.values()];
}

/** The slots of each lane, round by round. */
export function byLane(slots: Slot[]): Slot[][] {
  const rounds = [...groupBy(slots, (slot) => slot.round).values()];
  return rounds.flatMap((own) => [...groupBy(own, (slot) => slot.lane).values()].sort(([a], [b]) => a!.lane - b!.lane));
}

/** Whom a task waits for, as in "T004, T006 (worker-1); T009 (worker-3)". */
export function handoverWords({ handovers }: Slot): string {
  const idsIn = (lane: Slot[]) => lane.map(({ task }) => task.id);
  return byLane(handovers)
    .map((lane) => `${some(idsIn(lane), 3)} (${lane[0]!.agent})`)
    .join('; ');
}

export const hasHandovers = (slots: Slot[]) => slots.some(({ handovers }) => handovers.length > 0);
