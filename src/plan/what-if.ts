import { noReview } from '../review/review.ts';
import type { Problem, Solution } from '../solve/problem.ts';
import { quickTime } from '../solve/quick.ts';
import type { Schedule } from './schedule.ts';
import { type Inputs, variantOf, type Workload } from './workload.ts';

/** Quick plans for what another worker would gain, and what a review gained or would. `fixed` is time already in flight. */
export function whatIf(inputs: Inputs, workload: Workload, solution: Solution, fixed: number) {
  const { review, settings } = inputs;
  const { graph, problem } = workload;
  const timeOf = (variant: Problem) => quickTime(variant) + fixed;
  const atMostNow = (variant: Problem) => Math.min(timeOf(variant), solution.time + fixed);
  const pending = graph.tasks.flatMap((task, at) => (task.done ? [] : [at]));
  const reviewed = pending.filter((task) => review.entries.get(task)?.needs !== undefined).length;
  const figures: Schedule['review'] = {
    reviewed,
    pending: pending.length,
    unreviewed_makespan: reviewed > 0 ? timeOf(variantOf(inputs, workload, noReview(), settings.ordering)) : null,
  };
  if (reviewed < pending.length && settings.ordering === 'cautious') {
    figures.likely_makespan = atMostNow(variantOf(inputs, workload, review, 'loose'));
  }
  const oneMoreWorker =
    settings.agents.length > 0 ? null : atMostNow({ ...problem, agents: [...problem.agents, problem.agents[0]!] });
  return { review: figures, oneMoreWorker };
}
