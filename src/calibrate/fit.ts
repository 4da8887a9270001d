import { leastSquares, median } from './least-squares.ts';
import type { Sample } from './samples.ts';

export const OVERHEADS = ['round_overhead', 'handover_cost'] as const;
export type Overhead = (typeof OVERHEADS)[number];

/** seconds ≈ the overhead + Σ amount × the rate of its class, over the agent's speed. */
export interface Model {
  overheads: Map<string, number>;
  rates: Map<string, number>;
  speeds: Map<string, number>;
}

/** One number of the model that the samples may change. */
export type Knob = [part: keyof Model, key: string];

export const overheadOf = ({ event }: Sample): Overhead => (event === 'step' ? 'handover_cost' : 'round_overhead');

export function workOf({ rates, speeds }: Model, { agent, amounts }: Sample): number {
  let work = 0;
  for (const [kind, amount] of amounts) work += amount * rates.get(kind)!;
  return work / (speeds.get(agent) ?? 1);
}

export const predict = (model: Model, sample: Sample) =>
  model.overheads.get(overheadOf(sample))! + workOf(model, sample);

/** How far each sample is from the model, as the logarithm of a ratio: agents run late by a factor, not by an amount. */
const misses = (model: Model, samples: Sample[]) =>
  samples.map((sample) => Math.log(sample.seconds / predict(model, sample)));

/** How far the truth is thought to be from the start before any sample is seen, as a deviation of the logarithm. */
const PRIORS = { scale: 100, overheads: 1, rates: 0.5, speeds: 0.5 };

/**
 * Fits the model in seconds. One scale is fitted for all of `start`, and a further factor for each of `knobs`.
 * `untold` are the knobs about which the samples say next to nothing.
 */
export function fit(samples: Sample[], start: Model, knobs: Knob[]) {
  const offset = median(misses(start, samples));
  const modelAt = ([scale, ...turns]: number[]): Model => {
    const scaled = (values: Map<string, number>) =>
      new Map([...values].map(([key, value]) => [key, value * Math.exp(offset + scale!)]));
    const model = { overheads: scaled(start.overheads), rates: scaled(start.rates), speeds: new Map(start.speeds) };
    for (const [at, [part, key]] of knobs.entries()) model[part].set(key, model[part].get(key)! * Math.exp(turns[at]!));
    return model;
  };
  const { values, doubts, outliers, spread } = leastSquares(
    (turns) => misses(modelAt(turns), samples),
    [PRIORS.scale, ...knobs.map(([part]) => PRIORS[part])],
  );
  const untold = knobs.filter(([part], at) => doubts[at + 1]! > 0.97 * PRIORS[part]);
  return { model: modelAt(values), outliers, spread, untold };
}
