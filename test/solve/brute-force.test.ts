import { expect, test } from 'vitest';
import { narrowGraph, workerProblem } from '../../bench/graphs.ts';
import { solve } from '../../src/solve/solve.ts';
import { bruteForce } from './brute-force.ts';
import { disagreements, searchAlone } from './disagreements.ts';
import { OBJECTIVES, smallPortfolio, smallProblem } from './small-problems.ts';

// bench/solver-brute-force.ts runs the same comparison on thousands of larger problems.
test('plans, bounds and proofs agree with brute force, under caps, portfolios, objectives and hand-overs', async () => {
  for (let seed = 0; seed < 120; seed++) expect(await disagreements(smallProblem(seed, 8)), `seed ${seed}`).toEqual([]);
});

test.each(OBJECTIVES)(
  'GLPK finds and proves the best plain rounds of a small portfolio under %o',
  async (objective) => {
    for (let seed = 0; seed < 12; seed++) {
      const given = smallPortfolio(seed, 4, objective);
      const problem = { ...given, agents: given.agents.slice(0, 3) };
      const { time, lowerBound, objective: traded } = await solve(problem, { without: 'tries' });
      const best = expect.closeTo(bruteForce(problem), 2);
      expect(traded ?? { value: time, lowerBound }, `seed ${seed}`).toEqual({ value: best, lowerBound: best });
    }
  },
);

test('beyond the reach of brute force, the search on the whole graph agrees with its blocks', async () => {
  for (let seed = 0; seed < 6; seed++) {
    const problem = workerProblem(narrowGraph(34 + seed, seed), 2 + (seed % 2));
    const time = searchAlone(problem);
    expect(await solve(problem), `seed ${seed}`).toMatchObject({ time, lowerBound: time });
  }
});
