import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withChanges } from '../../src/calibrate/edit.ts';
import { CONFIG, Project, TASKS } from '../support/project.ts';
import { Run, TWO_ROUNDS } from '../support/rounds.ts';
import { learn } from './learn.ts';

const SECONDS = { simple: 40, medium: 60, complex: 200, review: 30 };
const SPEEDS = { slow: 0.8, fast: 1.25 };
const AGENTS = '# The team.\nagents:\n  - id: slow # steady\n  - { id: fast, speed_factor: 1 }\n';

/** Lanes of one to four tasks, with 15 s to launch, up to 20% of noise, and one in ten left waiting for far longer. */
function simulated(lanes: number, seed: number) {
  const lane = fc.record({
    kinds: fc.array(fc.constantFrom(...(Object.keys(SECONDS) as (keyof typeof SECONDS)[])), {
      minLength: 1,
      maxLength: 4,
    }),
    agent: fc.constantFrom('slow', 'fast'),
    noise: fc.integer({ min: -20, max: 20 }),
    delay: fc.nat(9),
  });
  return fc.sample(lane, { seed, numRuns: lanes, unbiased: true }).map(({ kinds, agent, noise, delay }) => ({
    event: 'lane',
    at: '2026-01-01T00:00:00Z',
    whole: true,
    agent_id: agent,
    seconds:
      (15 + kinds.reduce((sum, kind) => sum + SECONDS[kind], 0) / SPEEDS[agent]) *
      Math.exp(noise / 100) *
      (delay === 0 ? 8 : 1),
    tasks: kinds.map((complexity) => ({ complexity, tokens: 1 })),
  }));
}

test.each([1, 2, 3])('known values are recovered from noisy runs with outliers (seed %i)', (seed) => {
  const { learnt, outliers } = learn(simulated(240, seed), AGENTS);
  const off = (value: number, truth: number) => Math.abs(value / truth - 1);
  for (const [kind, seconds] of Object.entries(SECONDS))
    expect(off((learnt[kind]! / 100) * learnt.seconds_per_unit!, seconds)).toBeLessThan(0.12);
  for (const [agent, speed] of Object.entries(SPEEDS)) expect(off(learnt[agent]!, speed)).toBeLessThan(0.04);
  expect(outliers).toBeGreaterThan(12);
});

test('it writes only when asked, keeps comments, and then summaries give minutes', () => {
  const log = `${simulated(60, 1)
    .map((event) => JSON.stringify(event))
    .join('\n')}\n{"event":"la`;
  const p = new Project({ [TASKS]: TWO_ROUNDS, [CONFIG]: AGENTS, '.specify/schedule/runs/old/log.jsonl': log });
  expect(p.run('calibrate').text).toMatch(/token_estimates.complex +6000 → \d+[\s\S]*Nothing was written/);
  expect(p.read(CONFIG)).toBe(AGENTS);
  p.run('calibrate', '--write');
  expect(p.read(CONFIG)).toMatch(/^# The team.\nagents:\n {2}- id: slow # steady\n {4}speed_factor: 0\.\d+\n/);
  expect(p.run('plan').text).toMatch(/^Time +[\d.]+ min/m);
  for (const change of p.json('calibrate').changes) expect(Math.abs(change.new / change.old - 1)).toBeLessThan(0.15);
});

test('it reads what the loop logs, and declines on too little', () => {
  const run = new Run();
  run.round();
  expect([run.json('calibrate', '--write'), run.has(CONFIG)]).toMatchObject([{ status: 'declined', lanes: 3 }, false]);
});

test.each([
  ['# Only a comment.\r\n', '# Only a comment.\r\n\r\ntoken_estimates:\r\n  simple: 900\r\n'],
  ['token_estimates:\n  # complex: 9000\n', 'token_estimates:\n  # complex: 9000\n  simple: 900\n'],
  ['token_estimates:\n', 'token_estimates:\n  simple: 900\n'],
  [
    'token_estimates:\n  simple: { mean: 1, std_dev: 5 } # wide\n',
    'token_estimates:\n  simple: { mean: 900, std_dev: 5 } # wide\n',
  ],
])('a value goes into %j', (before, after) => {
  expect(withChanges(before, 'config.yml', [{ path: ['token_estimates', 'simple'], old: 1, new: 900, lanes: 5 }])).toBe(
    after,
  );
});
