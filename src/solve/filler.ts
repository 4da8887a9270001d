import type { Budget } from './budget.ts';
import type { Model, Worker } from './model.ts';

/** What an agent has been given: in the present launch, and as a load over the whole plan. */
export interface Usage {
  tasks: number;
  tokens: number;
  load: number;
}

export const unused = ({ workers }: Model): Usage[] => workers.map(() => ({ tasks: 0, tokens: 0, load: 0 }));

/** Which agent gets a task, of those that have room for it. */
export type Preference = 'soonest' | 'cheapest' | 'lightest';

/** Tasks of one stage that edges connect. They must be in one lane. */
interface Group {
  /** How long each kind of worker takes for them. */
  lengths: number[];
  tasks: number;
  tokens: number;
  agent: number;
  /** The group that it has become part of. */
  into?: Group;
}

export interface Filled {
  lanes: number[][];
  length: number;
  usage: Usage[];
  /** The limit kept a task from some lane, so a higher one may give another stage. */
  cramped: boolean;
}

/** More groups than this leave so many small gaps that sharing them out afresh gains little. */
const MOST_RESHARED = 16;
/** In a very long list, a stage looks only so far past its last task. Otherwise each would read the whole list. */
export const SIGHT = 300;

/** Fills one stage greedily from the tasks that are left. */
export class Filler {
  private readonly kinds: Worker[];
  private readonly kindOf: number[];
  private readonly shortest: number;
  /** 1 for a task that is neither finished nor in the stage. */
  private readonly open: Uint8Array;
  private readonly groupOf: (Group | undefined)[];
  /** Every group that was made for the stage, and how many of them are not part of a larger one. */
  private groups: Group[] = [];
  private separate = 0;
  private left: number[] = [];
  private before: Usage[] = [];
  private usage: Usage[] = [];
  private limit = 0;
  private cramped = false;
  private preference: Preference = 'soonest';
  private team: number[] = [];

  constructor(
    private readonly model: Model,
    private readonly budget: Budget,
  ) {
    this.kinds = [...new Set(model.workers)];
    this.kindOf = model.workers.map((worker) => this.kinds.indexOf(worker));
    this.shortest = model.least.reduce((least, duration) => Math.min(least, duration), Infinity);
    this.open = new Uint8Array(model.tasks.length);
    this.groupOf = model.tasks.map(() => undefined);
  }

  /** `left` are the unfinished tasks, the most urgent first and each after its needs. */
  startFrom(left: number[]): void {
    this.left = left;
    this.open.fill(0);
    for (const task of left) this.open[task] = 1;
  }

  /** Takes every task that still fits a lane of at most `limit`. Only the agents in `team` get any. */
  fill(limit: number, before: Usage[], preference: Preference, team = [...before.keys()]): Filled {
    const { open, groupOf } = this;
    this.limit = limit;
    this.before = before;
    this.preference = preference;
    this.team = team;
    this.usage = before.map((usage) => ({ ...usage }));
    this.cramped = false;
    this.groups = [];
    this.separate = 0;
    const taken: number[] = [];
    let needs: readonly number[] | undefined;
    let parts: Group[] | undefined;
    let [looked, inSight] = [0, SIGHT];
    for (const task of this.left) {
      if (looked++ > inSight) break;
      if (needs !== this.model.problem.predecessors[task]) {
        needs = this.model.problem.predecessors[task]!;
        parts = this.groupsOf(needs);
      }
      const group = parts && this.take(task, parts);
      if (!group) continue;
      if (parts!.length > 0) parts = [group];
      groupOf[task] = group;
      open[task] = 0;
      taken.push(task);
      inSight = looked + SIGHT;
      if (team.every((agent) => this.isFull(agent))) break;
    }
    this.budget.count(200 + 3 * looked + taken.length * (30 + 2 * before.length));
    const lanes = before.map((): number[] => []);
    for (const task of taken) lanes[rootOf(groupOf[task]!).agent]!.push(task);
    for (const task of taken) {
      open[task] = 1;
      groupOf[task] = undefined;
    }
    const length = Math.max(...team.map((agent) => this.lengthOf(agent)));
    return { lanes, length, usage: this.usage, cramped: this.cramped };
  }

  private lengthOf(agent: number): number {
    return this.usage[agent]!.load - this.before[agent]!.load;
  }

