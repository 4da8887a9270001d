import { Budget } from '../../src/solve/budget.ts';
import { modelOf } from '../../src/solve/model.ts';
import { type Problem, type SolveOptions, TIME_ALONE } from '../../src/solve/problem.ts';
import { Search } from '../../src/solve/search.ts';
import { solve } from '../../src/solve/solve.ts';
import { bruteForce, valueOfPlan } from './brute-force.ts';
import { planFaults } from './faults.ts';

const BUDGETS: SolveOptions[] = [{ steps: 0 }, { steps: 15_000 }, { without: 'glpk', steps: 300_000 }, {}];
/** How near a value with prices in it must be to its bound to count as proved. */
const NEAR = 1 + 2e-5;

/** Every way in which the solver disagrees with brute force on a small problem, at full and at tiny budgets. */
export async function disagreements(problem: Problem): Promise<string[]> {
  const { alike, capped, traded } = modelOf(problem);
  const best = bruteForce(problem);
  const leastTime = traded ? bruteForce({ ...problem, weights: TIME_ALONE }) : best;
  const isSimple = alike && !capped && !traded;
  const found: string[] = [];
  for (const options of BUDGETS) {
    const solution = await solve(problem, options);
    const { value, lowerBound } = solution.objective ?? { value: solution.time, lowerBound: solution.lowerBound };
    const trueValue = valueOfPlan(problem, solution);
    const wrong = [...planFaults(problem, solution), ...solution.warnings.map(({ message }) => message)];
    if (Math.abs(value - trueValue) > 1e-6) wrong.push(`the value is ${trueValue}, not ${value}`);
    if (value < best - 1e-6) wrong.push(`${value} beats the best, ${best}`);
    if (solution.lowerBound > leastTime) wrong.push(`the time bound ${solution.lowerBound} is above ${leastTime}`);
    if (lowerBound > best * NEAR) wrong.push(`the bound ${lowerBound} is above ${best}`);
    if (isSimple && options.steps === undefined && lowerBound !== value) wrong.push(`${value} is not proved`);
    found.push(...wrong.map((fault) => `${JSON.stringify(options)}: ${fault}`));
  }
  // The heuristic finds the best plan of most small problems, which would hide a search that misses it.
  if (isSimple && !problem.handovers && searchAlone(problem) !== best) found.push(`the search alone misses ${best}`);
  return found;
}

/** The least time by the search on all tasks together, with no blocks and no plan to start from. */
export const searchAlone = (problem: Problem) =>
  new Search(modelOf(problem), new Budget(Infinity)).run(1e9, Infinity).best?.time;
