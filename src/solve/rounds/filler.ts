import type { Budget } from '../budget.ts';
import { sum } from '../numbers.ts';
import type { Lane } from '../problem.ts';
import type { Random } from '../random.ts';
import { chainsAfter } from './bounds.ts';
import type { Model } from './model.ts';

export interface Placement {
  task: number;
  agent: number;
  end: number;
}

interface OpenLane {
  agent: number;
  length: number;
  slots: number;
  tokens: number;
  /** How far from the urgent end of the ready list this lane has looked. */
  cursor: number;
  /** Tasks that only this lane can run in this round, the most urgent last. */
  own: number[];
}

const NOWHERE = -1;
const SEVERAL = -2;

/** Drafts rounds: lanes take the most urgent task that they may, in time order, until they starve. */
export class Filler {
  /** The longest chain that starts with each task. */
  readonly chain: number[];
  readonly longestFirst: number[];
  readonly urgency: Float64Array;
  /** How much a lane favours the tasks that only it can run. */
  private loyalty = 0;
  /** How much slower than the best an agent may be at the most urgent task. */
  private leeway = 0;
  private topUrgency = 0;
  private readonly typical: number;
  private readonly fastestFirst: number[];
  private readonly taken: Uint8Array;
  /** The lane that holds a task's predecessors of this round. */
  private readonly home: Int32Array;

  constructor(
    readonly model: Model,
    readonly budget: Budget,
  ) {
    const { size, least, workers } = model;
    this.chain = chainsAfter(model).map((after, task) => after + least[task]!);
    this.longestFirst = [...least.keys()].sort((a, b) => this.chain[b]! - this.chain[a]!);
    this.urgency = Float64Array.from(this.chain);
    this.typical = sum(least) / size;
    this.fastestFirst = [...workers.keys()].sort((a, b) => workers[b]!.speed - workers[a]!.speed);
    this.taken = new Uint8Array(size);
    this.home = new Int32Array(size).fill(NOWHERE);
  }

  /** Sets each task's urgency to its chain, blurred by up to `noise` typical tasks. */
  blur(noise: number, random: Random): void {
    const { urgency, chain } = this;
    this.leeway = this.typical * random() * random();
    this.loyalty = 1.5 * noise * this.typical * random();
    for (let task = 0; task < chain.length; task++) urgency[task] = chain[task]! + noise * this.typical * random();
  }

  /** Adds a task to a list that has the most urgent last. */
  insert(list: number[], task: number): void {
    let low = 0;
    for (let high = list.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.urgency[list[middle]!]! < this.urgency[task]!) low = middle + 1;
      else high = middle;
    }
    list.splice(low, 0, task);
  }

  /**
   * The draft, in order of ending: every prefix is a valid round. `ready` has the most urgent task last, and `waiting`
   * counts each task's unfinished predecessors. Both are left as they were.
   */
  draft(ready: readonly number[], waiting: Int32Array): Placement[] {
    const { model, taken, home } = this;
    const lanes = this.fastestFirst.map(
      (agent): OpenLane => ({ agent, length: 0, slots: 0, tokens: 0, cursor: 0, own: [] }),
    );
    const placements: Placement[] = [];
    this.topUrgency = this.urgency[ready[ready.length - 1]!]!;
    let steps = 0;
    let unlocked = 0;
    // Once starved lanes have lost what a few barriers would cost while tasks wait for one, a longer draft is no use.
    let patience = 2 * (lanes.length * model.overhead + 2 * this.typical);
    while (lanes.length > 0 && patience >= 0) {
      let lane = lanes[0]!;
      for (let index = 1; index < lanes.length; index++) if (lanes[index]!.length < lane.length) lane = lanes[index]!;
      const task = this.nextTask(lane, ready);
      steps += 12 + (lanes.length >> 1);
      if (task === undefined) {
        lanes.splice(lanes.indexOf(lane), 1);
        continue;
      }
      taken[task] = 1;
      if (home[task] !== NOWHERE) unlocked--;
      patience -= (Math.min(unlocked, model.workers.length - lanes.length) * model.least[task]!) / lanes.length;
      lane.length += model.workers[lane.agent]!.durations[task]!;
      lane.slots += model.slots[task]!;
      lane.tokens += model.tokens[task]!;
      placements.push({ task, agent: lane.agent, end: lane.length });
      for (const next of model.successors[task]!) {
        home[next] = home[next] === NOWHERE || home[next] === lane.agent ? lane.agent : SEVERAL;
        steps++;
        if (--waiting[next]! > 0) continue;
        unlocked++;
        if (home[next] === lane.agent) this.insert(lane.own, next);
      }
    }
    for (const { task } of placements) {
      taken[task] = 0;
      for (const next of model.successors[task]!) {
        home[next] = NOWHERE;
        waiting[next]!++;
      }
    }
    this.budget.count(steps);
    return placements.sort((a, b) => a.end - b.end);
  }

  /** A guess at the time still to come: a blend of the two things that hold a plan back, led by the larger. */
  outlook(work: number, place: number): number {
    const byChain = place < this.model.size ? this.chain[this.longestFirst[place]!]! : 0;
    const byWork = work / this.model.capacity;
    return 0.95 * Math.max(byChain, byWork) + 0.05 * Math.min(byChain, byWork);
  }

  /** The first place in `longestFirst`, from this one on, whose task is not done. */
  firstOpen(done: Uint8Array, from: number): number {
    let place = from;
    while (place < done.length && done[this.longestFirst[place]!]) place++;
    return place;
  }

  private nextTask(lane: OpenLane, ready: readonly number[]): number | undefined {
    const { own } = lane;
    while (own.length > 0 && !this.fits(lane, own[own.length - 1]!)) own.pop();
    if (lane.slots >= this.model.workers[lane.agent]!.maxTasks) return own.pop();
    for (; lane.cursor < ready.length; lane.cursor++) {
      const shared = ready[ready.length - 1 - lane.cursor]!;
      if (this.taken[shared] || !this.fits(lane, shared)) continue;
      return own.length > 0 && this.urgency[own[own.length - 1]!]! + this.loyalty >= this.urgency[shared]!
        ? own.pop()
        : shared;
    }
    return own.pop();
  }

  private fits(lane: OpenLane, task: number): boolean {
    const { workers, slots, tokens } = this.model;
    const { durations, maxTasks, maxTokens } = workers[lane.agent]!;
    // A task with a long chain behind it should wait for an agent that is quick at it.
    const delay = durations[task]! - this.model.least[task]!;
    if (delay > 0 && delay > this.leeway + (this.topUrgency - this.urgency[task]!) / 4) return false;
    return (
      durations[task]! < Infinity && lane.slots + slots[task]! <= maxTasks && lane.tokens + tokens[task]! <= maxTokens
    );
  }
}

export function lanesOf(placements: Placement[]): Lane[] {
  const lanes = new Map<number, Lane>();
  for (const { task, agent } of placements.toSorted((a, b) => a.task - b.task)) {
    if (!lanes.has(agent)) lanes.set(agent, { agent, tasks: [] });
    lanes.get(agent)!.tasks.push(task);
  }
  return [...lanes.values()];
}
