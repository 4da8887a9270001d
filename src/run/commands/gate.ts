import { some } from '../../wording.ts';
import {
  changesSinceChecks,
  checksStanding,
  failedChecks,
  isProse,
  keyOf,
  PASSED_TOO_EARLY,
  setGate,
  settleChecks,
  startChecks,
} from '../checks.ts';
import { heldFiles } from '../lane-work.ts';
import { mayTryAgain, mendsFor, superviseChecks } from '../mending.ts';
import { keptAndTold } from '../overwrites.ts';
import { checksOf, isPlanned, momentOf } from '../scene.ts';
import { type CheckResult, openLanes } from '../state.ts';
import { isShown } from '../tree.ts';
import type { Turn } from '../turn.ts';
import { mendsForUnrun } from '../unrun-tests.ts';
import { upcoming } from '../upcoming.ts';

/** The gate is whether the work so far may be built on. The checks decide that, and an agent's word only where there are none. */

export interface GateCommand {
  pass: boolean;
  fail: string | undefined;
  /** With `pass`: why the user lets failed checks stand. */
  reason: string | undefined;
  /** This call has started the checks and waited for them. */
  hasWaited: boolean;
}

/** due: only an agent can run the tests. checks: they are running, so ask again when they have ended. */
type Gate = { status: 'in_flight' | 'due' | 'checks' | 'failed' } | { status: 'passed'; tested: string[] };

export function onGate(turn: Turn, { pass, fail, reason, hasWaited }: GateCommand): Gate {
  if (turn.state.round) return { status: 'in_flight' };
  turn.look();
  if (fail !== undefined) {
    setGate(turn, fail, momentOf(turn));
    return { status: 'failed' };
  }
  if (pass && reason && checksStanding(turn) === 'failed') {
    turn.apply({ type: 'overruled', reason });
    turn.apply({ type: 'remarked', remarks: [`Failed checks were overruled: ${reason}`] });
    turn.log('overrule', { reason });
  }
  const standing = checksStanding(turn);
  // Asked for outright, failed checks run again: what they lacked may be outside the tree, as a database is.
  const isRetry = standing === 'failed' && !pass && !hasWaited;
  if (standing === 'due' || isRetry) startChecks(turn, false, isRetry ? checksOf(turn).map(keyOf) : undefined);
  if (turn.state.checking) return { status: 'checks' };

  if (standing === 'failed') {
    // Tests that were written first fail until a later round, and only a reader can tell those from others.
    const mayGoOn = pass && !hasWaited && isPlanned(turn) && upcoming(turn).launch !== undefined;
    if (!mayGoOn) return { status: 'failed' };
    turn.apply({ type: 'gate_set', failure: undefined });
  } else if (standing === 'none' || turn.rules.byHand) {
    if (!pass) return { status: 'due' };
    if (reason && turn.state.gate?.status === 'failed')
      turn.apply({ type: 'remarked', remarks: [`Failed tests were overruled: ${reason}`] });
    setGate(turn, undefined, momentOf(turn));
  } else if (turn.state.gate?.vouched !== undefined) turn.apply({ type: 'gate_due' });
  settleChecks(turn);
  const tested = turn.state.untested;
  turn.apply({ type: 'gate_announced' });
  return { status: 'passed', tested };
}

/** Lanes mend what has failed while the other checks go on. All that one run of the checks sends is one try. */
export function onChecksFailed(turn: Turn, { id, results }: { id: string; results: CheckResult[] }): void {
  const { checking } = turn.state;
  if (checking?.id !== id || !checking.hasty || (checking.sent.length === 0 && !mayTryAgain(turn))) return;
  const unsent = results.filter(({ key }) => !checking.sent.includes(key));
  const mends = mendsFor(turn, unsent);
  if (mends.length === 0) return;
  turn.apply(
    { type: 'checks_started', checking: { ...checking, sent: [...checking.sent, ...unsent.map(({ key }) => key)] } },
    { type: 'mends_sent', mends, isTry: checking.sent.length === 0 },
  );
}

