import type { Budget } from '../budget.ts';
import { roundUp, TOLERANCE } from '../numbers.ts';
import type { Lane } from '../problem.ts';
import { type Candidate, type Terrain, visitFirstRounds } from './first-rounds.ts';
import type { Model } from './model.ts';
import { Packer } from './packing.ts';
import { type Relations, relationsOf } from './relations.ts';
import { laneLength, type Plan, type Score, scoreRounds } from './score.ts';
import { Tails } from './tails.ts';
import { has, isEmpty, keyOf, sharedWeight, type TaskSet } from './task-set.ts';

/** The point between two rounds. */
export interface State {
  left: TaskSet;
  /** Each worker's load so far, where the heaviest load counts. */
  loads?: number[];
}

/** One round, and where it leads. */
export interface Step {
  lanes: Lane[];
  score: Score;
  next: State;
}

/** What is known of the value that the rounds from one state on add. */
interface Knowledge {
  bound: number;
  /** How often the tails had been sharpened when the bound last took them in. */
  sharpened: number;
  best?: { value: number; rounds: Plan };
}

const MAX_STATES = 250_000;

/** Branch and bound over the sets of unfinished tasks. What one call learns, later calls keep. */
export class ExactSearch implements Terrain {
  readonly relations: Relations;
  readonly tails: Tails;
  readonly start: State;
  private readonly packer: Packer;
  private readonly states = new Map<string, Knowledge>();
  /** Limits are raised to a multiple of this. */
  private readonly stride: number;
  private readonly leastCost: number[];
  private sharpened = 0;

  constructor(
    readonly model: Model,
    readonly budget: Budget,
  ) {
    const { workers, goal, size } = model;
    budget.count(500 + 12 * size * size);
    this.relations = relationsOf(model);
    this.tails = new Tails(model, this.relations);
    this.packer = new Packer(model, budget);
    this.start = { left: this.relations.all, loads: goal.heaviest > 0 ? workers.map(() => 0) : undefined };
    this.leastCost = model.tokens.map((tokens, task) => {
      const able = workers.filter(({ durations }) => durations[task]! < Infinity);
      return tokens * Math.min(...able.map((worker) => worker.pricePerToken));
    });
    this.stride = Math.max(1, Math.floor(this.bound(this.start) / 400 / model.valueGrain)) * model.valueGrain;
  }

  keyOf({ left, loads }: State): string {
    return loads && !isEmpty(left) ? `${keyOf(left)}${loads}` : keyOf(left);
  }

  /** No rounds from this state on add less to the value. */
  bound(state: State): number {
    return this.knowledge(state).bound;
  }

  /** Rounds that finish from this state and add at most `limit` to the value; undefined proves that there are none. */
  finishWithin(state: State, limit: number): Knowledge['best'] {
    if (isEmpty(state.left)) return limit >= -TOLERANCE ? { value: 0, rounds: [] } : undefined;
    const known = this.knowledge(state);
    if (known.bound > limit + TOLERANCE) return undefined;
    if (known.best && known.best.value <= limit + TOLERANCE) return known.best;
    // With fine values a state would be searched again for every slightly higher limit, so look a little further.
    const { valueGrain } = this.model;
    const further = Math.max(limit, roundUp(limit, this.stride));
    const sought = () => Math.min(further, (known.best?.value ?? Infinity) - valueGrain);
    const found = this.visitSteps(state, sought(), false, ({ lanes, score, next }) => {
      for (;;) {
        const rest = this.finishWithin(next, sought() - score[0]);
        if (!rest) return false;
        known.best = { value: score[0] + rest.value, rounds: [lanes, ...rest.rounds] };
        if (known.best.value <= limit + TOLERANCE) return true;
      }
    });
    if (found) return known.best;
    known.bound = sought() + valueGrain;
    return undefined;
  }

  /** Solves each task with all that waits for it, last tasks first: what that needs is the task's tail. */
  sharpenTails(steps: number): void {
    const { model, budget, tails } = this;
    if (model.goal.traded) return;
    const end = budget.spent + steps;
    this.sharpened++;
    for (const task of tails.order.toReversed()) {
      if (budget.timedOut) return;
      const state = { left: this.relations.from[task]! };
      const known = this.knowledge(state);
      known.bound = Math.max(known.bound, tails.timeBound(state.left));
      budget.attempt((end - budget.spent) / 3, () => {
        // A full table is emptied, and `known` then no longer learns.
        while (known.bound < (known.best?.value ?? Infinity) && known === this.knowledge(state)) {
          this.finishWithin(state, nextTarget(model, known.bound, known.best?.value ?? known.bound));
        }
      });
      tails.raise(task, known.bound);
      budget.count(12 * model.size);
    }
  }

