import { groupBy } from '../collections.ts';
import type { Schedule, Wait } from './schedule.ts';

/** A list is stored once when its copies would hold more ids than this: two runs of 50 tasks are still written out. */
const MOST_COPIED = 2500;
const LEAST_LENGTH = 8;

/** The arrays among `lists` that are stored once. */
export function groupsAmong<Item>(lists: Item[][]): Set<Item[]> {
  const long = lists.filter((list) => list.length >= LEAST_LENGTH);
  const shared = [...groupBy(long, (list) => list)].filter(([, uses]) => uses.length > 1);
  return new Set(shared.filter(([list, uses]) => list.length * uses.length > MOST_COPIED).map(([list]) => list));
}

/** The plan as it is stored. Format 1 promises every `waits_for` and `fails_until` in full. */
export function packed(schedule: Schedule): Schedule {
  const compact = schedule.format > 1;
  const lists = schedule.tasks.flatMap(({ waits_for, reasons = [], fails_until }) => [
    ...reasons.map((wait) => wait.tasks),
    ...(compact ? [...waits_for.map((wait) => wait.tasks), fails_until] : []),
  ]);
  const groups = [...groupsAmong(lists)];
  if (groups.length === 0) return schedule;
  const numbers = new Map(groups.map((group, number) => [group, number]));
  const pack = (wait: Wait) =>
    numbers.has(wait.tasks) ? { ...wait, tasks: [], group: numbers.get(wait.tasks) } : wait;
  const tasks = schedule.tasks.map((task) => ({
    ...task,
    ...(task.reasons && { reasons: task.reasons.map(pack) }),
    ...(compact && { waits_for: task.waits_for.map(pack) }),
    ...(compact &&
      numbers.has(task.fails_until) && { fails_until: [], fails_until_group: numbers.get(task.fails_until) }),
  }));
  return { ...schedule, tasks, groups };
}

/** The plan as it is used; undefined if it names a group that is not there. */
export function unpacked({ groups = [], ...schedule }: Schedule): Schedule | undefined {
  let whole = true;
  const listOf = (group: number | undefined, own: string[]) => {
    if (group === undefined) return own;
    whole &&= group in groups;
    return groups[group]!;
  };
  const unpack = ({ group, ...wait }: Wait) => ({ ...wait, tasks: listOf(group, wait.tasks) });
  const tasks = schedule.tasks.map(({ fails_until_group, ...task }) => ({
    ...task,
    fails_until: listOf(fails_until_group, task.fails_until),
    waits_for: task.waits_for.map(unpack),
    ...(task.reasons && { reasons: task.reasons.map(unpack) }),
  }));
  return whole ? { ...schedule, tasks } : undefined;
}
