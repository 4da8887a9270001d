import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { git, nulSeparated } from '../host/git.ts';

/** What git can tell about a project's files. Paths are from the project's folder, so a sibling package's begin with `../`. */

/** More untracked files than this in one folder are dependencies or output that nobody has ignored yet. */
export const BULK = 20_000;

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

/** Turns git's paths, which are from the top of the repository, into the project's. */
function fromTop(root: string): (path: string) => string {
  const prefix = git(root, ['rev-parse', '--show-prefix']).trim();
  return (path) => (path.startsWith(prefix) ? path.slice(prefix.length) : posix.relative(`/${prefix}`, `/${path}`));
}

/** A path of the project, from the top of the repository. */
export const topPath = (root: string, path: string) =>
  posix.join(git(root, ['rev-parse', '--show-prefix']).trim(), path);

/** A blob id, with a sign for an executable or a symbolic link. */
export const versionOf = (id: string, kind: 'file' | 'executable' | 'link') =>
  id + { file: '', executable: process.platform === 'win32' ? '' : '+x', link: '@' }[kind];

/** The files of a commit or tree. Undefined if there is none such, as before the first commit. */
export function versionsIn(root: string, tree: string): Map<string, string> | undefined {
  const rows = nulSeparated(git(root, ['ls-tree', '-r', '-z', '--full-tree', tree], { lenient: true }));
  const local = fromTop(root);
  const versions = new Map<string, string>();
  for (const row of rows.filter((each) => each.startsWith('blob', 7))) {
    const tab = row.indexOf('\t');
    const kind = row.startsWith('120000') ? 'link' : row.startsWith('100755') ? 'executable' : 'file';
    versions.set(local(row.slice(tab + 1)), versionOf(row.slice(12, tab), kind));
  }
  return rows.length > 0 ? versions : undefined;
}

/** The committed files, and which of them differ from the commit. `unsure` are those that git was told not to look at. */
export function committedFiles(root: string) {
  const versions = versionsIn(root, 'HEAD') ?? new Map<string, string>();
  const local = fromTop(root);
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=no', '--ignore-submodules'];
  const edited = new Set(nulSeparated(git(root, status)).map((row) => local(row.slice(3))));
  const flagged = nulSeparated(git(root, ['ls-files', '-z', '-v', ':/'])).filter((row) => !row.startsWith('H'));
  return { versions, edited, unsure: new Set(flagged.map((row) => row.slice(2))) };
}
