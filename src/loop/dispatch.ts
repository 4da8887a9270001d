import type { PlannedTask, Schedule } from '../plan/schedule.ts';
import type { RunState } from './state.ts';

/** After this many failures a task is no longer launched unasked. */
export const MAX_FAILURES = 3;

export interface DispatchedLane {
  agent_id: string;
  /** Each with the earlier tasks of the lane that it waits for. */
  tasks: { task: PlannedTask; after: string[] }[];
}

/** A task that no subagent will get, and the tasks that wait for it. */
export interface Obstacle {
  id: string;
  why: 'manual' | 'skipped' | 'failed';
  waiting: string[];
}

export type Dispatch =
  | { status: 'round'; round: number; lanes: DispatchedLane[] }
  | { status: 'blocked'; obstacles: Obstacle[] }
  | { status: 'done' };

/** What may run now: the part of the earliest unfinished round that waits for nothing held back. */
export function dispatch(
  schedule: Schedule,
  ticked: ReadonlySet<string>,
  state: RunState,
  forced: ReadonlySet<string> = new Set(),
): Dispatch {
  const byId = new Map(schedule.tasks.map((task) => [task.id, task]));
  const predecessors = predecessorsIn(schedule);
  const obstacles: Obstacle[] = [];
  /** For each task, the obstacles that whatever waits for it also waits for. */
  const behind = new Map<string, Obstacle[]>();
  const whyHeld = ({ id, manual }: PlannedTask): Obstacle['why'] | undefined => {
    if (forced.has(id)) return undefined;
    if (state.skipped[id]) return 'skipped';
    if ((state.setbacks[id]?.failures ?? 0) >= MAX_FAILURES) return 'failed';
    return manual && !state.setbacks[id] ? 'manual' : undefined;
  };

  let halted = false;
  for (const round of schedule.rounds) {
    const lanes = round.lanes.map(({ agent_id, tasks: ids }): DispatchedLane => {
      const tasks: DispatchedLane['tasks'] = [];
      const nearestInLane = new Map<string, string[]>();
      for (const id of ids) {
        const before = predecessors.get(id) ?? [];
        const ahead = [...new Set(before.flatMap((other) => behind.get(other) ?? []))];
        const after = [...new Set(before.flatMap((other) => nearestInLane.get(other) ?? []))];
        behind.set(id, ahead);
        nearestInLane.set(id, after);
        if (ticked.has(id)) continue;
        const why = whyHeld(byId.get(id)!);
        if (ahead.length > 0) {
          for (const obstacle of ahead) obstacle.waiting.push(id);
        } else if (why) {
          obstacles.push({ id, why, waiting: [] });
          if (!state.skipped[id]?.unblock) behind.set(id, [obstacles.at(-1)!]);
        } else {
          tasks.push({ task: byId.get(id)!, after });
          nearestInLane.set(id, [id]);
        }
      }
      return { agent_id, tasks };
    });
    // Lanes that met on a file would meet there again, so they are retried one at a time.
    const overlapped = lanes.filter(({ tasks }) =>
      tasks.some(({ task }) => state.setbacks[task.id]?.kind === 'overlap'),
    );
    const ready = lanes.filter((lane) => lane.tasks.length > 0 && !overlapped.slice(1).includes(lane));
    if (ready.length > 0 && !halted) return { status: 'round', round: round.round, lanes: ready };
    // A failure holds its round. The later rounds are walked only to name what waits for it.
    halted ||= obstacles.some(({ why }) => why === 'failed');
  }
  return obstacles.length > 0 ? { status: 'blocked', obstacles } : { status: 'done' };
}

export function predecessorsIn({ edges }: Schedule): Map<string, string[]> {
  const predecessors = new Map<string, string[]>();
  for (const [from, to] of edges) if (!predecessors.get(to)?.push(from)) predecessors.set(to, [from]);
  return predecessors;
}
