import type { Model } from './model.ts';
import type { Lane } from './problem.ts';
import type { Plan, Score } from './score.ts';

/**
 * A plan as a grid of cells, one per round and worker, in which moving a task takes constant time. An empty round lies
 * before, between and after the plan's rounds, so that a move can open a new one.
 */
export class Layout {
  readonly width: number;
  readonly rounds: number;
  readonly roundOf: Int32Array;
  readonly agentOf: Int32Array;
  readonly members: (number[] | undefined)[];
  /** The sum of the rounds' soft lengths: see `refresh`. */
  softTime = 0;
  time = 0;
  cost = 0;
  launches = 0;
  held = 0;
  private readonly place: Int32Array;
  private readonly length: Float64Array;
  private readonly slots: Int32Array;
  private readonly tokens: Float64Array;
  private readonly loads: Float64Array;
  /** Each round's share of the totals above, as of its last refresh. */
  private readonly longest: Float64Array;
  private readonly soft: Float64Array;
  private readonly lanes: Int32Array;

  constructor(
    private readonly model: Model,
    plan: Plan,
  ) {
    this.width = model.workers.length;
    this.rounds = 2 * plan.length + 1;
    const cells = this.rounds * this.width;
    this.roundOf = new Int32Array(model.size);
    this.agentOf = new Int32Array(model.size);
    this.place = new Int32Array(model.size);
    this.members = new Array(cells).fill(undefined);
    this.length = new Float64Array(cells);
    this.slots = new Int32Array(cells);
    this.tokens = new Float64Array(cells);
    this.loads = new Float64Array(this.width);
    this.longest = new Float64Array(this.rounds);
    this.soft = new Float64Array(this.rounds);
    this.lanes = new Int32Array(this.rounds);
    plan.forEach((lanes, index) => {
      for (const { agent, tasks } of lanes) for (const task of tasks) this.add(task, 2 * index + 1, agent);
      this.refresh(2 * index + 1);
    });
  }

  /** The worker must be able to take the task. The totals are stale until both rounds are refreshed. */
  move(task: number, round: number, agent: number): void {
    const members = this.members[this.roundOf[task]! * this.width + this.agentOf[task]!]!;
    const last = members.pop()!;
    if (last !== task) {
      members[this.place[task]!] = last;
      this.place[last] = this.place[task]!;
    }
    this.tally(task, -1);
    this.add(task, round, agent);
  }

  withinCaps(round: number, agent: number): boolean {
    const { maxTasks, maxTokens } = this.model.workers[agent]!;
    const cell = round * this.width + agent;
    return this.slots[cell]! <= maxTasks && this.tokens[cell]! <= maxTokens;
  }

  /** A round's soft length is partly the root mean square of its lanes, which rewards steps towards a shorter round. */
  refresh(round: number): void {
    const { overhead, workers, capacity } = this.model;
    let longest = 0;
    let squares = 0;
    let lanes = 0;
    for (let agent = 0, cell = round * this.width; agent < this.width; agent++, cell++) {
      const members = this.members[cell];
      if (members === undefined || members.length === 0) continue;
      const length = this.length[cell]!;
      if (length > longest) longest = length;
      squares += length * length * workers[agent]!.speed;
      lanes++;
    }
    const soft = lanes > 0 ? 0.6 * longest + 0.4 * Math.sqrt(squares / capacity) + overhead : 0;
    const lanesBefore = this.lanes[round]!;
    this.softTime += soft - this.soft[round]!;
    this.time += longest - this.longest[round]! + overhead * (Math.sign(lanes) - Math.sign(lanesBefore));
    this.launches += lanes - lanesBefore;
    this.held += lanes * longest - lanesBefore * this.longest[round]!;
    this.soft[round] = soft;
    this.longest[round] = longest;
    this.lanes[round] = lanes;
  }

  /** The value that the plan would have if it took this time. */
  valueAt(time: number): number {
    const { goal } = this.model;
    let heaviest = 0;
    if (goal.heaviest > 0) for (const load of this.loads) heaviest = Math.max(heaviest, load);
    return goal.time * time + goal.cost * this.cost + goal.heaviest * heaviest;
  }

  score(): Score {
    return [this.valueAt(this.time), this.model.goal.cheapest ? this.cost : this.time, this.launches, this.held];
  }

  private add(task: number, round: number, agent: number): void {
    const cell = round * this.width + agent;
    this.members[cell] ??= [];
    this.place[task] = this.members[cell].push(task) - 1;
    this.roundOf[task] = round;
    this.agentOf[task] = agent;
    this.tally(task, 1);
  }

  private tally(task: number, sign: number): void {
    const agent = this.agentOf[task]!;
    const worker = this.model.workers[agent]!;
    const cell = this.roundOf[task]! * this.width + agent;
    const duration = sign * worker.durations[task]!;
    const tokens = sign * this.model.tokens[task]!;
    this.length[cell]! += duration;
    this.loads[agent]! += duration;
    this.slots[cell]! += sign * this.model.slots[task]!;
    this.tokens[cell]! += tokens;
    this.cost += tokens * worker.pricePerToken;
  }
}

/** The plan in which each task has this round and this agent. Empty rounds are dropped. */
export function planOf(roundOf: Int32Array, agentOf: Int32Array): Plan {
  const rounds: Lane[][] = [];
  roundOf.forEach((round, task) => {
    const agent = agentOf[task]!;
    rounds[round] ??= [];
    const lane = rounds[round].find((other) => other.agent === agent);
    if (lane) lane.tasks.push(task);
    else rounds[round].push({ agent, tasks: [task] });
  });
  return rounds.filter(Boolean);
}
