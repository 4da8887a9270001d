import { gcd, roundUp, sum } from '../numbers.ts';
import { packingBound } from '../packing-bound.ts';
import type { Model } from './model.ts';

/** What `timeWithRounds` needs to know of a set of tasks. */
export interface Outline {
  /** A bound on the sum of the rounds' lengths, overheads aside. */
  span: number;
  /** The sum of the least durations. */
  total: number;
  /** The same, for the largest connected group. */
  largestGroup: number;
  /** Tasks with no predecessor in the set, and with no successor. */
  sources: number;
  sinks: number;
  slots: number;
  tokens: number;
}

/** A bound on the time: the least over plans of one round, of two, and of more. */
export function timeWithRounds(model: Model, outline: Outline): number {
  const { overhead, laneGrain } = model;
  const { span, total, sources, sinks } = outline;
  const fewest = model.capped ? fewestRounds(model, outline) : 1;
  let time = roundUp(span, laneGrain) + Math.max(3, fewest) * overhead;
  // Each lane of the first round holds a source, and each lane of the last a sink.
  if (fewest <= 2) {
    time = Math.min(time, roundUp(Math.max(span, total / Math.max(sources, sinks)), laneGrain) + 2 * overhead);
  }
  if (fewest <= 1) time = Math.min(time, roundUp(Math.max(span, outline.largestGroup), laneGrain) + overhead);
  return time;
}

function fewestRounds({ workers }: Model, { slots, tokens }: Outline): number {
  let slotRoom = 0;
  let tokenRoom = 0;
  for (const worker of workers) {
    slotRoom += worker.maxTasks;
    tokenRoom += worker.maxTokens;
  }
  return Math.max(1, Math.ceil(slots / slotRoom), Math.ceil(tokens / tokenRoom));
}

/** The longest chain after each task, the task itself aside. */
export function chainsAfter({ size, successors, least }: Model): number[] {
  const after = new Array<number>(size).fill(0);
  for (let task = size - 1; task >= 0; task--) {
    for (const next of successors[task]!) after[task] = Math.max(after[task]!, least[next]! + after[next]!);
  }
  return after;
}

/** Splits tasks into the groups that edges among them connect. In a round, a group is in one lane. */
export function connectedGroups(model: Model, tasks: readonly number[]): number[][] {
  const unseen = new Set(tasks);
  const [low, high] = [Math.min(...tasks), Math.max(...tasks)];
  const groups: number[][] = [];
  for (const first of tasks) {
    if (!unseen.delete(first)) continue;
    const group = [first];
    for (let at = 0; at < group.length && unseen.size > 0; at++) {
      const task = group[at]!;
      for (const other of model.predecessors[task]!) if (other >= low && unseen.delete(other)) group.push(other);
      for (const other of model.successors[task]!) if (other <= high && unseen.delete(other)) group.push(other);
    }
    groups.push(group.sort((a, b) => a - b));
  }
  return groups;
}

/** A bound on the time of any plan, in near-linear time. */
export function timeBound(model: Model): number {
  const { size, least, predecessors, successors, workers } = model;
  if (size === 0) return 0;
  const tasks = least.map((_, task) => task);
  const after = chainsAfter(model);
  const before = tasks.map(() => 0);
  let chain = 0;
  for (const task of tasks) {
    for (const other of predecessors[task]!) before[task] = Math.max(before[task]!, before[other]! + least[other]!);
    chain = Math.max(chain, least[task]! + after[task]!);
  }
  const work = sum(model.work);
  const longestFirst = least.toSorted((a, b) => b - a);
  let span = Math.max(chain, work / model.capacity, packingBound(longestFirst, workers.length));
  // The two stretches of forced idleness must not overlap, so together they stay within the span known so far.
  const known = span;
  for (const share of [0.1, 0.5, 0.9]) {
    const idle = forcedIdle(model, before, known * share) + forcedIdle(model, after, known * (1 - share));
    span = Math.max(span, (work + idle) / model.capacity);
  }
  const groups = connectedGroups(model, tasks).map((group) => sum(group.map((task) => least[task]!)));
  const time = timeWithRounds(model, {
    span,
    total: sum(least),
    largestGroup: Math.max(...groups),
    sources: predecessors.filter((list) => list.length === 0).length,
    sinks: successors.filter((list) => list.length === 0).length,
    slots: sum(model.slots),
    tokens: sum(model.tokens),
  });
  return Math.max(time, cappedChain(model));
}

/** Capacity that must go unused near one end of the plan, because no task can run nearer to it than its offset. */
function forcedIdle(model: Model, offsets: number[], horizon: number): number {
  // A task does at most one unit of work per time unit, from its offset until its work is done.
  const starts = Float64Array.from(offsets).sort();
  const ends = Float64Array.from(offsets, (offset, task) => offset + model.work[task]!).sort();
  let now = 0;
  let idle = 0;
  let most = 0;
  for (let started = 0, ended = 0; ended < ends.length && now < horizon; ) {
    const starting = started < starts.length && starts[started]! <= ends[ended]!;
    const next = Math.min(horizon, starting ? starts[started]! : ends[ended]!);
    idle += (model.capacity - (started - ended)) * (next - now);
    most = Math.max(most, idle);
    now = next;
    if (starting) started++;
    else ended++;
  }
  return most;
}

/** The longest chain, where each task brings its share of the overhead: a chain's tasks in one round are in one lane. */
function cappedChain(model: Model): number {
  if (!model.capped) return 0;
  const { workers, overhead, tokens, slots } = model;
  const kinds = workers.filter((worker, index) => worker.kind === index);
  const finish: number[] = [];
  let longest = 0;
  for (const rule of ['tasks', 'tokens']) {
    model.predecessors.forEach((predecessors, task) => {
      const lengths = kinds.map(({ durations, maxTasks, maxTokens }) => {
        const share = rule === 'tasks' ? slots[task]! / maxTasks : tokens[task]! / (maxTokens || 1);
        return durations[task]! + overhead * share;
      });
      finish[task] = predecessors.reduce((start, other) => Math.max(start, finish[other]!), 0) + Math.min(...lengths);
      longest = Math.max(longest, finish[task]);
    });
  }
  return roundUp(longest, gcd(model.laneGrain, overhead));
}
