import { chainsOf, type Model } from './model.ts';
import { roundUp, sum } from './numbers.ts';

/** The stages' lengths add up to at least the longest chain, and to the work shared out perfectly. */
export const leastSpan = ({ chains, least, agents, grain }: Model) =>
  roundUp(Math.max(...chains, sum(least) / agents.length), grain);

/**
 * A bound on the time of some tasks, the most urgent first: the most urgent must share the lanes, and the last of them
 * still has its tail to go. A task's tail is a bound on the time of the task with all that waits for it.
 */
export function urgencyBound({ least, agents }: Model, tasks: number[], tails: number[]): number {
  let [bound, work, after] = [0, 0, Infinity];
  for (const task of tasks) {
    work += least[task]!;
    after = Math.min(after, tails[task]! - least[task]!);
    bound = Math.max(bound, tails[task]!, work / agents.length + after);
  }
  return bound;
}

/** How many launches in a row some tasks and tokens need, if a launch has these caps. */
const launchesFor = (tasks: number, tokens: number, maxTasks: number, maxTokens: number) =>
  Math.max(1, roundUp(Math.max(tasks / maxTasks, tokens / (maxTokens || 1)), 1));

/** How many rounds and stages the caps force. */
export function fewest({ agents, tasks, predecessors, tokens }: Model) {
  const [maxTasks, maxTokens] = [agents.map((own) => own.maxTasks), agents.map((own) => own.maxTokens)];
  const rounds = launchesFor(tasks.length, sum(tokens), sum(maxTasks), sum(maxTokens));
  // The tasks of a chain that share a stage share a lane too, and so a cap.
  const inChain = (amounts: readonly number[]) => Math.max(...chainsOf(predecessors, amounts));
  const [chainTasks, chainTokens] = [inChain(tasks.map(() => 1)), inChain(tokens)];
  const stages = Math.max(rounds, launchesFor(chainTasks, chainTokens, Math.max(...maxTasks), Math.max(...maxTokens)));
  return { rounds, stages };
}

/** A bound on the time from counting alone: the least over plans of one stage, of two, and of more. Long lists rely on it. */
export function countingBound(model: Model): number {
  const { tasks, predecessors, least, grain, stagePrice, roundPrice } = model;
  // Each lane of the first stage holds a task that needs nothing, and each lane of the last one that nothing needs.
  const firsts = predecessors.filter((needs) => needs.length === 0).length;
  const lasts = tasks.length - new Set([...new Set(predecessors)].flat()).size;
  const { rounds, stages } = fewest(model);
  const times = [Math.min(firsts, lasts), Math.max(firsts, lasts), Infinity].map(
    (lanes, at) =>
      Math.max(leastSpan(model), roundUp(sum(least) / lanes, grain)) + Math.max(at + 1, stages) * stagePrice,
  );
  return Math.min(...times.slice(Math.min(stages, 3) - 1)) + rounds * roundPrice;
}

/** A bound on the value, given one on the time. */
export function valueBound({ weights, leastCost, least, agents }: Model, timeBound: number): number {
  const heaviest = Math.max(...least, roundUp(sum(least) / agents.length, 1));
  return weights.time * timeBound + weights.cost * sum(leastCost) + weights.heaviest * heaviest;
}
