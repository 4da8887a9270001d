import { cached, runsOf } from '../collections.ts';
import { Bits } from '../order/bits.ts';
import { type Model, modelOf } from './model.ts';
import { TIME_ALONE } from './problem.ts';

/** The tasks from `start` up to `end`. All tasks before them precede them, and all after them wait for them. */
export interface Block {
  start: number;
  end: number;
  /** Each task waits for the one before it. */
  chain: boolean;
}

/** Cuts the tasks wherever all before precede all after. Single tasks in a row make one block. */
export function blocksOf({ tasks, predecessors }: Model): Block[] {
  const ancestorsOf = cached(
    (needs: readonly number[]): Bits =>
      needs.reduce((all, need) => all.add(need).addAll(ancestorsOf(predecessors[need]!)), new Bits(tasks.length)),
  );
  const starts: number[] = [];
  for (const task of tasks) {
    const ancestors = ancestorsOf(predecessors[task]!);
    const firstBeside = tasks.findIndex((other) => !ancestors.has(other));
    starts.push(task);
    // No cut can part a task from an earlier one that may run beside it.
    while (starts.at(-1)! > firstBeside) starts.pop();
  }
  const pieces = starts.map((start, at) => {
    const end = starts[at + 1] ?? tasks.length;
    return { start, end, chain: end - start === 1 };
  });
  const runs = runsOf(pieces, (before, piece) => before.chain && piece.chain);
  return runs.map((run) => ({ ...run[0]!, end: run.at(-1)!.end }));
}

/**
 * A block as a problem of its own: plain stages, like agents as fast as the fastest, no caps, and time alone.
 * `head` and `tail` each add a task of no length, before and after all others.
 */
export function blockModel(model: Model, { start, end }: Block, head: number, tail: number): Model {
  const { least, agents, stagePrice } = model;
  const first = head ? [0] : [];
  const inside = cached((needs: readonly number[]) =>
    needs.flatMap((need) => (need < start ? [] : need - start + head)),
  );
  const predecessors = model.predecessors
    .slice(start, end)
    .map((needs) => (inside(needs).length > 0 ? inside(needs) : first));
  if (head) predecessors.unshift([]);
  if (tail) {
    const needed = new Set([...new Set(predecessors)].flat());
    predecessors.push([...predecessors.keys()].filter((task) => !needed.has(task)));
  }
  const own = (figures: readonly number[]) => [...first, ...figures.slice(start, end), ...(tail ? [0] : [])];
  const agent = { durations: own(least), maxTasks: Infinity, maxTokens: Infinity, pricePerToken: 0 };
  return modelOf({
    predecessors,
    tokens: own(model.tokens),
    agents: agents.slice(0, end - start).map(() => agent),
    roundOverhead: stagePrice,
    weights: TIME_ALONE,
    ranks: model.ranks && own(model.ranks),
  });
}
