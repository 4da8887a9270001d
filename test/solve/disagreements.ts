import { Budget } from '../../src/solve/budget.ts';
import { planFaults } from '../../src/solve/check.ts';
import type { Problem } from '../../src/solve/problem.ts';
import { quickTime } from '../../src/solve/quick.ts';
import { ExactSearch } from '../../src/solve/rounds/exact.ts';
import { buildModel, mirrorModel } from '../../src/solve/rounds/model.ts';
import { solve } from '../../src/solve/solve.ts';
import { bruteForce, compareRankings, rankPlan } from './brute-force.ts';

/** Every way in which the solver disagrees with brute force on a small problem, at full and at tiny budgets. */
export async function disagreements(problem: Problem): Promise<string[]> {
  const best = bruteForce(problem);
  const { kind } = problem.objective;
  const leastTime =
    kind === 'lexicographic' ? best[0] : bruteForce({ ...problem, objective: { kind: 'lexicographic' } })[0];
  const found: string[] = [];
  for (const steps of [0, 15_000, 100_000, undefined]) {
    const solution = await solve(problem, { steps });
    const ranking = rankPlan(problem, solution.rounds);
    const { value, lowerBound } = solution.objective ?? { value: solution.time, lowerBound: solution.lowerBound };
    const tiesProved = solution.log.at(-1)!.includes('tie-breaks proved');
    const wrong = [...planFaults(problem, solution), ...solution.warnings.map(({ message }) => message)];
    if (Math.abs(value - ranking[0]) > 1e-6) wrong.push(`the value is ${ranking[0]}, not ${value}`);
    if (solution.lowerBound > leastTime) wrong.push(`the time bound ${solution.lowerBound} is above ${leastTime}`);
    if (lowerBound > best[0] + 1e-6) wrong.push(`the bound ${lowerBound} is above ${best[0]}`);
    if (steps === undefined && value > best[0] + 1e-6) wrong.push(`${value} is not the best, ${best[0]}`);
    if (steps === undefined && !solution.objective && lowerBound !== value) wrong.push(`${value} is not proved`);
    if (tiesProved && compareRankings(ranking, best) !== 0) wrong.push(`${best} beats ${ranking}, said to be proved`);
    found.push(...wrong.map((fault) => `${steps ?? 'default'} steps: ${fault}`));
  }
  if (quickTime(problem) < leastTime) found.push('the quick time is below the least possible');
  return [...found, ...exactSearchFaults(problem, best[0])];
}

/** The beam and the counting bounds settle most small problems first, so the exact search is also put to them alone, from both ends. */
export function exactSearchFaults(problem: Problem, optimum: number): string[] {
  const model = buildModel(problem);
  return [model, mirrorModel(model)].flatMap((side) => {
    const search = new ExactSearch(side, new Budget(Infinity));
    search.sharpenTails(1e7);
    if (search.finishWithin(search.start, optimum - side.valueGrain)) return ['the exact search beats the optimum'];
    return search.finishWithin(search.start, optimum + 1e-9) ? [] : [`the exact search misses ${optimum}`];
  });
}
