import { type Model, passBack } from './model.ts';
import { roundUp, sum } from './numbers.ts';

/** The stages' lengths add up to at least the longest chain, and to the work shared out perfectly. */
export const leastSpan = ({ chains, work, capacity, grain }: Model) =>
  roundUp(
    chains.reduce((most, chain) => Math.max(most, chain), sum(work) / capacity),
    grain,
  );

/** How many rounds the caps force. */
export function fewestRounds({ workers, tasks, problem }: Model): number {
  const byTasks = tasks.length / sum(workers.map((worker) => worker.maxTasks));
  const byTokens = sum(problem.tokens) / (sum(workers.map((worker) => worker.maxTokens)) || 1);
  return Math.max(1, roundUp(Math.max(byTasks, byTokens), 1));
}

/** A bound on the time from counting alone. */
export function countingBound(model: Model): number {
  const { workers, joins, problem, stagePrice, roundPrice } = model;
  const rounds = fewestRounds(model);
  // The tasks of a chain that share a stage share a lane too, and so a cap.
  const stagesFor = (amounts: readonly number[], caps: number[]) => {
    const chains = passBack(joins, amounts, (own, after) => own + after);
    return roundUp(chains.reduce((most, chain) => Math.max(most, chain), 0) / (Math.max(...caps) || 1), 1);
  };
  const stages = Math.max(
    rounds,
    stagesFor(
      problem.tokens.map(() => 1),
      workers.map((worker) => worker.maxTasks),
    ),
    stagesFor(
      problem.tokens,
      workers.map((worker) => worker.maxTokens),
    ),
  );
  return leastSpan(model) + stages * stagePrice + rounds * roundPrice;
}

/** A bound on the value, given one on the time. */
export function valueBound({ weights, leastCost, least, work, capacity }: Model, timeBound: number): number {
  const heaviest = least.reduce((most, duration) => Math.max(most, duration), roundUp(sum(work) / capacity, 1));
  return weights.time * timeBound + weights.cost * sum(leastCost) + weights.heaviest * heaviest;
}
