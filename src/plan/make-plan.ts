import type { Diagnostic } from '../diagnostic.ts';
import { sha256 } from '../read/task-list.ts';
import { planFaults } from '../solve/check.ts';
import type { SolveOptions } from '../solve/problem.ts';
import { solve } from '../solve/solve.ts';
import { predecessorsOf, waitsOf } from './edges.ts';
import { unitsFor } from './effort.ts';
import { orderHash } from './fingerprint.ts';
import { failsUntil } from './red-tests.ts';
import type { Round, Schedule } from './schedule.ts';
import { checkSchedule } from './schedule-check.ts';
import { agentsOf, statsOf } from './stats.ts';
import { requireTakers } from './team.ts';
import { whatIf } from './what-if.ts';
import { criticalPath, type Inputs, workloadOf } from './workload.ts';

export interface PlanRequest extends Inputs {
  feature: string;
  markdown: string;
  /** tasks.md, relative to where schedule.json will be. */
  tasksPath: string;
  flags: Record<string, string>;
  notes: Diagnostic[];
  /** Lanes that are running now. They become the first round as they are. */
  inFlight?: Round['lanes'];
  onProgress?: SolveOptions['onProgress'];
}

const LOOSE: Diagnostic = {
  code: 'loose-ordering',
  message: 'Loose ordering ignores list order, so a task may start before code that it needs exists.',
  fix: 'A review is about as fast and much safer.',
};

/** Orders and solves. Returns the checked plan, and the solver's account of it. */
export async function makePlan(request: PlanRequest): Promise<{ schedule: Schedule; log: string[] }> {
  const { list, review, settings } = request;
  const position = new Map(list.tasks.map((task, at) => [task.id, at]));
  const running = (request.inFlight ?? [])
    .map(({ agent_id, tasks }) => ({
      agent_id,
      tasks: tasks.filter((id) => list.tasks[position.get(id) ?? -1]?.done === false),
    }))
    .filter((lane) => lane.tasks.length > 0);
  const laneOf = new Map(running.flatMap((lane) => lane.tasks.map((id) => [position.get(id)!, lane] as const)));
  const workload = workloadOf(request, new Set(laneOf.keys()));
  const { graph, estimates, team, open, problem } = workload;
  requireTakers(
    open.map((task) => ({ task: graph.tasks[task]!, estimate: estimates[task]! })),
    team,
    list.file,
  );

  const solution = await solve(problem, { timeLimit: settings.solver.time_limit, onProgress: request.onProgress });
  const idOf = (task: number) => graph.tasks[task]!.id;
  const solved = solution.rounds.map((lanes) =>
    lanes.map(({ agent, tasks }) => ({ agent_id: team[agent]!.id, tasks: tasks.map((task) => idOf(open[task]!)) })),
  );
  const laneSets = running.length > 0 ? [running, ...solved] : solved;
  const speeds = new Map(team.map((agent) => [agent.id, agent.speed_factor]));
  const speedOf = new Map(
    laneSets.flat().flatMap((lane) => lane.tasks.map((id) => [id, speeds.get(lane.agent_id)] as const)),
  );
  const efforts = graph.tasks.map(({ id }, at) =>
    unitsFor(estimates[at]!.tokens, settings.token_unit, speedOf.get(id)),
  );
  const loadOf = (ids: string[]) => ids.reduce((sum, id) => sum + efforts[position.get(id)!]!, 0);
  const rounds = laneSets.map((lanes, at) => ({
    round: at + 1,
    duration: Math.max(...lanes.map((lane) => loadOf(lane.tasks))),
    lanes,
  }));

  // A running task cannot be made to wait, so an edge into it that its lane does not keep is dropped, and named.
  const overtaken: Diagnostic[] = [];
  const predecessors = predecessorsOf(graph, workload.nearest, open.length).map((others, task) =>
    !laneOf.has(task)
      ? others
      : others.filter((other) => {
          const lane = laneOf.get(task)!;
          if (graph.tasks[other]!.done || lane.tasks.slice(0, lane.tasks.indexOf(idOf(task))).includes(idOf(other)))
            return true;
          const message = `${idOf(task)} should wait for ${idOf(other)}, but is already in flight.`;
          overtaken.push({
            code: 'in-flight',
            file: list.file,
            line: graph.tasks[task]!.line,
            message,
            fix: 'Check its work afterwards.',
          });
          return false;
        }),
  );
  const redUntil = failsUntil(graph.tasks);
  const tasks = graph.tasks.map((task, at) => ({
    id: task.id,
    description: task.description,
    details: task.details,
    line: task.line,
    phase: task.phase.title,
    story_id: task.story,
    parallel_flag: task.parallel,
    done: task.done,
    file_paths: task.writes,
    effort: efforts[at]!,
    ...estimates[at]!,
    manual: task.manual,
    whole_tree: task.wholeTree,
    check_only: task.checkOnly,
    fails_until: redUntil[at]!,
    hash: task.hash,
    waits_for: waitsOf(graph, at, predecessors[at]!),
  }));
  const critical = criticalPath(workload, (task) => efforts[task]!).map(idOf);
  const agents = agentsOf(team, rounds, tasks);
  const { review: reviewFigures, oneMoreWorker } = whatIf(
    request,
    workload,
    solution,
    running.length > 0 ? rounds[0]!.duration + settings.round_overhead : 0,
  );
  const stats = statsOf({ settings, solution, rounds, tasks, agents, criticalEffort: loadOf(critical), oneMoreWorker });
  const schedule: Schedule = {
    format: 1,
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
      flags: request.flags,
    },
    tasks,
    edges: predecessors.flatMap((others, task) => others.map((other): [string, string] => [idOf(other), idOf(task)])),
    rounds,
    critical_path: critical,
    agents,
    review: reviewFigures,
    stats,
    warnings: [
      ...(settings.ordering === 'loose' ? [LOOSE] : []),
      ...[request.notes, list.warnings, review.warnings, graph.warnings, overtaken, solution.warnings].flat(),
    ],
  };
  const faults = [...planFaults(problem, solution), ...checkSchedule(schedule)];
  if (faults.length > 0)
    throw new Error(`The plan failed its own check and was not written: ${faults.slice(0, 3).join('; ')}`);
  return { schedule, log: solution.log };
}