/** The process that ran the checks has ended. */
export function onChecksEnded(turn: Turn, command: { id: string; results: CheckResult[] }): void {
  const { checking, checked: earlier } = turn.state;
  if (checking?.id !== command.id) return;
  turn.look();
  const { made, again, ...changes } = changesMeanwhile(turn, checking.from);
  // Where files change at every run, no run is about them as they are. Only the user can say that this does not matter.
  const output = `${PASSED_TOO_EARLY} ${some(again)} changed during two runs in a row. If that is a check's output, let this stand, or take it out of git and ignore it.`;
  const withoutPass = (result: CheckResult): CheckResult =>
    again.length > 0 && result.outcome === 'passed' ? { ...result, outcome: 'failed', output } : result;
  const known = [...command.results.map(withoutPass), ...(earlier?.results ?? [])];
  const results = checksOf(turn).flatMap((check) => known.find(({ key }) => key === keyOf(check)) ?? []);
  const { outdated } = checking;
  // Where a lane's mend is what changed the code, the other failures are very likely still there.
  if (checking.sent.length > 0 || changes.unsettled.every(isProse)) onChecksFailed(turn, { id: command.id, results });
  turn.apply({ type: 'checks_ended', checked: { to: momentOf(turn), results, outdated, ...changes }, made });
  turn.log('checks', { results: command.results.map(({ outcome, seconds }) => ({ outcome, seconds })) });

  const failed = failedChecks(turn).map(({ number }) => `check ${number}`);
  if (failed.length > 0 && changesSinceChecks(turn)?.every(isProse)) setGate(turn, `${some(failed)} failed`);
  // Their authors are asked once, and after that the last words tell the user.
  if (turn.state.round && checking.hasty && !earlier?.results.some(({ ran }) => ran))
    turn.apply({ type: 'mends_sent', mends: mendsForUnrun(turn), isTry: false });
  if (turn.state.round) superviseChecks(turn);
  else settleChecks(turn);
}

/**
 * Files that changed while the checks ran. A new one that is no task's is `made`: their output. Any other may have been
 * edited by anyone, so it is `unsettled` and the checks run once more. Those that change then too come `again`.
 */
function changesMeanwhile(turn: Turn, from: number) {
  const { state, tree, live } = turn;
  if (!tree) return { unsettled: [], rewritten: [], made: [], again: [] };
  const lanes = new Set([
    ...openLanes(state).flatMap((lane) => heldFiles(lane, tree)),
    ...(state.round?.touches ?? []).filter(({ at }) => at > from).map(({ path }) => path),
  ]);
  const changed = tree.changedSince(from).filter((path) => isShown(tree, path));
  const others = changed.filter((path) => !lanes.has(path) && !state.check_output.includes(path));
  const isSource = (path: string) =>
    state.edits.some((edit) => edit.path === path) ||
    [...live.values()].some(({ writes }) => writes.includes(path)) ||
    (state.began !== null && tree.at(path, state.began.moment) !== null);
  const made = others.filter((path) => tree.at(path, from) === null && !isSource(path));
  // A file that was edited or restored between the two runs has other writers, so the first run says nothing of it.
  const wasLeftAlone = (path: string) => tree.at(path, state.checked!.to) === tree.at(path, from);
  const known = state.checked?.unsettled.length ? state.checked.rewritten.filter(wasLeftAlone) : [];
  const first = others.filter((path) => !made.includes(path) && !known.includes(path));
  const replaced = first.filter((path) => tree.at(path, from) !== null);
  if (replaced[0])
    turn.apply(...keptAndTold(`Changed while the checks ran: ${some(replaced)}. As before:`, from, replaced[0]));
  return {
    unsettled: [...first, ...changed.filter((path) => lanes.has(path))],
    rewritten: [...known, ...first],
    made,
    again: others.filter((path) => known.includes(path)),
  };
}

/** A sandbox or a restart may end that process. */
const MAX_VANISHED = 2;

export function onChecksVanished(turn: Turn, _: object): void {
  const { id, keys, hasty, vanished } = turn.state.checking!;
  turn.look();
  const output =
    'The process that runs the checks was ended before they were, several times. Run the verb `gate`, and let it finish.';
  const failure = { outcome: 'failed', seconds: 0, log: '', output, named: {}, found_no_tests: false } as const;
  if (vanished < MAX_VANISHED) startChecks(turn, hasty, keys, vanished + 1);
  else onChecksEnded(turn, { id, results: keys.map((key) => ({ ...failure, key })) });
}
