// The dependency graph as the page and the Mermaid diagrams both draw it.
import { cached, groupBy, perList } from '../collections.ts';
import type { PlannedTask, Schedule } from '../plan/schedule.ts';
import { predecessorsOf, type Slot } from '../plan/timeline.ts';

export interface GraphNode {
  /** A junction is a dot between many tasks and many that wait for them all. `elsewhere` stands for tasks not drawn. */
  kind: 'task' | 'junction' | 'elsewhere';
  /** The task, or else the first task that waits for this node. */
  id: string;
  parents: GraphNode[];
  standsFor?: string[];
}

/**
 * The tasks that get a box, in document order, except that a task moves down behind all that it needs.
 * With interfaces most tasks have no edge that matters, and are left out.
 */
export function boxedTasks({ tasks, settings }: Schedule, slots: Slot[]): PlannedTask[] {
  const position = new Map(tasks.map(({ id }, index) => [id, index]));
  const turn = new Map<string, number>();
  const linked = new Set<string>();
  const planned = slots.map(({ task }) => task);
  for (const task of planned) {
    const needs = predecessorsOf(task).filter((id) => turn.has(id));
    turn.set(task.id, Math.max(position.get(task.id)!, ...needs.map((id) => turn.get(id)!)));
    if (settings.ordering !== 'interfaces' || needs.length > 0) linked.add(task.id);
    if (!task.whole_tree && !task.manual) for (const id of needs) linked.add(id);
  }
  return planned.filter(({ id }) => linked.has(id)).sort((a, b) => turn.get(a.id)! - turn.get(b.id)!);
}

/** The graph of `tasks`, each node after its parents. Of their other needs, only those in `shown` are drawn. */
export function graphOf(tasks: PlannedTask[], shown: Set<string>): GraphNode[] {
  const nodes: GraphNode[] = [];
  const boxes = new Map<string, GraphNode>();
  const add = (node: GraphNode) => nodes[nodes.push(node) - 1]!;
  const standIn = cached(add, (node) => node.standsFor!.join());
  const keyOf = (needs: readonly string[]) => String(needs.filter((id) => shown.has(id)).sort());
  // Thousands of tasks may share the list of their one wait.
  const sharedKeyOf = perList(keyOf);
  const byNeeds = groupBy(tasks, (task) => (task.waits_for.length === 1 ? sharedKeyOf : keyOf)(predecessorsOf(task)));
  for (const [key, targets] of byNeeds) {
    const needs = key ? key.split(',') : [];
    const first = targets[0]!.id;
    const standsFor = needs.filter((id) => !boxes.has(id));
    const outside = standsFor.length > 0 ? [standIn({ kind: 'elsewhere', id: first, parents: [], standsFor })] : [];
    const sources = [...outside, ...needs.flatMap((id) => boxes.get(id) ?? [])];
    const dotSavesLines = sources.length * targets.length > sources.length + targets.length;
    const parents = dotSavesLines ? [add({ kind: 'junction', id: first, parents: sources })] : sources;
    for (const { id } of targets) boxes.set(id, add({ kind: 'task', id, parents }));
  }
  return nodes;
}
