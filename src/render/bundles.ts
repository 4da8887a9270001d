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
  const bySources = new Map<string, Bundle>();
  const bundleFor = (predecessors: string[]) => {
    const sources = predecessors.map((id) => position.get(id)).filter((source) => source !== undefined);
    const key = sources.sort((a, b) => a - b).join();
    if (!bySources.has(key)) bySources.set(key, { sources: sources.map((index) => ids[index]!), targets: [] });
    return bySources.get(key)!;
  };
  // Thousands of tasks may share one list.
  const byList = new Map<string[], Bundle>();
  for (const task of tasks) {
    const list = predecessorsOf(task);
    const bundle = byList.get(list) ?? bundleFor(list);
    if (list === task.waits_for[0]?.tasks) byList.set(list, bundle);
    bundle.targets.push(task.id);
  }
  return [...bySources.values()].filter(({ sources }) => sources.length > 0);
}

/** The tasks that get a box in a graph. With interfaces agreed most neither wait nor hold up a writer, and would bury the rest. */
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
