import { perList } from '../collections.ts';
import { buildGraph } from '../order/graph.ts';
import type { TaskList } from '../read/task-list.ts';
import type { Review } from '../review/review.ts';
import type { Settings } from '../settings/schema.ts';
import type { Problem } from '../solve/problem.ts';
import { type Estimate, estimator } from './effort.ts';
import { type Flight, flightOf, type InFlight } from './in-flight.ts';
import { type Terms, timeOf } from './lanes.ts';
import { withNeeds } from './scope.ts';
import { ranksOf } from './stories.ts';
import { canDo, capsOf, teamOf } from './team.ts';
import { linesOf, onTeamClock, TOKENS_PER_LINE } from './team-clock.ts';

export interface Inputs extends InFlight {
  list: TaskList;
  review: Review;
  /** What `--no-review` leaves of the review. */
  unreviewed?: () => Review;
  settings: Settings;
  /** The tasks that `--only` names. */
  named?: number[];
}

/** The graph and what is left to place. Tasks are positions in the task list. */
export interface Workload extends Terms {
  flight: Flight;
  /** The pending tasks of the scope that are not in flight, each after all that it needs. */
  open: number[];
  /** The nearest open predecessors of each open task. */
  nearest: number[][];
}

export function workloadOf(inputs: Inputs): Workload {
  const { list, review, named } = inputs;
  const agreed = inputs.settings.ordering === 'interfaces';
  const settings = agreed ? onTeamClock(inputs.settings) : inputs.settings;
  const graph = buildGraph(list, review, settings.ordering);
  const estimate = estimator(settings);
  const guessed = agreed ? linesOf(graph.tasks, settings, list.repository) : [];
  const estimates = graph.tasks.map((task, at): Estimate => {
    const { effort, lines } = review.entries.get(at) ?? {};
    const own = estimate(task, effort);
    if (graph.metByChecks.has(at)) return { ...own, tokens: 1, skill: null };
    if (!agreed || (effort !== undefined && lines === undefined)) return own;
    const tokens = Math.max(1, (lines ?? guessed[at]!) * TOKENS_PER_LINE);
    return { ...own, tokens, ...(lines !== undefined && { complexity: 'given' }) };
  });
  const team = teamOf(settings);
  const flight = flightOf(inputs, { graph, estimates, team, settings });
  // The tasks of `--only` must pass the checks, so what they may import is planned too, though they do not wait for it.
  const wanted = named && agreed ? withNeeds(buildGraph(list, review, 'cautious'), named) : named;
  const scope = wanted && new Set(withNeeds(graph, wanted));
  const placed = new Set(flight.lanes.flatMap((lane) => lane.tasks));
  const open = graph.order
    .sequence()
    .filter((task) => !graph.tasks[task]!.done && !placed.has(task) && (scope?.has(task) ?? true));
  const nearest = graph.order.reduce(open);
  return { settings, graph, estimates, team, flight, open, nearest };
}

/** The solver's view of some open tasks. It numbers them by their places in `part`. */
export function problemOf(workload: Workload, part: number[]): Problem {
  const { settings, graph, estimates, team, nearest } = workload;
  const { objective, makespan_weight, cost_weight } = settings.solver;
  const countsCost = objective === 'cost_aware';
  const ranks = ranksOf(graph.tasks);
  const places = new Map(part.map((task, place) => [task, place]));
  const renumbered = perList((needs: readonly number[]) => needs.flatMap((need) => places.get(need) ?? []));
  return {
    predecessors: part.map((task) => renumbered(nearest[task]!)),
    tokens: part.map((task) => estimates[task]!.tokens),
    agents: team.map((agent) => ({
      ...capsOf(agent),
      durations: part.map((task) => (canDo(agent, estimates[task]!) ? timeOf(workload, [task], agent) : Infinity)),
      pricePerToken: countsCost ? agent.price_per_1k_tokens / 1000 : 0,
    })),
    roundOverhead: settings.round_overhead,
    weights:
      objective === 'weighted'
        ? { time: makespan_weight, cost: 0, heaviest: 1 }
        : { time: 1, cost: countsCost ? cost_weight : 0, heaviest: 0 },
    ranks: part.map((task) => ranks[task]!),
    handovers: settings.handovers ? { cost: settings.handover_cost } : undefined,
  };
}
