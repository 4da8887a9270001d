import type { Budget } from '../budget.ts';
import type { Glpk } from '../glpk.ts';
import { type Block, blocksOf, shareFindings, type Variant } from './blocks.ts';
import type { Model } from './model.ts';
import { bestRoute } from './route.ts';
import type { Score } from './score.ts';
import type { Subproblem } from './subproblem.ts';

/** Works on the blocks, and within a block only on the variant that could be part of a best plan. */
export class BlockSearch {
  readonly blocks: Block[];
  private readonly opened = new Set<Subproblem>();
  private readonly tiesTried = new Set<Subproblem>();
  private readonly siblings = new Map<Subproblem, Variant[]>();

  constructor(
    model: Model,
    private readonly budget: Budget,
    private readonly glpk: Glpk,
  ) {
    this.blocks = blocksOf(model, budget);
    for (const { variants } of this.blocks)
      for (const { subproblem } of variants) this.siblings.set(subproblem, variants);
  }

  /** No plan takes less time. */
  get bound(): number {
    return bestRoute(this.blocks, ({ bound }) => [bound, 0, 0, 0]).score[0];
  }

  /** No plan scores better than this at any level. */
  get hope(): Score {
    return bestRoute(this.blocks, ({ settled, best, bound }) => (settled ? best.score : [bound, -1e9, 0, 0])).score;
  }

  /** Closes the gap in time, until `until` steps have been spent in all. */
  prove(until: number, report: () => void): void {
    const { budget } = this;
    const left = () => Math.min(budget.left, until - budget.spent);
    while (left() > 0) {
      // Among routes with the same bound, stay with the variants that have had the most work.
      const hopeful = this.subproblems(({ bound, proved, passes }) => [bound, proved ? 0 : 1, -passes, 0], true);
      const fresh = hopeful.filter((subproblem) => !this.opened.has(subproblem));
      const open = fresh.length > 0 ? fresh : hopeful.filter(({ proved }) => !proved);
      if (open.length === 0) return;
      let size = open.reduce((total, { model }) => total + model.size, 0);
      for (const subproblem of open) {
        if (left() <= 0) return;
        if (fresh.length > 0) subproblem.open(this.glpk, subproblem.bound);
        else subproblem.advance((left() * subproblem.model.size) / size);
        size -= subproblem.model.size;
        this.opened.add(subproblem);
        shareFindings(this.siblings.get(subproblem)!);
      }
      budget.count(20 * this.blocks.length);
      report();
    }
  }

  /** Breaks ties in every variant that could win one, in at most about this many steps. */
  settle(steps: number): void {
    const end = this.budget.spent + steps;
    const untried = (subproblem: Subproblem) => !subproblem.settled && !this.tiesTried.has(subproblem);
    const hopeFor = (subproblem: Subproblem): Score => {
      const { best, bound, proved } = subproblem;
      // A variant that had no pass at its value yet may still tie; one that had and is unproved stands as it is.
      return untried(subproblem)
        ? [proved || !this.opened.has(subproblem) ? bound : best.score[0], -1e9, 0, 0]
        : best.score;
    };
    for (;;) {
      const open = this.subproblems(hopeFor).filter(untried);
      if (open.length === 0) return;
      let size = open.reduce((total, { model }) => total + model.size, 0);
      for (const subproblem of open) {
        const allowance = ((end - this.budget.spent) * subproblem.model.size) / size;
        size -= subproblem.model.size;
        if (allowance <= 0 || this.budget.timedOut) return;
        if (!this.opened.has(subproblem)) subproblem.open(this.glpk, subproblem.bound);
        const until = this.budget.spent + allowance / 3;
        while (!subproblem.proved && this.budget.spent < until && !this.budget.timedOut) {
          subproblem.advance(until - this.budget.spent);
        }
        subproblem.settle(this.glpk, allowance);
        this.tiesTried.add(subproblem);
        shareFindings(this.siblings.get(subproblem)!);
      }
    }
  }

  private subproblems(scoreOf: (subproblem: Subproblem) => Score, valueOnly = false): Subproblem[] {
    return [...new Set(bestRoute(this.blocks, scoreOf, valueOnly).variants.map((variant) => variant.subproblem))];
  }
}
