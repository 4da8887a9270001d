import { dirname, join, resolve } from 'node:path';
import { type Schedule, scheduleSchema } from '../plan/schedule.ts';
import { readTaskList, type TaskList } from '../read/task-list.ts';
import { noReview, type Review, readReview } from '../review/review.ts';
import { isFolder, parseStored, readIfThere, readText, shown, statOf } from './files.ts';
import { agentCommand, type Feature, featureAt, findFeature, statePathOf } from './project.ts';

const PLAN_MEGABYTES = 400;

export function loadTasks(feature: Feature): { markdown: string; list: TaskList } {
  const fix = statOf(statePathOf(feature.runs))
    ? 'It was there in an earlier round. If a stash or clean took it, bring it back with the verb `restore`.'
    : `Check the path, or generate it with ${agentCommand(feature.root, 'speckit.tasks')}.`;
  const markdown = readText(feature.tasks, fix);
  return { markdown, list: readTaskList(markdown, shown(feature.tasks)) };
}

export function loadReview(feature: Feature, list: TaskList, peopleOnly = false): Review {
  const text = readIfThere(feature.review);
  return text === undefined
    ? noReview(shown(feature.review))
    : readReview(text, shown(feature.review), list, peopleOnly);
}

export const planPathOf = (folder: string) => join(folder, 'schedule.json');

export function loadPlan(path: string): Schedule | undefined {
  const text = readIfThere(path, PLAN_MEGABYTES);
  return text === undefined ? undefined : parseStored(scheduleSchema, text, path, 'Run `plan` to write it again.');
}

/** A feature with the place of its plan, and the plan if there is one. */
export interface Planned {
  feature: Feature;
  planPath: string;
  schedule: Schedule | undefined;
}

/** `path` may name schedule.json, tasks.md or their folder. */
export function findPlanned(path: string | undefined, name: string | undefined): Planned {
  const planPath =
    path && (isFolder(path) ? planPathOf(resolve(path)) : path.endsWith('.json') ? resolve(path) : undefined);
  if (!planPath || name !== undefined) {
    const feature = findFeature(path, name);
    return { feature, planPath: planPathOf(feature.folder), schedule: loadPlan(planPathOf(feature.folder)) };
  }
  const schedule = loadPlan(planPath);
  return {
    feature: featureAt(resolve(dirname(planPath), schedule?.source.tasks_md ?? 'tasks.md')),
    planPath,
    schedule,
  };
}

/** JSON with one line per task, round and warning, so that diffs are readable and large plans stay small. */
export function planText(schedule: object): string {
  const field = ([key, value]: [string, unknown]) => {
    const rows = Array.isArray(value) && value.length > 0 && !['edges', 'critical_path'].includes(key);
    const text = rows
      ? `[\n${value.map((item) => `    ${JSON.stringify(item)}`).join(',\n')}\n  ]`
      : JSON.stringify(value);
    return `  ${JSON.stringify(key)}: ${text}`;
  };
  return `{\n${Object.entries(schedule).map(field).join(',\n')}\n}\n`;
}
