import { cached } from '../collections.ts';
import { type Model, modelOf } from './model.ts';

/** The tasks from `start` up to `end`. All tasks before them precede them, and all after them wait for them. */
export interface Block {
  start: number;
  end: number;
  /** Each task waits for the one before it. */
  chain: boolean;
}

/**
 * Cuts the tasks wherever all before precede all after. That is so exactly where each of the last tasks before has an
 * edge to each of the first tasks after, so it is enough to count the three.
 */
export function blocksOf({ tasks, joins }: Model): Block[] {
  const size = tasks.length;
  const firstWaiter = tasks.map(() => size);
  for (const { needs, waiters } of joins)
    for (const need of needs) firstWaiter[need] = Math.min(firstWaiter[need]!, waiters[0]!);
  // Each count is kept as its change from one cut to the next.
  const [lasts, firsts, edges] = [0, 1, 2].map(() => new Float64Array(size + 2));
  const add = (changes: Float64Array | undefined, after: number, upTo: number, amount: number) => {
    if (after >= upTo) return;
    changes![after + 1]! += amount;
    changes![upTo + 1]! -= amount;
  };
  for (const task of tasks) add(lasts, task, firstWaiter[task]!, 1);
  for (const { needs, waiters } of joins) {
    const lastNeed = needs.reduce((last, need) => Math.max(last, need), -1);
    for (const waiter of waiters) add(firsts, lastNeed, waiter, 1);
    for (const need of needs) add(edges, lastNeed, firstWaiter[need]!, waiters.length);
  }
  const blocks: Block[] = [];
  for (let end = 1, start = 0; end <= size; end++) {
    for (const changes of [lasts!, firsts!, edges!]) changes[end]! += changes[end - 1]!;
    if (edges![end] !== lasts![end]! * firsts![end]!) continue;
    const chain = end - start === 1;
    if (chain && blocks.at(-1)?.chain) blocks.at(-1)!.end = end;
    else blocks.push({ start, end, chain });
    start = end;
  }
  return blocks;
}

/**
 * A block as a problem of its own: plain stages, like agents as fast as the fastest, no caps, and time alone.
 * `head` and `tail` each add a task of no length, before and after all others.
 */
export function blockModel(model: Model, { start, end }: Block, head: number, tail: number): Model {
  const { problem, least, workers, stagePrice } = model;
  const first = head ? [0] : [];
  const inside = cached((needs: readonly number[]) =>
    needs.flatMap((need) => (need < start ? [] : need - start + head)),
  );
  const predecessors = problem.predecessors
    .slice(start, end)
    .map((needs) => (inside(needs).length > 0 ? inside(needs) : first));
  if (head) predecessors.unshift([]);
  if (tail) {
    const needed = new Set([...new Set(predecessors)].flat());
    predecessors.push([...predecessors.keys()].filter((task) => !needed.has(task)));
  }
  const own = (figures: readonly number[]) => [...first, ...figures.slice(start, end), ...(tail ? [0] : [])];
  const agent = { durations: own(least), maxTasks: Infinity, maxTokens: Infinity, pricePer1kTokens: 0 };
  return modelOf({
    predecessors,
    tokens: own(problem.tokens),
    agents: workers.slice(0, end - start).map(() => agent),
    roundOverhead: stagePrice,
    objective: { kind: 'lexicographic' },
    ranks: problem.ranks && own(problem.ranks),
  });
}
