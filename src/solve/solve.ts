import { Budget } from './budget.ts';
import { Glpk } from './glpk.ts';
import { solveHandovers } from './handovers/solve.ts';
import type { Problem, Solution, SolveOptions } from './problem.ts';
import { quickSolve } from './quick.ts';
import { solveRounds } from './rounds/solve.ts';
import { workforceOf } from './workforce.ts';

const DEFAULT_STEPS = 20_000_000;
const DEFAULT_STEPS_PER_TASK = 8000;
/** Well under what a slow machine manages, so that the steps normally run out before the clock does. */
const STEPS_PER_SECOND = 15_000_000;
const BACKSTOP_SECONDS = 60;

/** The best plan that the budget finds, with a proven bound. docs/solver.md explains the method. */
export async function solve(problem: Problem, options: SolveOptions = {}): Promise<Solution> {
  const { timeLimit, onProgress } = options;
  const size = problem.predecessors.length;
  if (size === 0) {
    const { traded } = workforceOf(problem).goal;
    return { ...quickSolve(problem), ...(traded && { objective: { value: 0, lowerBound: 0 } }) };
  }
  const bought = timeLimit === undefined ? defaultSteps(problem, size) : timeLimit * STEPS_PER_SECOND;
  const budget = new Budget(options.steps ?? bought, timeLimit ?? BACKSTOP_SECONDS);
  const glpk = options.glpk === false ? new Glpk(budget) : await Glpk.load(budget);
  const finding = (problem.handovers ? solveHandovers : solveRounds)(problem, budget, glpk, onProgress);
  return { ...finding, warnings: warningsOf(glpk, budget) };
}

/** A plan with hand-overs is also played on a simulated clock, so a list of ordinary length gets a shorter search. */
function defaultSteps({ handovers }: Problem, size: number): number {
  const share = handovers ? Math.min(1, Math.max(0.4, size / 400)) : 1;
  return DEFAULT_STEPS * share + DEFAULT_STEPS_PER_TASK * size;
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
