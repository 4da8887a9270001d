import { Budget } from '../budget.ts';
import type { Finding, Problem } from '../problem.ts';
import { blocksOf, shareFindings } from './blocks.ts';
import { Heuristics } from './heuristics.ts';
import { buildModel } from './model.ts';
import { bestRoute, joinedPlan } from './route.ts';
import { planTime, scored } from './score.ts';

const STEPS_PER_TASK = 1200;

/** A good plan of plain rounds, from the quick search alone, with the counting bound. */
export function quickRounds(problem: Problem): Finding {
  const model = buildModel(problem);
  const budget = new Budget(Infinity);
  const blocks = blocksOf(model, budget);
  for (const { subproblem } of new Set(bestRoute(blocks, ({ best }) => best.score).variants)) {
    subproblem.improve(STEPS_PER_TASK * subproblem.model.size);
  }
  for (const { variants } of blocks) shareFindings(variants);
  const joined = scored(model, joinedPlan(model, blocks));
  const separable = model.uniform && !model.capped && !model.goal.traded;
  const { plan } = separable ? joined : new Heuristics(model, budget).improve(joined, STEPS_PER_TASK * model.size, 0);
  const lowerBound = bestRoute(blocks, ({ bound }) => [bound, 0, 0, 0]).score[0];
  return { rounds: plan, time: planTime(model, plan), lowerBound, log: [] };
}
