import { describe, expect, test } from 'vitest';
import {
  denseGraph,
  type Graph,
  narrowGraph,
  portfolioProblem,
  wideGraph,
  withHandovers,
  workerProblem,
} from '../../bench/graphs.ts';
import { type Problem, type Solution, TIME_ALONE } from '../../src/solve/problem.ts';
import { quickSolve, solve } from '../../src/solve/solve.ts';
import { planFaults } from './faults.ts';
import { OBJECTIVES } from './small-problems.ts';

const problemOf = (graph: Graph, workers = 3, cap = 40) => withHandovers(workerProblem(graph, workers, 100), 10, cap);
const lanes = ({ rounds }: Solution) => rounds.map((round) => round.map((lane) => lane.tasks));
const independent = (...efforts: number[]) => ({ efforts, predecessors: efforts.map(() => []) });

/** Chains of these lengths, side by side, of tasks that take 35. */
function chains(...lengths: number[]): Graph {
  const isFirst = lengths.flatMap((length) => Array.from({ length }, (_, at) => at === 0));
  return { efforts: isFirst.map(() => 35), predecessors: isFirst.map((first, task) => (first ? [] : [task - 1])) };
}

describe('steps', () => {
  test('a lane waits for another inside one round', async () => {
    const solution = await solve(problemOf({ efforts: [15, 35, 35, 15], predecessors: [[], [0], [0], [1, 2]] }));
    expect(solution).toMatchObject({ time: 195, lowerBound: 195, rounds: [{ length: 2 }] });
    const times = solution.rounds[0]!.flatMap((lane) => lane.steps!.map(({ start, end }) => `${start}-${end}`));
    expect(times.sort()).toEqual(['0-25', '25-70', '25-70', '70-95']);
  });

  test('a fork that does not pay for its steps stays in one', async () => {
    const solution = await solve(problemOf({ efforts: [15, 15, 15, 15], predecessors: [[], [0], [0], [1, 2]] }));
    expect(solution.rounds).toEqual([
      [{ agent: 0, tasks: [0, 1, 2, 3], steps: [{ tasks: [0, 1, 2, 3], start: 0, end: 70 }] }],
    ]);
  });

  test('two halves that share nothing become two lanes of one step', async () => {
    const { rounds } = await solve(problemOf(chains(23, 20)));
    expect(rounds.map((round) => round.map(({ tasks, steps }) => [tasks[0], tasks.length, steps!.length]))).toEqual([
      [
        [0, 23, 1],
        [23, 20, 1],
      ],
    ]);
  });
});

describe('caps', () => {
  test('a full lane hands over to a fresh one, in the same round', async () => {
    expect(await solve(problemOf(chains(60)))).toMatchObject({ time: 2220, lowerBound: 2220, rounds: [{ length: 2 }] });
  });

  test('a new round begins only when every lane is full', async () => {
    expect(await solve(problemOf(chains(90), 1))).toMatchObject({
      time: 3480,
      lowerBound: 3480,
      rounds: { length: 3 },
    });
    expect((await solve(problemOf(narrowGraph(100, 1)), { steps: 3e6 })).rounds).toHaveLength(1);
  });
});

describe('ties', () => {
  test('a worker that saves no time is not launched', async () => {
    expect(lanes(await solve(problemOf(independent(60, 20, 20, 20), 4)))).toEqual([[[0], [1, 2, 3]]]);
    expect((await solve(problemOf(chains(30, 8, 8, 8), 4))).rounds[0]).toHaveLength(2);
  });

  test('a lane goes on with its own work in the next stage', async () => {
    const predecessors = [[], [], [0], [1], [0, 1]];
    const { rounds } = await solve(problemOf({ efforts: [60, 60, 60, 90, 30], predecessors }, 2));
    expect(rounds[0]!.map(({ steps }) => steps!.map((step) => step.tasks))).toEqual([
      [[0], [2, 4]],
      [[1], [3]],
    ]);
  });

  test('low ranks go first', async () => {
    const problem = { ...problemOf(independent(9, 9, 9, 9, 9, 9), 1, 3), ranks: [6, 3, 5, 1, 4, 2] };
    expect(lanes(await solve(problem))).toEqual([[[3, 5, 1]], [[4, 2, 0]]]);
  });

  test('of equally fast agents, the cheaper one works where cost counts', async () => {
    const problem = problemOf(chains(5));
    const agents = problem.agents.map((agent, at) => ({ ...agent, pricePerToken: [9, 1, 5][at]! }));
    const { rounds } = await solve({ ...problem, agents, weights: TIME_ALONE });
    expect(rounds).toMatchObject([[{ agent: 1 }]]);
  });
});

