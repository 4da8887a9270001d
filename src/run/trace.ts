import type { Edit, Version } from './state.ts';
import type { Tree } from './tree.ts';

/** An edit of fewer lines is often replaced outright by a later one, as a stub is. */
const SUBSTANTIAL = 4;

/**
 * How much of an edit a file still shows.
 * undone: the file is gone or as before, or it is the old text with other edits on top. replaced: nothing of the edit is left.
 */
export type Trace = 'whole' | 'undone' | 'replaced' | 'unclear';

/** Lines as their words alone, which is what a formatter leaves of them. */
function linesOf(tree: Tree, version: Version): string[] | undefined {
  const text = version === null ? '' : tree.text(version);
  return text?.split('\n').flatMap((line) => line.match(/[\p{L}\p{N}_]+/gu)?.join(' ') ?? []);
}

const share = <Item>(items: Item[], test: (item: Item) => boolean) => items.filter(test).length / items.length;
const wordsOf = (lines: string[]) => new Set(lines.flatMap((line) => line.split(' ')));

export function traceOf(tree: Tree, path: string, { before, after }: Edit): Trace {
  const version = tree.now(path);
  if (version === after) return 'whole';
  if (version === null || version === before) return 'undone';
  const [old, edited, now] = [before, after, version].map((each) => linesOf(tree, each));
  if (!old || !edited || !now) return 'unclear';
  const [oldLines, nowLines, running] = [new Set(old), new Set(now), ` ${now.join(' ')} `];
  // A formatter may have wrapped a line anew. Searching for that is too dear in a lockfile.
  const isThere = (line: string) => nowLines.has(line) || (now.length < 3000 && running.includes(` ${line} `));
  const added = edited.filter((line) => !oldLines.has(line));
  if (added.length === 0) return 'unclear';
  if (added.every(isThere)) return 'whole';
  const [oldWords, nowWords] = [wordsOf(old), wordsOf(now)];
  const brought = [...wordsOf(added)].filter((word) => !oldWords.has(word));
  // A rename changes every line, but few words.
  if (added.some(isThere) || !(share(brought, (word) => nowWords.has(word)) < 0.5)) return 'unclear';
  return added.length >= SUBSTANTIAL && share(old, isThere) >= 0.5 ? 'undone' : 'replaced';
}
