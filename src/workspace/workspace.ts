import { realpathSync } from 'node:fs';
import { isAbsolute, join, posix, relative, resolve } from 'node:path';
import * as v from 'valibot';
import { cached } from '../collections.ts';
import { parseStored, readIfThere, slashed, statOf, writeText } from '../host/files.ts';
import { git } from '../host/git.ts';
import { runsFolder } from '../host/project.ts';
import type { Edit } from '../run/state.ts';
import { blobOf, type Tree } from '../run/tree.ts';
import { History, type Snapshot, type StoredHistory } from './history.ts';
import { listFiles, prefixOf, unstagedFiles, versionsIn } from './listing.ts';
import { Objects } from './objects.ts';
import { importReleased } from './released-snapshots.ts';
import { scan } from './scan.ts';

/** Its entries are too many to check one by one at every step. */
const storedSchema = v.custom<StoredHistory>((value) =>
  ['files', 'changes', 'snapshots'].every((key) => Array.isArray(Reflect.get(Object(value), key))),
);

/** The branches that were last worked on are those that get checked out. */
const MOST_TIPS = 200;

/** A project's working tree and its snapshots. It only reads the repository. Use it under the project's lock. */
export class Workspace implements Tree {
  readonly history: History;
  readonly objects: Objects;
  visible: ReadonlySet<string> = new Set();
  private indexed: ReadonlyMap<string, string | undefined> = new Map();
  private readonly path: string;
  private imported: boolean;
  private prefix: string | undefined;
  private indexPath: string | undefined;
  private headFiles: Map<string, string> | undefined;
  private unstaged: Set<string> | undefined;
  /** Links may have changed, so each look begins this anew. */
  real = (path: string) => this.follow(path);

  /** `isOurs` tells the files that the loop itself writes. They are kept, but are nobody's change. */
  constructor(
    readonly root: string,
    private readonly isOurs: (path: string) => boolean,
    /** The feature's folder. */
    private readonly feature: string,
  ) {
    const folder = join(runsFolder(root), '.snapshots');
    this.path = join(folder, 'history.json');
    this.objects = new Objects(join(folder, 'objects'), root);
    const text = readIfThere(this.path, 500);
    const fix = 'Make sure that no subagent is running and delete it; only the snapshots are lost.';
    this.history = new History(text === undefined ? undefined : parseStored(storedSchema, text, this.path, fix));
    this.imported = text === undefined && importReleased(root, this.history, this.objects, () => this.save());
  }

  /** Looks at every file that git does not ignore, and at `paths` even if it does. */
  look(paths: string[]): void {
    this.indexed = listFiles(this.root);
    this.visible = new Set(this.indexed.keys());
    this.real = cached((path) => this.follow(path));
    const files = paths.filter((path) => !path.includes('*')).flatMap((path) => [path, this.real(path)]);
    const watched = new Set(files.filter((path) => this.isInside(path)));
    const lent = (path: string) => (this.isEdited(path) ? undefined : this.head.get(path));
    const { root, history, objects, visible, imported } = this;
    scan({ root, history, objects, visible, watched, lent, imported });
    this.imported = false;
    this.save();
  }

  /** What lies beyond the repository is never copied, and so never put back or deleted either. */
  private isInside(path: string): boolean {
    if (!path.includes('..')) return true;
    this.prefix ??= prefixOf(this.root);
    return !/^\.\.(?:\/|$)/.test(posix.join(this.prefix, path));
  }

  private save(): void {
    if (this.history.dirty) writeText(this.path, JSON.stringify(this.history));
    this.history.dirty = false;
  }

  /** The files of the latest commit. */
  get head(): ReadonlyMap<string, string> {
    this.headFiles ??= versionsIn(this.root, 'HEAD');
    return this.headFiles;
  }

  /** Whether a file may differ from the latest commit, as git sees it. */
  private isEdited(path: string): boolean {
    this.unstaged ??= unstagedFiles(this.root);
    return this.unstaged.has(path) || this.indexed.get(path) !== blobOf(this.head.get(path) ?? '');
  }

