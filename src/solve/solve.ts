import { Best } from './best.ts';
import { countingBound, fewest } from './bounds.ts';
import { Budget } from './budget.ts';
import { solveByBlocks } from './by-blocks.ts';
import { Glpk } from './glpk.ts';
import { launched } from './launches.ts';
import { modelOf } from './model.ts';
import { rounded } from './numbers.ts';
import type { Problem, Solution, SolveOptions } from './problem.ts';
import { better, roundsOf } from './stages.ts';

const DEFAULT_STEPS = 20_000_000;
const QUICK_STEPS = 500_000;
/** Well under what a slow machine manages, so that the steps normally run out before the clock does. */
const STEPS_PER_SECOND = 15_000_000;
const BACKSTOP_SECONDS = 60;

/** The best plan that the budget finds, with a proven bound. docs/solver.md explains the method. */
export async function solve(problem: Problem, options: SolveOptions = {}): Promise<Solution> {
  const { timeLimit, without } = options;
  const bought = timeLimit === undefined ? DEFAULT_STEPS : timeLimit * STEPS_PER_SECOND;
  const budget = new Budget(options.steps ?? bought, timeLimit ?? BACKSTOP_SECONDS);
  const glpk = without === 'glpk' ? new Glpk(budget) : await Glpk.load(budget);
  const [model, tools] = [modelOf(problem), { budget, glpk, without }];
  const { alike, plain, traded } = model;
  if (model.tasks.length === 0) return { rounds: [], time: 0, lowerBound: 0, log: [], warnings: [] };
  // Blocks know nothing of caps, prices and unlike agents, so steps are kept back for those.
  const steps = budget.left * (plain ? 1 : alike ? 0.75 : 0.25);
  const blocks = solveByBlocks(model, tools, steps);
  const timeBound = Math.max(blocks.bound + fewest(model).rounds * model.roundPrice, countingBound(model));
  const whole = new Best(model, tools, timeBound, alike ? launched(model, blocks.stages, budget) : undefined);
  if (!plain) whole.improve(budget.left);
  // On a tie this has like agents in their order, and even lanes.
  const plan = better(launched(model, whole.plan.stages, budget), whole.plan);
  const bound = whole.isOpen ? whole.bound : plan.value;
  return {
    rounds: roundsOf(model, plan.stages),
    time: plan.time,
    lowerBound: traded ? timeBound : bound,
    ...(traded && { objective: { value: plan.value, lowerBound: bound } }),
    log: [
      ...blocks.log,
      ...(plain ? [] : [`All tasks together: ${whole.account}.`]),
      `In all: ${rounded(plan.value, 4)}, bound ${rounded(bound, 4)}, in ${Math.round(budget.spent)} steps.`,
    ],
    warnings: glpk.warnings,
  };
}

/** A plan for "what if" figures, from a few steps and without GLPK or the clock. */
export const quickSolve = (problem: Problem) =>
  solve(problem, { steps: QUICK_STEPS, timeLimit: Infinity, without: 'glpk' });
