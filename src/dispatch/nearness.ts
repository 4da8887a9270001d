import type { BoardTask } from './board.ts';

/** A path and the folders above it. */
function placesOf(file: string): string[] {
  const places = [file];
  for (let end = file.indexOf('/'); end > 0; end = file.indexOf('/', end + 1)) places.push(file.slice(0, end));
  return places;
}

const folderOf = (file: string) => file.slice(0, file.lastIndexOf('/') + 1);

/** Tells how many parts of its path one of a task's files shares with a known file. */
export function nearnessTo(known: readonly string[]): (task: BoardTask) => number {
  const places = new Set(known.flatMap(placesOf));
  return ({ files }) => Math.max(0, ...files.map((file) => placesOf(file).filter((place) => places.has(place)).length));
}

/** Tells whether a task writes only in folders that hold a known file. */
export function besides(known: readonly string[]): (task: BoardTask) => boolean {
  const folders = new Set(known.map(folderOf));
  return ({ files }) => files.length > 0 && files.every((file) => folders.has(folderOf(file)));
}
