import type { Budget } from './budget.ts';
import { buildModel, type Model, mapDurations } from './model.ts';
import { isBetter, type Plan, scoreRounds } from './score.ts';

/** Consecutive rounds, as a model of their own. */
export interface Window {
  model: Model;
  plan: Plan;
}

export interface Sweep {
  /** Most tasks in a window, and in the first, which moves the seams between the others. */
  size: number;
  firstSize: number;
  /** The sweep ends when this many steps have been spent in all. */
  until: number;
}

/** Plans one window after another afresh, and keeps what scores no worse. */
export function replanWindows(
  model: Model,
  plan: Plan,
  { size, firstSize, until }: Sweep,
  budget: Budget,
  replan: (window: Window) => Plan,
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
    const renamed = (rounds: Plan, name: (task: number) => number) =>
      rounds.map((lanes) => lanes.map((lane) => ({ agent: lane.agent, tasks: lane.tasks.map(name) })));
    const window = () => ({ model: windowModel(model, numbers), plan: renamed(old, (task) => numbers.get(task)!) });
    const replanned = old.length > 1 && budget.spent < until && !budget.timedOut ? replan(window()) : undefined;
    const fresh = replanned && renamed(replanned, (number) => tasks[number]!);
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
