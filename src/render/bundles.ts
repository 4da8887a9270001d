import { groupBy, perList } from '../collections.ts';
import type { PlannedTask, Schedule } from '../plan/schedule.ts';
import { predecessorsOf, type Slot } from '../plan/timeline.ts';

/** Every target waits for every source, and for nothing else. */
export interface Bundle {
  sources: string[];
  targets: string[];
}

/** Groups `tasks` by those among them that they wait for. Both sides keep the order of `tasks`. */
export function bundles(tasks: PlannedTask[]): Bundle[] {
  const ids = tasks.map(({ id }) => id);
  const position = new Map(ids.map((id, index) => [id, index]));
  const keyOf = (list: readonly string[]) =>
    list
      .flatMap((id) => position.get(id) ?? [])
      .sort((a, b) => a - b)
      .join();
  // Thousands of tasks may share the list of their one wait.
  const sharedKeyOf = perList(keyOf);
  const bySources = groupBy(tasks, (task) => (task.waits_for.length === 1 ? sharedKeyOf : keyOf)(predecessorsOf(task)));
  return [...bySources].flatMap(([key, targets]) =>
    key ? { sources: key.split(',').map((index) => ids[Number(index)]!), targets: targets.map(({ id }) => id) } : [],
  );
}

/** The tasks that get a box in a graph. With interfaces most tasks have no edge that matters, and are left out. */
export function inGraph({ settings }: Schedule, slots: Slot[]): Slot[] {
  if (settings.ordering !== 'interfaces') return slots;
  const tasks = slots.map(({ task }) => task);
  const awaited = tasks.flatMap((task) => (task.whole_tree || task.manual ? [] : predecessorsOf(task)));
  const linked = new Set([...awaited, ...bundles(tasks).flatMap(({ targets }) => targets)]);
  return slots.filter(({ task }) => linked.has(task.id));
}

/** Whether one dot between the two sides takes fewer lines than joining every pair. */
export function needsJunction({ sources, targets }: Record<keyof Bundle, unknown[]>): boolean {
  return sources.length * targets.length > sources.length + targets.length;
}
