import type { Event } from './events.ts';
import type { Edit, Lane, RunState, Touch } from './state.ts';
import { linesAdded } from './trace.ts';
import type { Tree } from './tree.ts';

/** The name of the snapshot that keeps the files of a past moment. */
export const keptName = (moment: number) => `kept-${moment.toString(36)}`;

/**
 * A task may rightly replace what is in its file. But if git does not have those lines either, they are kept, and the
 * user is told. That covers the user's drafts and uncommitted edits, and the work of earlier tasks.
 */
export function overwrites(state: RunState, tree: Tree, lane: Lane, touches: Touch[]): Event[] {
  return touches.flatMap(({ path, before, after }): Event[] => {
    if (before === null || before === after || !(tree.visible.has(path) || after === null || isNamed(lane, path)))
      return [];
    const dropped = new Set(linesAdded(tree, { before: after, after: before }));
    if (dropped.size === 0) return [];
    const isMostlyGone = (edit: Edit) => {
      const lines = linesAdded(tree, edit) ?? [];
      return lines.length > 0 && lines.filter((line) => dropped.has(line)).length >= lines.length / 2;
    };
    const tasks = Object.entries(state.receipts).flatMap(([id, { blobs, watched }]) =>
      watched && blobs?.[path] && isMostlyGone(blobs[path]) ? [id] : [],
    );
    const first = state.edits.find((edit) => edit.path === path);
    const isRunsOwn = state.edits.some((edit) => edit.path === path && edit.after === before);
    const earlier = isRunsOwn || isPartial(state, path) ? (first?.before ?? null) : before;
    // A commit in mid-run sweeps up the user's edits with the run's, so what was theirs at its start stays theirs.
    const atStart = tree.at(path, state.began?.moment ?? lane.base);
    const isUsers =
      (atStart !== null && isMostlyGone({ before: tree.committed(path, state.began?.tips?.[0]), after: atStart })) ||
      (earlier !== null && earlier !== atStart && isMostlyGone({ before: tree.committed(path), after: earlier }));
    const whose = [...(isUsers ? ['what you had not committed'] : []), ...tasks.map((id) => `the work of ${id}`)];
    if (whose.length === 0) return [];
    const moment = lane.claimed[path] ?? lane.base;
    const remark = `${lane.agent_id} replaced ${whose.join(' and ')} in ${path}. It is kept: restore --from ${keptName(moment)} ${path}`;
    return [
      { type: 'kept', moment },
      { type: 'remarked', remarks: [remark] },
    ];
  });
}

const isNamed = ({ hand }: Lane, path: string) => hand.some(({ files }) => files.includes(path));

/** What an attempt that was given back left in a file is not the user's, though what it found there may be. */
const isPartial = ({ setbacks }: RunState, path: string) =>
  Object.values(setbacks).some(({ files }) => files.includes(path));