describe('seeded graphs', () => {
  const generators = [narrowGraph, wideGraph, denseGraph];

  test('plans are valid, and no budget finds a plan below the bound of another', async () => {
    for (let seed = 0; seed < 32; seed++) {
      const graph = generators[seed % 3]!(15 + 2 * seed, seed);
      const given =
        seed % 4 === 0
          ? portfolioProblem(graph, 2 + (seed % 5), OBJECTIVES[(seed / 4) % OBJECTIVES.length]!, seed)
          : workerProblem(graph, [1, 2, 3, 5, 64][seed % 5], [0, 100, 7][seed % 7], [2, 5][seed % 11]);
      const problem = { ...withHandovers(given, [0, 3][seed % 6]), ranks: graph.efforts };
      const solutions = [
        await quickSolve(problem),
        await solve(problem, { steps: 0 }),
        await solve(problem, { steps: 3e5 }),
      ];
      for (const solution of solutions) {
        expect([...planFaults(problem, solution), ...solution.warnings], `seed ${seed}`).toEqual([]);
        expect(solution.lowerBound).toBeLessThanOrEqual(Math.min(...solutions.map(({ time }) => time)));
      }
    }
  });

  test('the same input gives the same solution', async () => {
    const problem = problemOf(wideGraph(60, 3));
    expect(await solve(problem, { steps: 4e6 })).toEqual(await solve(problem, { steps: 4e6 }));
  });

  test("GLPK's relaxation raises the bound of a portfolio", async () => {
    const problem = withHandovers(portfolioProblem(wideGraph(40, 2), 4, { time: 1, cost: 400, heaviest: 0 }, 1));
    const [solution, without] = [
      await solve(problem, { steps: 2e6 }),
      await solve(problem, { steps: 2e6, without: 'glpk' }),
    ];
    expect(solution.objective!.lowerBound).toBeGreaterThan(without.objective!.lowerBound);
    expect(solution.log.join()).toMatch(/All tasks together: .* by GLPK/);
    expect(without.log.join()).not.toContain('GLPK');
  });

  test('two long parallel runs are read in proportion to their sum, not their product', async () => {
    let reads = 0;
    const firstRun = new Proxy([...Array(500).keys()], {
      get(list, key) {
        reads++;
        return Reflect.get(list, key);
      },
    });
    const efforts = Array.from({ length: 1000 }, () => 35);
    const problem: Problem = problemOf(
      {
        efforts,
        predecessors: efforts.map((_, task) => (task < 500 ? [] : firstRun)),
      },
      3,
      Infinity,
    );
    const solution = await solve(problem, { steps: 0 });
    expect(planFaults(problem, solution)).toEqual([]);
    expect(solution.time / solution.lowerBound).toBeLessThan(1.05);
    expect(reads).toBeLessThan(500 * 200);
  });

  test('the clock leaves a valid plan and a warning', async () => {
    const problem = problemOf(wideGraph(200, 1), 5);
    const solution = await solve(problem, { timeLimit: 0.02, steps: Infinity });
    expect(planFaults(problem, solution)).toEqual([]);
    expect(solution.warnings.map(({ code }) => code)).toEqual(['time-limit']);
  });
});
