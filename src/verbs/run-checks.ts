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
/** A failure waits this long for others, since one slip often fails two checks, and a lane should hear of it once. */
const GATHER_MS = 3000;
/** Once the mends are in, the checks start afresh. But a first run finds the most, so the quick ones get to finish it. */
const FIRST_RUN_MS = 25_000;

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
  const { id, hasty } = checking;
  const cutFrom = Date.now() + (session.state.checked ? 0 : FIRST_RUN_MS);
  const pulse = setInterval(() => {
    const { checking: now, mends } = loadState(feature);
    // An abort, a new round or the project's removal makes these results unwanted.
    if (now?.id !== id) leave();
    if (now!.outdated && mends.length === 0 && Date.now() > cutFrom) stopper.abort();
    background.pulse(planned);
  }, PULSE_MS);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, leave);
  // The plan may have been made anew meanwhile.
  const handIn = (command: 'checksFailed' | 'checksEnded', results: CheckResult[]) =>
    withSession(call, plannedOf(call), (now) => {
      if (command === 'checksEnded') clearInterval(pulse);
      now.perform(command, { id, results });
    });
  const failures: CheckResult[] = [];
  const onFailure = (result: CheckResult) => {
    // If they cannot be handed in now, they are at the end.
    if (failures.push(result) === 1)
      setTimeout(() => handIn('checksFailed', failures.splice(0)).catch(() => {}), GATHER_MS).unref();
  };
  const [timeoutSeconds, files] = [settingsOf(planned).check_timeout, [...ownersOf(session).keys()]];
  const results = await execute(jobs, { root: feature.root, timeoutSeconds, files, hasty, onFailure, stopper });
  await handIn('checksEnded', results).finally(() => clearInterval(pulse));
  return { lines: ['The checks have ended.'], json: { status: 'ended' } };
};
