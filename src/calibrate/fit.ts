import { sum } from '../solve/numbers.ts';

/** A part of a time: its expected size, and the names of the unknown factors that multiply it. */
export interface Part {
  size: number;
  factors: string[];
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** Misses beyond this many robust standard deviations get no weight (Tukey's biweight). */
const CUT_OFF = 4.685;
/** A rough fit comes first, in which no miss is set aside: the start may be far from all of a small group. */
const ROUGH_PASSES = 20;
const MOST_PASSES = 500;
/** The fit ends with a pass that changes no factor by more than this fraction. */
const SETTLED = 0.001;

/**
 * Finds the factors with which the parts add up to the times, by correcting one factor after another. `priors` says how
 * far from 1 each is thought to be, as a deviation of its logarithm; the noisier the times, the more that counts.
 */
export function fit(timings: { seconds: number; parts: Part[] }[], priors: [factor: string, deviation: number][]) {
  const found = new Map<string, number>();
  const factorOf = (name: string) => found.get(name) ?? 1;
  const predict = (parts: Part[]) =>
    sum(parts.map(({ size, factors }) => factors.reduce((product, name) => product * factorOf(name), size)));
  const shareOf = (name: string, parts: Part[]) =>
    predict(parts.filter(({ factors }) => factors.includes(name))) / predict(parts);
  let [spread, weights] = [0, [0]];
  for (let pass = 0, settled = false; pass < MOST_PASSES && !settled; pass++) {
    settled = pass >= ROUGH_PASSES;
    for (const [name, deviation] of priors) {
      // Agents run late by a factor, not by an amount.
      const misses = timings.map(({ seconds, parts }) => Math.log(seconds / predict(parts)));
      spread = Math.max(0.02, 1.4826 * median(misses.map(Math.abs)));
      weights = misses.map((miss) =>
        pass < ROUGH_PASSES
          ? Math.min(1, spread / Math.abs(miss))
          : Math.max(0, 1 - (miss / (CUT_OFF * spread)) ** 2) ** 2,
      );
      // A step of weighted least squares. A factor moves a time by as much as it has a share in it.
      const shares = timings.map(({ parts }) => shareOf(name, parts));
      const belief = (spread / deviation) ** 2;
      const pull = sum(shares.map((share, at) => weights[at]! * share * misses[at]!));
      const evidence = sum(shares.map((share, at) => weights[at]! * share ** 2));
      const step = (pull - belief * Math.log(factorOf(name))) / (evidence + belief);
      found.set(name, factorOf(name) * Math.exp(Math.max(-1, Math.min(1, step))));
      settled &&= Math.abs(step) < SETTLED;
    }
  }
  return { factorOf, shareOf, spread, outliers: weights.filter((weight) => weight === 0).length };
}
