import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../collections.ts';
import { git, nulSeparated } from '../host/git.ts';

/** What git can tell about a project's files. Paths are from the project's folder, so a sibling package's begin with `../`. */

/** More untracked files than this in one folder are dependencies or output that nobody has ignored yet. */
export const BULK = 20_000;

function withoutBulk(paths: string[], depth = 0): string[] {
  if (paths.length <= BULK) return paths;
  const folders = groupBy(paths, (path) => path.slice(0, path.indexOf('/', depth) + 1));
  const kept = [...folders].flatMap(([folder, inside]) => (folder ? withoutBulk(inside, folder.length) : inside));
  return kept.length > BULK && depth > 0 ? [] : kept;
}

/** The files that git does not ignore, those in submodules and nested repositories included, and their ids in the index. */
export function listFiles(root: string, nested = false): Map<string, string | undefined> {
  const [files, untracked] = [new Map<string, string | undefined>(), [] as string[]];
  const args = ['ls-files', '-z', '-t', '--stage', '--others', '--exclude-standard', '--exclude=node_modules', ':/'];
  for (const row of nulSeparated(git(root, args, { lenient: nested }))) {
    const isNew = row.startsWith('?');
    const tab = row.indexOf('\t');
    const path = row.slice(isNew ? 2 : tab + 1);
    if (path.endsWith('/') || row.startsWith('160000', 2)) {
      const inner = existsSync(join(root, path, '.git')) ? listFiles(join(root, path), true).keys() : [];
      for (const file of inner) untracked.push(`${path.replace(/\/$/, '')}/${file}`);
    } else if (isNew) untracked.push(path);
    else files.set(path, row.slice(9, tab - 2));
  }
  for (const path of withoutBulk(untracked)) files.set(path, undefined);
  return files;
}

/** The project's folder, from the top of the repository. */
export const prefixOf = (root: string) => git(root, ['rev-parse', '--show-prefix']).trim();

/** A blob id, with a sign for an executable or a symbolic link. */
export const versionOf = (id: string, kind: 'file' | 'executable' | 'link') =>
  id + { file: '', executable: process.platform === 'win32' ? '' : '+x', link: '@' }[kind];

/** The files of a commit or tree. None if there is no such thing, as before the first commit. */
export function versionsIn(root: string, tree: string): Map<string, string> {
  const versions = new Map<string, string>();
  for (const row of nulSeparated(git(root, ['ls-tree', '-r', '-z', tree, ':/'], { lenient: true }))) {
    const tab = row.indexOf('\t');
    const kind = row.startsWith('120000') ? 'link' : row.startsWith('100755') ? 'executable' : 'file';
    if (row.startsWith('blob', 7)) versions.set(row.slice(tab + 1), versionOf(row.slice(12, tab), kind));
  }
  return versions;
}

/** The files for which git does not vouch that they are as in the index: they differ, or it was told not to look. */
export function unstagedFiles(root: string): Set<string> {
  const rows = nulSeparated(git(root, ['ls-files', '-z', '-v', '--cached', '--modified', ':/']));
  return new Set(rows.filter((row) => !row.startsWith('H')).map((row) => row.slice(2)));
}
