import { dirname } from 'node:path';
import type { Run } from '../cli/verb.ts';
import { describe } from '../diagnostic.ts';
import { loadTasks } from '../host/feature-files.ts';
import { shown, statOf } from '../host/files.ts';
import { writeOutputs } from '../host/outputs.ts';
import { loadState } from '../host/run-store.ts';
import { progressOf } from '../loop/progress.ts';
import { some } from '../wording.ts';
import { requirePlan } from './session.ts';

export const render: Run = async (call) => {
  const { feature, planPath, schedule } = requirePlan(call);
  const { files, warnings } = await writeOutputs({
    root: feature.root,
    folder: dirname(planPath),
    schedule,
    progress: statOf(feature.tasks) ? progressOf(loadTasks(feature).list.tasks, loadState(feature)) : {},
    json: false,
    images: call.switches.has('images'),
    html: call.switches.has('html'),
  });
  return {
    lines: [...warnings.map(describe), `Wrote ${some(files.map(shown), 6)}`],
    json: { outputs: files.map(shown), warnings },
  };
};
