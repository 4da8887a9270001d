import type { Budget } from '../budget.ts';
import { isBetter } from '../numbers.ts';
import { mapDurations } from '../workforce.ts';
import { buildModel, type Model } from './model.ts';
import { type Plan, scoreRounds } from './score.ts';

export interface Sweep {
  /** Most tasks in a window, and in the first, which moves the seams between the others. */
  size: number;
  firstSize: number;
}

/** Plans one window of consecutive rounds after another afresh, and keeps what scores no worse. */
export function replanWindows(
  model: Model,
  plan: Plan,
  { size, firstSize }: Sweep,
  budget: Budget,
  replan: (window: Model) => Plan,
): Plan {
  const result: Plan = [];
  for (let start = 0; start < plan.length; ) {
    const tasks: number[] = [];
    let end = start;
    for (; end < plan.length; end++) {
      const more = plan[end]!.flatMap((lane) => lane.tasks);
      if (end > start && tasks.length + more.length > (start === 0 ? firstSize : size)) break;
      tasks.push(...more);
    }
    const old = plan.slice(start, end);
    tasks.sort((a, b) => a - b);
    const numbers = new Map(tasks.map((task, number) => [task, number]));
    const replanned = old.length > 1 && !budget.timedOut ? replan(windowModel(model, numbers)) : undefined;
    const fresh = replanned?.map((lanes) =>
      lanes.map((lane) => ({ ...lane, tasks: lane.tasks.map((number) => tasks[number]!) })),
    );
    budget.count((replanned ? 300 : 50) * tasks.length);
    result.push(...(fresh && !isBetter(scoreRounds(model, old), scoreRounds(model, fresh)) ? fresh : old));
    start = end;
  }
  return result;
}

/** No chain leaves consecutive rounds and comes back, so the edges among their tasks say everything. */
function windowModel({ source }: Model, numbers: Map<number, number>): Model {
  const tasks = [...numbers.keys()];
  const pick = <T>(values: readonly T[]) => tasks.map((task) => values[task]!);
  return buildModel({
    ...source,
    predecessors: pick(source.predecessors).map((list) =>
      list.filter((t) => numbers.has(t)).map((t) => numbers.get(t)!),
    ),
    tokens: pick(source.tokens),
    agents: mapDurations(source.agents, pick),
  });
}
