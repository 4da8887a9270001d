import { expect, test } from 'vitest';
import { RUNS, Steps } from '../support/steps.ts';

test('a round in flight goes on, and the whole run can still be thrown away', async () => {
  const run = new Steps({ T001: {}, T002: {} });
  const [a, b] = await run.begin();
  await run.finish(a, ['T001']);
  const stored = () => JSON.parse(run.read(`${RUNS}/state.json`));
  const old = { ...stored(), format: 2 };
  for (const key of 'began edits written named_checks checking checked check_output mends tries remarks'.split(' '))
    delete old[key];
  delete old.round.tips;
  run.write(`${RUNS}/state.json`, JSON.stringify(old));
  expect((await run.finish(b, ['T002'])).ticked).toEqual(['T002']);
  expect(stored()).toMatchObject({ format: 3, receipts: old.receipts });
  await run.call('collect');
  expect(await run.call('abort')).toMatchObject({ boxes: ['T001', 'T002'], deleted: ['src/T001.ts', 'src/T002.ts'] });
});
