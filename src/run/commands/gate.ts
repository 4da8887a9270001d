import { some } from '../../wording.ts';
import {
  changesSinceChecks,
  checksStanding,
  isOpenFailure,
  isProse,
  keyOf,
  settleChecks,
  startChecks,
} from '../checks.ts';
import { heldFiles } from '../lane-work.ts';
import { mayTryAgain, mendsFor, superviseChecks } from '../mending.ts';
import { keptName } from '../overwrites.ts';
import { checksOf, isPlanned, momentOf } from '../scene.ts';
import { type Checked, type CheckResult, openLanes } from '../state.ts';
import type { Turn } from '../turn.ts';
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
  const vouch = (failure: string | undefined) => {
    turn.apply({ type: 'gate_set', failure, vouched: momentOf(turn) });
    turn.log('gate', turn.state.gate!);
  };
  if (fail !== undefined) {
    vouch(fail);
    return { status: 'failed' };
  }
  const before = checksStanding(turn);
  if (before === 'failed' && pass && reason) {
    turn.apply(
      { type: 'overruled', reason },
      { type: 'remarked', remarks: [`Failed checks were overruled: ${reason}`] },
    );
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
    vouch(undefined);
  } else if (turn.state.gate?.vouched !== undefined) turn.apply({ type: 'gate_due' });
  settleChecks(turn);
  const tested = turn.state.untested;
  turn.apply({ type: 'gate_announced' });
  return { status: 'passed', tested };
}

/** The process that ran the checks has ended. `labels` name them, by their keys. */
export function onChecksEnded(
  turn: Turn,
  command: { id: string; results: CheckResult[]; labels: Map<string, string> },
): void {
  const { checking, checked: earlier } = turn.state;
  if (checking?.id !== command.id) return;
  turn.look();
  const keys = checksOf(turn).map(keyOf);
  const results = keys.flatMap(
    (key) => [...command.results, ...(earlier?.results ?? [])].find((each) => each.key === key) ?? [],
  );
  const { made, ...changes } = changesMeanwhile(turn, checking.from);
  turn.apply({
    type: 'checks_ended',
    checked: { from: checking.from, to: momentOf(turn), results, outdated: false, ...changes },
    made,
  });
  turn.log('checks', { results: command.results.map(({ outcome, seconds }) => ({ outcome, seconds })) });

  const failed = results.flatMap((result, at) => (isOpenFailure(result) ? [`check ${at + 1}`] : []));
  if (failed.length > 0 && changesSinceChecks(turn)?.every(isProse)) {
    turn.apply({ type: 'gate_set', failure: `${some(failed)} failed` });
    turn.log('gate', turn.state.gate!);
    if (checking.hasty && mayTryAgain(turn))
      turn.apply({ type: 'mends_sent', mends: mendsFor(turn, results, command.labels), isTry: true });
  }
  if (turn.state.round) superviseChecks(turn);
  else settleChecks(turn);
}

/**
 * Files that changed while the checks ran. A new one is taken as their output. One that was there before may have been
 * edited by anyone, so the checks run again; if it changes then too, a check rewrites it.
 */
function changesMeanwhile(turn: Turn, from: number): Pick<Checked, 'unsettled' | 'rewritten'> & { made: string[] } {
  const { state, tree } = turn;
  if (!tree) return { unsettled: [], rewritten: [], made: [] };
  const lanes = new Set([
    ...openLanes(state).flatMap((lane) => heldFiles(lane, tree)),
    ...(state.round?.touches ?? []).filter(({ at }) => at > from).map(({ path }) => path),
  ]);
  const changed = tree
    .changedSince(from)
    .filter((path) => !state.check_output.includes(path) && (tree.visible.has(path) || tree.now(path) === null));
  const others = changed.filter((path) => !lanes.has(path));
  const made = others.filter((path) => tree.at(path, from) === null);
  // A file that was edited or restored between the two runs has other writers, so the first run says nothing of it.
  const wasLeftAlone = (path: string) => tree.at(path, state.checked!.to) === tree.at(path, from);
  const known = state.checked?.unsettled.length ? state.checked.rewritten.filter(wasLeftAlone) : [];
  const rewritten = others.filter((path) => !made.includes(path));
  const first = rewritten.filter((path) => !known.includes(path));
  if (first.length > 0) {
    const remark = `Changed while the checks ran: ${some(first)}. As before: restore --from ${keptName(from)} ${first[0]}`;
    turn.apply({ type: 'kept', moment: from }, { type: 'remarked', remarks: [remark] });
  }
  return { unsettled: [...first, ...changed.filter((path) => lanes.has(path))], rewritten: [...known, ...first], made };
}

/** A sandbox or a restart may end that process. */
const MAX_VANISHED = 2;

export function onChecksVanished(turn: Turn, _: object): void {
  const { id, keys, hasty, vanished } = turn.state.checking!;
  turn.look();
  if (vanished < MAX_VANISHED) {
    startChecks(turn, hasty, keys, vanished + 1);
    return;
  }
  const output =
    'The process that runs the checks was ended before they were, several times. Run the verb `gate`, and let it finish.';
  const results = keys.map(
    (key): CheckResult => ({ key, outcome: 'failed', seconds: 0, log: '', output, named: {}, found_no_tests: false }),
  );
  turn.apply({ type: 'checks_started', checking: { ...turn.state.checking!, hasty: false } });
  onChecksEnded(turn, { id, results, labels: new Map() });
}
