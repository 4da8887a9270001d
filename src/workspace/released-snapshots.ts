import { git } from '../host/git.ts';
import { runFolders, storedState } from '../host/run-store.ts';
import { momentOf } from '../run/old-states.ts';
import type { History } from './history.ts';
import { versionsIn } from './listing.ts';
import type { Objects } from './objects.ts';

/** Format 1 kept snapshots as trees under these refs, which another work tree's `git gc` does not respect. */
const REFS = 'refs/worktree/speckit-schedule/';

/** Copies the snapshots of format 1 into an empty history. Returns whether there were any. The refs go once `save` has kept the copy. */
export function importReleased(root: string, history: History, objects: Objects, save: () => void): boolean {
  // The format names no object, so that a ref whose tree was pruned is still listed, to be removed.
  const refs = git(root, ['for-each-ref', '--format=%(refname)', REFS]).split('\n').filter(Boolean);
  const states = runFolders(root)
    .map(storedState)
    .filter((state) => state.format === 1);
  const flying = states.find(({ claim }) => claim?.snapshot)?.claim;
  const trees = new Map([
    ...refs.map((ref) => [ref.slice(REFS.length), ref] as const),
    ...states.flatMap(({ claim, sound }) =>
      [claim?.snapshot, sound].flatMap((own) => (own ? [[own.name, own.tree] as const] : [])),
    ),
  ]);
  if (trees.size === 0) return false;

  const committed = new Set(versionsIn(root, 'HEAD').values());
  for (const [name, tree] of [...trees].sort(([a], [b]) => momentOf(a, flying) - momentOf(b, flying))) {
    const versions = versionsIn(root, tree);
    if (versions.size === 0) continue;
    const moment = momentOf(name, flying);
    for (const path of new Set([...history.files.keys(), ...versions.keys()])) {
      const version = versions.get(path) ?? null;
      if (version === history.now(path)) continue;
      history.record(path, version, '', history.moment === 0 ? undefined : moment);
      if (version && !committed.has(version)) objects.copyOf(version, path);
    }
    history.moment = moment;
    history.snapshots.push({ name, mark: moment });
  }
  save();
  // The only write to the repository. Where that is read-only, the refs stay.
  for (const ref of refs) git(root, ['update-ref', '-d', ref], { lenient: true });
  return true;
}
