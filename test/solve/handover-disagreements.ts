import { between, narrowGraph, wideGraph, withHandovers, workerProblem } from '../../bench/graphs.ts';
import { Budget } from '../../src/solve/budget.ts';
import { planFaults } from '../../src/solve/check.ts';
import { buildModel, type Model, mirrorModel } from '../../src/solve/drafts/model.ts';
import { Timeline } from '../../src/solve/drafts/timeline.ts';
import { Glpk } from '../../src/solve/glpk.ts';
import { pieceOf } from '../../src/solve/handovers/blocks.ts';
import { spanBound } from '../../src/solve/handovers/bounds.ts';
import { ExactSearch } from '../../src/solve/handovers/exact.ts';
import { Part } from '../../src/solve/handovers/part.ts';
import { type PieceBound, reachOf } from '../../src/solve/handovers/reach.ts';
import { sharingBound } from '../../src/solve/handovers/sharing-model.ts';
import { tightestWindows } from '../../src/solve/handovers/windows.ts';
import type { Problem } from '../../src/solve/problem.ts';
import { quickSolve } from '../../src/solve/quick.ts';
import { seededRandom } from '../../src/solve/random.ts';
import { solve } from '../../src/solve/solve.ts';
import { leastValue, objectiveValue } from './handover-brute-force.ts';
import { OBJECTIVES, smallPortfolio, smallWorkerProblem } from './small-problems.ts';

const COSTS = [10, 0, 3, 10, 25];

/** Identical workers or a portfolio, under any objective. */
export function smallHandoverProblem(seed: number, maxSize: number): Problem {
  const objective = OBJECTIVES[seed % OBJECTIVES.length]!;
  const problem = seed % 3 === 0 ? smallPortfolio(seed, maxSize - 1, objective) : smallWorkerProblem(seed, maxSize);
  return withHandovers(problem, COSTS[seed % COSTS.length]);
}

/** Every way in which the solver disagrees with brute force on a small problem, at full and at tiny budgets. */
export async function handoverDisagreements(problem: Problem): Promise<string[]> {
  const best = leastValue(problem);
  const { agents, tokens, objective } = problem;
  const leastTime =
    objective.kind === 'lexicographic' ? best : leastValue({ ...problem, objective: { kind: 'lexicographic' } });
  const found: string[] = [];
  for (const steps of ['quick', 0, 20_000, undefined] as const) {
    const solution = steps === 'quick' ? quickSolve(problem) : await solve(problem, { steps });
    const { value, lowerBound } = solution.objective ?? { value: solution.time, lowerBound: solution.lowerBound };
    let cost = 0;
    const loads = agents.map(() => 0);
    for (const { agent, tasks } of solution.rounds.flat()) {
      for (const task of tasks) {
        cost += (tokens[task]! / 1000) * agents[agent]!.pricePer1kTokens;
        loads[agent]! += agents[agent]!.durations[task]!;
      }
    }
    const real = objectiveValue(problem, solution.time, cost, Math.max(...loads));
    const wrong = [...planFaults(problem, solution), ...solution.warnings.map(({ message }) => message)];
    if (Math.abs(value - real) > 1e-6) wrong.push(`the value is ${real}, not ${value}`);
    if (solution.lowerBound > leastTime) wrong.push(`the time bound ${solution.lowerBound} is above ${leastTime}`);
    if (lowerBound > best + 1e-6) wrong.push(`the bound ${lowerBound} is above ${best}`);
    if (steps === undefined && Math.abs(value - best) > 1e-6) wrong.push(`${value} is not the best, ${best}`);
    if (steps === undefined && !solution.objective && lowerBound !== value) wrong.push(`${value} is not proved`);
    found.push(...wrong.map((fault) => `${steps ?? 'default'} steps: ${fault}`));
  }
  const model = buildModel(problem);
  return [...found, ...exactFaults(model, best), ...(await boundFaults(model, leastTime - problem.roundOverhead))];
}

/** Too large for brute force: there the exact search, the bounds and annealing check each other. */
export async function middlingDisagreements(seed: number): Promise<string[]> {
  const random = seededRandom(seed);
  const graph = (seed % 2 ? wideGraph : narrowGraph)(between(random, 10, 17), seed);
  const given = seed % 3 === 0 ? smallWorkerProblem(seed, 13) : workerProblem(graph, between(random, 2, 5));
  const whole = buildModel(withHandovers(given, COSTS[seed % COSTS.length]));
  const model = pieceOf(whole, [...whole.least.keys()], Number(seed % 4 === 0), Number(seed % 4 < 2));
  const part = new Part(model, new Budget(Infinity));
  part.bound = 0;
  part.improve(400_000);
  return [...exactFaults(model, part.value, false), ...(await boundFaults(model, part.value))];
}

/** The exact search alone, from both ends, must find a plan of this value, and none below it if it is the optimum. */
function exactFaults(model: Model, value: number, isOptimum = true): string[] {
  return [model, mirrorModel(model)].flatMap((side) => {
    const budget = new Budget(Infinity);
    const search = new ExactSearch(side, reachOf(side, 'end'), budget);
    const faults = budget.attempt(isOptimum ? Infinity : 3e6, () => {
      if (isOptimum && search.within(value - side.valueGrain)) return ['the exact search beats the optimum'];
      const draft = search.within(value + 1e-9);
      return draft && new Timeline(side).play(draft).value <= value + 1e-6 ? [] : [`the exact search misses ${value}`];
    });
    return faults ?? [];
  });
}

/** Small problems are proved before the dearer bounds get a turn, so those are put to them directly. */
async function boundFaults(model: Model, span: number): Promise<string[]> {
  const budget = new Budget(Infinity);
  const pieceBound: PieceBound = (tasks, head, tail) => {
    const piece = new Part(pieceOf(model, tasks, head, tail), budget);
    for (let pass = 0; pass < 3; pass++) piece.advance(Infinity);
    return piece.bound;
  };
  const [heads, tails] = [reachOf(model, 'start', pieceBound), reachOf(model, 'end', pieceBound)];
  const glpk = await Glpk.load(budget);
  const windows = model.uniform ? tightestWindows(model, heads, tails).slice(0, 3) : [];
  const shared = windows.map((window) =>
    sharingBound(glpk, model, window, heads, tails, { bound: 0, value: span + 50 }),
  );
  return [
    ...(spanBound(model, heads, tails) > span ? [`the pieces' bound is above ${span}`] : []),
    ...shared.filter((bound) => bound > span).map((bound) => `GLPK's bound ${bound} is above ${span}`),
    ...(glpk.failure ? [glpk.failure] : []),
  ];
}
