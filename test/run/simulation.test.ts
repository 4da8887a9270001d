import { expect, inject, test } from 'vitest';
import { simulate } from './simulation.ts';

test.each(Array.from({ length: 24 }, (_, at) => at + 1))(
  'run %i has no false tick, untrue DONE, lost edit or needless stop',
  async (seed) => {
    const { faults, story } = await simulate(inject('scratch'), seed);
    expect(faults, story.join('\n')).toEqual([]);
  },
);