  /** What git has to say, if anything. */
  private ask = (...args: string[]) => git(this.root, args, { lenient: true }).trim();

  committed = (path: string, commit = 'HEAD') =>
    this.ask('rev-parse', '--verify', '--quiet', `${commit}:./${path}`) || null;

  tips(): string[] {
    const refs = ['for-each-ref', '--sort=-committerdate', `--count=${MOST_TIPS}`, '--format=%(objectname)'];
    const others = this.ask(...refs, 'refs/heads', 'refs/remotes', 'refs/tags');
    return [...new Set(`${this.ask('rev-parse', '--verify', '--quiet', 'HEAD')} ${others}`.match(/\w+/g))];
  }

  isIn(commits: string[], path: string): boolean {
    // Git may store other bytes than the file has.
    const blob = commits.length > 0 ? this.ask('hash-object', '--', path) : '';
    const list = ['--literal-pathspecs', 'rev-list', '--objects', '--no-walk', '--sparse', '--ignore-missing'];
    return blob !== '' && this.ask(...list, ...commits, '--', path).includes(blob);
  }

  /** A checkout writes the file and then the index, and that order still shows once the file has been unstaged. */
  isFrom(commits: string[], path: string): boolean {
    this.indexPath ??= this.ask('rev-parse', '--git-path', 'index');
    const [file, index] = [path, this.indexPath].map((each) => statOf(resolve(this.root, each))?.mtimeMs ?? NaN);
    const isStaged = this.indexed.get(path) === blobOf(this.now(path) ?? '');
    return (isStaged || file! <= index!) && this.isIn(commits, path);
  }

  remembers = (moment: number) => (this.history.snapshots[0]?.mark ?? Infinity) <= moment;

  uncommitted(): Record<string, Edit> {
    const isDocument = (path: string) => path.startsWith(`${this.feature}/`) && path.endsWith('.md');
    const edits = [...this.visible]
      .filter((path) => (this.head.has(path) ? this.isEdited(path) : isDocument(path)) && !this.isOurs(path))
      .map((path) => [path, { before: this.head.get(path) ?? null, after: this.now(path) }] as const);
    return Object.fromEntries(edits.filter(([, { before, after }]) => before !== after && after !== null));
  }

  /** Names the tree as last looked at. What came after the moment `needed` stays, and so do the `pinned` versions. */
  keep(occasion: string, needed: number, pinned: string[]): Snapshot {
    const pruned = this.history.keep(occasion, needed);
    this.save();
    if (pruned) this.objects.keepOnly([...this.history.allVersions(), ...pinned]);
    return this.history.snapshots.at(-1)!;
  }

  keepPast(name: string, moment: number): void {
    this.history.keepPast(name, moment);
    this.save();
  }

  get moment(): number {
    return this.history.moment;
  }

  now = (path: string) => this.history.now(path);
  at = (path: string, moment: number) => this.history.at(path, moment);
  versionsOf = (path: string, moment?: number) => this.history.versionsOf(path, moment);
  changedSince = (moment: number) => this.history.changedSince(moment).filter((path) => !this.isOurs(path));

  /** Several rules read the same contents, and what the repository lends costs a process each time. */
  text = cached((version: string) => this.objects.read(version)?.toString());

  isFresh(folder: string, moment: number): boolean {
    const stats = statOf(join(this.root, folder));
    return stats?.isDirectory() === true && stats.mtimeMs > moment;
  }

  kindOf(path: string): 'file' | 'folder' | undefined {
    const stats = statOf(join(this.root, this.real(path)));
    return stats ? (stats.isDirectory() ? 'folder' : 'file') : this.now(path) === null ? undefined : 'file';
  }

  private follow(path: string): string {
    // Accents may be stored composed or not, and a task list has them composed.
    const spelling = [path, path.normalize('NFD')].map((each) => join(this.root, each)).find(statOf);
    const inside = spelling && slashed(relative(realpathSync.native(this.root), realpathSync.native(spelling)));
    return inside && !isAbsolute(inside) && this.isInside(inside) ? inside : path;
  }
}
