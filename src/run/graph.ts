import type { PlannedTask, Schedule } from '../plan/schedule.ts';

/** A plan's tasks and edges. Tasks share lists of predecessors, so whatever walks the graph visits each list once. */
export class Graph {
  readonly byId: Map<string, PlannedTask>;
  /** Every task after all that it needs. */
  readonly order: string[] = [];

  constructor(readonly schedule: Schedule) {
    this.byId = new Map(schedule.tasks.map((task) => [task.id, task]));
    const seen = new Set<string | readonly string[]>();
    const stack = schedule.tasks.map(({ id }) => ({ id, expanded: false })).reverse();
    for (let top = stack.pop(); top; top = stack.pop()) {
      if (top.expanded) this.order.push(top.id);
      if (seen.has(top.id) || !this.byId.has(top.id)) continue;
      seen.add(top.id);
      stack.push({ id: top.id, expanded: true });
      for (const list of this.needs(top.id).filter((each) => !seen.has(each))) {
        seen.add(list);
        for (const id of list.toReversed()) stack.push({ id, expanded: false });
      }
    }
  }

  needs(id: string): (readonly string[])[] {
    return this.byId.get(id)?.waits_for.map((wait) => wait.tasks) ?? [];
  }

  /** Visits the tasks in order. Each gets what its predecessors passed on, and returns what it passes on. */
  flow<Item>(visit: (id: string, inherited: readonly Item[]) => readonly Item[]): void {
    const passed = new Map<string, readonly Item[]>();
    const gathered = new Map<readonly string[], readonly Item[]>();
    const union = (lists: (readonly Item[])[]) => (lists.length === 1 ? lists[0]! : [...new Set(lists.flat())]);
    const gather = (list: readonly string[]) => {
      if (!gathered.has(list)) gathered.set(list, union([...new Set(list.map((id) => passed.get(id) ?? []))]));
      return gathered.get(list)!;
    };
    for (const id of this.order) passed.set(id, visit(id, union(this.needs(id).map(gather))));
  }

  /** The tasks that wait for a task, through any chain. */
  descendants(of: string): string[] {
    const found: string[] = [];
    this.flow<true>((id, inherited) => {
      if (inherited.length > 0) found.push(id);
      return id === of ? [true] : inherited;
    });
    return found;
  }

  /** What some tasks wait for, nearest first. */
  ancestors(of: string[]): string[] {
    const reached = new Set(of);
    const lists = new Set<readonly string[]>();
    for (const id of reached) {
      for (const list of this.needs(id).filter((each) => !lists.has(each))) {
        lists.add(list);
        for (const other of list) reached.add(other);
      }
    }
    return [...reached].slice(new Set(of).size);
  }
}
