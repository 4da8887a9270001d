import { hasText } from '../read/hashes.ts';
import type { TaskList } from '../read/task-list.ts';
import type { Settings } from '../settings/schema.ts';
import { some } from '../wording.ts';
import { differsOnlyInTicks, orderHash, shapingOf } from './fingerprint.ts';
import type { PlannedTask, Schedule } from './schedule.ts';

type Known = Pick<PlannedTask, 'id' | 'hash' | 'done'>;

export function taskChanges(before: Known[], now: (Known & { textHash: string })[]) {
  const old = new Map(before.map((task) => [task.id, task]));
  const present = new Set(now.map((task) => task.id));
  const ids = (tasks: Known[]) => tasks.map((task) => task.id);
  return {
    added: ids(now.filter(({ id }) => !old.has(id))),
    removed: ids(before.filter(({ id }) => !present.has(id))),
    edited: ids(now.filter((task) => old.has(task.id) && !hasText(task, old.get(task.id)!.hash))),
    unticked: ids(now.filter(({ id, done }) => !done && old.get(id)?.done)),
  };
}

export const describeChanges = (changes: Record<string, string[]>) =>
  Object.entries(changes).flatMap(([what, ids]) => (ids.length > 0 ? [`${some(ids)} ${what}`] : []));

/** Why a plan no longer fits its sources, if it does not. New ticks never outdate a plan. */
export function drift(schedule: Schedule, list: TaskList, reviewHash: string | null): string | undefined {
  const changes = describeChanges(taskChanges(schedule.tasks, list.tasks));
  const { order_sha256: order, review_sha256: review, sha256 } = schedule.source;
  if (changes.length === 0 && order !== undefined && order !== orderHash(list)) {
    // The hash also differs if another release read the same text differently. Only an edit of the file counts.
    const ticked = schedule.tasks.filter((task) => task.done).map((task) => task.id);
    if (!differsOnlyInTicks(list, ticked, sha256)) changes.push('the order, the phases or the dependencies');
  }
  if (changes.length > 0) return `tasks.md changed since the plan was made: ${changes.join('; ')}.`;
  return review === reviewHash ? undefined : 'The review in schedule.deps.yml changed since the plan was made.';
}

/** Which settings differ from the plan's. A plan that does not record them is taken to fit. */
export function settingsDrift({ settings: planned }: Schedule, settings: Settings): string | undefined {
  const now = shapingOf(settings);
  const before = planned.shaping ?? now;
  const changed = Object.keys({ ...before, ...now }).filter((key) => before[key] !== now[key]);
  return changed.length > 0 ? `The settings changed since the plan was made: ${some(changed)}.` : undefined;
}

/** The tasks that run at another time or on another agent. Finished rounds are not counted, nor swaps between workers. */
export function moves(before: Schedule, now: Schedule) {
  const pending = new Set(now.tasks.filter((task) => !task.done).map((task) => task.id));
  const first = now.rounds[0]?.round ?? 1;
  const places = ({ rounds }: Schedule) =>
    new Map(
      rounds
        .filter(({ lanes }) => lanes.some((lane) => lane.tasks.some((id) => pending.has(id))))
        .flatMap(({ lanes }, at) =>
          lanes.flatMap(({ agent_id, tasks }) => tasks.map((id) => [id, { round: first + at, agent_id }] as const)),
        ),
    );
  const old = places(before);
  return [...places(now)].flatMap(([id, to]) => {
    const from = old.get(id);
    return from && (from.round !== to.round || (now.settings.portfolio && from.agent_id !== to.agent_id))
      ? [{ id, from, to }]
      : [];
  });
}
