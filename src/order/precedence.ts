import { Bits } from './bits.ts';

export const REASONS = [
  'declared',
  'same file',
  'reviewed',
  'safeguard',
  'whole tree',
  'tests first',
  'phase',
  'list order',
] as const;
/** Why one task waits for some others. */
export interface Cause {
  task: number;
  on: Bits;
  reason: (typeof REASONS)[number];
  detail: string;
  /** The source: a line of tasks.md, or of the review if the reason is `reviewed`. */
  line: number;
  /** The words that it was guessed from, if a review may overrule it. */
  prose?: string;
}

export const without = (cause: Cause, tasks: Bits): Cause => ({ ...cause, on: cause.on.copy().deleteAll(tasks) });

/** A partial order that grows edge by edge and never takes a cycle, so earlier causes outrank later ones. */
export class Precedence {
  readonly ancestors: Bits[];
  /** The accepted causes of each task, strongest first. */
  readonly causes: Cause[][];
  /** The last position of a task that an earlier one waits for. Beyond it, an update can skip the earlier tasks. */
  private lastBackward = -1;
  /** The tasks of a parallel run all ask for the same predecessors, so the ancestors of those are gathered once. */
  private recent: { wanted: Bits; gained: Bits } | undefined;

  constructor(size: number, causes: Cause[] = []) {
    this.ancestors = Array.from({ length: size }, () => new Bits(size));
    this.causes = Array.from({ length: size }, () => []);
    for (const cause of causes) this.add(cause);
  }

  precedes(first: number, second: number): boolean {
    return this.ancestors[second]!.has(first);
  }

  /** Adds the cause's edges, except those that would close a cycle. Returns the tasks of those. */
  add(cause: Cause): number[] {
    const { task } = cause;
    const known = this.ancestors[task]!;
    const wanted = cause.on.copy().deleteAll(known);
    const refused: number[] = [];
    let gained = this.recent?.wanted.equals(wanted) && !this.recent.gained.has(task) ? this.recent.gained : undefined;
    if (!gained) {
      gained = new Bits(this.ancestors.length);
      for (const other of wanted.members().reverse()) {
        if (gained.has(other)) continue;
        if (other === task || this.precedes(task, other)) refused.push(other);
        else gained.add(other).addAll(this.ancestors[other]!);
      }
      if (refused.length === 0 && wanted.size > 32) this.recent = { wanted, gained };
    }
    if (gained.highest > task) this.lastBackward = Math.max(this.lastBackward, gained.highest);
    gained = gained.copy().addAll(known);
    const on = refused.length > 0 ? cause.on.copy().keepOnly(gained) : cause.on;
    this.causes[task]!.push({ ...cause, on });
    this.spread(task, gained.deleteAll(known));
    return refused.reverse();
  }

  /** Gives new ancestors to a task and to all that wait for it. */
  private spread(task: number, { words }: Bits): void {
    const changed: number[] = [];
    for (let at = 0; at < words.length; at++) if (words[at] !== 0) changed.push(at);
    if (changed.length === 0) return;
    if (this.recent?.gained.has(task)) this.recent = undefined;
    for (let other = task > this.lastBackward ? task : 0; other < this.ancestors.length; other++) {
      if (other !== task && !this.precedes(task, other)) continue;
      const target = this.ancestors[other]!.words;
      for (const at of changed) target[at]! |= words[at]!;
    }
  }

  /** Some tasks in the order given, except that each comes after its ancestors among them. By default, the whole list. */
  sequence(some = [...this.ancestors.keys()]): number[] {
    const left = new Bits(this.ancestors.length, some);
    return some.flatMap((task) => {
      const due = this.ancestors[task]!.copy().add(task).keepOnly(left);
      left.deleteAll(due);
      return due.members().sort((a, b) => this.ancestors[a]!.size - this.ancestors[b]!.size);
    });
  }

  /** The nearest predecessors of each of `among`, counting chains that pass through other tasks. */
  reduce(among: Iterable<number>): number[][] {
    const members = new Set(among);
    const sequence = this.sequence().filter((task) => members.has(task));
    const nearest: number[][] = this.ancestors.map(() => []);
    sequence.forEach((task, position) => {
      // Tasks with the same ancestors share one list, which keeps two long parallel runs from costing their product.
      const above = sequence[position - 1];
      if (above !== undefined && this.ancestors[above]!.equals(this.ancestors[task]!)) {
        nearest[task] = nearest[above]!;
        return;
      }
      const open = this.ancestors[task]!.copy();
      for (let at = position - 1; at >= 0; at--) {
        const other = sequence[at]!;
        if (!open.has(other)) continue;
        nearest[task]!.push(other);
        open.deleteAll(this.ancestors[other]!);
      }
      nearest[task]!.sort((a, b) => a - b);
    });
    return nearest;
  }

  /** A shortest chain of direct edges from one task to a descendant, as the cause of each hop. */
  chain(from: number, to: number): { from: number; cause: Cause }[] {
    const next = new Map<number, Cause>();
    const seen = new Bits(this.ancestors.length, [to]);
    const queue = [to];
    for (const task of queue) {
      for (const cause of this.causes[task]!) {
        for (const other of cause.on.copy().deleteAll(seen).members()) {
          seen.add(other);
          next.set(other, cause);
          if (this.precedes(from, other)) queue.push(other);
        }
      }
      if (next.has(from)) break;
    }
    const hops = [];
    for (let task = from; task !== to; task = next.get(task)!.task) hops.push({ from: task, cause: next.get(task)! });
    return hops;
  }
}
