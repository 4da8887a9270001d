import { realpathSync } from 'node:fs';
import { isAbsolute, join, posix, relative, resolve } from 'node:path';
import * as v from 'valibot';
import { cached, once } from '../collections.ts';
import { readStored, slashed, statOf, writeText } from '../host/files.ts';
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

const placeOf = (root: string, name: string) => join(runsFolder(root), '.snapshots', name);

/** The branches that were last worked on are those that get checked out. */
const MOST_TIPS = 200;

/** A project's working tree and its snapshots. It only reads the repository. Use it under the project's lock. */
export class Workspace extends History implements Tree {
  readonly objects: Objects;
  visible: ReadonlySet<string> = new Set();
  private indexed: ReadonlyMap<string, string | undefined> = new Map();
  private imported: boolean;
  /** The files of the latest commit. */
  readonly head = once(() => versionsIn(this.root, 'HEAD'));
  private readonly prefix = once(() => prefixOf(this.root));
  private readonly indexPath = once(() => this.ask('rev-parse', '--git-path', 'index'));
  private readonly unstaged = once(() => unstagedFiles(this.root));
  /** Links may have changed, so each look begins this anew. */
  real = (path: string) => this.follow(path);

  constructor(
    readonly root: string,
    protected override isOurs: (path: string) => boolean,
    /** The feature's folder. */
    private readonly feature: string,
  ) {
    const fix = 'Make sure that no subagent is running and delete it; only the snapshots are lost.';
    super(readStored(storedSchema, placeOf(root, 'history.json'), fix, 500));
    this.objects = new Objects(placeOf(root, 'objects'), root);
    this.imported = this.moment === 0 && importReleased(root, this, this.objects, () => this.save());
  }

  /** Looks at every file that git does not ignore, and at `paths` even if it does. */
  look(paths: string[]): void {
    this.indexed = listFiles(this.root);
    this.visible = new Set(this.indexed.keys());
    this.real = cached((path) => this.follow(path));
    const files = paths.filter((path) => !path.includes('*')).flatMap((path) => [path, this.real(path)]);
    scan(this, new Set(files.filter((path) => this.isInside(path))), this.imported);
    this.imported = false;
    this.save();
  }

  /** What lies beyond the repository is never copied, and so never put back or deleted either. */
  private isInside(path: string): boolean {
    return !path.includes('..') || !/^\.\.(?:\/|$)/.test(posix.join(this.prefix(), path));
  }

  save(): void {
    if (this.dirty) writeText(placeOf(this.root, 'history.json'), JSON.stringify(this));
    this.dirty = false;
  }

  /** Whether a file may differ from the latest commit, as git sees it. */
  private isEdited(path: string): boolean {
    return this.unstaged().has(path) || this.indexed.get(path) !== blobOf(this.head().get(path) ?? '');
  }

  /** The committed version of a file that git vouches is unchanged. */
  lent = (path: string) => (this.isEdited(path) ? undefined : this.head().get(path));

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
    return blob !== '' && this.blobsIn(commits, path).includes(blob);
  }

  private blobsIn(commits: string[], path: string): string[] {
    const list = ['--literal-pathspecs', 'rev-list', '--objects', '--no-walk', '--sparse', '--ignore-missing'];
    const rows = this.ask(...list, ...commits, '--', path).split('\n');
    return rows.filter((row) => row.endsWith(posix.basename(path))).map((row) => row.split(' ')[0]!);
  }

  offeredSince(commits: string[], path: string, moment: number): string[] {
    const isIndexNewer = (statOf(resolve(this.root, this.indexPath()))?.mtimeMs ?? 0) > moment;
    return isIndexNewer && commits.length > 0 ? this.blobsIn(commits, path) : [];
  }

  /** A checkout writes the file and then the index, and that order still shows once the file has been unstaged. */
  isFrom(commits: string[], path: string): boolean {
    const [file, index] = [path, this.indexPath()].map((each) => statOf(resolve(this.root, each))?.mtimeMs ?? NaN);
    const isStaged = this.indexed.get(path) === blobOf(this.now(path) ?? '');
    return (isStaged || file! <= index!) && this.isIn(commits, path);
  }

  remembers = (moment: number) => (this.snapshots[0]?.mark ?? Infinity) <= moment;

  uncommitted(): Record<string, Edit> {
    const isDocument = (path: string) => path.startsWith(`${this.feature}/`) && path.endsWith('.md');
    const edits = [...this.visible]
      .filter((path) => (this.head().has(path) ? this.isEdited(path) : isDocument(path)) && !this.isOurs(path))
      .map((path) => [path, { before: this.head().get(path) ?? null, after: this.now(path) }] as const);
    return Object.fromEntries(edits.filter(([, { before, after }]) => before !== after && after !== null));
  }

  /** Names the tree as last looked at. What came after the moment `needed` stays, and so do the `pinned` versions. */
  snapshot(occasion: string, needed: number, pinned: string[]): Snapshot {
    const pruned = this.keep(occasion, needed);
    this.save();
    if (pruned) this.objects.keepOnly([...this.allVersions(), ...pinned]);
    return this.snapshots.at(-1)!;
  }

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
