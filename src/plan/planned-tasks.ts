import { basename } from 'node:path';
import { predecessorsOf, waitReader } from './edges.ts';
import { groupsAmong } from './groups.ts';
import { failsUntil } from './red-tests.ts';
import type { PlannedTask, Schedule, Wait } from './schedule.ts';
import type { Workload } from './workload.ts';

/** The tasks and edges as the plan stores them. */
export function plannedTasks(workload: Workload, efforts: number[]): Pick<Schedule, 'tasks' | 'edges'> {
  const { graph, estimates, flight, settings } = workload;
  const running = new Set(flight.lanes.flatMap((lane) => lane.tasks));
  const predecessors = predecessorsOf(graph).map((needs, task) =>
    running.has(task) ? needs.filter((need) => flight.keeps(need, task)) : needs,
  );
  const { waitsOf, reasonsOf } = waitReader(graph, predecessors, settings.handovers);
  const redUntil = failsUntil(graph.tasks);
  const tasks = graph.tasks.map((task, at): PlannedTask => {
    const [waits, reasons] = [waitsOf(at).map(stored), reasonsOf(at).map(stored)];
    return {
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
      ...(graph.metByChecks.has(at) && { met_by_checks: true }),
      fails_until: redUntil[at]!,
      hash: task.textHash,
      waits_for: waits,
      ...(!areSame(waits, reasons) && { reasons }),
    };
  });
  const groups = groupsAmong(
    settings.handovers ? tasks.flatMap((task) => task.waits_for.map((wait) => wait.tasks)) : [],
  );
  const edges = tasks.flatMap(({ id, waits_for }) =>
    [...new Set(waits_for.flatMap((wait) => (groups.has(wait.tasks) ? [] : wait.tasks)))].map(
      (from): [string, string] => [from, id],
    ),
  );
  return { tasks, edges };
}

const stored = (wait: Wait): Wait => ({ ...wait, file: basename(wait.file) });

const areSame = (waits: Wait[], reasons: Wait[]) =>
  waits.length === reasons.length && waits.every((wait, at) => wait.tasks === reasons[at]!.tasks);
