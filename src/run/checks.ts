import { sha256 } from '../read/task-list.ts';
import type { Check } from '../settings/schema.ts';
import { bareReceipt, checksOf, isLeftToChecks, isPlanned, momentOf, type Scene } from './scene.ts';
import type { CheckResult } from './state.ts';
import { isShown } from './tree.ts';
import type { Turn } from './turn.ts';

/** A result belongs to the tree's contents. No change means no second run; any change makes checks due again. */

/** After a change to prose alone, only checks as quick as this run again. Those that read prose are linters. */
const QUICK_SECONDS = 20;

/** How the output of a check begins that counts as failed only because the files would not stay as it found them. */
export const PASSED_TOO_EARLY = 'It passed, but not on the files as they are now:';

export const isProse = (path: string) => /\.(?:md|rst|adoc)$/i.test(path);
export const keyOf = ({ run, in: folder }: Check) => sha256(JSON.stringify([run, folder])).slice(0, 16);
export const isOpenFailure = ({ outcome, overruled }: CheckResult) => outcome === 'failed' && overruled === undefined;
export const checkLabel = ({ run, in: folder }: Check) => `${[run].flat().join(' ')}${folder ? ` (in ${folder})` : ''}`;

/** Each check as it is named, with its latest result if it has one. */
export const resultsOf = (scene: Scene) =>
  checksOf(scene).map((check, at) => {
    const key = keyOf(check);
    const result = scene.state.checked?.results.find((each) => each.key === key);
    const isTooEarly = result?.output.startsWith(PASSED_TOO_EARLY);
    return { check, key, label: checkLabel(check), number: String(at + 1), result, isTooEarly };
  });

export const failedChecks = (scene: Scene) =>
  resultsOf(scene).flatMap(({ result, ...names }) => (result && isOpenFailure(result) ? { ...result, ...names } : []));

/** What has changed since the latest results. Undefined if that is not known, so that anything may have. */
export function changesSinceChecks({ state: { checked }, tree }: Scene): string[] | undefined {
  if (!checked || checked.outdated || (tree && !tree.remembers(checked.to))) return undefined;
  return [...checked.unsettled, ...(tree?.changedSince(checked.to) ?? [])];
}

/** The keys of the checks that have no result about the tree as it is now. */
function dueChecks(scene: Scene): string[] {
  const changes = changesSinceChecks(scene);
  const isDue = (result: CheckResult | undefined) => {
    if (!result || !changes?.every(isProse)) return true;
    if (result.outcome === 'cut') return changes.length > 0 || failedChecks(scene).length === 0;
    return changes.length > 0 && (result.seconds < QUICK_SECONDS || isOpenFailure(result));
  };
  return resultsOf(scene).flatMap(({ key, result }) => (isDue(result) ? key : []));
}

/** passed: that includes failures which the user has overruled. */
export function checksStanding(scene: Scene): 'none' | 'running' | 'due' | 'failed' | 'passed' {
  if (checksOf(scene).length === 0) return 'none';
  if (scene.state.checking) return 'running';
  if (dueChecks(scene).length > 0) return 'due';
  return failedChecks(scene).length > 0 ? 'failed' : 'passed';
}

/** An agent's word that the tests pass is about the code as it was then, too. */
export function isVouchStale({ state: { gate, began }, tree }: Scene): boolean {
  if (gate?.vouched === undefined || !tree || began?.over) return false;
  return tree.changedSince(gate.vouched).some((path) => isShown(tree, path) && !isProse(path));
}

/** Runs those that are due, and any `others`. The snapshot keeps whatever a check overwrites. */
export function startChecks(turn: Turn, hasty: boolean, others: string[] = [], vanished = 0): void {
  const keys = [...new Set([...others, ...dueChecks(turn)])];
  turn.snapshot('checks');
  const checking = {
    id: `${turn.now}-${momentOf(turn)}`,
    from: momentOf(turn),
    keys,
    hasty,
    vanished,
    sent: [],
    outdated: false,
  };
  turn.apply({ type: 'checks_started', checking });
}

/** With no `failure` the gate opens. `vouched` is the moment of an agent's word, where that stands for the checks. */
export function setGate(turn: Turn, failure?: string, vouched?: number): void {
  turn.apply({ type: 'gate_set', failure, vouched });
  turn.log('gate', turn.state.gate!);
}

/** Once the checks hold for this tree, the gate opens and what was written is ticked. */
export function settleChecks(turn: Turn): void {
  const standing = checksStanding(turn);
  if ((standing !== 'passed' && standing !== 'none') || turn.state.losses.length > 0) return;
  const { gate, written, tries } = turn.state;
  const isVetoed = gate?.status === 'failed' && gate.vouched !== undefined;
  if (standing === 'passed' && gate?.status !== 'passed' && !isVetoed && !turn.rules.byHand) setGate(turn);
  const isOverruled = turn.state.checked?.results.some(({ overruled }) => overruled !== undefined);
  const remarks = [isOverruled ? 'ticked although a check was overruled' : "taken as met by the project's checks"];
  const met = Object.fromEntries(metByChecks(turn).map((id) => [id, { ...bareReceipt(turn, id), remarks }]));
  if (written.length + tries + Object.keys(met).length === 0) return;
  turn.apply({ type: 'checks_passed', met });
  turn.tickSound([...written, ...Object.keys(met)]);
}

/** The tasks that only ask for passing checks, once all that is planned before them is there and none is overruled. */
function metByChecks(scene: Scene): string[] {
  const { state, live } = scene;
  if (!isPlanned(scene)) return [];
  const planned = scene.graph.schedule.rounds.flatMap(({ lanes }) => lanes.flatMap(({ tasks }) => tasks));
  const open = planned.filter(
    (id) => live.get(id)?.done === false && !state.written.includes(id) && !state.skipped[id],
  );
  const lineOf = (id: string) => scene.graph.byId.get(id)!.line;
  const firstUndone = Math.min(...open.filter((id) => !isLeftToChecks(scene, id) && !live.get(id)!.manual).map(lineOf));
  return open.filter((id) => isLeftToChecks(scene, id) && lineOf(id) < firstUndone);
}
