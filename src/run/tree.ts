import type { Edit, Version } from './state.ts';

/** The working tree and its history, as just looked at. Paths are from the project root. */
export interface Tree {
  readonly moment: number;
  now(path: string): Version;
  at(path: string, moment: number): Version;
  /** What a file has been, oldest first: from a moment on, or as far back as is known. */
  versionsOf(path: string, moment?: number): Version[];
  changedSince(moment: number): string[];
  /** The files that git does not ignore. */
  readonly visible: ReadonlySet<string>;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** Whether a folder was made, or had an entry made in it, after a moment. */
  isFresh(folder: string, moment: number): boolean;
  /** Where a path leads, past symbolic links. */
  real(path: string): string;
  /** Undefined if the contents were not kept. */
  text(version: string): string | undefined;
  /** Whether the history still reaches back to a moment. */
  remembers(moment: number): boolean;
  /** What a commit, by default the latest, has at a path. */
  committed(path: string, commit?: string): Version;
  /** The edits to committed files that are in no commit, and likewise the documents in a feature's folder. */
  uncommitted(): Record<string, Edit>;
  /** The latest commit, and then those that branches and tags point at. */
  tips(): string[];
  /** Whether one of some commits has the file as it is now. */
  isIn(commits: string[], path: string): boolean;
  /** Whether git has checked the file out, as it is now, from one of some commits. */
  isFrom(commits: string[], path: string): boolean;
  /** What some commits have at a path, if git may have checked anything out after a moment. */
  offeredSince(commits: string[], path: string, moment: number): string[];
}

/** Whether git shows a file, or it is gone. What git ignores is mostly a tool's output. */
export const isShown = (tree: Tree, path: string) => tree.visible.has(path) || tree.now(path) === null;

/** The edits to those of some files that changed between two moments. */
export function editsBetween(tree: Tree, paths: string[], from: number, to = tree.moment): Record<string, Edit> {
  const edits = paths.map((path) => [path, { before: tree.at(path, from), after: tree.at(path, to) }] as const);
  return Object.fromEntries(edits.filter(([, { before, after }]) => before !== after));
}

/** A version without its sign for an executable or a link. */
export const blobOf = (version: string) => version.replace(/\+x$|@$/, '');
