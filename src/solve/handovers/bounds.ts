import type { Model } from '../drafts/model.ts';
import { roundUp, sum } from '../numbers.ts';
import { packingBound } from '../packing-bound.ts';
import type { Reach } from './reach.ts';
import { tightestWindows } from './windows.ts';

/** A bound on the span, which is the time without the rounds' overheads. */
export function spanBound(model: Model, heads: Reach, tails: Reach): number {
  const { least, stepCost, workers } = model;
  const chains = least.map((length, task) => heads.through[task]! + tails.through[task]! - length - stepCost);
  const packed =
    stepCost +
    packingBound(
      least.toSorted((a, b) => b - a),
      workers.length,
    );
  // Each launch pays for a step, and caps force some number of launches.
  const launches = Math.ceil(model.size / Math.max(...workers.map((worker) => worker.maxTasks)));
  const launched = (sum(least) + launches * stepCost) / workers.length;
  return roundUp(Math.max(...chains, packed, launched, tightestWindows(model, heads, tails)[0]!.bound), model.grain);
}

/** The fewest rounds that the caps allow. */
export function fewestRounds({ workers, size, tokens }: Model): number {
  const room = (cap: 'maxTasks' | 'maxTokens') => sum(workers.map((worker) => worker[cap]));
  return Math.max(1, Math.ceil(size / room('maxTasks')), Math.ceil(sum(tokens) / (room('maxTokens') || 1)));
}
