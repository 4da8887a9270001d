import { sha256 } from '../read/task-list.ts';
import type { Check } from '../settings/schema.ts';
import { checksOf, isLeftToChecks, isPlanned, momentOf, type Scene, timeOf } from './scene.ts';
import type { CheckResult, Receipt } from './state.ts';
import type { Turn } from './turn.ts';

/** A result belongs to the tree's contents. No change means no second run; any change makes checks due again. */

/** After a change to prose alone, only checks as quick as this run again. Those that read prose are linters. */
const QUICK_SECONDS = 20;

/** How the output of a check begins that counts as failed only because the files would not stay as it found them. */
export const PASSED_TOO_EARLY = 'It passed, but not on the files as they are now:';

export const isProse = (path: string) => /\.(?:md|rst|adoc)$/i.test(path);
export const keyOf = ({ run, in: folder }: Check) => sha256(JSON.stringify([run, folder])).slice(0, 16);
export const isOpenFailure = ({ outcome, overruled }: CheckResult) => outcome === 'failed' && overruled === undefined;

/** What has changed since the latest results. Undefined if that is not known, so that anything may have. */
export function changesSinceChecks({ state: { checked }, tree }: Scene): string[] | undefined {
  if (!checked || checked.outdated || (tree && !tree.remembers(checked.to))) return undefined;
  return [...checked.unsettled, ...(tree?.changedSince(checked.to) ?? [])];
}

/** The keys of the checks that have no result about the tree as it is now. */
export function dueChecks(scene: Scene): string[] {
  const keys = checksOf(scene).map(keyOf);
  const changes = changesSinceChecks(scene);
  if (!changes?.every(isProse)) return keys;
  const results = scene.state.checked!.results.filter(({ key }) => keys.includes(key));
  const isHeldUp = changes.length === 0 && results.some(isOpenFailure);
  return keys.filter((key) => {
    const result = results.find((each) => each.key === key);
    if (!result) return true;
    if (result.outcome === 'cut') return !isHeldUp;
    return changes.length > 0 && (result.seconds < QUICK_SECONDS || isOpenFailure(result));
  });
}

/** passed: that includes failures which the user has overruled. */
export function checksStanding(scene: Scene): 'none' | 'running' | 'due' | 'failed' | 'passed' {
  const keys = checksOf(scene).map(keyOf);
  if (keys.length === 0) return 'none';
  if (scene.state.checking) return 'running';
  if (dueChecks(scene).length > 0) return 'due';
  return scene.state.checked!.results.some((result) => keys.includes(result.key) && isOpenFailure(result))
    ? 'failed'
    : 'passed';
}

/** An agent's word that the tests pass is about the code as it was then, too. */
export function isVouchStale({ state: { gate, began }, tree }: Scene): boolean {
  if (gate?.vouched === undefined || !tree || began?.over) return false;
  return !tree
    .changedSince(gate.vouched)
    .filter((path) => tree.visible.has(path) || !tree.now(path))
    .every(isProse);
}

/** The snapshot keeps whatever a check overwrites. */
export function startChecks(turn: Turn, hasty: boolean, keys = dueChecks(turn), vanished = 0): void {
  turn.snapshot('checks');
  const checking = { id: `${turn.now}-${momentOf(turn)}`, from: momentOf(turn), keys, hasty, vanished };
  turn.apply({ type: 'checks_started', checking });
}

/** Once the checks hold for this tree, the gate opens and what was written is ticked. */
export function settleChecks(turn: Turn): void {
  const standing = checksStanding(turn);
  if ((standing !== 'passed' && standing !== 'none') || turn.state.losses.length > 0) return;
  const { gate, written, tries } = turn.state;
  const isVetoed = gate?.status === 'failed' && gate.vouched !== undefined;
  if (standing === 'passed' && gate?.status !== 'passed' && !isVetoed && !turn.rules.byHand) {
    turn.apply({ type: 'gate_set', failure: undefined });
    turn.log('gate', turn.state.gate!);
  }
  const met = Object.fromEntries(metByChecks(turn).map((id) => [id, metReceipt(turn, id)]));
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

function metReceipt(scene: Scene, id: string): Receipt {
  const isOverruled = scene.state.checked!.results.some(({ overruled }) => overruled !== undefined);
  return {
    ...{ hash: scene.live.get(id)!.textHash, by: 'collect', lane: null, files: [], blobs: {}, watched: true },
    ...{ started_at: null, finished_at: timeOf(scene), checked: true, notes: '' },
    remarks: [isOverruled ? 'ticked although a check was overruled' : "taken as met by the project's checks"],
  };
}