  /**
   * Visits the rounds that can open a finish within `limit`, until a visit returns true. Some best finish starts with
   * one of them: best in value, or with `ties` in the whole score.
   */
  visitSteps(state: State, limit: number, ties: boolean, visit: (step: Step) => boolean): boolean {
    const { model, budget } = this;
    const { goal, overhead } = model;
    const besideTime = this.boundBesideTime(state);
    const allWork = sharedWeight(state.left, state.left, model.work);
    const timeLimit = goal.time > 0 ? (limit - besideTime + TOLERANCE) / goal.time : Infinity;
    // Doing a task early never costs time or launches, but it may put the task with a dearer or busier agent.
    const fullOnly = !goal.traded && !(ties && goal.cheapest && !model.uniform);
    return visitFirstRounds(this, state.left, timeLimit, fullOnly && !ties, (candidate) => {
      const { rest, shortest, longest } = candidate;
      const leastLength = Math.max(shortest, (allWork - sharedWeight(rest, rest, model.work)) / model.capacity);
      budget.spend(state.loads ? 8 * model.size : 20 + model.size / 2);
      // The loads after the round depend on its packing, so only the time can be bounded yet where they count.
      const restBound = state.loads
        ? goal.time * this.tails.timeBound(rest)
        : this.bound({ left: rest }) - this.boundBesideTime({ left: rest });
      if (goal.time * (leastLength + overhead) + restBound > limit - besideTime + TOLERANCE) return false;
      return this.packer.pack(candidate.groups(), longest, ties).some((lanes) => {
        budget.spend(60 + model.size);
        const length = Math.max(...lanes.map((lane) => laneLength(model, lane)));
        if (length < shortest || (fullOnly && this.hasRoom(candidate, lanes, length, ties))) return false;
        const loads = state.loads?.slice();
        const score = scoreRounds(model, [lanes], loads);
        const next = { left: rest.slice(), loads };
        return score[0] + this.bound(next) <= limit + TOLERANCE && visit({ lanes, score, next });
      });
    });
  }

  private knowledge(state: State): Knowledge {
    const key = this.keyOf(state);
    let known = this.states.get(key);
    if (!known) {
      known = { bound: 0, sharpened: -1 };
      if (this.states.size >= MAX_STATES) this.states.clear();
      this.states.set(key, known);
    }
    if (known.sharpened < this.sharpened) {
      const { goal, size } = this.model;
      this.budget.count(60 + 8 * size);
      known.bound = Math.max(known.bound, goal.time * this.tails.timeBound(state.left) + this.boundBesideTime(state));
      known.sharpened = this.sharpened;
    }
    return known;
  }

  /** The least that cost and the heaviest load still add to the value. */
  private boundBesideTime({ left, loads }: State): number {
    const { goal, workers, work, capacity, size } = this.model;
    if (goal.cost > 0) return goal.cost * sharedWeight(left, left, this.leastCost);
    if (!loads) return 0;
    const all = loads.reduce(
      (done, load, agent) => done + load * workers[agent]!.speed,
      sharedWeight(left, left, work),
    );
    let heaviest = Math.ceil(all / capacity - 1e-6);
    for (const task of this.tails.order) {
      if (!has(left, task)) continue;
      heaviest = Math.max(
        heaviest,
        Math.min(...workers.map(({ durations }, agent) => loads[agent]! + durations[task]!)),
      );
    }
    this.budget.count(3 * size * workers.length);
    return goal.heaviest * Math.max(0, heaviest - Math.max(...loads));
  }

  /** Whether a task that was passed over fits in without making the round longer or, with `ties`, adding a lane. */
  private hasRoom({ passedOver, rest }: Candidate, lanes: Lane[], length: number, ties: boolean): boolean {
    const { model } = this;
    const idle = ties ? [] : model.workers.flatMap((_, agent) => (lanes.some((l) => l.agent === agent) ? [] : [agent]));
    const choices = [...lanes, ...idle.map((agent) => ({ agent, tasks: [] as number[] }))];
    return choices.some((lane) => {
      const { durations, maxTasks, maxTokens } = model.workers[lane.agent]!;
      const room = length - laneLength(model, lane);
      const used = (amounts: number[]) => lane.tasks.reduce((total, task) => total + amounts[task]!, 0);
      return passedOver.some((task) => {
        if (durations[task]! > room || !has(rest, task)) return false;
        if (model.slots[task]! + used(model.slots) > maxTasks) return false;
        if (model.tokens[task]! + used(model.tokens) > maxTokens) return false;
        const waitsFor = this.relations.predecessors[task]!;
        return lanes.every((other) => other === lane || !other.tasks.some((earlier) => has(waitsFor, earlier)));
      });
    });
  }
}

/** The value to try for next. Low targets are quick to refute and raise the bound; a fine grain needs larger strides. */
export function nextTarget({ valueGrain }: Model, bound: number, best: number): number {
  const stride = Math.max((best - bound) / 4, bound / 400);
  const target = bound + Math.floor(stride / valueGrain) * valueGrain;
  return best > bound ? Math.min(target, best - valueGrain) : target;
}
