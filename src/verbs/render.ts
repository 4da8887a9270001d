import { dirname } from 'node:path';
import { describe } from '../diagnostic.ts';
import { shown, statOf } from '../host/files.ts';
import { writeOutputs } from '../host/outputs.ts';
import { some } from '../wording.ts';
import { requirePlan, Session } from './session.ts';
import type { Run } from './verb.ts';

export const render: Run = async (call) => {
  const planned = requirePlan(call);
  const { feature, planPath, schedule } = planned;
  const session = statOf(feature.tasks) && new Session(call, planned);
  const [message, fix] = [session?.outdated, `Re-plan: ${call.command('replan')}`];
  const { files, warnings } = await writeOutputs({
    root: feature.root,
    folder: dirname(planPath),
    schedule,
    view: session?.pageView() ?? { state: 'blocked', headline: 'The task list is missing.', notices: [], tasks: {} },
    json: false,
    images: call.switches.has('images'),
    html: call.switches.has('html'),
  });
  if (message) warnings.push({ code: 'stale-plan', file: shown(feature.tasks), message, fix });
  return {
    lines: [...warnings.map(describe), `Wrote ${some(files, 6)}`],
    json: { outputs: files, warnings },
  };
};
