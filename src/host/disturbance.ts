import { readFileSync } from 'node:fs';
import type { Baseline, Claim, GitMarks, RunState } from '../loop/state.ts';
import { count, some } from '../wording.ts';
import { inProject, type Repository } from './git.ts';
import type { Snapshots } from './snapshots.ts';

/** Signs that work was taken out of the tree by a stash, a reset or a deletion. */

export interface Tree {
  snapshots: Snapshots;
  tree: string;
}

/** Fewer lines than this are often replaced outright by a later task. */
const SUBSTANTIAL = 4;

const acceptedFiles = ({ receipts }: RunState) => new Set(Object.values(receipts).flatMap(({ files }) => files));

async function revertedSince(baseline: Baseline, { snapshots, tree }: Tree): Promise<string[]> {
  return (await snapshots.reverted(baseline, tree)).map((file) => inProject(snapshots.repository, file));
}

/** Accepted work that the last sound snapshot holds and the tree does not. */
export async function lostWork(state: RunState, now: Tree): Promise<string[]> {
  // Git may have dropped a snapshot that was pruned long ago; then there is nothing to compare with, or to restore.
  const reverted = state.sound ? await revertedSince(state.sound, now).catch(() => []) : [];
  const accepted = acceptedFiles(state);
  return reverted.filter((file) => accepted.has(file));
}

/** What befell the tree during a round. `meant` tells the files that a lane may have removed on purpose. */
export async function disturbanceOf(
  state: RunState,
  claim: Claim,
  now: Tree,
  changed: string[],
  meant: (file: string, lanes: Claim['lanes']) => boolean,
) {
  const { snapshots } = now;
  const start = claim.snapshot!;
  const marks = await snapshots.marks();
  const moves = reflogSince(snapshots.repository, start.marks, marks);
  const open = claim.lanes.filter((lane) => !lane.settled);
  const tickedSince = state.sound?.name === start.name ? [] : await lostWork(state, now);
  const lost = new Set([
    ...(await revertedSince(start, now)).filter((file) => !meant(file, claim.lanes)),
    ...tickedSince.filter((file) => !meant(file, open)),
  ]);
  const inGit = [
    marks.stash !== start.marks.stash && 'the stash changed',
    ...new Set(moves.filter((move) => move !== 'commit').map((move) => `git ${move} ran`)),
  ].filter(Boolean);
  const gone =
    lost.size > 0 ? [`uncommitted work is gone from ${count(lost.size, 'file')} (${some([...lost], 8)})`] : [];
  const signs = [...inGit, ...gone];
  const headline = `The tree was stashed or reset during the round${inGit.length > 0 ? '' : ', or a lane undid earlier work'}`;

  const accepted = acceptedFiles(state);
  const edited = changed.some((file) => accepted.has(file)) ? await snapshots.survival(start, now.tree) : [];
  const rewritten = edited.flatMap(({ file, lines, left, committed }) => {
    const path = inProject(snapshots.repository, file);
    // A checkout of single files leaves no sign, and lanes do rewrite things, so without one the case must be plain.
    const plain = committed && left <= 0 && lines >= SUBSTANTIAL && !meant(path, claim.lanes);
    return accepted.has(path) && (signs.length > 0 || claim.disturbed ? left * 2 <= lines : plain) ? [path] : [];
  });
  return {
    disturbance: signs.length > 0 ? `${headline}: ${signs.join('; ')}.` : undefined,
    rewritten,
    committed: moves.includes('commit'),
  };
}

/** The commands that moved HEAD. A stash shows as a reset, even if it was popped again. */
function reflogSince({ reflog }: Repository, before: GitMarks, after: GitMarks): string[] {
  if (after.reflog_bytes <= before.reflog_bytes) return after.head === before.head ? [] : ['reset or checkout'];
  const entries = readFileSync(reflog).subarray(before.reflog_bytes).toString();
  return [...entries.matchAll(/\t([a-z-]+)/g)].map((match) => match[1]!);
}
