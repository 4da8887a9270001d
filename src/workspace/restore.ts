import { chmodSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isFolder, writeText } from '../host/files.ts';
import { git, gitBytes } from '../host/git.ts';
import type { Edit, Loss, Version } from '../run/state.ts';
import { blobOf } from '../run/tree.ts';
import { blobId } from './objects.ts';
import type { Workspace } from './workspace.ts';

/**
 * What a lost file should become. A commit that the snapshots have never seen is newer than any of them: if the file is
 * gone it is taken from there, and if the file is as that commit has it, it stays. `earlier` are the versions before its tasks.
 */
export function recoveredVersion(workspace: Workspace, { path, sound, before }: Loss, earlier: Version[]): Version {
  const [now, committed] = [workspace.now(path), workspace.head().get(path)];
  if (committed === undefined) return now === null && wasEverCommitted(workspace.root, path, sound) ? null : sound;
  const known = [...workspace.versionsOf(path).slice(0, -1), before, ...earlier];
  return !known.includes(committed) && (now === null || now === committed) ? committed : sound;
}

/** These very contents were on this branch, so a later commit has removed the file. */
function wasEverCommitted(root: string, path: string, version: Version): boolean {
  const log = ['--literal-pathspecs', 'log', '--format=', '--raw', '--no-abbrev', '--no-renames', '--', path];
  return version !== null && git(root, log, { lenient: true }).includes(blobOf(version));
}

/**
 * Puts files back as given. The workspace must just have looked at them, so that it has what they replace. A file is left
 * alone if that copy is missing, or the contents that it should get are missing or damaged. Returns those.
 */
export function putBack(workspace: Workspace, versions: ReadonlyMap<string, Version>): string[] {
  const { root, objects } = workspace;
  return [...versions].flatMap(([path, version]) => {
    const [target, now] = [join(root, path), workspace.now(path)];
    const bytes = version === null ? null : objects.read(version, path);
    if (bytes === undefined || (now === null ? isFolder(target) : !objects.owns(now))) return [path];
    if (bytes !== null && !objects.verifies(version!, bytes, path)) return [path];
    // The copy is about to be the only one, and may have been damaged since it was made.
    if (now !== null && !now.endsWith('@')) objects.add(now, readFileSync(target), true);
    if (bytes === null || now?.endsWith('@') || version!.endsWith('@')) rmSync(target, { force: true });
    if (bytes === null) return [];
    mkdirSync(dirname(target), { recursive: true });
    if (version!.endsWith('@')) symlinkSync(bytes, target);
    else {
      const mode = workspace.modes[path];
      writeText(target, bytes, mode);
      const plain = (mode ?? statSync(target).mode) & 0o666;
      chmodSync(target, version!.endsWith('+x') ? plain | ((plain & 0o444) >> 2) : plain);
    }
    return [];
  });
}

/** A file without some edits, newest first, but with all that others have changed since. Undefined if the two cannot be told apart. */
export function withoutEdits(workspace: Workspace, path: string, edits: Edit[]): Version | undefined {
  const { root, objects } = workspace;
  let version = workspace.now(path);
  for (const { before, after } of edits) {
    if (version === after || version === before) version = before;
    else {
      const sides = [version, after, before].map((side) => (side && objects.copyOf(side, path)) ?? '');
      const merged = !sides.includes('') && gitBytes(root, ['merge-file', '--stdout', ...sides], { lenient: true });
      if (!merged) return undefined;
      version = blobId(merged) + (version!.endsWith('+x') ? '+x' : '');
      objects.add(version, merged);
    }
  }
  return version;
}
