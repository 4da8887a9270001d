import { countingBound, valueBound } from './bounds.ts';
import type { Budget } from './budget.ts';
import { type Glpk, MARGIN } from './glpk.ts';
import { greedyPlan } from './heuristic.ts';
import { launched } from './launches.ts';
import type { Model } from './model.ts';
import { rounded, roundUp } from './numbers.ts';
import type { SolveOptions } from './problem.ts';
import { solveProgram } from './program.ts';
import { MOST_SEARCHED, Search } from './search.ts';
import { better, type Plan, planOf } from './stages.ts';

export interface Tools extends Pick<SolveOptions, 'without'> {
  budget: Budget;
  glpk: Glpk;
}

/** More tries of the heuristic find next to nothing, and prove nothing. */
const MOST_TRIES = 200;

/** The best plan and the best bound on its value that are known, for a block or for the whole problem. */
export class Best {
  bound: number;
  passes = 0;
  private search: Search | undefined;
  private planBy = 'the heuristic';
  private boundBy = 'counting';
  private tries = 1;
  /** A value with prices or fractions in it has no grain to round up to, so GLPK's tolerance is allowed for. */
  private readonly isWhole: boolean;

  constructor(
    readonly model: Model,
    private readonly tools: Tools,
    private readonly timeBound = countingBound(model),
    public plan = greedyPlan(model, tools.budget),
  ) {
    this.bound = valueBound(model, timeBound);
    this.isWhole = model.weights.cost === 0 && Number.isInteger(model.weights.time);
    // The first try had to guess how long the rest takes, so a second is made if any budget is left.
    this.tryAgain(Math.min(1, tools.budget.left));
  }

  get isOpen(): boolean {
    return this.plan.value - this.bound > (this.isWhole ? 0 : 2 * MARGIN * this.plan.value);
  }

  /** Works on plan and bound for about so many steps. */
  improve(steps: number): void {
    const { model } = this;
    const { budget, glpk, without } = this.tools;
    const isSearched = model.plain && model.tasks.length <= MOST_SEARCHED && without !== 'search';
    this.tryAgain(isSearched ? steps / 4 : steps);
    const exact = this.passes++ === 0 && this.isOpen && solveProgram(glpk, model, this.plan, this.timeBound);
    if (exact) {
      const safe = exact.value * (1 - MARGIN);
      const bound = this.isWhole ? roundUp(safe, model.traded ? 1 : model.grain) : safe;
      this.learn('GLPK', exact.stages && launched(model, exact.stages, budget), bound);
    }
    if (!this.isOpen || !isSearched) return;
    this.search ??= new Search(model, budget);
    const { best, bound } = this.search.run(steps, this.plan.time);
    this.learn('the search', best && planOf(model, best.stages), bound);
  }

  get account(): string {
    return `${rounded(this.plan.value, 4)} by ${this.planBy}, bound ${rounded(this.bound, 4)} by ${this.boundBy}`;
  }

  private tryAgain(steps: number): void {
    const { budget, without } = this.tools;
    const end = budget.spent + steps;
    const most = without === 'tries' ? 2 : MOST_TRIES;
    // Among plans that are as fast, a later try may still find a cheaper one.
    while ((this.isOpen || this.model.pricesDiffer) && this.tries < most && budget.spent < end && !budget.timedOut)
      this.learn('the heuristic', greedyPlan(this.model, budget, this.tries++, this.plan));
  }

  private learn(method: string, plan: Plan | undefined, bound = 0): void {
    if (plan && plan.value < this.plan.value) this.planBy = method;
    if (bound > this.bound) [this.bound, this.boundBy] = [bound, method];
    this.plan = better(this.plan, plan);
  }
}
