import type { Budget } from '../budget.ts';
import type { Glpk } from '../glpk.ts';
import { isBetter, TOLERANCE } from '../numbers.ts';
import type { Finding, Problem, Progress } from '../problem.ts';
import { polished } from './annealing.ts';
import { BlockSearch } from './block-search.ts';
import { blockLines, findings } from './log.ts';
import { buildModel } from './model.ts';
import { joinedPlan } from './route.ts';
import { planTime, scored } from './score.ts';
import { Subproblem } from './subproblem.ts';
import { present } from './tidy.ts';

/** Ties may use this share of the steps on top. */
const TIE_SHARE = 0.2;
/** The blocks' share of the steps when all tasks together need a turn after them. */
const BLOCK_SHARE = 0.4;

/** The best plan of plain rounds that the budget finds, with a proven bound. */
export function solveRounds(problem: Problem, budget: Budget, glpk: Glpk, onProgress?: Progress): Finding {
  const steps = budget.total;
  const model = buildModel(problem);
  const { traded } = model.goal;
  const search = new BlockSearch(model, budget, glpk);
  const separable = !traded && ((model.uniform && !model.capped) || search.blocks.length === 1);
  const joined = () => scored(model, joinedPlan(model, search.blocks));
  search.prove(steps * (separable ? 1 : BLOCK_SHARE), () =>
    onProgress?.({ time: planTime(model, joined().plan), lowerBound: search.bound }),
  );
  if (!traded) search.settle(steps * TIE_SHARE);

  let best = joined();
  let lowerBound = search.bound;
  let valueBound = model.goal.time * lowerBound;
  let tiesProved = !traded && !isBetter(search.hope, best.score);
  const log = blockLines(search.blocks);
  if (!separable && !tiesProved && !budget.timedOut) {
    const whole = new Subproblem(model, budget);
    whole.offer(best.plan);
    whole.raiseBound(valueBound);
    const timeBound = () => (traded ? search.bound : whole.bound);
    solveWhole(whole, glpk, budget, lowerBound, () =>
      onProgress?.({ time: planTime(model, whole.best.plan), lowerBound: timeBound() }),
    );
    [best, lowerBound, tiesProved] = [whole.best, timeBound(), whole.settled];
    valueBound = whole.bound;
    log.push(`All tasks together: ${findings(whole)}`);
  }

  const ranked = model.source.ranks || (model.goal.cheapest && !tiesProved) ? polished(model, best, budget) : best;
  tiesProved &&= !isBetter(best.score, ranked.score);
  const rounds = present(model, ranked.plan);
  const time = planTime(model, rounds);
  const [value] = ranked.score;
  const objective = traded && { value, lowerBound: valueBound < value - TOLERANCE ? valueBound : value };
  const ties = tiesProved ? 'proved' : 'not proved';
  log.push(`Time ${time}, bound ${lowerBound}, tie-breaks ${ties}, after ${Math.round(budget.spent)} steps.`);
  return { rounds, time, lowerBound, ...(objective && { objective }), log };
}

/** Caps, unlike agents and traded objectives tie the blocks together, so the same methods then take on the whole. */
function solveWhole(whole: Subproblem, glpk: Glpk, budget: Budget, leastTime: number, report: () => void): void {
  if (budget.left > 0) whole.open(glpk, leastTime);
  while (!whole.proved && budget.left > 0) {
    whole.advance(budget.left);
    report();
  }
  whole.settle(glpk, budget.total * TIE_SHARE);
}
