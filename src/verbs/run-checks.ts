import { background } from '../checks/background.ts';
import { execute } from '../checks/execute.ts';
import { loadState } from '../host/run-store.ts';
import { isOpenFailure, keyOf } from '../run/checks.ts';
import { ownersOf } from '../run/mending.ts';
import { checksOf } from '../run/scene.ts';
import { checkLabel } from '../words/voice.ts';
import { settingsOf } from './rules.ts';
import { plannedOf, Session, withSession } from './session.ts';
import type { Run } from './verb.ts';

const PULSE_MS = 1000;

/** The process that the loop starts for the checks. It holds the lock only to hand in their results. */
export const runChecks: Run = async (call) => {
  const planned = plannedOf(call);
  const { feature } = planned;
  const session = new Session(call, planned);
  const { checking, checked } = session.state;
  if (!checking) return { lines: ['No checks are due.'], json: { status: 'idle' } };
  const all = checksOf(session).map((check, at) => ({
    check,
    key: keyOf(check),
    log: `${session.files.runs}/check-${at + 1}.log`,
    failedBefore: checked?.results.some((result) => result.key === keyOf(check) && isOpenFailure(result)) ?? false,
  }));
  const stopper = new AbortController();
  process.on('exit', () => stopper.abort());
  const leave = () => process.exit(1);
  // An abort, a new round or the project's removal makes these results unwanted.
  const isWanted = () => loadState(feature).checking?.id === checking.id;
  const pulse = setInterval(() => (isWanted() ? background.pulse(planned) : leave()), PULSE_MS);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, leave);
  const due = all.filter(({ key }) => checking.keys.includes(key));
  const [timeoutSeconds, files] = [settingsOf(planned).check_timeout, [...ownersOf(session).keys()]];
  const results = await execute(due, { root: feature.root, timeoutSeconds, files, hasty: checking.hasty, stopper });
  const labels = new Map(all.map(({ key, check }) => [key, checkLabel(check)]));
  // The plan may have been made anew meanwhile.
  await withSession(call, plannedOf(call), (now) => {
    clearInterval(pulse);
    now.perform('checksEnded', { id: checking.id, results, labels });
  }).finally(() => clearInterval(pulse));
  return { lines: ['The checks have ended.'], json: { status: 'ended' } };
};
