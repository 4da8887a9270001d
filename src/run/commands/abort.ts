import { LaneWork } from '../lane-work.ts';
import { type Edit, openLanes, type Receipt } from '../state.ts';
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
    const [last, ...older] = edits.get(path) ?? [];
    if (edit.before === edit.after || last?.after === edit.after) return;
    // Edits that follow straight on each other are one.
    const joins = last && [last.before, last.after].includes(edit.before);
    edits.set(path, joins ? [{ ...edit, before: last.before }, ...older] : [edit, ...(edits.get(path) ?? [])]);
  };
  for (const { path, ...edit } of state.edits) add(path, edit);
  for (const lane of tree ? openLanes(state) : []) {
    const work = new LaneWork(state, lane, Object.keys(lane.claimed), tree!);
    for (const path of work.files) add(path, work.editOf(path));
  }
  const isRuns = ({ by, finished_at }: Receipt) => began !== null && by === 'collect' && finished_at >= began.at;
  const ids = Object.keys(state.receipts).filter((id) => isRuns(state.receipts[id]!));
  const boxes = [...ids, ...Object.keys(state.doubted)].filter((id) => turn.live.get(id)?.done);
  const others = began && tree ? tree.changedSince(began.moment).filter((path) => !edits.has(path)) : [];
  const result = { hasBegun: began !== null, wasInFlight: state.round !== null, edits, boxes, others };
  if (!isSure || !began) return result;
  turn.setBoxes(boxes, false);
  turn.apply({ type: 'aborted', ids });
  turn.log('abort', { tasks: boxes, files: [...edits.keys()] });
  return result;
}
