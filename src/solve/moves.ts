import type { Layout } from './layout.ts';
import type { Model } from './model.ts';
import type { Random } from './random.ts';

const ANY = -1;

/** Random changes to a layout that keep every edge, skill and cap, and can be taken back. */
export class Moves {
  /** Task, former round and former agent of each step of the current change. */
  readonly trail: Int32Array;
  trailLength = 0;
  /** Work done so far, for the budget. */
  steps = 0;
  private readonly group: Int32Array;
  private readonly seen: Int32Array;
  private stamp = 0;

  constructor(
    private readonly model: Model,
    private readonly layout: Layout,
    private readonly random: Random,
  ) {
    this.trail = new Int32Array(6 * model.size);
    this.group = new Int32Array(model.size);
    this.seen = new Int32Array(model.size);
  }

  /** Tries one change. False means that the layout is as it was. */
  change(): boolean {
    const { layout, model } = this;
    const task = this.below(model.size);
    const round = layout.roundOf[task]!;
    const agent = layout.agentOf[task]!;
    this.trailLength = 0;
    this.steps += 6;
    if (this.random() < 0.04 && (!model.uniform || model.goal.heaviest > 0)) {
      this.swapLanes(round, agent, this.below(layout.width));
    } else if (this.shift(task, this.targetRound(task), ANY) && this.random() < 0.6) {
      // Make room where the task went: by a swap, or by sending another task onwards.
      const members = layout.members[layout.roundOf[task]! * layout.width + layout.agentOf[task]!]!;
      const other = members[this.below(members.length)]!;
      if (other !== task) {
        if (this.random() < 0.7) this.shift(other, round, agent);
        else this.shift(other, this.targetRound(other), ANY);
      }
    }
    if (this.trailLength === 0) return false;
    if (model.capped && !this.capsHold()) {
      this.undo();
      return false;
    }
    let refreshed = -1;
    for (let at = 0; at < this.trailLength; at += 3) {
      const from = this.trail[at + 1]!;
      const to = layout.roundOf[this.trail[at]!]!;
      if (from * layout.rounds + to === refreshed) continue;
      refreshed = from * layout.rounds + to;
      layout.refresh(from);
      if (to !== from) layout.refresh(to);
      this.steps += 4 + layout.width;
    }
    return true;
  }

  undo(): void {
    const { layout, trail } = this;
    for (let at = this.trailLength - 3; at >= 0; at -= 3) {
      const from = layout.roundOf[trail[at]!]!;
      const to = trail[at + 1]!;
      layout.move(trail[at]!, to, trail[at + 2]!);
      if (at > 0 && trail[at - 2] === to && layout.roundOf[trail[at - 3]!] === from) continue;
      layout.refresh(from);
      if (to !== from) layout.refresh(to);
    }
  }

  private below(limit: number): number {
    return Math.floor(this.random() * limit);
  }

  private targetRound(task: number): number {
    const { roundOf, rounds } = this.layout;
    const round = roundOf[task]!;
    const dice = this.random();
    if (dice < 0.2) return round;
    const direction = this.random() < 0.5 ? -1 : 1;
    if (dice < 0.24) return round + direction;
    if (dice < 0.8) return round + 2 * direction;
    // Anywhere up to the nearest neighbour on that side.
    const neighbours = direction < 0 ? this.model.predecessors[task]! : this.model.successors[task]!;
    let reach = direction < 0 ? round : rounds - 1 - round;
    for (const other of neighbours) reach = Math.min(reach, Math.abs(roundOf[other]! - round));
    this.steps += neighbours.length >> 1;
    return round + 2 * direction * (1 + this.below(reach >> 1));
  }

  /** Moves a task with those of its round that must go along. Neighbours in the target round dictate the lane. */
  private shift(first: number, target: number, wanted: number): boolean {
    const { model, layout, group, seen } = this;
    const { roundOf, agentOf } = layout;
    if (target < 0 || target >= layout.rounds) return false;
    const round = roundOf[first]!;
    const stamp = ++this.stamp;
    let dictated = ANY;
    let size = 1;
    group[0] = first;
    seen[first] = stamp;
    for (let at = 0; at < size; at++) {
      for (let side = target < round ? -1 : 1; side >= (target > round ? 1 : -1); side -= 2) {
        const neighbours = side < 0 ? model.predecessors[group[at]!]! : model.successors[group[at]!]!;
        this.steps += 2 + (neighbours.length >> 1);
        for (let index = 0; index < neighbours.length; index++) {
          const other = neighbours[index]!;
          if (roundOf[other] === round) {
            if (seen[other] !== stamp) group[size++] = other;
            seen[other] = stamp;
          } else if (roundOf[other] === target) {
            if (dictated !== ANY && dictated !== agentOf[other]) return false;
            dictated = agentOf[other]!;
          } else if ((target - roundOf[other]!) * side > 0) return false;
        }
      }
    }
    const agent = dictated !== ANY ? dictated : wanted !== ANY ? wanted : this.anyAgent(target);
    if (target === round && agent === agentOf[first]) return false;
    const { durations } = model.workers[agent]!;
    for (let at = 0; at < size; at++) if (durations[group[at]!] === Infinity) return false;
    for (let at = 0; at < size; at++) this.step(group[at]!, target, agent);
    return true;
  }

  /** With many workers most lanes are empty, so a lane in use gets a second chance. */
  private anyAgent(round: number): number {
    const { members, width } = this.layout;
    const first = this.below(width);
    if (members[round * width + first]?.length || this.random() < 0.5) return first;
    for (let offset = 1; offset < width; offset++) {
      if (members[round * width + ((first + offset) % width)]?.length) return (first + offset) % width;
    }
    return first;
  }

  private swapLanes(round: number, first: number, second: number): void {
    const { members, width } = this.layout;
    const leaving = [...members[round * width + first]!];
    const coming = [...(members[round * width + second] ?? [])];
    const takes = (agent: number, tasks: number[]) =>
      tasks.every((task) => this.model.workers[agent]!.durations[task]! < Infinity);
    if (first === second || !takes(second, leaving) || !takes(first, coming)) return;
    for (const task of leaving) this.step(task, round, second);
    for (const task of coming) this.step(task, round, first);
  }

  private step(task: number, round: number, agent: number): void {
    this.trail[this.trailLength++] = task;
    this.trail[this.trailLength++] = this.layout.roundOf[task]!;
    this.trail[this.trailLength++] = this.layout.agentOf[task]!;
    this.layout.move(task, round, agent);
    this.steps += 6;
  }

  private capsHold(): boolean {
    const { layout, trail } = this;
    for (let at = 0; at < this.trailLength; at += 3) {
      if (!layout.withinCaps(layout.roundOf[trail[at]!]!, layout.agentOf[trail[at]!]!)) return false;
    }
    return true;
  }
}
