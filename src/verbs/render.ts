import { describe } from '../diagnostic.ts';
import { shown, statOf } from '../host/files.ts';
import { writeOutputs } from '../host/outputs.ts';
import type { RunView } from '../plan/run-view.ts';
import { some } from '../wording.ts';
import { requirePlan, Session } from './session.ts';
import type { Run } from './verb.ts';

const NO_LIST: RunView = { state: 'blocked', headline: 'The task list is missing.', notices: [], tasks: {} };

export const render: Run = async (call) => {
  const planned = requirePlan(call);
  const { feature } = planned;
  const session = statOf(feature.tasks) && new Session(call, planned);
  const [message, fix] = [session?.outdated, `Re-plan: ${call.command('replan')}`];
  const view = session?.pageView() ?? NO_LIST;
  const { files, warnings } = await writeOutputs(planned, [...call.switches], () => view);
  if (message) warnings.push({ code: 'stale-plan', file: shown(feature.tasks), message, fix });
  return {
    lines: [...warnings.map(describe), `Wrote ${some(files, 6)}`],
    json: { outputs: files, warnings },
  };
};
