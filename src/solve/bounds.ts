import { chainsOf, type Model } from './model.ts';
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

/** How many stages the caps force. The tasks of a chain that share a stage share a lane too, and so a cap. */
function fewestStages(model: Model): number {
  const { workers, joins, problem } = model;
  const forcedBy = (amounts: readonly number[], cap: 'maxTasks' | 'maxTokens') => {
    const longest = chainsOf(joins, amounts).reduce((a, b) => Math.max(a, b));
    return roundUp(longest / (Math.max(...workers.map((worker) => worker[cap])) || 1), 1);
  };
  const ones = problem.tokens.map(() => 1);
  return Math.max(fewestRounds(model), forcedBy(ones, 'maxTasks'), forcedBy(problem.tokens, 'maxTokens'));
}

/** A bound on the time from counting alone: the least over plans of one stage, of two, and of more. */
export function countingBound(model: Model): number {
  const { tasks, joins, least, grain, stagePrice, roundPrice } = model;
  // Each lane of the first stage holds a task that needs nothing, and each lane of the last one that nothing needs.
  const firsts = sum(joins.map(({ needs, waiters }) => (needs.length === 0 ? waiters.length : 0)));
  const lasts = tasks.length - new Set(joins.flatMap(({ needs }) => needs)).size;
  const [span, fewest] = [leastSpan(model), fewestStages(model)];
  const times = [Math.min(firsts, lasts), Math.max(firsts, lasts), Infinity].map((lanes, index) => {
    if (index + 1 < fewest && lanes < Infinity) return Infinity;
    return Math.max(span, roundUp(sum(least) / lanes, grain)) + Math.max(index + 1, fewest) * stagePrice;
  });
  return Math.min(...times) + fewestRounds(model) * roundPrice;
}

/** A bound on the value, given one on the time. */
export function valueBound({ weights, leastCost, least, work, capacity }: Model, timeBound: number): number {
  const heaviest = least.reduce((most, duration) => Math.max(most, duration), roundUp(sum(work) / capacity, 1));
  return weights.time * timeBound + weights.cost * sum(leastCost) + weights.heaviest * heaviest;
}
