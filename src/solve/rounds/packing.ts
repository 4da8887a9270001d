import type { Budget } from '../budget.ts';
import { isBetter, roundUp } from '../numbers.ts';
import { packingBound } from '../packing-bound.ts';
import type { Lane } from '../problem.ts';
import type { Model } from './model.ts';
import type { Score } from './score.ts';

/** A connected group of a round's tasks, which goes into a lane whole. */
interface Piece {
  tasks: number[];
  least: number;
  work: number;
  slots: number;
  tokens: number;
}

/** The agent of each piece. */
type Assignment = number[];

const MAX_REMEMBERED = 200_000;
/** Most packings are found in fewer nodes than this, and remembering states would only slow them. */
const NODES_BEFORE_MEMORY = 40;

/** Shares the groups of one round among the workers, exactly. */
export class Packer {
  private readonly known = new Map<string, Assignment[]>();

  constructor(
    private readonly model: Model,
    private readonly budget: Budget,
  ) {}

  /**
   * The best way to run the groups in lanes no longer than `limit`, if there is one; with `ties`, best down to the
   * number of lanes. Where the heaviest load counts, no way is best by itself, so all that differ are returned.
   */
  pack(groups: number[][], limit: number, ties: boolean): Lane[][] {
    const { model } = this;
    const pieces = groups.map((tasks) => this.pieceOf(tasks)).sort((a, b) => b.least - a.least);
    this.budget.spend(40 + 15 * pieces.length);
    let assignments: Assignment[] | undefined;
    if (model.uniform) {
      let key = `${limit} ${ties}`;
      for (const { least, slots, tokens } of pieces) key += model.capped ? ` ${least},${slots},${tokens}` : ` ${least}`;
      assignments = this.known.get(key) ?? this.assign(pieces, limit, ties);
      if (this.known.size < MAX_REMEMBERED) this.known.set(key, assignments);
    }
    return (assignments ?? this.assign(pieces, limit, ties)).map((agents) => {
      const lanes: Lane[] = [];
      pieces.forEach(({ tasks }, index) => {
        const lane = lanes.find(({ agent }) => agent === agents[index]);
        if (lane) lane.tasks.push(...tasks);
        else lanes.push({ agent: agents[index]!, tasks: [...tasks] });
      });
      return lanes;
    });
  }

  private pieceOf(tasks: number[]): Piece {
    const piece = { tasks, least: 0, work: 0, slots: 0, tokens: 0 };
    for (const task of tasks) {
      piece.least += this.model.least[task]!;
      piece.work += this.model.work[task]!;
      piece.slots += this.model.slots[task]!;
      piece.tokens += this.model.tokens[task]!;
    }
    return piece;
  }

  /** Branch and bound: the longest piece first, into the lane where it ends soonest first. */
  private assign(pieces: Piece[], limit: number, ties: boolean): Assignment[] {
    const { model, budget } = this;
    const { workers, goal, uniform, capped } = model;
    const everyWay = goal.heaviest > 0;
    const lengthsOn = pieces.map(({ tasks, least }) =>
      workers.map(({ durations }) => (uniform ? least : tasks.reduce((total, task) => total + durations[task]!, 0))),
    );
    const workFrom = new Array<number>(pieces.length + 1).fill(0);
    const costFrom = [...workFrom];
    for (let index = pieces.length - 1; index >= 0; index--) {
      const able = workers.filter((_, agent) => lengthsOn[index]![agent]! <= limit);
      if (able.length === 0) return [];
      const price = Math.min(...able.map((worker) => worker.pricePerToken));
      workFrom[index] = workFrom[index + 1]! + pieces[index]!.work;
      costFrom[index] = costFrom[index + 1]! + pieces[index]!.tokens * price;
    }
    const leastLengths = pieces.map((piece) => piece.least);
    const byWork = roundUp(workFrom[0]! / model.capacity, model.laneGrain);
    const floor = Math.max(byWork, packingBound(leastLengths, workers.length));
    if (floor > limit) return [];

    const lanes = workers.map((worker, agent) => ({ worker, agent, length: 0, slots: 0, tokens: 0, pieces: 0 }));
    const describe = (lane: (typeof lanes)[number]) =>
      `${everyWay ? lane.agent : lane.worker.kind},${lane.pieces && lane.length + 1}${capped ? `,${lane.slots},${lane.tokens}` : ''}`;
    const visited = new Set<string>();
    const agents: Assignment = [];
    let found: Assignment[] = [];
    let best: Score | undefined;
    let ceiling = limit;
    let nodes = 0;

    const place = (index: number, longest: number, cost: number, used: number): void => {
      budget.spend(10 + 4 * lanes.length);
      const length = Math.max(longest, floor);
      const leastCost = cost + costFrom[index]!;
      const second = goal.cheapest ? leastCost : length;
      const fewestLanes = Math.max(used, Math.ceil(workFrom[0]! / (length || 1) - 1e-6));
      const hope: Score = [goal.time * length + goal.cost * leastCost, ties ? second : 0, ties ? fewestLanes : 0, 0];
      if (best && !isBetter(hope, best)) return;
      if (everyWay || ++nodes > NODES_BEFORE_MEMORY) {
        const key = `${index} ${cost} ${lanes.map(describe).sort()}`;
        budget.spend(25 * lanes.length);
        if (visited.has(key)) return;
        if (visited.size < MAX_REMEMBERED) visited.add(key);
      }
      const piece = pieces[index];
      if (!piece) {
        if (everyWay) {
          found.push([...agents]);
          return;
        }
        [found, best] = [[[...agents]], hope];
        if (!goal.traded) ceiling = ties ? length : length - model.laneGrain;
        return;
      }
      let room = 0;
      for (const lane of lanes) {
        if (ceiling - lane.length >= leastLengths.at(-1)!) room += (ceiling - lane.length) * lane.worker.speed;
      }
      if (room < workFrom[index]! - 1e-6) return;

      const lengths = lengthsOn[index]!;
      const choices = lanes.toSorted((a, b) => a.length + lengths[a.agent]! - (b.length + lengths[b.agent]!) || 0);
      let previous: (typeof lanes)[number] | undefined;
      for (const lane of choices) {
        const { worker, agent } = lane;
        if (lane.length + lengths[agent]! > ceiling || lengths[agent] === Infinity) continue;
        if (lane.slots + piece.slots > worker.maxTasks || lane.tokens + piece.tokens > worker.maxTokens) continue;
        const alike = previous?.worker === worker && previous.length === lane.length && !everyWay;
        if (alike && describe(previous!) === describe(lane)) continue;
        previous = lane;
        const tally = (sign: number) => {
          lane.length += sign * lengths[agent]!;
          lane.slots += sign * piece.slots;
          lane.tokens += sign * piece.tokens;
          lane.pieces += sign;
        };
        agents[index] = agent;
        tally(1);
        const price = piece.tokens * worker.pricePerToken;
        place(index + 1, Math.max(longest, lane.length), cost + price, lane.pieces === 1 ? used + 1 : used);
        tally(-1);
      }
    };
    place(0, 0, 0, 0);
    return found;
  }
}
