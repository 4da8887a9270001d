import type { Progress, Schedule } from '../plan/schedule.ts';
import type { Task } from '../read/task-list.ts';
import { idsOf, openLanes, type RunState } from './state.ts';

export interface Stale {
  id: string;
  /** The ticked tasks that waited for it. */
  built_on_it: string[];
}

/** Ticked tasks whose text is no longer what their receipt says. */
export function staleTasks(tasks: Task[], state: RunState, schedule: Schedule | undefined): Stale[] {
  const stale = tasks.filter(({ id, done, hash }) => done && (state.receipts[id]?.hash ?? hash) !== hash);
  if (stale.length === 0) return [];
  const successors = new Map<string, string[]>();
  for (const [from, to] of schedule?.edges ?? []) if (!successors.get(from)?.push(to)) successors.set(from, [to]);
  return stale.map(({ id }) => {
    const reached = new Set(successors.get(id));
    for (const other of reached) for (const next of successors.get(other) ?? []) reached.add(next);
    return { id, built_on_it: tasks.filter((task) => task.done && reached.has(task.id)).map((task) => task.id) };
  });
}

export function progressOf(tasks: Task[], state: RunState): Progress {
  const flying = new Map(openLanes(state).flatMap((lane) => idsOf(lane).map((id) => [id, lane.agent_id] as const)));
  const stateOf = ({ id, done, hash }: Task): Progress[string] => {
    const setback = state.setbacks[id];
    if (done && (state.receipts[id]?.hash ?? hash) !== hash)
      return { state: 'stale', note: 'Its text changed after it was ticked.' };
    if (done) return { state: 'done' };
    if (flying.has(id)) return { state: 'in_flight', note: `Claimed by ${flying.get(id)}.` };
    if (state.skipped[id]) return { state: 'skipped' };
    return setback
      ? { state: setback.failures > 0 ? 'failed' : 'pending', note: setback.reason }
      : { state: 'pending' };
  };
  return Object.fromEntries(tasks.map((task) => [task.id, stateOf(task)]));
}

export const tickedIds = (tasks: Task[]) => tasks.filter(({ done }) => done).map(({ id }) => id);
