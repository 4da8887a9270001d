import { lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { attempt } from '../host/files.ts';
import { git } from '../host/git.ts';
import { blobOf } from '../run/tree.ts';
import type { History } from './history.ts';
import { versionOf } from './listing.ts';
import { blobId, type Objects, withUnixLineEnds } from './objects.ts';

/** A larger file is known by its hash alone, and cannot be restored. */
export const LARGEST_KEPT = 20 * 1024 * 1024;
/** With more changes than this, as at the first look or after a pull, git is asked which of them are committed. */
const MANY = 64;
/** Milliseconds by which a file's times may lag behind the clock. */
const CLOCK_TICK = 20;

interface Scanned extends History {
  root: string;
  objects: Objects;
  visible: ReadonlySet<string>;
  lent(path: string): string | undefined;
}

function statsOf(path: string): Stats | undefined {
  const stats = attempt(() => lstatSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
}

function bytesOf(path: string, stats: Stats): Buffer | undefined {
  if (stats.size > LARGEST_KEPT) return undefined;
  return attempt(() => (stats.isSymbolicLink() ? readlinkSync(path, 'buffer') : readFileSync(path)));
}

const stampOf = ({ size, mtimeMs, ctimeMs }: Stats) => `${size} ${Math.trunc(mtimeMs)} ${Math.trunc(ctimeMs)}`;

/** Git reads a large file in pieces. One that cannot be read is known by its size and time. */
const largeId = (root: string, path: string, { size, mtimeMs }: Stats) =>
  git(root, ['hash-object', '--', path], { lenient: true }).trim() || blobId(Buffer.from(`${size} ${mtimeMs}`));

/** Git may store other bytes than a file has, for line ends or through LFS. Contents keep the id that they had before. */
function idOf(bytes: Buffer, path: string, history: History, objects: Objects): string {
  const [id, was, versions] = [blobId(bytes), history.now(path), history.versionsOf(path)];
  if (was !== null && blobOf(was) !== id && objects.read(was, path)?.equals(bytes)) return was;
  if (!bytes.includes('\r\n')) return id;
  const stored = blobId(withUnixLineEnds(bytes));
  const known = versions.some((version) => version && blobOf(version) === stored);
  return known && (!objects.owns(stored) || objects.read(stored)!.equals(bytes)) ? stored : id;
}

/**
 * Brings the history up to date. A file, once seen, is followed even if git comes to ignore it. `watched` are taken in and
 * copied whatever git thinks of them. An `imported` history is from format 1, which left out the files of submodules.
 */
export function scan(workspace: Scanned, watched: ReadonlySet<string>, imported: boolean): void {
  const { root, objects, visible } = workspace;
  const first = workspace.moment === 0;
  workspace.moment = Math.max(workspace.moment + 1, Date.now() - CLOCK_TICK);
  const { moment } = workspace;
  const stale: [string, Stats][] = [];
  for (const path of new Set([...visible, ...workspace.files.keys(), ...watched])) {
    const [stats, known] = [statsOf(`${root}/${path}`), workspace.files.get(path)];
    if (!stats) {
      if (known) workspace.record(path, null, '', moment);
    } else if (known?.[2] !== stampOf(stats)) stale.push([path, stats]);
    else if (watched.has(path) && !objects.owns(known[1])) {
      const bytes = bytesOf(`${root}/${path}`, stats);
      if (bytes) objects.add(known[1], bytes);
    }
  }

  for (const [path, stats] of stale) {
    const kind = stats.isSymbolicLink() ? 'link' : stats.mode & 0o100 ? 'executable' : 'file';
    const was = workspace.now(path);
    const copied = watched.has(path) || (was !== null && objects.owns(was));
    const committed = stale.length > MANY && !copied ? workspace.lent(path) : undefined;
    const bytes = committed ? undefined : bytesOf(`${root}/${path}`, stats);
    const id = blobOf(committed ?? (bytes ? idOf(bytes, path, workspace, objects) : largeId(root, path, stats)));
    if (kind !== 'link' && (stats.mode & 0o044) !== 0o044) workspace.modes[path] = stats.mode & 0o777;
    // A tool that replaces a file drops its permissions, which must not make a private file public once it is restored.
    // A file with no stamp is only being read again, so its same contents do not show a `chmod`.
    else if (was !== null && blobOf(was) === id && workspace.files.get(path)?.[2]) delete workspace.modes[path];
    if (bytes) objects.add(id, bytes);
    // A second write within the same tick of the file system's clock would leave the stamp as it is.
    const settled =
      Date.now() - stats.ctimeMs > (stats.ctimeMs % 1000 === 0 ? 2000 : CLOCK_TICK) && stats.ctimeMs < moment;
    // An ignored file that is seen for the first time has been as it is since its last change.
    const when = was === null && (imported || !visible.has(path)) ? Math.min(moment, Math.ceil(stats.ctimeMs)) : moment;
    workspace.record(path, versionOf(id, kind), settled ? stampOf(stats) : '', first ? undefined : when);
  }
  workspace.dirty ||= first;
}
