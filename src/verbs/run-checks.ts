import { background } from '../checks/background.ts';
import { execute } from '../checks/execute.ts';
import { loadState } from '../host/run-store.ts';
import { failedChecks, resultsOf } from '../run/checks.ts';
import { ownersOf } from '../run/mending.ts';
import type { CheckResult } from '../run/state.ts';
import { settingsOf } from './rules.ts';
import { plannedOf, Session, withSession } from './session.ts';
import type { Run } from './verb.ts';

const PULSE_MS = 1000;

/** The process that the loop starts for the checks. It holds the lock only to hand in their results. */
export const runChecks: Run = async (call) => {
  const planned = plannedOf(call);
  const { feature } = planned;
  const session = new Session(call, planned);
  const { checking } = session.state;
  if (!checking) return { lines: ['No checks are due.'], json: { status: 'idle' } };
  const due = resultsOf(session).filter(({ key }) => checking.keys.includes(key));
  const jobs = due.map(({ check, key, number }) => ({
    check,
    key,
    log: `${session.files.runs}/check-${number}.log`,
    failedBefore: failedChecks(session).some((failed) => failed.key === key),
  }));
  const stopper = new AbortController();
  process.on('exit', () => stopper.abort());
  const leave = () => process.exit(1);
  // An abort, a new round or the project's removal makes these results unwanted.
  const pulse = setInterval(() => {
    const now = loadState(feature).checking;
    if (now?.id !== checking.id) leave();
    if (now!.outdated) stopper.abort();
    background.pulse(planned);
  }, PULSE_MS);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, leave);
  const [timeoutSeconds, files] = [settingsOf(planned).check_timeout, [...ownersOf(session).keys()]];
  const { id, hasty } = checking;
  const onStray = (result: CheckResult) =>
    withSession(call, plannedOf(call), (now) => now.perform('checkFailed', { id, result }));
  const results = await execute(jobs, { root: feature.root, timeoutSeconds, files, hasty, onStray, stopper });
  // The plan may have been made anew meanwhile.
  await withSession(call, plannedOf(call), (now) => {
    clearInterval(pulse);
    now.perform('checksEnded', { id, results });
  }).finally(() => clearInterval(pulse));
  return { lines: ['The checks have ended.'], json: { status: 'ended' } };
};
