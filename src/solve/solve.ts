import { BlockSearch } from './block-search.ts';
import { Budget } from './budget.ts';
import { Glpk } from './glpk.ts';
import { blockLines, findings } from './log.ts';
import { buildModel } from './model.ts';
import type { Problem, Solution, SolveOptions } from './problem.ts';
import { joinedPlan } from './route.ts';
import { isBetter, planTime, scored } from './score.ts';
import { Subproblem } from './subproblem.ts';
import { present } from './tidy.ts';

const DEFAULT_STEPS = 20_000_000;
const DEFAULT_STEPS_PER_TASK = 8000;
/** Well under what a slow machine manages, so that the steps normally run out before the clock does. */
const STEPS_PER_SECOND = 15_000_000;
const BACKSTOP_SECONDS = 60;
/** Ties may use this share of the steps on top. */
const TIE_SHARE = 0.2;
/** The blocks' share of the steps when all tasks together need a turn after them. */
const BLOCK_SHARE = 0.4;

/** The best plan that the budget finds, with a proven bound. docs/solver.md explains the method. */
export async function solve(problem: Problem, options: SolveOptions = {}): Promise<Solution> {
  const { timeLimit, onProgress } = options;
  const defaultSteps = DEFAULT_STEPS + DEFAULT_STEPS_PER_TASK * problem.predecessors.length;
  const steps = options.steps ?? (timeLimit === undefined ? defaultSteps : timeLimit * STEPS_PER_SECOND);
  const budget = new Budget(steps, timeLimit ?? BACKSTOP_SECONDS);
  const model = buildModel(problem);
  const { traded } = model.goal;
  if (model.size === 0) {
    const objective = traded ? { objective: { value: 0, lowerBound: 0 } } : {};
    return { rounds: [], time: 0, lowerBound: 0, ...objective, log: [], warnings: [] };
  }

  const glpk = await Glpk.load(budget);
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
    valueBound = whole.proved ? best.score[0] : whole.bound;
    log.push(`All tasks together: ${findings(whole)}`);
  }

  const rounds = present(model, best.plan);
  const time = planTime(model, rounds);
  const objective = traded && { value: best.score[0], lowerBound: valueBound };
  const ties = tiesProved ? 'proved' : 'not proved';
  log.push(`Time ${time}, bound ${lowerBound}, tie-breaks ${ties}, after ${Math.round(budget.spent)} steps.`);
  return { rounds, time, lowerBound, ...(objective && { objective }), log, warnings: warningsOf(glpk, budget) };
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

function warningsOf(glpk: Glpk, budget: Budget): Solution['warnings'] {
  const warnings: Solution['warnings'] = [];
  if (glpk.failure !== undefined) {
    const message = `GLPK failed (${glpk.failure}). The search went on without it; the plan and its bound are valid.`;
    warnings.push({ code: 'solver-failed', message });
  }
  if (budget.timedOut) {
    const message = 'The time limit stopped the search. The plan is valid, but another run may give a different one.';
    warnings.push({ code: 'time-limit', message });
  }
  return warnings;
}
