import type { Diagnostic } from '../diagnostic.ts';
import { criticalPath } from '../order/critical-path.ts';
import { sha256 } from '../read/task-list.ts';
import { sum } from '../solve/numbers.ts';
import { solve } from '../solve/solve.ts';
import { orderHash, shapingOf } from './fingerprint.ts';
import { effortsOf, tasksOf } from './lanes.ts';
import { layOut, type Solver } from './layout.ts';
import { plannedTasks } from './planned-tasks.ts';
import { roundsOf, storyEnds } from './rounds.ts';
import type { Schedule } from './schedule.ts';
import { checkFigures, checkSchedule } from './schedule-check.ts';
import { namedBy } from './scope.ts';
import { shareOut } from './share-out.ts';
import { agentsOf, statsOf } from './stats.ts';
import { requireTakers } from './team.ts';
import { otherTeams, reviewFigures } from './what-if.ts';
import { type Inputs, workloadOf } from './workload.ts';

export interface PlanRequest extends Omit<Inputs, 'named'> {
  feature: string;
  markdown: string;
  /** tasks.md, relative to where schedule.json will be. */
  tasksPath: string;
  flags: Record<string, string>;
  notes: Diagnostic[];
  /** The number of the round in flight, or else of the next. */
  firstRound?: number;
}

const LOOSE: Diagnostic = {
  code: 'loose-ordering',
  message: 'Loose ordering ignores list order, so a task may start before code that it needs exists.',
  fix: 'A review is about as fast and much safer.',
};

/** Orders and solves. Returns the checked plan, and the solver's account of it. */
export async function makePlan(request: PlanRequest): Promise<{ schedule: Schedule; log: string[] }> {
  const { list, review, settings, flags } = request;
  const named = flags.only === undefined ? undefined : namedBy(flags.only, list);
  const inputs = { ...request, named };
  const workload = workloadOf(inputs);
  const { graph, team, open, flight } = workload;
  requireTakers(workload, open, list.file);

  const limit = settings.solver.time_limit;
  const solver: Solver = (problem, share) => solve(problem, { timeLimit: limit && limit * share });
  const { walkthrough } = review;
  const isMade = (path: string) => list.repository.has(path) || graph.tasks.some(({ writes }) => writes.includes(path));
  const shared =
    settings.ordering === 'interfaces' ? await shareOut(workload, !!walkthrough && !isMade(walkthrough)) : undefined;
  const layout = shared?.layout ?? (await layOut(workload, solver));
  const efforts = effortsOf(workload, layout.rounds);
  const { tasks, edges } = plannedTasks(workload, efforts);
  const rounds = roundsOf(workload, layout.rounds, tasks, request.firstRound ?? 1);
  const idsOf = (some: number[]) => some.map((task) => tasks[task]!.id);
  const planned = tasksOf(layout.rounds.flat()).sort((a, b) => a - b);
  const wanted = new Set([...(named ?? []), ...tasksOf(flight.lanes)]);
  const critical = criticalPath(open, workload.nearest, (task) => efforts[task]!).path;
  const agents = agentsOf(team, rounds, tasks);
  const stats = {
    ...statsOf(shared?.settings ?? settings, layout, agents),
    critical_path_effort: sum(critical.map((task) => efforts[task]!)),
    ...(shared ? { one_more_worker_makespan: null } : await otherTeams(workload, layout)),
  };
  const schedule: Schedule = {
    format: settings.ordering === 'interfaces' ? 3 : settings.handovers ? 2 : 1,
    feature: request.feature,
    status: stats.gap === 0 ? 'OPTIMAL' : 'FEASIBLE',
    source: {
      tasks_md: request.tasksPath,
      sha256: sha256(request.markdown),
      task_ids: tasks.map((task) => task.id),
      review_sha256: review.sha256,
      order_sha256: orderHash(list),
    },
    settings: {
      workers: team.length,
      ordering: settings.ordering,
      objective: settings.solver.objective,
      portfolio: settings.agents.length > 0,
      flags: Object.fromEntries(Object.entries(flags).filter(([flag]) => flag !== 'only' || named)),
      checkpoints: settings.checkpoints,
      shaping: shapingOf(settings),
    },
    tasks,
    edges,
    rounds,
    ...(named && {
      scope: { only: flags.only!, tasks: idsOf(planned), added: idsOf(planned.filter((task) => !wanted.has(task))) },
    }),
    ...(shared?.writer && { walkthrough: { file: walkthrough!, agent_id: shared.writer.id } }),
    stories: storyEnds(workload, { tasks, rounds, stats }),
    critical_path: idsOf(critical),
    agents,
    review: await reviewFigures(inputs, layout, solver),
    stats,
    warnings: [
      ...(settings.ordering === 'loose' ? [LOOSE] : []),
      ...[request.notes, list.warnings, review.warnings, graph.warnings].flat(),
      ...flight.warnings.map((warning) => ({ ...warning, file: list.file })),
      ...new Map(layout.warnings.map((warning) => [warning.code, warning])).values(),
    ],
  };
  const faults = [...checkSchedule(schedule), ...checkFigures(schedule, flight.lanes.length > 0)];
  if (faults.length > 0)
    throw new Error(`The plan failed its own check and was not written: ${faults.slice(0, 3).join('; ')}`);
  return { schedule, log: layout.log };
}
