import type { Budget } from '../budget.ts';
import type { Glpk } from '../glpk.ts';
import { loadBound } from '../load-model.ts';
import { isBetter, TOLERANCE } from '../numbers.ts';
import { timeBound } from './bounds.ts';
import { ExactSearch, nextTarget } from './exact.ts';
import { better, Heuristics } from './heuristics.ts';
import type { Model } from './model.ts';
import { roundNetwork } from './network.ts';
import { bestPath } from './path-model.ts';
import { mirrorPlan, type Plan, type ScoredPlan, scored } from './score.ts';

/** Where a bound came from. */
export type Method = 'counting' | 'neighbour' | 'search' | 'load model';

/** Beyond this many tasks the exact search gets nowhere, and its tables would be large. */
const MAX_EXACT_SIZE = 300;
/** GLPK closes a path model of this size in milliseconds. */
const MAX_ARCS = 800;
/** The exact search gets far on a portfolio of up to this many tasks. */
const SMALL_SIZE = 30;
const FIRST_STEPS_PER_TASK = 2500;
/** Most blocks are proved within these. */
const EARLY_PASSES = 2;
/** Ties are worked on even when the value is proved, so their steps do not grow with the budget. */
const TIE_STEPS_PER_TASK = 60_000;

/** One model with its best plan and bound, and the means to bring the two together a little at a time. */
export class Subproblem {
  best: ScoredPlan;
  /** No plan has a lower value. */
  bound: number;
  method: Method = 'counting';
  /** No plan beats the best one on any tie-break either. */
  settled = false;
  /** The size of the path model that GLPK solved, if it did. */
  pathModel: { sets: number; rounds: number } | undefined;
  /** How many passes it has had. */
  passes = 0;
  private readonly heuristics: Heuristics;
  /** Forwards, and on the mirrored model: one end is often far easier to start from. */
  private searches: ExactSearch[] = [];
  /** The side that raised the bound last. */
  private easierSide = 0;

  constructor(
    readonly model: Model,
    private readonly budget: Budget,
  ) {
    this.heuristics = new Heuristics(model, budget);
    this.bound = model.goal.time * timeBound(model);
    this.best = this.heuristics.start(this.bound);
    budget.count(2000 + 200 * model.size);
    const oneLaunch = this.best.score[2] === 1;
    this.settled = this.proved && oneLaunch && (model.uniform || !model.goal.cheapest) && !model.goal.traded;
  }

  get proved(): boolean {
    return this.bound >= this.best.score[0] - TOLERANCE;
  }

  offer(plan: Plan): void {
    // A small model keeps only as many like workers as it has tasks, so a larger one's plan may name others.
    const named = plan.every((lanes) => lanes.every(({ agent }) => agent < this.model.workers.length));
    const own = named ? plan : plan.map((lanes) => lanes.map(({ tasks }, agent) => ({ agent, tasks })));
    this.best = better(this.best, scored(this.model, own));
  }

  raiseBound(bound: number, method: Method = 'neighbour'): void {
    if (bound > this.bound + TOLERANCE) [this.bound, this.method] = [bound, method];
  }

  /** Looks for a better plan without trying to prove anything. */
  improve(steps: number): void {
    this.best = this.heuristics.improve(this.best, steps, this.bound);
  }

  /** Asks GLPK for the load model's bound, where that can beat counting. */
  open(glpk: Glpk, leastTime: number): void {
    const { model } = this;
    if (this.proved || (model.uniform && !model.goal.traded)) return;
    this.raiseBound(loadBound(glpk, model, leastTime) ?? 0, 'load model');
  }

  /** One more pass at the value, with twice the steps of the last but at most `limit`. */
  advance(limit: number): void {
    const { model, budget } = this;
    const steps = Math.min(limit, FIRST_STEPS_PER_TASK * model.size * 2 ** this.passes++);
    budget.count(1000);
    if (model.size > MAX_EXACT_SIZE) {
      this.improve(steps);
      return;
    }
    const exactShare = this.exactShare();
    this.improve(steps * (1 - 2 * exactShare));
    const first = this.easierSide;
    for (const side of [first, 1 - first]) {
      const share = exactShare * (this.passes <= EARLY_PASSES ? 1 : side === first ? 1.6 : 0.4);
      const before = this.bound;
      if (!this.proved && !budget.timedOut) this.searchExactly(side, steps * share);
      if (this.bound > before) this.easierSide = side;
    }
  }

  /** Once the work on the value is over: the fewest launches and the best balance, proved if the steps allow. */
  settle(glpk: Glpk, steps: number): void {
    if (this.settled) return;
    this.best = this.heuristics.repacked(this.best);
    if (this.proved) this.solvePathModel(glpk, Math.min(steps, TIE_STEPS_PER_TASK * this.model.size));
  }

  /** The share of a pass that the exact search gets on each side. */
  private exactShare(): number {
    const { uniform, goal } = this.model;
    if (this.model.size > MAX_EXACT_SIZE / 2) return 0.1;
    const early = this.passes <= EARLY_PASSES;
    if (uniform && !goal.traded) return early ? 0.3 : 0.375;
    // Its bounds are weak for a portfolio, and annealing has much to give.
    return early || this.model.size <= SMALL_SIZE ? 0.3 : 0.08;
  }

  private search(side: number): ExactSearch {
    this.searches[side] ??= new ExactSearch(side === 0 ? this.model : this.heuristics.mirror, this.budget);
    return this.searches[side];
  }

  private searchExactly(side: number, steps: number): void {
    const search = this.search(side);
    this.raiseBound(search.bound(search.start), 'counting');
    if (this.proved) return;
    search.sharpenTails(steps * 0.3);
    this.budget.attempt(steps * 0.7, () => {
      while (!this.proved) {
        const target = nextTarget(this.model, this.bound, this.best.score[0]);
        const found = search.finishWithin(search.start, target);
        if (found) this.offer(side === 0 ? found.rounds : mirrorPlan(this.model, found.rounds));
        else
          [this.bound, this.method] = [Math.max(target + this.model.valueGrain, search.bound(search.start)), 'search'];
      }
    });
  }

  private solvePathModel(glpk: Glpk, steps: number): void {
    if (!glpk.available || this.model.size > MAX_EXACT_SIZE || steps < this.model.size ** 2 * 12) return;
    const search = this.search(0);
    const arcs = this.budget.attempt(steps, () => roundNetwork(search, this.best.score, MAX_ARCS));
    const plan = arcs && bestPath(glpk, arcs);
    if (!plan) return;
    const best = scored(this.model, plan);
    if (isBetter(this.best.score, best.score)) {
      glpk.fail('its plan is worse than one that the search had found');
      return;
    }
    this.best = best;
    this.settled = true;
    this.pathModel = { sets: new Set(arcs.map((arc) => arc.from)).size + 1, rounds: arcs.length };
    this.searches = [];
  }
}
