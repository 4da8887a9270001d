import { programsOf } from '../checks/command.ts';
import { Refusal } from '../diagnostic.ts';
import { agentLimits } from '../host/agent-limits.ts';
import { loadChecks } from '../host/checks.ts';
import type { Planned } from '../host/plan-files.ts';
import { loadSettings } from '../host/settings-files.ts';
import type { Rules } from '../run/scene.ts';
import type { Check } from '../settings/schema.ts';

export const settingsOf = ({ feature, schedule }: Planned) => loadSettings(feature, schedule?.settings.flags).settings;

/** No check is run through a shell. */
export function requireRunnable(checks: Check[]): void {
  const refused = checks.filter((check) => !programsOf(check));
  if (refused.length === 0) return;
  const fix =
    'A check may use quotes, &&, cd and NAME=value. Put anything more, such as a pipe or a *, in a script of the project, and name that.';
  throw new Refusal(
    refused.map(({ run }) => ({ code: 'bad-check', message: `The check "${run}" needs a shell.`, fix })),
  );
}

export function rulesOf(planned: Planned): Rules {
  const { feature, schedule } = planned;
  const { test_command: tests, commit_per_round } = settingsOf(planned);
  const byHand = typeof tests === 'string' && tests !== '' && !programsOf({ run: tests }) ? tests : undefined;
  const checks = loadChecks(feature, schedule?.settings.flags).filter(({ run }) => run !== byHand);
  requireRunnable(checks);
  return { checks, byHand, commitsEachRound: commit_per_round, patience: agentLimits(feature.root).patience };
}
