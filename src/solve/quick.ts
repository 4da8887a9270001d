import { blocksOf, shareFindings } from './blocks.ts';
import { Budget } from './budget.ts';
import { Heuristics } from './heuristics.ts';
import { buildModel } from './model.ts';
import type { Problem } from './problem.ts';
import { bestRoute, joinedPlan } from './route.ts';
import { planTime, scored } from './score.ts';

const STEPS_PER_TASK = 1200;

/** The time of a good plan, from the quick search alone: no GLPK, no proof and no clock. */
export function quickTime(problem: Problem): number {
  const model = buildModel(problem);
  const budget = new Budget(Infinity);
  const blocks = blocksOf(model, budget);
  for (const { subproblem } of new Set(bestRoute(blocks, ({ best }) => best.score).variants)) {
    subproblem.improve(STEPS_PER_TASK * subproblem.model.size);
  }
  for (const { variants } of blocks) shareFindings(variants);
  const joined = scored(model, joinedPlan(model, blocks));
  if (model.size === 0 || (model.uniform && !model.capped && !model.goal.traded)) return planTime(model, joined.plan);
  return planTime(model, new Heuristics(model, budget).improve(joined, STEPS_PER_TASK * model.size, 0).plan);
}
