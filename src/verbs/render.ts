import { dirname } from 'node:path';
import type { Run } from '../cli/verb.ts';
import { describe, Refusal } from '../diagnostic.ts';
import { loadTasks } from '../host/feature-files.ts';
import { shown, statOf } from '../host/files.ts';
import { writeOutputs } from '../host/outputs.ts';
import { loadState } from '../host/run-store.ts';
import { progressOf } from '../loop/progress.ts';
import { checkSchedule } from '../plan/schedule-check.ts';
import { some } from '../wording.ts';
import { driftOf, requirePlan } from './session.ts';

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
    progress: list ? progressOf(list.tasks, loadState(feature)) : {},
    json: false,
    images: call.switches.has('images'),
    html: call.switches.has('html'),
  });
  if (changed) warnings.push({ code: 'stale-plan', file: shown(feature.tasks), message: changed, fix });
  return {
    lines: [...warnings.map(describe), `Wrote ${some(files.map(shown), 6)}`],
    json: { outputs: files.map(shown), warnings },
  };
};
