import { LaneWork } from '../lane-work.ts';
import { type Edit, openLanes } from '../state.ts';
import type { Turn } from '../turn.ts';

/**
 * What throwing the run away undoes: for each file the run's edits, newest first, and the boxes that it ticked.
 * `others` changed during the run, but no lane answered for them, so they may be the user's. Only `isSure` ends the run.
 */
export function onAbort(turn: Turn, { isSure }: { isSure: boolean }) {
  turn.look();
  const { state, tree } = turn;
  const { began } = state;
  const edits = new Map<string, Edit[]>();
  const add = (path: string, edit: Edit) => {
    const earlier = edits.get(path) ?? [];
    if (edit.before === edit.after || earlier[0]?.after === edit.after) return;
    // Edits that follow straight on each other are one.
    const joins = earlier.length > 0 && [earlier[0]!.before, earlier[0]!.after].includes(edit.before);
    edits.set(
      path,
      joins ? [{ before: earlier[0]!.before, after: edit.after }, ...earlier.slice(1)] : [edit, ...earlier],
    );
  };
  for (const { path, ...edit } of state.edits) add(path, edit);
  for (const lane of tree ? openLanes(state) : []) {
    const work = new LaneWork(state, lane, Object.keys(lane.claimed), tree!);
    for (const path of work.files) add(path, work.editOf(path));
  }
  const isRuns = ([, { by, finished_at }]: [string, { by: string; finished_at: string }]) =>
    began !== null && by === 'collect' && finished_at >= began.at;
  const ids = Object.entries(state.receipts)
    .filter(isRuns)
    .map(([id]) => id);
  const boxes = [...ids, ...Object.keys(state.doubted)].filter((id) => turn.live.get(id)?.done);
  const others = began && tree ? tree.changedSince(began.moment).filter((path) => !edits.has(path)) : [];
  const result = { hasBegun: began !== null, wasInFlight: state.round !== null, edits, boxes, others };
  if (!isSure || !began) return result;
  turn.setBoxes(boxes, false);
  turn.apply({ type: 'aborted', ids });
  turn.log('abort', { tasks: boxes, files: [...edits.keys()] });
  return result;
}
