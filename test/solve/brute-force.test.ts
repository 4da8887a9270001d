import { describe, expect, test } from 'vitest';
import { disagreements } from './disagreements.ts';
import { handoverDisagreements, middlingDisagreements, smallHandoverProblem } from './handover-disagreements.ts';
import { OBJECTIVES, smallPortfolio, smallWorkerProblem } from './small-problems.ts';

// bench/solver-brute-force.ts runs the same comparison on thousands of larger problems.
describe('the optimum, the bound and the tie-breaks agree with brute force', () => {
  test('for identical workers', async () => {
    for (let seed = 0; seed < 150; seed++) {
      expect(await disagreements(smallWorkerProblem(seed, 8)), `seed ${seed}`).toEqual([]);
    }
  });

  test.each(OBJECTIVES.map((objective, index) => ({ objective, index })))(
    'for portfolios under $objective',
    async ({ objective, index }) => {
      for (let seed = 100 * index; seed < 100 * index + 15; seed++) {
        expect(await disagreements(smallPortfolio(seed, 6, objective)), `seed ${seed}`).toEqual([]);
      }
    },
  );
});

describe('with hand-overs', () => {
  test('the optimum and every bound agree with brute force, under caps, portfolios and all objectives', async () => {
    for (let seed = 0; seed < 120; seed++) {
      expect(await handoverDisagreements(smallHandoverProblem(seed, 6)), `seed ${seed}`).toEqual([]);
    }
  });

  test('on larger graphs, no bound lies above a plan', async () => {
    for (let seed = 0; seed < 40; seed++) expect(await middlingDisagreements(seed), `seed ${seed}`).toEqual([]);
  });
});
