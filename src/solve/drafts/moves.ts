import type { Random } from '../random.ts';
import { type Draft, NOTHING, ROUND, STEP } from './draft.ts';
import type { Model } from './model.ts';

/** Small random changes to a draft. Each leaves the order topological and every task with an agent that can take it. */
export class Moves {
  /** By gate: the number of the last shift that dragged one of its tasks along. */
  private readonly dragged: Int32Array;
  private readonly carried: Int32Array;
  private shifts = 0;

  constructor(
    private readonly model: Model,
    private readonly random: Random,
  ) {
    this.dragged = new Int32Array(model.gates.length);
    this.carried = new Int32Array(model.size);
  }

  change(draft: Draft): void {
    const { random, model } = this;
    const { order, agent, ends } = draft;
    const at = this.below(model.size);
    const task = order[at]!;
    const own = agent[task]!;
    const lanes = model.workers.length;
    const other = (own + 1 + this.below(lanes - 1)) % lanes;
    const near = this.near(at);
    const kind = random();
    if (kind < 0.3) {
      if (random() < 0.6) this.give(draft, task, other);
      this.shift(order, at, near);
    } else if (kind < 0.55) {
      this.trade(draft, at, near);
    } else if (kind < 0.7) {
      // A stretch of one lane goes to another.
      for (let place = Math.min(at, near); place <= Math.max(at, near); place++) {
        if (agent[order[place]!] === own) this.assign(agent, order[place]!, other);
      }
    } else if (kind < 0.82) {
      const [from, to] = random() < 0.5 ? [at, model.size - 1] : [Math.min(at, near), Math.max(at, near)];
      for (let place = from; place <= to; place++) {
        const moved = order[place]!;
        if (agent[moved] === own || agent[moved] === other) this.assign(agent, moved, own + other - agent[moved]!);
      }
    } else if (kind < 0.9) {
      this.give(draft, task, other);
    } else {
      const end = model.plain || (model.capped && random() < 0.1) ? ROUND : STEP;
      ends[task] = ends[task] === NOTHING ? end : NOTHING;
    }
  }

  private below(count: number): number {
    return Math.floor(this.random() * count);
  }

  /** Another place, mostly close by. */
  private near(at: number): number {
    const { size } = this.model;
    const distance = 1 + Math.floor(this.random() * this.random() * Math.min(size, 36));
    return Math.max(0, Math.min(size - 1, this.random() < 0.5 ? at - distance : at + distance));
  }

  private assign(agent: Int32Array, task: number, lane: number): void {
    if (this.model.workers[lane]!.durations[task]! < Infinity) agent[task] = lane;
  }

  /** A task that changes lanes often leaves the end of its step behind. */
  private give({ agent, ends }: Draft, task: number, lane: number): void {
    this.assign(agent, task, lane);
    if (ends[task] === STEP && this.random() < 0.5) ends[task] = NOTHING;
  }

  /** Two tasks take each other's lanes, and mostly each other's places too. */
  private trade({ order, agent, ends }: Draft, at: number, near: number): void {
    const [early, late] = [Math.min(at, near), Math.max(at, near)];
    const [first, second] = [order[early]!, order[late]!];
    const [lane, end] = [agent[first]!, ends[first]!];
    this.assign(agent, first, agent[second]!);
    this.assign(agent, second, lane);
    if (this.random() < 0.3) return;
    ends[first] = ends[second]!;
    ends[second] = end;
    this.shift(order, early, late);
    const now = order.indexOf(second);
    if (now > early) this.shift(order, now, early);
  }

  /** Moves a task to another place, and with it whatever it would pass that must stay on its side. */
  private shift(order: Int32Array, from: number, to: number): void {
    const { dragged, carried } = this;
    const { gateOf, opens } = this.model;
    const way = to > from ? 1 : -1;
    const mark = ++this.shifts;
    let count = 0;
    let write = from;
    for (let place = from; place !== to + way; place += way) {
      const task = order[place]!;
      const gates = opens[task]!;
      let follows = place === from || (way > 0 && dragged[gateOf[task]!] === mark);
      if (way < 0) for (let at = 0; at < gates.length; at++) follows ||= dragged[gates[at]!] === mark;
      if (!follows) {
        order[write] = task;
        write += way;
        continue;
      }
      carried[count++] = task;
      if (way < 0) dragged[gateOf[task]!] = mark;
      else for (let at = 0; at < gates.length; at++) dragged[gates[at]!] = mark;
    }
    for (let at = 0; at < count; at++) order[write + at * way] = carried[at]!;
  }
}
