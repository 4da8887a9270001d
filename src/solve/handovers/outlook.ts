import { type Model, predecessorsOf, successorsOf } from '../drafts/model.ts';
import type { Reach } from './reach.ts';

/** A lane at some moment: its last step, and what counts against its caps and towards its load. */
export interface LaneState {
  free: number;
  step: number;
  tasks: number;
  tokens: number;
  load: number;
}

/** A moment at which steps may begin. Times include the overheads of the rounds so far, this one too. */
export interface Moment {
  now: number;
  /** Tasks in no step yet. */
  left: number;
  /** Tasks whose step ended at this very moment. */
  justEnded: number;
  lanes: LaneState[];
  cost: number;
}

export function lowest(tasks: number): number {
  return 31 - Math.clz32(tasks & -tasks);
}

/** What the exact search knows of a small model: its edges as sets, and bounds on what is left at any moment. */
export class Outlook {
  readonly predecessors: number[];
  readonly successors: number[];
  /** The lower tasks that are just like each task. They go first. */
  readonly twins: number[];
  /** From the start of each task's step to the end of the plan. */
  readonly tails: number[];
  /** The same from the task's own end. */
  private readonly after: number[];
  private readonly longestAfterFirst: number[];
  private readonly lastOfLane: number[];
  private readonly cheapestLastFirst: number[];
  private readonly leastCost: number[];
  private readonly slowest: number;
  private readonly rooms: Float64Array;

  constructor(
    private readonly model: Model,
    reach: Reach,
  ) {
    const { workers, tokens, least } = model;
    const tasks = [...least.keys()];
    const setOf = (members: readonly number[]) => members.reduce((set, task) => set | (1 << task), 0);
    this.predecessors = tasks.map((task) => setOf(predecessorsOf(model, task)));
    this.successors = tasks.map((task) => setOf(successorsOf(model, task)));
    const shapes = tasks.map((task) =>
      [
        this.predecessors[task],
        this.successors[task],
        tokens[task],
        ...workers.map(({ durations }) => durations[task]),
      ].join(),
    );
    this.twins = tasks.map((task) => setOf(tasks.filter((other) => other < task && shapes[other] === shapes[task])));
    this.tails = reach.through;
    this.after = tasks.map((task) => reach.through[task]! - least[task]! - model.stepCost);
    this.longestAfterFirst = tasks.toSorted((a, b) => this.after[b]! - this.after[a]!);
    this.lastOfLane = reach.outermost;
    this.cheapestLastFirst = tasks.toSorted((a, b) => reach.outermost[a]! - reach.outermost[b]!);
    this.leastCost = tasks.map((task) => {
      const able = workers.filter(({ durations }) => durations[task]! < Infinity);
      return tokens[task]! * Math.min(...able.map((worker) => worker.pricePerToken));
    });
    this.slowest = Math.min(...workers.map((worker) => worker.speed));
    this.rooms = new Float64Array(workers.length);
  }

  /** When the last step must end for the value to stay within `limit`, less the overheads that the caps still force. */
  deadline({ left, lanes, cost }: Moment, limit: number): number {
    const { goal, workers, capped, overhead, work, capacity } = this.model;
    if (!goal.traded && !capped) return limit;
    let [count, allCost, allWork, heaviest, room, launchRoom] = [0, cost, 0, 0, 0, 0];
    for (let bits = left; bits !== 0; bits &= bits - 1) {
      count++;
      allCost += this.leastCost[lowest(bits)]!;
      allWork += work[lowest(bits)]!;
    }
    lanes.forEach(({ load, tasks }, agent) => {
      allWork += load * workers[agent]!.speed;
      heaviest = Math.max(heaviest, load);
      room += workers[agent]!.maxTasks - tasks;
      launchRoom += workers[agent]!.maxTasks;
    });
    const forTime = limit - goal.cost * allCost - goal.heaviest * Math.max(heaviest, allWork / capacity - 1e-9);
    if (forTime < 0) return -Infinity;
    const rounds = count > room ? Math.ceil((count - room) / launchRoom) : 0;
    return goal.time > 0 ? forTime / goal.time - rounds * overhead : Infinity;
  }

  /** False if no plan goes on from here and ends by the deadline. The free lanes before `from` have chosen to wait. */
  canEndBy({ now, left, lanes }: Moment, from: number, deadline: number): boolean {
    const { workers, stepCost, work, capped } = this.model;
    const { rooms, tails } = this;
    let nextEnd = Infinity;
    for (let agent = 0; agent < lanes.length; agent++) {
      const { free } = lanes[agent]!;
      if (free > deadline) return false;
      if (free > now) nextEnd = Math.min(nextEnd, free);
      else if (agent >= from || capped) nextEnd = Math.min(nextEnd, now + (capped ? 0 : stepCost));
    }
    if (left === 0 || deadline === Infinity) return true;
    let soonest = Infinity;
    for (let agent = 0; agent < lanes.length; agent++) {
      const { free } = lanes[agent]!;
      const start = free > now ? free : agent < from ? nextEnd : now;
      soonest = Math.min(soonest, start);
      rooms[agent] = deadline - start - stepCost;
    }

    // The tasks with the longest tails must share what the lanes have left before those tails.
    let total = 0;
    for (const task of this.longestAfterFirst) {
      if ((left & (1 << task)) === 0) continue;
      if (soonest + tails[task]! > deadline) return false;
      total += work[task]!;
      let room = 1e-6;
      for (let agent = 0; agent < lanes.length; agent++) {
        room += workers[agent]!.speed * Math.max(0, rooms[agent]! - this.after[task]!);
      }
      if (total > room) return false;
    }
    return this.hasRoomFor(total, left);
  }

  /** Each lane that gets more work is idle after its last task, while other lanes do what follows that task. */
  private hasRoomFor(total: number, left: number): boolean {
    const { workers } = this.model;
    const { rooms } = this;
    for (let agent = 0; agent < rooms.length; agent++) rooms[agent]! *= workers[agent]!.speed;
    rooms.sort();
    let [room, lane] = [1e-6, rooms.length];
    for (const task of this.cheapestLastFirst) {
      if ((left & (1 << task)) === 0) continue;
      room += rooms[--lane]! - this.slowest * this.lastOfLane[task]!;
      if (room >= total) return true;
      if (lane === 0) break;
    }
    return false;
  }
}
