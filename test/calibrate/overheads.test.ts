import fc from 'fast-check';
import { expect, test } from 'vitest';
import { median } from '../../src/calibrate/fit.ts';
import { normalQuantile } from '../../src/plan/effort.ts';
import { calibrated, learn } from './learn.ts';

const UNITS = { simple: 15, medium: 35, complex: 60 };
const KINDS = ['medium', 'simple', 'medium', 'medium', 'complex', 'medium', 'medium'] as const;
const SEEDS = Array.from({ length: 41 }, (_, seed) => seed);
const RACE = [1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7];

/** Events with these numbers of tasks, timed by their units and log-normal noise. */
function logged(event: string, sizes: number[], seconds: (units: number) => number, sigma = 0, seed = 0) {
  const draws = fc.sample(fc.integer({ min: 1, max: 999 }), { seed, numRuns: sizes.length, unbiased: true });
  let next = 0;
  return sizes.map((size, at) => {
    const kinds = Array.from({ length: size }, () => KINDS[next++ % KINDS.length]!);
    const units = kinds.reduce((sum, kind) => sum + UNITS[kind], 0);
    return {
      ...{ event, at: '2026-01-01T00:00:00Z', agent_id: 'worker-1', whole: true },
      seconds: seconds(units) * Math.exp(sigma * normalQuantile(draws[at]! / 1000)),
      ...(size > 0 && { tasks: kinds.map((complexity) => ({ complexity, tokens: UNITS[complexity] * 100 })) }),
    };
  });
}

/** Expects the median to be near the truth, and nine in ten within a factor of it. */
function expectAround(values: number[], truth: number, factor: number) {
  expect(Math.abs(Math.log(median(values) / truth))).toBeLessThan(0.25);
  const near = values.filter((value) => Math.abs(Math.log(value / truth)) < Math.log(factor));
  expect(near.length / values.length).toBeGreaterThan(0.9);
}

test('14 noisy lanes of 96 s + 1.35 s a unit give the launch cost, whatever the settings said', () => {
  const runs = SEEDS.map((seed) => logged('lane', RACE, (units) => 96 + 1.35 * units, 0.35, seed));
  const fits = runs.map((events) => learn(events, 'round_overhead: 10').learnt);
  expectAround(
    fits.map((learnt) => learnt.round_overhead! * learnt.seconds_per_unit!),
    96,
    2,
  );
  expect(Math.min(...fits.map((learnt) => learnt.round_overhead!))).toBeGreaterThan(15);
  expect(fits[0]).not.toHaveProperty('handover_cost');
  expect(learn(runs[0]!, 'round_overhead: 900').learnt).toEqual(fits[0]);
});

test.each([
  [20, 30],
  [400, 5],
])('launches of %i units and steps of %i are found far from the defaults', (launch, step) => {
  const fits = SEEDS.slice(0, 15)
    .map((seed) => [
      ...logged('launch', [0, 0, 0], () => 2 * launch, 0.2, seed + 100),
      ...logged('step', [...RACE, ...RACE, ...RACE, ...RACE], (units) => 2 * (step + units), 0.2, seed),
    ])
    .map((events) => learn(events).learnt);
  const of = (key: string) => fits.map((learnt) => learnt[key]!);
  expectAround(of('round_overhead'), launch, 1.5);
  expectAround(of('seconds_per_unit'), 2, 1.2);
  // A cost that is small beside the tasks is only found to within a few units.
  expect(Math.abs(median(of('handover_cost')) - step)).toBeLessThan(5);
});

test('an overhead that the times cannot show is left as it is', () => {
  const alike = logged('lane', Array(14).fill(KINDS.length), (units) => 2 * (30 + units), 0.05);
  const { learnt } = learn(alike, 'round_overhead: 30');
  expect(learnt).not.toHaveProperty('round_overhead');
  expect(learnt.seconds_per_unit).toBeCloseTo(2, 0.7);
});

const STEPS = logged('step', RACE, (units) => 10 + units);

test.each([
  ['too-few', [...STEPS.slice(3), ...logged('launch', [0, 0, 0], () => 100)]],
  ['too-few', STEPS.map((event) => ({ ...event, whole: false }))],
  ['too-quick', logged('lane', RACE, () => 3, 0.3)],
  ['unrelated', logged('lane', RACE, () => 120, 0.05)],
  ['unrelated', logged('lane', RACE, (units) => 400 - units, 0.1)],
  ['too-long', [...logged('step', RACE, (units) => 10 + units, 0.4), ...logged('launch', [0, 0, 0], () => 30_000)]],
])('it declines: %s', (reason, events) => {
  expect(calibrated(events)).toBe(reason);
});
