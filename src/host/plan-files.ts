import { dirname, join, resolve } from 'node:path';
import { Refusal } from '../diagnostic.ts';
import { packed, unpacked } from '../plan/groups.ts';
import { type Schedule, scheduleSchema } from '../plan/schedule.ts';
import { isFolder, readStored, shown } from './files.ts';
import { type Feature, featureAt, findFeature } from './project.ts';

const PLAN_MEGABYTES = 400;

export const planPathOf = (folder: string) => join(folder, 'schedule.json');

function loadPlan(path: string): Schedule | undefined {
  const fix = 'Run `plan` to write it again.';
  const stored = readStored(scheduleSchema, path, fix, PLAN_MEGABYTES);
  const schedule = stored && unpacked(stored);
  if (!stored || schedule) return schedule;
  throw new Refusal({ code: 'bad-stored-file', file: shown(path), message: 'The file is damaged at groups.', fix });
}

/** A feature with the place of its plan, and the plan if there is one. */
export interface Planned {
  feature: Feature;
  planPath: string;
  schedule: Schedule | undefined;
}

export type WithPlan = Planned & { schedule: Schedule };

/** `path` may name schedule.json, tasks.md or their folder. */
export function findPlanned(path: string | undefined, name: string | undefined): Planned {
  const planPath =
    path && (isFolder(path) ? planPathOf(resolve(path)) : path.endsWith('.json') ? resolve(path) : undefined);
  if (!planPath || name !== undefined) {
    const feature = findFeature(path, name);
    return { feature, planPath: planPathOf(feature.folder), schedule: loadPlan(planPathOf(feature.folder)) };
  }
  const schedule = loadPlan(planPath);
  const feature = featureAt(resolve(dirname(planPath), schedule?.source.tasks_md ?? 'tasks.md'));
  return { feature, planPath, schedule };
}

/** JSON with one line per task, round and warning, so that diffs are readable and large plans stay small. */
export function planText(schedule: Schedule): string {
  const field = ([key, value]: [string, unknown]) => {
    const rows = Array.isArray(value) && value.length > 0 && !['edges', 'critical_path'].includes(key);
    const text = rows
      ? `[\n${value.map((item) => `    ${JSON.stringify(item)}`).join(',\n')}\n  ]`
      : JSON.stringify(value);
    return `  ${JSON.stringify(key)}: ${text}`;
  };
  return `{\n${Object.entries(packed(schedule)).map(field).join(',\n')}\n}\n`;
}
