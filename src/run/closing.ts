import { covers } from '../order/overlap.ts';
import { some } from '../wording.ts';
import type { Event } from './events.ts';
import { beforeOf, doubt, isWithdrawn } from './judge.ts';
import { heldFiles, LaneWork } from './lane-work.ts';
import { keptAndTold, overwrites } from './overwrites.ts';
import type { Scene } from './scene.ts';
import { type Edit, everHad, inHand, isMarked, type Lane, openLanes, type Report } from './state.ts';
import { linesAdded } from './trace.ts';

/** How lanes and rounds end, other than by a report that is judged. */

/** Gives back a lane's hand, and keeps what it changed for the next attempt. */
export function giveBack(scene: Scene, lane: Lane, report?: Report): Event[] {
  const { state, live, tree } = scene;
  const work = tree && new LaneWork(state, lane, report?.touched ?? [], tree);
  const met = state.round!.overlaps.filter(({ lanes }) => lanes.includes(lane.agent_id)).map(({ path }) => path);
  const lost = new Set([...state.losses.map(({ path }) => path), ...met]);
  const events = lane.hand.flatMap((task): Event[] => {
    const { id } = task;
    // What a reset or another lane did to a file is not this lane's partial work.
    const before = Object.fromEntries(Object.entries(beforeOf(work, task)).filter(([file]) => !lost.has(file)));
    const withdrawn: Event = { type: 'withdrawn', lane: lane.id, id };
    if (isWithdrawn(scene, id)) return [withdrawn];
    const failure = report?.failed[id];
    if (live.get(id)!.done) {
      const idle = work && Object.keys(before).length === 0 && task.files.length > 0 && !task.check_only;
      const reason = failure ?? (idle ? 'its files did not change' : undefined);
      return reason ? [withdrawn, doubt(id, reason)] : [withdrawn];
    }
    const reason =
      failure ??
      (met.length > 0
        ? `another subagent changed ${met.join(', ')} at the same time, and may have overwritten this one's work`
        : `its subagent ${report ? 'was released before its report was accepted' : 'stopped without a report'}`);
    const kind = failure ? 'failed' : met.length > 0 ? 'overlap' : 'interrupted';
    return [{ type: 'rejected', lane: lane.id, rejection: { id, kind, reason, before } }];
  });
  // The other lane may have been ticked before this one's report showed that they had met.
  const victims = state
    .round!.lanes.flatMap((other) => (other.id === lane.id || lane.hand.length === 0 ? [] : other.done))
    .flatMap((id): Event[] => {
      const path = met.find((each) => state.receipts[id]?.files.includes(each));
      const reason = `is ticked, but ${lane.agent_id} changed ${path} at the same time, and may have overwritten its work`;
      return path ? [{ type: 'doubted', id, reason }] : [];
    });
  const unfinished = work && lane.status === 'mending' ? Object.keys(lane.claimed) : (work?.files ?? []);
  const left = unfinished.filter((path) => !lost.has(path));
  const edits = left.map((path) => ({ path, ...work!.editOf(path) }));
  const kept = work ? overwrites(work, left) : [];
  return [...kept, { type: 'edited', edits }, ...events, ...victims, { type: 'closed', lane: lane.id }];
}

/** A lane whose boxes are all ticked although it has not reported was overtaken by hand. */
export const isOvertaken = ({ live }: Scene, lane: Lane) =>
  lane.hand.length > 0 && inHand(lane).every((id) => live.get(id)?.done ?? true);

/** The tasks that were ticked during the round although no lane had them, other than with `mark`. */
export function tickedOutside({ state, live }: Scene): string[] {
  const { ticked, lanes, handovers } = state.round!;
  const had = (lane: Lane) => (handovers ? everHad(lane) : lane.planned);
  const known = new Set([...ticked, ...lanes.flatMap(had), ...Object.keys(state.receipts)]);
  return [...live.keys()].filter((id) => live.get(id)!.done && !known.has(id) && !isMarked(state, live, id));
}

/** Ticks that no report stands behind. One may be the user's, so it is doubted if a lane edited the list or no work shows. */
export function doubtsAbout(scene: Scene): Event[] {
  const { state, live, tree } = scene;
  const { lanes, list_edited } = state.round!;
  const strays = strayChanges(scene);
  const outside = tickedOutside(scene).filter((id) => {
    const { writes, manual } = live.get(id)!;
    return list_edited || !(manual || !tree || strays.some((file) => writes.some((path) => covers(path, file))));
  });
  const rejected = lanes.flatMap((lane) => lane.rejected).filter((id) => live.get(id)?.done && state.setbacks[id]);
  const early = state.written.filter((id) => live.get(id)?.done);
  return [
    ...early.map((id) => doubt(id, 'the checks have not passed')),
    ...outside.map((id) => doubt(id, 'no subagent had it, and nothing shows that it was done')),
    ...rejected.map((id) => doubt(id, state.setbacks[id]!.reason)),
  ];
}

/** The round's changes that no lane has answered for or holds. */
export function strayChanges({ state, tree }: Scene): string[] {
  const { base, lanes, touches } = state.round!;
  const known = new Set([
    ...touches.map(({ path }) => path),
    ...lanes.flatMap((lane) => heldFiles(lane, tree)),
    ...state.check_output,
  ]);
  return tree && base !== null ? tree.changedSince(base).filter((file) => !known.has(file)) : [];
}

export const endIfOver = (scene: Scene): Event[] =>
  scene.state.round && openLanes(scene.state).length === 0 ? [...doubtsAbout(scene), { type: 'round_ended' }] : [];

/** Lines that the run began with and that no lane took out, but a `git clean` or a change of branch did, or the user. */
export function unansweredCuts({ state: { began, edits, receipts }, tree }: Scene): Event[] {
  if (!tree || began?.over !== false) return [];
  const { moment } = began;
  const marked = Object.values(receipts).flatMap(({ by, files }) => (by === 'mark' ? files : []));
  const paths = tree.changedSince(moment).filter((path) => {
    const [was, now] = [tree.at(path, moment), tree.now(path)];
    if (was === null || now === null || marked.includes(path)) return false;
    const cutBy = ({ before, after }: Edit) => linesAdded(tree, { before: after, after: before });
    const gone = cutBy({ before: was, after: now });
    if (gone.length === 0) return false;
    const answered = new Set(edits.filter((edit) => edit.path === path).flatMap(cutBy));
    return gone.some((line) => !answered.has(line));
  });
  const why = `Lines went from ${some(paths, 30)}, and no subagent reported that. As before:`;
  return paths[0] ? keptAndTold(why, moment, paths[0]) : [];
}
