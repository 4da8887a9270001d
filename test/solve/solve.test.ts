import { describe, expect, test } from 'vitest';
import { denseGraph, narrowGraph, portfolioProblem, wideGraph, workerProblem } from '../../bench/graphs.ts';
import { blocksOf } from '../../src/solve/blocks.ts';
import { modelOf } from '../../src/solve/model.ts';
import { type Agent, type Problem, type Solution, TIME_ALONE, type Weights } from '../../src/solve/problem.ts';
import { quickSolve, solve } from '../../src/solve/solve.ts';
import { planFaults } from './faults.ts';
import { OBJECTIVES } from './small-problems.ts';

const lanes = ({ rounds }: Solution) => rounds.map((round) => round.map((lane) => lane.tasks));
const independent = (...efforts: number[]) => ({ efforts, predecessors: efforts.map(() => []) });
const chain = (...efforts: number[]) => ({ efforts, predecessors: efforts.map((_, task) => (task ? [task - 1] : [])) });

describe('identical workers', () => {
  test('no tasks take no time', async () => {
    const problem = workerProblem(independent());
    expect(await solve(problem)).toEqual({ rounds: [], time: 0, lowerBound: 0, log: [], warnings: [] });
    expect((await quickSolve(problem)).time).toBe(0);
  });

  test('a chain is one launch, even when rounds are free', async () => {
    expect(lanes(await solve(workerProblem(chain(15, 35, 20), 3, 0)))).toEqual([[[0, 1, 2]]]);
  });

  test('a cap splits a chain into as few launches as it allows', async () => {
    const solution = await solve(workerProblem(chain(10, 10, 10, 10, 10), 3, 10, 2));
    expect(solution).toMatchObject({ time: 80, lowerBound: 80, rounds: { length: 3 } });
  });

  test('a fork runs in parallel only where that pays for its rounds', async () => {
    const diamond = { efforts: [15, 35, 35, 15], predecessors: [[], [0], [0], [1, 2]] };
    expect(lanes(await solve(workerProblem(diamond, 3, 10)))).toEqual([[[0]], [[1], [2]], [[3]]]);
    expect(lanes(await solve(workerProblem(diamond, 3, 20)))).toEqual([[[0, 1, 2, 3]]]);
  });

  test('one lane runs across a cut between two parallel runs', async () => {
    const graph = { efforts: [60, 60, 1, 1], predecessors: [[], [], [0, 1], [0, 1]] };
    const twice = { efforts: [...graph.efforts, 1, 1], predecessors: [...graph.predecessors, [2, 3], [2, 3]] };
    expect(lanes(await solve(workerProblem(twice)))).toEqual([[[0], [1]], [[2, 3, 4, 5]]]);
  });

  test('a worker that saves no time is not launched', async () => {
    expect(lanes(await solve(workerProblem(independent(60, 20, 20, 20))))).toEqual([[[0], [1, 2, 3]]]);
  });

  test('the lanes beside the longest are evened out', async () => {
    const solution = await solve(workerProblem(independent(50, 10, 10, 10, 10, 10, 10)));
    expect(lanes(solution)[0]!.map((tasks) => tasks.length)).toEqual([1, 3, 3]);
  });

  test('a round uses the first workers', async () => {
    const { rounds } = await solve(workerProblem(wideGraph(40, 1), 8), { steps: 500_000 });
    for (const round of rounds) expect(round.map((lane) => lane.agent)).toEqual([...round.keys()]);
  });
});

test('blocks end where all before precede all after, and chains stay whole', () => {
  const predecessors = [[], [0], [1], [1], [2, 3], [2, 3], [4], [5, 6]];
  expect(blocksOf(modelOf(workerProblem({ efforts: predecessors.map(() => 1), predecessors })))).toEqual([
    { start: 0, end: 2, chain: true },
    { start: 2, end: 4, chain: false },
    { start: 4, end: 7, chain: false },
    { start: 7, end: 8, chain: true },
  ]);
});

describe('ranks', () => {
  test('of equally fast plans, the one with low ranks in early rounds wins', async () => {
    const capped = workerProblem(independent(10, 10, 10, 10, 10, 10), 2, 10, 1);
    const solution = await solve({ ...capped, ranks: [3, 2, 1, 3, 2, 1] });
    expect(lanes(solution)).toEqual([
      [[2], [5]],
      [[1], [4]],
      [[0], [3]],
    ]);
  });

  test('a lane begins with its lowest rank, and with what that waits for', async () => {
    const problem = workerProblem({ efforts: [10, 10, 10, 10], predecessors: [[], [], [], [2]] }, 1);
    expect(lanes(await solve({ ...problem, ranks: [3, 2, 4, 1] }))).toEqual([[[2, 3, 1, 0]]]);
  });

  test('ranks cost neither time nor launches', async () => {
    for (let seed = 0; seed < 4; seed++) {
      const problem = workerProblem(wideGraph(24, seed));
      const ranked = { ...problem, ranks: problem.tokens.map((_, task) => (task * 7) % 5) };
      const [without, solution] = [await solve(problem), await solve(ranked)];
      expect(planFaults(ranked, solution)).toEqual([]);
      expect(solution.time).toBe(without.time);
      expect(solution.rounds.flat().length).toBeLessThanOrEqual(without.rounds.flat().length);
    }
  });
});

