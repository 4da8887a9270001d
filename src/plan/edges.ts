import { cached, perList } from '../collections.ts';
import { Bits } from '../order/bits.ts';
import { type Graph, reasonOf } from '../order/graph.ts';
import type { Cause } from '../order/precedence.ts';
import { groupsAmong } from './groups.ts';
import type { Wait } from './schedule.ts';

/** Edges with these reasons are always shown. Other edges are shown only where no chain of edges implies them. */
const STATED = ['declared', 'reviewed', 'safeguard'];

/** The nearest predecessors of every task, plus those that order pending tasks across ticked ones. Equal lists are one array. */
export function predecessorsOf({ tasks, order }: Graph): number[][] {
  const all = order.reduce(tasks.keys());
  const open = [...tasks.keys()].filter((task) => !tasks[task]!.done);
  const pending = open.length < tasks.length ? order.reduce(open) : all;
  const bitsOf = perList((list: readonly number[]) => new Bits(tasks.length, list));
  const listOf = shared((bits) => bits.members());
  return all.map((direct, task) => listOf(bitsOf(direct).copy().addAll(bitsOf(pending[task]!))));
}

/** Gives equal sets the same result. */
const shared = <Result>(compute: (bits: Bits) => Result) =>
  cached(compute, (bits) => Buffer.from(bits.words.buffer).toString('latin1'));

/**
 * Why each task waits. `waitsOf` groups its `predecessors` by the strongest cause of each edge; `reasonsOf` adds every
 * stated cause, implied or not. With `compact`, a list that many tasks share is not cut up for the sake of a few
 * stronger causes, so that it stays one array.
 */
export function waitReader(graph: Graph, predecessors: number[][], compact = false) {
  const { tasks, order } = graph;
  const bitsOf = perList((list: readonly number[]) => new Bits(tasks.length, list));
  const idsOf = shared((bits) => bits.members().map((task) => tasks[task]!.id));
  const groups = groupsAmong(compact ? predecessors : []);

  const read = (task: number, inFull: (cause: Cause) => boolean): Wait[] => {
    const all = bitsOf(predecessors[task]!);
    const left = all.copy();
    const found = order.causes[task]!.map((cause): [Cause, Bits] => {
      const on = inFull(cause) ? cause.on : cause.on.copy().keepOnly(left);
      left.deleteAll(on);
      const isBulk = !inFull(cause) && groups.has(predecessors[task]!) && on.size * 2 > all.size;
      return [cause, isBulk ? cause.on.copy().keepOnly(all) : on];
    });
    const indirect = new Map<Cause, Bits>();
    let last: Cause | undefined;
    for (const other of left.members()) {
      // Searching for a chain is slow, so the last one is reused for every task that precedes the same ticked task.
      const via = last?.on.members().some((step) => tasks[step]!.done && order.precedes(other, step));
      if (!via) last = order.chain(other, task).at(-1)!.cause;
      indirect.set(last!, (indirect.get(last!) ?? new Bits(tasks.length)).add(other));
    }
    for (const [cause, on] of indirect)
      found.push([{ ...cause, detail: `${cause.detail}, by way of a ticked task` }, on]);
    return found.flatMap(([cause, on]) => (on.highest >= 0 ? { tasks: idsOf(on), ...reasonOf(graph, cause) } : []));
  };
  return {
    waitsOf: (task: number) => read(task, () => false),
    reasonsOf: (task: number) => read(task, ({ reason }) => STATED.includes(reason)),
  };
}
