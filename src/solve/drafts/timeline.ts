import type { Lane } from '../problem.ts';
import { type Draft, ROUND, STEP } from './draft.ts';
import type { Model } from './model.ts';

/** A gate with more tasks than this on each side is read once, not by each task after it. */
const LONG_GATE = 12;

/**
 * Turns tasks, given one by one with their agents, into steps with times. A task joins its lane's last step unless that
 * was ended, another lane already waits for it, or a new step is faster. A task begins a new round if it
 * breaks a cap or, in plain rounds, would have to wait.
 */
export class Timeline {
  /** Steps are numbered as they begin. Times run on through the rounds and leave out the overheads. */
  steps = 0;
  readonly start: Float64Array;
  readonly end: Float64Array;
  readonly stepAgent: Int32Array;
  readonly stepRound: Int32Array;
  readonly stepOf: Int32Array;
  round = 0;
  launches = 0;
  /** By agent: when its last step ends, and its tasks' durations over all rounds. */
  readonly free: Float64Array;
  readonly load: Float64Array;
  cost = 0;
  private readonly roundStarts = [0];
  /** By agent: the step that may still grow, or -1. */
  private readonly growing: Int32Array;
  /** By agent: what this launch holds. */
  readonly tasksHeld: Int32Array;
  readonly tokensHeld: Float64Array;
  /** By gate, for the long ones: the last of its tasks in each lane. */
  private readonly lastOnes = new Map<number, Int32Array>();

  /** The model again, in flat arrays, since annealing plays some hundred thousand drafts. */
  private readonly durations: Float64Array;
  private readonly before: (Int32Array | undefined)[];
  private readonly countsTokens: boolean;

  constructor(readonly model: Model) {
    const { size, workers, gates } = model;
    this.durations = new Float64Array(size * workers.length);
    for (const [agent, { durations }] of workers.entries()) this.durations.set(durations, agent * size);
    this.before = model.gateOf.map((gate) => {
      const { before, after } = gates[gate]!;
      return Math.min(before.length, after.length) <= LONG_GATE ? Int32Array.from(before) : undefined;
    });
    this.countsTokens = model.tokens.some((tokens) => tokens > 0);
    this.start = new Float64Array(size);
    this.end = new Float64Array(size);
    this.stepAgent = new Int32Array(size);
    this.stepRound = new Int32Array(size);
    this.stepOf = new Int32Array(size);
    this.free = new Float64Array(workers.length);
    this.load = new Float64Array(workers.length);
    this.growing = new Int32Array(workers.length).fill(-1);
    this.tasksHeld = new Int32Array(workers.length);
    this.tokensHeld = new Float64Array(workers.length);
  }

  /** Starts afresh with a whole draft. */
  play({ order, agent, ends }: Draft): this {
    this.steps = this.round = this.launches = this.cost = 0;
    for (let lane = 0; lane < this.load.length; lane++) this.load[lane] = 0;
    if (this.lastOnes.size > 0) this.lastOnes.clear();
    this.openLanes(0);
    for (let at = 0; at < order.length; at++) {
      const task = order[at]!;
      this.add(task, agent[task]!);
      if (ends[task] === STEP) this.endStep(agent[task]!);
      else if (ends[task] === ROUND && at < order.length - 1) this.endRound();
    }
    return this;
  }

  /** About how many search steps one `play` is worth. */
  get effort(): number {
    const { size, workers } = this.model;
    return 2 * size + this.before.reduce((reads, before) => reads + (before?.length ?? 8 * workers.length), 0);
  }

  /** The end of the last step. */
  get span(): number {
    let span = 0;
    for (let agent = 0; agent < this.free.length; agent++) span = Math.max(span, this.free[agent]!);
    return span;
  }

  get time(): number {
    return this.span + (this.round + 1) * this.model.overhead;
  }

  /** What the objective makes of the plan. */
  get value(): number {
    const { goal } = this.model;
    return goal.time * this.time + goal.cost * this.cost + (goal.heaviest && goal.heaviest * Math.max(...this.load));
  }

  hasRoom(task: number, agent: number): boolean {
    const { workers, tokens } = this.model;
    const { maxTasks, maxTokens } = workers[agent]!;
    return this.tasksHeld[agent]! < maxTasks && this.tokensHeld[agent]! + tokens[task]! <= maxTokens;
  }

  /** When the other lanes have ended all that the task needs. Its predecessors must have been added. */
  readyAt(task: number, agent: number): number {
    let ready = 0;
    for (const other of this.needs(task)) {
      const step = this.stepOf[other]!;
      if (this.stepAgent[step] !== agent) ready = Math.max(ready, this.end[step]!);
    }
    return ready;
  }

