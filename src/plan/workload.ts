import { Bits } from '../order/bits.ts';
import { buildGraph, type Graph, type Ordering } from '../order/graph.ts';
import type { TaskList } from '../read/task-list.ts';
import type { Review } from '../review/review.ts';
import type { AgentSettings, Settings } from '../settings/schema.ts';
import type { Problem } from '../solve/problem.ts';
import { type Estimate, estimator } from './effort.ts';
import { objectiveOf, teamOf, toAgent } from './team.ts';

export interface Inputs {
  list: TaskList;
  review: Review;
  settings: Settings;
}

/** The graph, and the solver's view of the tasks that are left to place. */
export interface Workload {
  graph: Graph;
  estimates: Estimate[];
  team: AgentSettings[];
  /** The position in the task list of each task of the problem. */
  open: number[];
  /** The nearest open predecessors of each open task, by position in the task list. */
  nearest: number[][];
  problem: Problem;
}

export function estimatesOf({ review, settings }: Inputs, graph: Graph): Estimate[] {
  const estimate = estimator(settings);
  return graph.tasks.map((task, at) => estimate(task, review.entries.get(at)?.effort));
}

/** `placed` are pending tasks that are in flight, and so not the solver's to move. */
export function workloadOf(inputs: Inputs, placed: ReadonlySet<number> = new Set()): Workload {
  const graph = buildGraph(inputs.list, inputs.review, inputs.settings.ordering);
  return workloadOn(graph, estimatesOf(inputs, graph), inputs.settings, placed);
}

function workloadOn(graph: Graph, estimates: Estimate[], settings: Settings, placed: ReadonlySet<number>): Workload {
  const open = graph.order.sequence().filter((task) => !graph.tasks[task]!.done && !placed.has(task));
  const nearest = graph.order.reduce(new Bits(graph.tasks.length, open));
  const numberOf = new Int32Array(graph.tasks.length);
  open.forEach((task, number) => {
    numberOf[task] = number;
  });
  const renumbered = new Map([...new Set(nearest)].map((others) => [others, others.map((other) => numberOf[other]!)]));
  const own = open.map((task) => estimates[task]!);
  const team = teamOf(settings);
  const problem: Problem = {
    predecessors: open.map((task) => renumbered.get(nearest[task]!)!),
    tokens: own.map((estimate) => estimate.tokens),
    agents: team.map((agent) => toAgent(agent, own, settings.token_unit)),
    roundOverhead: settings.round_overhead,
    objective: objectiveOf(settings),
  };
  return { graph, estimates, team, open, nearest, problem };
}

/** The same tasks and efforts under another review or ordering, for "what if" figures. */
export function variantOf(inputs: Inputs, base: Workload, review: Review, ordering: Ordering): Problem {
  const open = new Set(base.open);
  const placed = new Set(base.graph.tasks.flatMap((_, task) => (open.has(task) ? [] : [task])));
  return workloadOn(buildGraph(inputs.list, review, ordering), base.estimates, inputs.settings, placed).problem;
}

/** The heaviest chain of open tasks, as positions in the task list. */
export function criticalPath({ open, nearest }: Workload, effortOf: (task: number) => number): number[] {
  const finish = new Map<number, number>();
  const latest = (tasks: number[]) =>
    tasks.reduce<number | undefined>(
      (best, task) => (best === undefined || finish.get(task)! > finish.get(best)! ? task : best),
      undefined,
    );
  for (const task of open) finish.set(task, effortOf(task) + (finish.get(latest(nearest[task]!) ?? -1) ?? 0));
  const path: number[] = [];
  for (let task = latest(open); task !== undefined; task = latest(nearest[task]!)) path.push(task);
  return path.reverse();
}
