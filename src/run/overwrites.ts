import type { Event } from './events.ts';
import type { LaneWork } from './lane-work.ts';
import { momentOf, type Scene } from './scene.ts';
import type { Edit, Lane } from './state.ts';
import { finderIn, linesAdded } from './trace.ts';

/** The name of the snapshot that keeps the files of a past moment. */
export const keptName = (moment: number) => `kept-${moment.toString(36)}`;

/** Keeps the files of a past moment, and tells the user why and how to get one back. */
export const keptAndTold = (why: string, moment: number, path: string): Event[] => [
  { type: 'kept', moment },
  { type: 'remarked', remarks: [`${why} restore --from ${keptName(moment)} ${path}`] },
];

/**
 * A task may rightly replace what is in its file. But if git did not have those lines either, they are kept, and the
 * user is told. That covers the user's drafts and uncommitted edits, and the work of earlier tasks.
 */
export function overwrites(work: LaneWork, files: string[]): Event[] {
  const { state, tree, lane } = work;
  const added = (edit: Edit) => linesAdded(tree, edit);
  return files.flatMap((path) => {
    const { before, after } = work.editOf(path);
    const isWork = tree.visible.has(path) || after === null || lane.hand.some(({ files }) => files.includes(path));
    const dropped = new Set(before !== null && isWork ? added({ before: after, after: before }) : []);
    if (dropped.size === 0) return [];
    const isMostlyGone = (lines: string[]) =>
      lines.length > 0 && lines.filter((line) => dropped.has(line)).length >= lines.length / 2;
    const tasks = Object.entries(state.receipts).flatMap(([id, { blobs, watched }]) =>
      watched && blobs?.[path] && isMostlyGone(added(blobs[path])) ? [id] : [],
    );
    // A commit in mid-run sweeps up the user's edits with the run's, so what was theirs at its start stays theirs.
    const atStart = tree.at(path, state.began?.moment ?? lane.base);
    const early = atStart ? added({ before: tree.committed(path, state.began?.tips?.[0]), after: atStart }) : [];
    const isRuns = finderIn(state.edits.filter((edit) => edit.path === path).flatMap(added));
    const late = added({ before: atStart, after: before }).filter((line) => !isRuns(line));
    const isUsers = isMostlyGone(early) || (isMostlyGone(late) && tree.committed(path) !== before);
    const whose = [...(isUsers ? ['what you had not committed'] : []), ...tasks.map((id) => `the work of ${id}`)];
    const why = `${lane.agent_id} replaced ${whose.join(' and ')} in ${path}. It is kept:`;
    return whose.length > 0 ? keptAndTold(why, work.startOf(path), path) : [];
  });
}

/** A lane answers for its changes to some files. */
export function answerFor(scene: Scene, lane: Lane, work: LaneWork | undefined, files: string[]): Event[] {
  const [at, unknown] = [scene.tree?.moment ?? momentOf(scene) + 1, { before: null, after: null }];
  const touches = files.map((path) => ({ path, lane: lane.id, at, ...(work?.editOf(path) ?? unknown) }));
  return [...(work ? overwrites(work, files) : []), { type: 'touched', touches }];
}
