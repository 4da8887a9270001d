import type { Version } from './state.ts';

/** The working tree and its history, as just looked at. Paths are from the project root. */
export interface Tree {
  readonly mark: number;
  now(path: string): Version;
  at(path: string, mark: number): Version;
  /** What a file has been, oldest first: from a mark on, or as far back as is known. */
  versionsOf(path: string, mark?: number): Version[];
  changedSince(mark: number): string[];
  /** The files that git does not ignore. */
  readonly visible: ReadonlySet<string>;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** Whether a folder was made, or had an entry made in it, after a mark. */
  isFresh(folder: string, mark: number): boolean;
  /** Where a path leads, past symbolic links. */
  real(path: string): string;
  /** Undefined if the contents were not kept. */
  text(version: string): string | undefined;
}