  private isFull(agent: number): boolean {
    const { maxTasks } = this.model.workers[agent]!;
    return this.usage[agent]!.tasks >= maxTasks || this.isTooLong(this.lengthOf(agent) + this.shortest);
  }

  private isTooLong(length: number): boolean {
    this.cramped ||= length > this.limit && length < Infinity;
    return length > this.limit;
  }

  /** The groups that hold some of these tasks; undefined if one of them is still open. */
  private groupsOf(needs: readonly number[]): Group[] | undefined {
    for (let at = needs.length - 1; at >= 0; at--) if (this.open[needs[at]!]) return undefined;
    const parts: Group[] = [];
    for (const need of needs) if (this.groupOf[need]) parts.push(rootOf(this.groupOf[need]));
    return parts.length > 1 ? [...new Set(parts)] : parts;
  }

  /** Joins a task with the groups of its needs, if a lane has room for the whole. */
  private take(task: number, parts: Group[]): Group | undefined {
    const lengths = this.kinds.map(({ durations }, kind) =>
      parts.reduce((length, part) => length + part.lengths[kind]!, durations[task]!),
    );
    if (lengths.every((length) => this.isTooLong(length))) return undefined;
    const group: Group = { lengths, tasks: 1, tokens: this.model.problem.tokens[task]!, agent: -1, into: undefined };
    for (const part of parts) {
      group.tasks += part.tasks;
      group.tokens += part.tokens;
      this.count(part, -1);
    }
    if (!this.place(group) && !this.reshare(group, parts)) {
      for (const part of parts) this.count(part, 1);
      return undefined;
    }
    for (const part of parts) part.into = group;
    this.groups.push(group);
    this.separate += 1 - parts.length;
    return group;
  }

  private count({ agent, lengths, tasks, tokens }: Group, sign: number): void {
    const usage = this.usage[agent]!;
    usage.load += sign * lengths[this.kindOf[agent]!]!;
    usage.tasks += sign * tasks;
    usage.tokens += sign * tokens;
  }

  private place(group: Group): boolean {
    const { workers } = this.model;
    let best = Infinity;
    let bestPrice = Infinity;
    group.agent = -1;
    for (const agent of this.team) {
      const { maxTasks, maxTokens, pricePerToken } = workers[agent]!;
      const usage = this.usage[agent]!;
      const end = this.lengthOf(agent) + group.lengths[this.kindOf[agent]!]!;
      const overCap = usage.tasks + group.tasks > maxTasks || usage.tokens + group.tokens > maxTokens;
      if (overCap || this.isTooLong(end)) continue;
      const mark = this.preference === 'lightest' ? end + this.before[agent]!.load : end;
      const price = this.preference === 'cheapest' ? pricePerToken : 0;
      if (price > bestPrice || (price === bestPrice && mark >= best)) continue;
      best = mark;
      bestPrice = price;
      group.agent = agent;
    }
    if (group.agent >= 0) this.count(group, 1);
    return group.agent >= 0;
  }

  /** Shares out all groups afresh, the longest first, to make room for a new one. Changes nothing if that fails. */
  private reshare(group: Group, parts: Group[]): boolean {
    if (this.separate > MOST_RESHARED) return false;
    const room = this.team.reduce((room, agent) => room + this.limit - this.lengthOf(agent), 0);
    const size = ({ lengths }: Group) => Math.min(...lengths);
    if (size(group) > room) return false;
    this.groups = this.groups.filter((other) => !other.into);
    const all = [...this.groups, group].filter((other) => !parts.includes(other)).sort((a, b) => size(b) - size(a));
    const [usage, agents] = [this.usage, all.map(({ agent }) => agent)];
    this.budget.count(40 + all.length * (10 + usage.length));
    this.usage = this.before.map((own) => ({ ...own }));
    if (all.every((other) => this.place(other))) return true;
    this.usage = usage;
    all.forEach((other, at) => {
      other.agent = agents[at]!;
    });
    return false;
  }
}

function rootOf(group: Group): Group {
  let root = group;
  while (root.into) root = root.into;
  // Points the whole path at its end, so that a long chain is walked once.
  for (let part = group; part.into; ) {
    const next = part.into;
    part.into = root;
    part = next;
  }
  return root;
}
