import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { git, nulSeparated } from '../host/git.ts';

/** What git can tell about the files below a folder. Paths are from that folder. */

/** More untracked files than this in one folder are dependencies or output that nobody has ignored yet. */
export const BULK = 1000;

function withoutBulk(paths: string[], depth = 0): string[] {
  if (paths.length <= BULK) return paths;
  const folders = new Map<string, string[]>();
  for (const path of paths) {
    const end = path.indexOf('/', depth);
    const folder = end < 0 ? '' : path.slice(0, end + 1);
    if (!folders.get(folder)?.push(path)) folders.set(folder, [path]);
  }
  const kept = [...folders].flatMap(([folder, inside]) => (folder ? withoutBulk(inside, folder.length) : inside));
  return kept.length > BULK && depth > 0 ? [] : kept;
}

/** The files that git does not ignore, those in submodules and nested repositories included. */
export function listFiles(root: string, nested = false): string[] {
  const [tracked, untracked] = [[] as string[], [] as string[]];
  for (const row of nulSeparated(
    git(root, ['ls-files', '-z', '-t', '--stage', '--others', '--exclude-standard'], { lenient: nested }),
  )) {
    const isNew = row.startsWith('?');
    const path = row.slice(isNew ? 2 : row.indexOf('\t') + 1);
    if (!path.endsWith('/') && !row.startsWith('160000', 2)) (isNew ? untracked : tracked).push(path);
    else if (existsSync(join(root, path, '.git')))
      for (const inner of listFiles(join(root, path), true)) untracked.push(`${path.replace(/\/$/, '')}/${inner}`);
  }
  return [...tracked, ...withoutBulk(untracked)];
}

/** A blob id, with a sign for an executable or a symbolic link. */
export const versionOf = (id: string, kind: 'file' | 'executable' | 'link') =>
  id + { file: '', executable: process.platform === 'win32' ? '' : '+x', link: '@' }[kind];

export const blobOf = (version: string) => version.replace(/\+x$|@$/, '');

/** The files of a commit or tree. Undefined if there is none such, as before the first commit. */
export function versionsIn(root: string, tree: string): Map<string, string> | undefined {
  const rows = nulSeparated(git(root, ['ls-tree', '-r', '-z', tree], { lenient: true }));
  const versions = new Map<string, string>();
  for (const row of rows.filter((each) => each.startsWith('blob', 7))) {
    const tab = row.indexOf('\t');
    const kind = row.startsWith('120000') ? 'link' : row.startsWith('100755') ? 'executable' : 'file';
    versions.set(row.slice(tab + 1), versionOf(row.slice(12, tab), kind));
  }
  return rows.length > 0 ? versions : undefined;
}

/** The committed files, and which of them differ from the commit. `unsure` are those that git was told not to look at. */
export function committedFiles(root: string) {
  const versions = versionsIn(root, 'HEAD') ?? new Map<string, string>();
  const prefix = git(root, ['rev-parse', '--show-prefix']).trim();
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=no', '--ignore-submodules', '.'];
  const edited = new Set(nulSeparated(git(root, status)).map((row) => row.slice(3 + prefix.length)));
  const flagged = nulSeparated(git(root, ['ls-files', '-z', '-v'])).filter((row) => !row.startsWith('H'));
  return { versions, edited, unsure: new Set(flagged.map((row) => row.slice(2))) };
}
