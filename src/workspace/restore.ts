import { chmodSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isFolder, writeText } from '../host/files.ts';
import { git } from '../host/git.ts';
import type { Loss, Version } from '../run/state.ts';
import { blobOf } from './listing.ts';
import type { Workspace } from './workspace.ts';

/**
 * What a lost file should become. A commit that the snapshots have never seen is newer than any of them: if the file is
 * gone it is taken from there, and if the file is as that commit has it, it stays. `earlier` are the versions before its tasks.
 */
export function recoveredVersion(workspace: Workspace, { path, sound, before }: Loss, earlier: Version[]): Version {
  const [now, committed] = [workspace.now(path), workspace.committedFiles().versions.get(path)];
  if (committed === undefined) return now === null && wasEverCommitted(workspace.root, path, sound) ? null : sound;
  const known = [...workspace.history.versionsOf(path).slice(0, -1), before, ...earlier];
  return !known.includes(committed) && (now === null || now === committed) ? committed : sound;
}

/** These very contents were on this branch, so a later commit has removed the file. */
function wasEverCommitted(root: string, path: string, version: Version): boolean {
  const log = ['--literal-pathspecs', 'log', '--format=', '--raw', '--no-abbrev', '--no-renames', '--', path];
  return version !== null && git(root, log, { lenient: true }).includes(blobOf(version));
}

/**
 * Puts files back as given. The workspace must just have looked at them, so that it has what they replace. A file is left
 * alone if that copy is missing, or the contents that it should get are. Returns those.
 */
export function putBack(workspace: Workspace, versions: ReadonlyMap<string, Version>): string[] {
  const { root, objects } = workspace;
  return [...versions].flatMap(([path, version]) => {
    const [target, now] = [join(root, path), workspace.now(path)];
    const bytes = version === null ? null : objects.read(version, path);
    if (bytes === undefined || (now === null ? isFolder(target) : !objects.owns(now))) return [path];
    if (bytes === null || now?.endsWith('@') || version!.endsWith('@')) rmSync(target, { force: true });
    if (bytes === null) return [];
    mkdirSync(dirname(target), { recursive: true });
    if (version!.endsWith('@')) symlinkSync(bytes, target);
    else writeText(target, bytes);
    if (version!.endsWith('+x')) chmodSync(target, 0o755);
    return [];
  });
}
