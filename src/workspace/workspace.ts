import { realpathSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import * as v from 'valibot';
import { parseStored, readIfThere, slashed, statOf, writeText } from '../host/files.ts';
import { runsFolder } from '../host/project.ts';
import type { Edit } from '../run/state.ts';
import type { Tree } from '../run/tree.ts';
import { History, type Snapshot, type StoredHistory } from './history.ts';
import { committedFiles, listFiles } from './listing.ts';
import { Objects } from './objects.ts';
import { dropReleasedRefs, importReleased } from './released-snapshots.ts';
import { scan } from './scan.ts';

/** Its entries are too many to check one by one at every step. */
const storedSchema = v.custom<StoredHistory>((value) =>
  ['files', 'changes', 'snapshots'].every((key) => Array.isArray(Reflect.get(Object(value), key))),
);

/** A project's working tree and its snapshots. It only reads the repository. Use it under the project's lock. */
export class Workspace implements Tree {
  readonly history: History;
  readonly objects: Objects;
  visible: ReadonlySet<string> = new Set();
  private readonly path: string;
  private imported = false;
  private committed: ReturnType<typeof committedFiles> | undefined;
  private readonly realPaths = new Map<string, string>();

  /** `isOurs` tells the files that the loop itself writes. They are kept, but are nobody's change. */
  constructor(
    readonly root: string,
    private readonly isOurs: (path: string) => boolean,
  ) {
    const folder = join(runsFolder(root), '.snapshots');
    this.path = join(folder, 'history.json');
    this.objects = new Objects(join(folder, 'objects'), root);
    const text = readIfThere(this.path, 500);
    const fix = 'Make sure that no subagent is running and delete it; only the snapshots are lost.';
    this.history = new History(text === undefined ? undefined : parseStored(storedSchema, text, this.path, fix));
    if (text !== undefined) return;
    const refs = importReleased(root, this.history, this.objects);
    if (refs === undefined) return;
    this.imported = true;
    this.save();
    dropReleasedRefs(root, refs);
  }

  /** Looks at every file that git does not ignore, and at `paths` even if it does. */
  look(paths: string[]): void {
    this.visible = new Set(listFiles(this.root));
    this.realPaths.clear();
    const watched = new Set(paths.filter((path) => !path.includes('*')).flatMap((path) => [path, this.real(path)]));
    const lent = (path: string) => {
      const { versions, edited, unsure } = this.committedFiles();
      return edited.has(path) || unsure.has(path) ? undefined : versions.get(path);
    };
    const { root, history, objects, visible, imported } = this;
    scan({ root, history, objects, visible, watched, lent, imported });
    this.imported = false;
    this.save();
  }

  private save(): void {
    if (this.history.dirty) writeText(this.path, JSON.stringify(this.history));
    this.history.dirty = false;
  }

  committedFiles() {
    this.committed ??= committedFiles(this.root);
    return this.committed;
  }

  /** The edits to committed files that are in no commit, and likewise the documents in a feature's folder. */
  uncommitted(feature: string): Record<string, Edit> {
    const { versions, edited } = this.committedFiles();
    const documents = [...this.visible].filter((path) => path.startsWith(`${feature}/`) && path.endsWith('.md'));
    const edits = [
      ...[...edited].filter((path) => versions.has(path)),
      ...documents.filter((path) => !versions.has(path)),
    ]
      .filter((path) => !this.isOurs(path))
      .map((path) => [path, { before: versions.get(path) ?? null, after: this.now(path) }] as const);
    return Object.fromEntries(edits.filter(([, { before, after }]) => before !== after && after !== null));
  }

  /** Names the tree as last looked at. What came after the mark `needed` stays, and so do the `pinned` versions. */
  keep(occasion: string, needed: number, pinned: string[]): Snapshot {
    const pruned = this.history.keep(occasion, needed);
    this.save();
    if (pruned) this.objects.keepOnly([...this.history.allVersions(), ...pinned]);
    return this.history.snapshots.at(-1)!;
  }

  get mark(): number {
    return this.history.mark;
  }

  now = (path: string) => this.history.now(path);
  at = (path: string, mark: number) => this.history.at(path, mark);
  versionsOf = (path: string, mark?: number) => this.history.versionsOf(path, mark);
  changedSince = (mark: number) => this.history.changedSince(mark).filter((path) => !this.isOurs(path));
  text = (version: string) => this.objects.read(version)?.toString();

  isFresh(folder: string, mark: number): boolean {
    const stats = statOf(join(this.root, folder));
    return stats?.isDirectory() === true && stats.mtimeMs > mark;
  }

  kindOf(path: string): 'file' | 'folder' | undefined {
    const stats = statOf(join(this.root, this.real(path)));
    return stats ? (stats.isDirectory() ? 'folder' : 'file') : this.now(path) === null ? undefined : 'file';
  }

  real(path: string): string {
    if (!this.realPaths.has(path)) {
      // Accents may be stored composed or not, and a task list has them composed.
      const spelling = [path, path.normalize('NFD')].map((each) => join(this.root, each)).find(statOf);
      const inside = spelling && slashed(relative(realpathSync.native(this.root), realpathSync.native(spelling)));
      this.realPaths.set(path, inside && !isAbsolute(inside) ? inside : path);
    }
    return this.realPaths.get(path)!;
  }
}