  add(task: number, agent: number): void {
    const { model, growing, start, end, stepOf, stepAgent } = this;
    if (model.capped && !this.hasRoom(task, agent)) this.endRound();
    const needs = this.needs(task);
    if (model.plain && this.mustWait(needs, agent)) this.endRound();
    let ready = 0;
    for (let at = 0; at < needs.length; at++) {
      const awaited = stepOf[needs[at]!]!;
      const giver = stepAgent[awaited]!;
      if (giver === agent) continue;
      if (end[awaited]! > ready) ready = end[awaited]!;
      if (growing[giver] === awaited) growing[giver] = -1;
    }
    const duration = this.durations[agent * model.size + task]!;
    const fresh = Math.max(ready, this.free[agent]!);
    let step = growing[agent]!;
    const delay = step < 0 ? 0 : Math.max(0, ready - start[step]!);
    if (step >= 0 && end[step]! + delay <= fresh + model.stepCost) {
      start[step]! += delay;
      end[step]! += delay + duration;
    } else {
      step = growing[agent] = this.steps++;
      start[step] = fresh;
      end[step] = fresh + model.stepCost + duration;
      stepAgent[step] = agent;
      this.stepRound[step] = this.round;
    }
    stepOf[task] = step;
    this.free[agent] = end[step]!;
    this.load[agent]! += duration;
    if (this.tasksHeld[agent]!++ === 0) this.launches++;
    if (!this.countsTokens) return;
    this.tokensHeld[agent]! += model.tokens[task]!;
    this.cost += model.workers[agent]!.pricePerToken * model.tokens[task]!;
  }

  endStep(agent: number): void {
    this.growing[agent] = -1;
  }

  endRound(): void {
    this.roundStarts[++this.round] = this.span;
    this.openLanes(this.span);
  }

  /** The tasks of each step, given the order of the draft that was played. */
  tasksBySteps(order: Iterable<number>): number[][] {
    const tasksOf = Array.from({ length: this.steps }, (): number[] => []);
    for (const task of order) tasksOf[this.stepOf[task]!]!.push(task);
    return tasksOf;
  }

  /** The same, with the steps in the order in which they start. */
  stepsInTime(order: Iterable<number>): number[][] {
    const startOf = (tasks: number[]) => this.start[this.stepOf[tasks[0]!]!]!;
    const endOf = (tasks: number[]) => this.end[this.stepOf[tasks[0]!]!]!;
    return this.tasksBySteps(order).sort((a, b) => startOf(a) - startOf(b) || endOf(a) - endOf(b));
  }

  rounds(order: Iterable<number>): Lane[][] {
    const tasksOf = this.tasksBySteps(order);
    const rounds = Array.from({ length: this.round + 1 }, (): Required<Lane>[] => []);
    tasksOf.forEach((tasks, step) => {
      const [agent, round] = [this.stepAgent[step]!, this.stepRound[step]!];
      rounds[round]![agent] ??= { agent, tasks: [], steps: [] };
      const lane = rounds[round]![agent];
      const zero = this.roundStarts[round]!;
      lane.tasks.push(...tasks);
      lane.steps.push({ tasks, start: this.start[step]! - zero, end: this.end[step]! - zero });
    });
    return rounds.map((lanes) => lanes.filter(Boolean));
  }

  private mustWait(needs: Int32Array, agent: number): boolean {
    for (let at = 0; at < needs.length; at++) {
      const step = this.stepOf[needs[at]!]!;
      if (this.stepRound[step] === this.round && this.stepAgent[step] !== agent) return true;
    }
    return false;
  }

  private openLanes(time: number): void {
    for (let agent = 0; agent < this.free.length; agent++) {
      this.free[agent] = time;
      this.growing[agent] = -1;
      this.tasksHeld[agent] = this.tokensHeld[agent] = 0;
    }
  }

  /** The task's predecessors, or as many of them as decide when it may start. */
  private needs(task: number): Int32Array {
    return this.before[task] ?? this.lastInEachLane(this.model.gateOf[task]!);
  }

  private lastInEachLane(gate: number): Int32Array {
    if (!this.lastOnes.has(gate)) {
      const { stepOf, stepAgent } = this;
      const inOrder = this.model.gates[gate]!.before.toSorted((a, b) => stepOf[a]! - stepOf[b]!);
      const last = new Map(inOrder.map((task) => [stepAgent[stepOf[task]!], task]));
      this.lastOnes.set(gate, Int32Array.from(last.values()));
    }
    return this.lastOnes.get(gate)!;
  }
}
