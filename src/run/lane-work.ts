import { covers } from '../order/overlap.ts';
import { areAlike } from './standstill.ts';
import type { Edit, HeldTask, Lane, Report, RunState } from './state.ts';
import { isShown, type Tree } from './tree.ts';

/** A path, and the file that it leads to if it passes through a link. */
export const namesOf = (path: string, tree: Tree | undefined) => [...new Set([path, tree?.real(path) ?? path])];

export const isPattern = (path: string, tree: Tree | undefined) =>
  /\*|\/$/.test(path) || tree?.kindOf(path) === 'folder';

/** A file outside the repository, whose changes are not watched. */
export const isBeyond = (path: string, tree: Tree) =>
  path.startsWith('../') && tree.kindOf(path) === 'file' && tree.now(tree.real(path)) === null;

/** The single files that are a lane's while it has its hand. */
export function heldFiles(lane: Lane, tree: Tree | undefined): string[] {
  const named = lane.hand.flatMap(({ files }) => files).filter((path) => !isPattern(path, tree));
  return [...named, ...Object.keys(lane.claimed)].flatMap((path) => namesOf(path, tree));
}

const baseName = (path: string) => path.replace(/\/$/, '').split('/').at(-1)!;

/** A lane that names a path in its reason vouches for what is odd about it. The user is told. */
export const explains = ({ reason, failed }: Report, path: string) =>
  Object.keys(failed).length === 0 &&
  reason.split(/[\s,;:'"`()]+/).some((word) => baseName(word.replace(/\.$/, '')) === baseName(path));

/** Tools write such files by themselves, so they count only where a lane lists them one by one. */
export const isToolFile = (below: string) => /(?:^|\/)(?:\.|__)/.test(below);

/** What the tree shows of one lane's step. Paths match exactly here, unlike when tasks are ordered. */
export class LaneWork {
  /** The changed files that the lane lists. */
  readonly listed: string[];
  /** Those that it lists only by their folder, so that another lane or a tool may have made them. */
  readonly vague = new Set<string>();
  /** Folders that it lists, in which nothing but folders were made. Git cannot see those. */
  readonly folders: string[];
  /** What it lists, although no such change shows. */
  readonly phantoms: string[];
  /** The files that other lanes hold, or have changed during this step. */
  private readonly theirs: Set<string>;

  constructor(
    readonly state: RunState,
    readonly lane: Lane,
    touched: string[],
    readonly tree: Tree,
  ) {
    const { lanes, touches } = state.round!;
    const others = lanes.filter(({ id }) => id !== lane.id);
    this.theirs = new Set([
      ...others.flatMap((other) => heldFiles(other, tree)),
      ...touches.filter((touch) => touch.lane !== lane.id && touch.at > lane.base).map(({ path }) => path),
    ]);
    const changed = tree.changedSince(lane.base).filter((file) => isShown(tree, file));
    const meant = (path: string): string[] => {
      const exact = namesOf(path, tree).filter((name) => this.isChanged(name));
      if (exact.length > 0 || tree.kindOf(path) === 'file') return exact;
      const shortened = changed.filter((file) => file.endsWith(`/${path}`));
      const free = changed.filter((file) => !this.theirs.has(file) && this.isWithin(path, file, true));
      if (isPattern(path, tree)) for (const file of free) if (!touched.includes(file)) this.vague.add(file);
      return free.length > 0 ? free : shortened;
    };
    this.folders = touched.filter(
      (path) =>
        tree.isFresh(path, lane.base) && !changed.some((file) => file.startsWith(`${path.replace(/\/$/, '')}/`)),
    );
    this.listed = [...new Set(touched.flatMap(meant))];
    this.phantoms = touched.filter((path) => !isPattern(path, tree) && !isBeyond(path, tree) && !meant(path).length);
  }

  /** The moment from which a file's changes are this step's. */
  startOf(path: string): number {
    return this.lane.claimed[path] ?? this.lane.base;
  }

  editOf(path: string): Edit {
    return { before: this.tree.at(path, this.startOf(path)), after: this.tree.now(path) };
  }

  isChanged(path: string): boolean {
    const { before, after } = this.editOf(path);
    return before !== after;
  }

  /** Whether a file is in a folder or matches a glob. One that does not exist as written may lack its first folders. */
  private isWithin(pattern: string, file: string, byHandOnly = false): boolean {
    const start = pattern.includes('*') ? pattern.replace(/[^/]*\*.*/, '') : pattern.replace(/\/?$/, '/');
    const anchored = start !== '' && this.tree.kindOf(start) === 'folder';
    const at = anchored
      ? namesOf(start.slice(0, -1), this.tree).find((folder) => file.startsWith(`${folder}/`))?.length
      : `/${file}`.includes(`/${start}`) && `/${file}`.indexOf(`/${start}`) + start.length;
    if (typeof at !== 'number' || (pattern.includes('*') && !covers(pattern, file))) return false;
    return !(byHandOnly && isToolFile(file.slice(at)));
  }

  /** The changes that one path of a task stands for. */
  ofPath(path: string): string[] {
    const { tree, listed } = this;
    if (isPattern(path, tree)) {
      // What a tool leaves in a folder is no work, unless git shows nothing of that folder.
      const isIgnored = () => ![...tree.visible].some((other) => this.isWithin(path, other));
      return listed.filter((file) => this.isWithin(path, file) && (isShown(tree, file) || isIgnored()));
    }
    const exact = namesOf(path, tree).filter((name) => this.isChanged(name));
    if (exact.length > 0 || tree.kindOf(path)) return exact;
    // Lists leave out first folders, or add some. Where nothing is at the path, the lane says which file is meant.
    const only = (file: string) =>
      this.editOf(file).before !== null &&
      ![...tree.visible].some((other) => other !== file && baseName(other) === path);
    return listed.filter(
      (file) =>
        tree.visible.has(file) &&
        (file.endsWith(`/${path}`)
          ? this.mayLackFolders(path) && (path.includes('/') || only(file))
          : file.includes('/') && path.endsWith(`/${file}`)),
    );
  }

  /** A path whose first folder is at the top of the project is meant as it stands. */
  private mayLackFolders(path: string): boolean {
    return !path.includes('/') || !this.tree.kindOf(path.split('/')[0]!);
  }

  /** The changes that may be a task's: to its files or, if it names none, to any that its lane lists. */
  ofTask({ files }: HeldTask): string[] {
    return files.length > 0 ? [...new Set(files.flatMap((path) => this.ofPath(path)))] : this.listed;
  }

  /** Whether a change is explained by another task: one in the same step names the file, or another lane has it. */
  isAnothers(task: HeldTask, file: string): boolean {
    const takesIn = (other: HeldTask) =>
      other !== task && other.files.some((path) => !isPattern(path, this.tree) && this.ofPath(path).includes(file));
    return this.theirs.has(file) || this.lane.hand.some(takesIn);
  }

  /** What an attempt that was cut short or held back left for a task, if it is still there and more than layout. */
  carriedOver({ id }: HeldTask): string[] {
    const earlier = this.state.setbacks[id];
    if (!earlier || earlier.kind === 'failed' || earlier.kind === 'unchanged') return [];
    return earlier.files.filter((file) => !areAlike(this.tree, this.tree.now(file), earlier.before[file] ?? null));
  }

  /** The files that a task names and that are nowhere, not even under a longer path. */
  missing({ files }: HeldTask): string[] {
    const isDeeper = (path: string) =>
      this.mayLackFolders(path) &&
      [...this.tree.visible].some((file) => `/${file}/`.includes(`/${path.replace(/\/$/, '')}/`));
    return files.filter(
      (path) => !path.includes('*') && !this.tree.kindOf(path) && this.ofPath(path).length === 0 && !isDeeper(path),
    );
  }

  /** All that the lane answers for. */
  get files(): string[] {
    return [...new Set([...this.listed, ...this.lane.hand.flatMap((task) => this.ofTask(task))])];
  }
}
