import { endIfOver, giveBack } from '../closing.ts';
import { isWithdrawn } from '../judge.ts';
import { writeOff } from '../losses.ts';
import { bareReceipt, type Scene } from '../scene.ts';
import { inHand, openLanes, type Receipt } from '../state.ts';
import { editsBetween } from '../tree.ts';
import type { Turn } from '../turn.ts';

/** A person ticks or clears boxes. That overrides what any lane reports, but the checks must still pass. */
export function onMark(turn: Turn, { ids, done, reason }: { ids: string[]; done: boolean; reason: string }) {
  const already = ids.filter((id) => turn.live.get(id)!.done === done);
  if (done) markDone(turn, ids, reason);
  else turn.apply({ type: 'cleared', ids });
  if (done && already.length < ids.length && turn.state.gate?.status === 'passed') turn.apply({ type: 'gate_due' });
  turn.setBoxes(ids, done);
  turn.log(done ? 'mark' : 'unmark', { tasks: ids, reason: reason || undefined });

  // A lane keeps a marked task while the round goes on, so that undoing the mark hands it back.
  const open = openLanes(turn.state);
  const emptied = open.filter((lane) => lane.hand.length > 0 && inHand(lane).every((id) => isWithdrawn(turn, id)));
  if (emptied.length === open.length || turn.state.round?.handovers)
    for (const lane of emptied) turn.apply(...giveBack(turn, lane));
  turn.apply(...endIfOver(turn));
  return { changed: ids.filter((id) => !already.includes(id)), already, emptied };
}

function markDone(turn: Turn, ids: string[], reason: string): void {
  const since = turn.state.round?.base ?? turn.state.audited;
  const named = ids.flatMap((id) => turn.live.get(id)!.writes);
  // Before the first round there is nothing to lose or to compare with.
  if (turn.state.serial > 0) turn.look(named);
  const { tree } = turn;
  turn.apply(...ids.map((id) => ({ type: 'marked' as const, id, receipt: receiptFor(turn, id, reason, since) })));
  const removed = (path: string) => named.includes(path) && tree?.now(path) === null;
  turn.apply(...writeOff(turn.state, removed, 'a task that was marked by hand removed its work from'));
  if (!tree) turn.apply({ type: 'checks_outdated' });
  if (!turn.state.round) turn.snapshot('mark');
}

/** A person's word for a task. What they changed is not known, so the task's own files are watched for loss. */
function receiptFor(scene: Scene, id: string, reason: string, since: number): Receipt {
  const { state, tree } = scene;
  const { textHash: hash, writes } = scene.live.get(id)!;
  const earlier = state.receipts[id];
  const lost = state.losses.filter(({ task }) => task === id).map(({ path }) => path);
  const kept = Object.entries(earlier?.blobs ?? {}).filter(([path]) => !lost.includes(path));
  // A task that is marked because it was reworded or doubted keeps the receipt that it earned.
  if (earlier) return { ...earlier, hash, blobs: Object.fromEntries(kept) };
  const files = [...new Set([...(state.setbacks[id]?.files ?? []), ...writes])];
  const blobs = tree ? editsBetween(tree, files, since) : {};
  return { ...bareReceipt(scene, id), by: 'mark', files, blobs, checked: false, notes: reason };
}
