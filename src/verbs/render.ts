import { dirname } from 'node:path';
import { describe, Refusal } from '../diagnostic.ts';
import { driftOf } from '../host/drift.ts';
import { shown, statOf } from '../host/files.ts';
import { writeOutputs } from '../host/outputs.ts';
import { loadTasks } from '../host/task-files.ts';
import { checkSchedule } from '../plan/schedule-check.ts';
import { some } from '../wording.ts';
import { pageViewOf } from './run-view.ts';
import { requirePlan } from './session.ts';
import type { Run } from './verb.ts';

export const render: Run = async (call) => {
  const { feature, planPath, schedule } = requirePlan(call);
  const [fault] = checkSchedule(schedule);
  const fix = `Re-plan: ${call.command('replan')}`;
  if (fault)
    throw new Refusal({ code: 'stale-plan', file: shown(planPath), message: `The plan is unsafe: ${fault}.`, fix });
  const list = statOf(feature.tasks) && loadTasks(feature).list;
  const changed = list && driftOf(feature, schedule, list);
  const { files, warnings } = await writeOutputs({
    root: feature.root,
    folder: dirname(planPath),
    schedule,
    view: list
      ? pageViewOf(call, { feature, planPath, schedule })
      : { state: 'blocked', headline: 'The task list is missing.', notices: [], tasks: {} },
    json: false,
    images: call.switches.has('images'),
    html: call.switches.has('html'),
  });
  if (changed) warnings.push({ code: 'stale-plan', file: shown(feature.tasks), message: changed, fix });
  return {
    lines: [...warnings.map(describe), `Wrote ${some(files, 6)}`],
    json: { outputs: files, warnings },
  };
};
