import { dirname } from 'node:path';
import type { Call } from '../cli/verb.ts';
import { didYouMean, Refusal } from '../diagnostic.ts';
import { findPlanned, loadTasks, type Planned } from '../host/feature-files.ts';
import { readIfThere, shown, writeText } from '../host/files.ts';
import { refreshPage } from '../host/outputs.ts';
import type { Feature } from '../host/project.ts';
import { progressOf } from '../loop/progress.ts';
import type { RunState } from '../loop/state.ts';
import { drift } from '../plan/changes.ts';
import type { Schedule } from '../plan/schedule.ts';
import type { Task, TaskList } from '../read/task-list.ts';
import { setTicks } from '../read/ticks.ts';
import { parseReview } from '../review/review.ts';

export function requirePlan(call: Call): Planned & { schedule: Schedule } {
  const { schedule, ...rest } = findPlanned(call.path, call.values.feature);
  if (schedule) return { ...rest, schedule };
  // A missing task list is the deeper fault, and has another fix.
  loadTasks(rest.feature);
  throw new Refusal({
    code: 'no-plan',
    file: shown(rest.planPath),
    message: 'There is no plan yet.',
    fix: `Make one: ${call.command('plan')}`,
  });
}

/** Why the plan no longer fits the feature's files, if it does not. */
export function driftOf(feature: Feature, schedule: Schedule, list: TaskList): string | undefined {
  const review = readIfThere(feature.review);
  return drift(schedule, list, review === undefined ? null : parseReview(review, shown(feature.review)).sha256);
}

/** The tasks that arguments name. Ids may be joined by commas. */
export function tasksNamed(words: string[], { tasks, index, file }: TaskList): Task[] {
  const ids = words.flatMap((word) => word.split(/[\s,]+/)).filter(Boolean);
  const unknown = ids.filter((id) => index.find(id) === undefined);
  if (unknown.length === 0) return ids.map((id) => tasks[index.find(id)!]!);
  throw new Refusal(
    unknown.map((id) => ({
      code: 'unknown-task',
      file,
      message: `There is no task ${id}.`,
      fix: `${didYouMean(id, index.ids)}Check the id.`,
    })),
  );
}

/** Sets boxes in the text that `loaded` came from, and in `loaded` itself. Call it under the feature's lock. */
export function tick(feature: Feature, loaded: ReturnType<typeof loadTasks>, chosen: Task[], done: boolean): void {
  const markdown = setTicks(loaded.markdown, loaded.list.tasks, [...new Set(chosen)], done);
  if (markdown !== loaded.markdown) writeText(feature.tasks, markdown);
  for (const task of chosen) task.done = done;
}

export const showProgress = ({ planPath, schedule }: Planned, { tasks }: TaskList, state: RunState) =>
  refreshPage(dirname(planPath), schedule, () => progressOf(tasks, state));

export const liveOf = ({ tasks }: TaskList) => new Map(tasks.map((task) => [task.id, task]));
