import { expect, test } from 'vitest';
import { narrowGraph, workerProblem } from '../../bench/graphs.ts';
import { spansOf } from '../../src/solve/rounds/cuts.ts';
import { buildModel } from '../../src/solve/rounds/model.ts';
import { solve } from '../../src/solve/solve.ts';
import { exactSearchFaults } from './disagreements.ts';

test('cuts lie where all before precede all after, and chains stay whole', () => {
  const predecessors = [[], [0], [1], [1], [2, 3], [2, 3], [4], [5, 6]];
  expect(spansOf(buildModel(workerProblem({ efforts: predecessors.map(() => 1), predecessors })))).toEqual([
    { start: 0, end: 2, serial: true },
    { start: 2, end: 4, serial: false },
    { start: 4, end: 7, serial: false },
    { start: 7, end: 8, serial: true },
  ]);
});

test('beyond the reach of brute force, the whole graph from either end agrees with its blocks', async () => {
  for (let seed = 0; seed < 4; seed++) {
    const problem = workerProblem(narrowGraph(34 + seed, seed), 2 + (seed % 2));
    const { time, lowerBound } = await solve(problem);
    expect(lowerBound).toBe(time);
    expect(exactSearchFaults(problem, time), `seed ${seed}`).toEqual([]);
  }
});