describe('portfolios', () => {
  const agent = (durations: Agent['durations'], pricePer1kTokens: number): Agent => ({
    durations,
    maxTasks: Infinity,
    maxTokens: Infinity,
    pricePerToken: pricePer1kTokens / 1000,
  });
  const agentsOf = ({ rounds }: Solution) => rounds.map((round) => round.map((lane) => lane.agent));
  const twoSteps = (weights: Weights, ...agents: Agent[]): Problem => ({
    ...workerProblem(chain(10, 10)),
    agents,
    weights,
  });

  test('a chain changes hands where the skills do', async () => {
    const solution = await solve(twoSteps(TIME_ALONE, agent([Infinity, 10], 0), agent([10, Infinity], 0)));
    expect(agentsOf(solution)).toEqual([[1], [0]]);
    expect(solution).toMatchObject({ time: 40, lowerBound: 40 });
  });

  test('cost only breaks ties until it has a weight', async () => {
    const agents = [agent([10, 10], 9), agent([10, 10], 5), agent([20, 20], 1)];
    expect(agentsOf(await solve(twoSteps(TIME_ALONE, ...agents)))).toEqual([[1]]);
    const traded = await solve(twoSteps({ time: 1, cost: 3, heaviest: 0 }, ...agents));
    expect(agentsOf(traded)).toEqual([[2]]);
    expect(traded).toMatchObject({ time: 50, lowerBound: 30, objective: { value: 56, lowerBound: 56 } });
  });

  test('a low weight on time shares a chain between like agents', async () => {
    const solution = await solve(twoSteps({ time: 0.5, cost: 0, heaviest: 1 }, agent([10, 10], 0), agent([10, 10], 0)));
    expect(agentsOf(solution).flat().sort()).toEqual([0, 1]);
    expect(solution.objective).toEqual({ value: 30, lowerBound: 30 });
  });
});

describe('seeded graphs', () => {
  const generators = [narrowGraph, wideGraph, denseGraph];

  test('plans are valid, and no budget finds a plan below the bound of another', async () => {
    for (let seed = 0; seed < 32; seed++) {
      const graph = generators[seed % 3]!(15 + 2 * seed, seed);
      const problem =
        seed % 4 === 0
          ? portfolioProblem(graph, 2 + (seed % 5), OBJECTIVES[(seed / 4) % OBJECTIVES.length]!, seed)
          : workerProblem(graph, [1, 2, 3, 5, 64][seed % 5], [0, 10, 7, 200][seed % 7], [2, 5][seed % 11]);
      const [hasty, careful] = [await solve(problem, { steps: 0 }), await solve(problem, { steps: 300_000 })];
      for (const solution of [hasty, careful]) {
        expect([...planFaults(problem, solution), ...solution.warnings], `seed ${seed}`).toEqual([]);
        const quick = await quickSolve(problem);
        expect(solution.lowerBound).toBeLessThanOrEqual(Math.min(hasty.time, careful.time, quick.time));
      }
    }
  });

  test.each(generators)('1,000 tasks get a plan within a tenth of the bound: %o', async (generate) => {
    const problem = workerProblem(generate(1000, 1));
    const solution = await solve(problem, { steps: 20_000_000 });
    expect(planFaults(problem, solution)).toEqual([]);
    expect(solution.time / solution.lowerBound).toBeLessThan(1.1);
  });

  test('task lists of ordinary size are proved, small blocks by GLPK and large ones by the search', async () => {
    const logs: string[] = [];
    for (let seed = 0; seed < 5; seed++) {
      const { time, lowerBound, log } = await solve(workerProblem(narrowGraph(40, seed)));
      expect(lowerBound).toBe(time);
      logs.push(...log);
    }
    expect(logs.join('\n')).toMatch(/A block of \d tasks: .* by GLPK\./);
    expect(logs.join('\n')).toMatch(/A block of \d\d tasks: .* by the search\./);
  });

  test('the same input gives the same solution', async () => {
    const problem = workerProblem(wideGraph(60, 3));
    expect(await solve(problem, { steps: 2_000_000 })).toEqual(await solve(problem, { steps: 2_000_000 }));
  });
});

describe('the time limit', () => {
  test('a proof ends the search long before the steps that it buys', async () => {
    const problem = workerProblem(narrowGraph(40, 1));
    const solution = await solve(problem, { timeLimit: 1e6 });
    expect(solution).toMatchObject({ lowerBound: solution.time, warnings: [] });
  });

  test.each(OBJECTIVES.slice(2, 4))('the clock leaves a valid plan and a warning under %o', async (objective) => {
    const problem = portfolioProblem(wideGraph(200, 1), 4, objective, 1);
    const solution = await solve(problem, { timeLimit: 0.02, steps: Infinity });
    expect(planFaults(problem, solution)).toEqual([]);
    expect(solution.warnings.map(({ code }) => code)).toEqual(['time-limit']);
  });
});
