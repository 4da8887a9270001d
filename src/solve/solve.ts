import { countingBound, fewestRounds, valueBound } from './bounds.ts';
import { Budget } from './budget.ts';
import { solveByBlocks, type Tools } from './by-blocks.ts';
import { Glpk, MARGIN } from './glpk.ts';
import { beamPlan } from './heuristic.ts';
import { launched } from './launches.ts';
import { loadBound } from './load-model.ts';
import { type Model, modelOf } from './model.ts';
import { roundUp } from './numbers.ts';
import type { Problem, Progress, Solution, SolveOptions } from './problem.ts';
import { exactStages } from './program.ts';
import { better, type Plan, roundsOf } from './stages.ts';

const DEFAULT_STEPS = 20_000_000;
const QUICK_STEPS = 500_000;
/** Well under what a slow machine manages, so that the steps normally run out before the clock does. */
const STEPS_PER_SECOND = 15_000_000;
const BACKSTOP_SECONDS = 60;
/** More tries of the heuristic on all tasks together find next to nothing, and prove nothing. */
const MOST_ATTEMPTS = 40;

/** The best plan that the budget finds, with a proven bound. docs/solver.md explains the method. */
export async function solve(problem: Problem, options: SolveOptions = {}): Promise<Solution> {
  const { timeLimit, without, onProgress } = options;
  const bought = timeLimit === undefined ? DEFAULT_STEPS : timeLimit * STEPS_PER_SECOND;
  const budget = new Budget(options.steps ?? bought, timeLimit ?? BACKSTOP_SECONDS);
  const glpk = without === 'glpk' ? new Glpk(budget) : await Glpk.load(budget);
  return solveWith(modelOf(problem), { budget, glpk, without }, onProgress);
}

/** A plan for "what if" figures, from a few steps and without GLPK. */
export function quickSolve(problem: Problem): Solution {
  const budget = new Budget(QUICK_STEPS);
  return solveWith(modelOf(problem), { budget, glpk: new Glpk(budget) });
}

function solveWith(model: Model, tools: Tools, onProgress?: Progress): Solution {
  const { budget } = tools;
  const { alike, capped, traded, roundPrice } = model;
  if (model.tasks.length === 0) {
    const objective = traded ? { objective: { value: 0, lowerBound: 0 } } : {};
    return { rounds: [], time: 0, lowerBound: 0, ...objective, log: [], warnings: [] };
  }
  // Blocks know nothing of caps, prices and unlike agents, so steps are kept back for those.
  const share = !alike ? 0.25 : capped || traded ? 0.75 : 1;
  const rounds = fewestRounds(model) * roundPrice;
  const blocks = solveByBlocks(model, tools, budget.total * share, (time, bound) => {
    if (alike) onProgress?.({ time: time + rounds, lowerBound: bound + rounds });
  });
  const timeBound = Math.max(blocks.bound + rounds, countingBound(model));
  const first = alike ? launched(model, blocks.stages, budget) : beamPlan(model, budget);
  const log = [...blocks.log];
  const { plan, bound } = finish(model, tools, first, timeBound, log);
  log.push(`In all: ${figure(plan.value)}, bound ${figure(bound)}, in ${Math.round(budget.spent)} steps.`);
  return {
    rounds: roundsOf(model, plan.stages),
    time: plan.time,
    lowerBound: traded ? timeBound : bound,
    ...(traded && { objective: { value: plan.value, lowerBound: bound } }),
    log,
    warnings: warningsOf(tools),
  };
}

/** Works on all tasks together, with the real agents, caps and objective, where the blocks leave a gap. */
function finish(model: Model, { budget, glpk, without }: Tools, first: Plan, timeBound: number, log: string[]) {
  const { alike, capped, traded, weights, grain } = model;
  let [plan, bound] = [first, valueBound(model, timeBound)];
  if (alike && !capped && !traded) return { plan, bound };
  // A value with prices or fractions in it has no grain to round up to, so GLPK's tolerance is allowed for.
  const isWhole = weights.cost === 0 && Number.isInteger(weights.time);
  const isOpen = () => plan.value - bound > (isWhole ? 0 : 2 * MARGIN * plan.value);
  const raise = (method: string, value = 0) => {
    const safe = isWhole ? roundUp(value * (1 - MARGIN), traded ? 1 : grain) : value * (1 - MARGIN);
    if (safe <= bound) return;
    bound = safe;
    log.push(`GLPK's ${method} raised the bound to ${figure(bound)}.`);
  };

  if (isOpen()) raise('load model', loadBound(glpk, model, timeBound));
  // Among plans that are as fast, a later try may still find a cheaper one.
  const pricesDiffer = new Set(model.workers.map((worker) => worker.pricePerToken)).size > 1;
  const attempts = without === 'beam' ? 1 : MOST_ATTEMPTS;
  for (let attempt = 1; (isOpen() || pricesDiffer) && budget.left > 0 && attempt <= attempts; attempt++)
    plan = better(plan, beamPlan(model, budget, attempt, plan));
  const exact = isOpen() ? exactStages(glpk, model, plan, timeBound) : undefined;
  raise('integer program', exact?.value);
  if (exact) plan = better(plan, launched(model, exact.stages, budget));
  // On a tie this has like agents in their order, and even lanes.
  plan = better(launched(model, plan.stages, budget), plan);
  return { plan, bound: isOpen() ? bound : plan.value };
}

const figure = (value: number) => Number(value.toFixed(4));

function warningsOf({ glpk, budget }: Tools): Solution['warnings'] {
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
