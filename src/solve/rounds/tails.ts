import { gcd, roundUp } from '../numbers.ts';
import { packingBound } from '../packing-bound.ts';
import { chainsAfter, timeWithRounds } from './bounds.ts';
import type { Model } from './model.ts';
import type { Relations } from './relations.ts';
import { has, lowestTask, overlaps, sharedWeight, type TaskSet } from './task-set.ts';

/** Bounds on the time that must pass after each task, and from them on the time that any unfinished tasks need. */
export class Tails {
  /** From the task's start to the end of the plan. A round's overhead counts at the round's end. */
  readonly fromStart: number[];
  /** From the task's end to the end of the plan. */
  readonly fromEnd: number[];
  /** A topological order in which `fromEnd` never rises. */
  order: number[];
  private readonly chains: number[];
  private readonly chainOrder: number[];
  private readonly longestFirst: number[];
  private readonly rank: number[];
  private readonly slowest: number;
  private readonly grain: number;
  private readonly scratch: Float64Array;
  private readonly stack: Int32Array;
  private readonly unseen: TaskSet;

  constructor(
    private readonly model: Model,
    private readonly relations: Relations,
  ) {
    const { least, overhead, size } = model;
    const tasks = least.map((_, task) => task);
    const ones = tasks.map(() => 1);
    const count = (set: TaskSet) => sharedWeight(set, set, ones);
    // Among equal tails, a task that could stand in for another comes first.
    this.rank = tasks.map((task) => count(relations.upTo[task]!) - count(relations.from[task]!) * size);
    this.slowest = Math.min(...model.workers.map((worker) => worker.speed));
    this.grain = gcd(model.laneGrain, overhead);
    this.scratch = new Float64Array(size);
    this.stack = new Int32Array(size);
    this.unseen = relations.all.slice();
    this.chains = chainsAfter(model);
    this.chainOrder = tasks.toSorted((a, b) => this.chains[b]! - this.chains[a]!);
    this.longestFirst = tasks.toSorted((a, b) => least[b]! - least[a]!);
    this.fromEnd = this.chains.map((chain) => chain + overhead);
    this.fromStart = this.fromEnd.map((tail, task) => tail + least[task]!);
    this.order = this.sorted(tasks);
    for (const task of tasks.toReversed()) this.raise(task, this.timeBound(relations.from[task]!));
  }

  /** Takes in that the task and all that waits for it need at least this time by themselves. */
  raise(task: number, time: number): void {
    const { fromStart, fromEnd, model } = this;
    if (time <= fromStart[task]!) return;
    let longest = 0;
    for (const { durations } of model.workers) {
      if (durations[task]! < Infinity) longest = Math.max(longest, durations[task]!);
    }
    fromStart[task] = time;
    fromEnd[task] = Math.max(fromEnd[task]!, time - longest);
    for (let earlier = task - 1; earlier >= 0; earlier--) {
      for (const next of model.successors[earlier]!) fromEnd[earlier] = Math.max(fromEnd[earlier]!, fromStart[next]!);
      fromStart[earlier] = Math.max(fromStart[earlier]!, fromEnd[earlier]! + model.least[earlier]!);
    }
    this.order = this.sorted(this.order);
  }

  /** No plan for these tasks takes less. With each task, the set holds all that waits for it. */
  timeBound(left: TaskSet): number {
    const { model } = this;
    const outline = { span: 0, total: 0, largestGroup: 0, sources: 0, sinks: 0, slots: 0, tokens: 0 };
    const lengths: number[] = [];
    let time = 0;
    for (const task of this.longestFirst) {
      if (!has(left, task)) continue;
      lengths.push(model.least[task]!);
      time = Math.max(time, this.fromStart[task]!);
      outline.span = Math.max(outline.span, model.least[task]! + this.chains[task]!);
      outline.total += model.least[task]!;
      outline.slots += model.slots[task]!;
      outline.tokens += model.tokens[task]!;
      if (model.successors[task]!.length === 0) outline.sinks++;
      if (!overlaps(this.relations.predecessors[task]!, left)) outline.sources++;
    }
    if (lengths.length === 0) return 0;
    const byWork = this.workBound(left, this.chainOrder, this.chains);
    outline.span = Math.max(outline.span, byWork, packingBound(lengths, model.workers.length));
    if (model.overhead > 0) outline.largestGroup = this.largestGroup(left);
    const byTails = roundUp(this.workBound(left, this.order, this.fromEnd), this.grain);
    return Math.max(roundUp(time, this.grain), byTails, timeWithRounds(model, outline));
  }

  /** The tasks with the longest tails share the workers, and each worker's last such task still has its tail to go. */
  private workBound(left: TaskSet, order: number[], tails: number[]): number {
    const { work, capacity, workers } = this.model;
    const { scratch } = this;
    const lanes = workers.length;
    let count = 0;
    let total = 0;
    let lastTails = 0;
    let bound = 0;
    for (const task of order) {
      if (!has(left, task)) continue;
      const tail = tails[task]!;
      if (count === 0) lastTails = lanes * tail;
      scratch[count] = tail;
      lastTails += tail - scratch[Math.max(0, count - lanes)]!;
      total += work[task]!;
      count++;
      bound = Math.max(bound, tail + (total + this.slowest * (lastTails - lanes * tail)) / capacity);
    }
    return bound;
  }

  private largestGroup(left: TaskSet): number {
    const { unseen, stack } = this;
    unseen.set(left);
    let largest = 0;
    for (let start = 0; start < unseen.length; start++) {
      while (unseen[start] !== 0) {
        stack[0] = lowestTask(start, unseen[start]!);
        unseen[start]! &= unseen[start]! - 1;
        let length = 0;
        for (let height = 1; height > 0; ) {
          const task = stack[--height]!;
          const neighbours = this.relations.neighbours[task]!;
          length += this.model.least[task]!;
          for (let word = start; word < unseen.length; word++) {
            let bits = neighbours[word]! & unseen[word]!;
            unseen[word]! &= ~bits;
            for (; bits !== 0; bits &= bits - 1) stack[height++] = lowestTask(word, bits);
          }
        }
        largest = Math.max(largest, length);
      }
    }
    return largest;
  }

  private sorted(tasks: number[]): number[] {
    return tasks.toSorted((a, b) => this.fromEnd[b]! - this.fromEnd[a]! || this.rank[a]! - this.rank[b]! || a - b);
  }
}
