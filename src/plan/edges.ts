import { basename } from 'node:path';
import { Bits } from '../order/bits.ts';
import type { Graph } from '../order/graph.ts';
import type { Cause } from '../order/precedence.ts';
import type { Wait } from './schedule.ts';

/** The nearest predecessors of every task, plus those that order pending tasks across ticked ones. */
export function predecessorsOf({ tasks, order }: Graph, openNearest: number[][], open: number): number[][] {
  if (open === tasks.length) return openNearest;
  const all = order.reduce(new Bits(tasks.length, tasks.keys()));
  const pending = order.reduce(
    new Bits(
      tasks.length,
      [...tasks.keys()].filter((task) => !tasks[task]!.done),
    ),
  );
  return all.map((direct, task) =>
    new Bits(tasks.length, direct).addAll(new Bits(tasks.length, pending[task])).members(),
  );
}

/** Groups a task's predecessors by the strongest cause of each edge. */
export function waitsOf(graph: Graph, task: number, predecessors: number[]): Wait[] {
  const { tasks, order, sourceOf } = graph;
  const causes = order.causes[task]!;
  const groups = new Map<Cause, string[]>();
  const indirect = new Map<Cause, Cause>();
  for (const other of predecessors) {
    let cause = causes.find(({ on }) => on.has(other));
    if (!cause) {
      const last = order.chain(other, task).at(-1)!.cause;
      cause = indirect.get(last) ?? { ...last, detail: `${last.detail}, by way of a ticked task` };
      indirect.set(last, cause);
    }
    if (!groups.get(cause)?.push(tasks[other]!.id)) groups.set(cause, [tasks[other]!.id]);
  }
  return [...groups].map(([cause, ids]) => ({
    tasks: ids,
    reason: cause.reason,
    detail: cause.detail,
    file: basename(sourceOf(cause)),
    line: cause.line,
  }));
}
