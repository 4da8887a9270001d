import type { Edit, Version } from './state.ts';
import type { Tree } from './tree.ts';

/** An edit of fewer lines is often replaced outright by a later one, as a stub is. */
const SUBSTANTIAL = 4;

/**
 * How much of an edit a file still shows.
 * undone: the file is gone, as before or reset, or nothing is left of a substantial edit. replaced: nothing is left of a small one.
 */
export type Trace = 'whole' | 'undone' | 'replaced' | 'unclear';

const WORD = /[\p{L}\p{N}_]+/gu;
const WORD_OR_SIGN = /[\p{L}\p{N}_]+|[^\s;,'"]/gu;

/** The lines that have words. By default as their words alone, which is what any formatter leaves of them. */
function linesOf(tree: Tree, version: Version, token = WORD): string[] | undefined {
  const text = version === null ? '' : tree.text(version);
  return text?.split('\n').flatMap((line) => (line.search(WORD) < 0 ? [] : line.match(token)!.join(' ')));
}

const share = <Item>(items: Item[], test: (item: Item) => boolean) => items.filter(test).length / items.length;
const wordsOf = (lines: string[]) => new Set(lines.flatMap((line) => line.split(' ')));

/** A test for whether some contents have a line. A formatter may have wrapped it anew, which is too dear to seek in a lockfile. */
export function finderIn(lines: string[]): (line: string) => boolean {
  const [whole, running] = [new Set(lines), ` ${lines.join(' ')} `];
  return (line) => whole.has(line) || (lines.length < 3000 && running.includes(` ${line} `));
}

/** The lines that are in `after` and not in `before`. None if either was not kept. */
export function linesAdded(tree: Tree, { before, after }: Edit): string[] {
  if (before === after) return [];
  const [old, edited] = [before, after].map((version) => linesOf(tree, version, WORD_OR_SIGN));
  const wasThere = finderIn(old ?? []);
  return old && edited ? edited.filter((line) => !wasThere(line)) : [];
}

/** Whether a file is back at a commit that came while the edit was being made, and whose lines so seem part of the edit. */
function isResetMidway(tree: Tree, path: string, { before, after }: Edit): boolean {
  const versions = tree.versionsOf(path);
  const earlier = versions.slice(0, Math.max(0, versions.indexOf(after)));
  return earlier.includes(tree.now(path), earlier.indexOf(before) + 1) && tree.now(path) === tree.committed(path);
}

export function traceOf(tree: Tree, path: string, { before, after }: Edit): Trace {
  const version = tree.now(path);
  if (version === after) return 'whole';
  if (version === null || version === before) return 'undone';
  const [old, edited, now] = [before, after, version].map((each) => linesOf(tree, each));
  if (!old || !edited || !now) return 'unclear';
  const [oldLines, isThere] = [new Set(old), finderIn(now)];
  const added = edited.filter((line) => !oldLines.has(line));
  if (added.length === 0) return 'unclear';
  if (added.every(isThere)) return 'whole';
  if (isResetMidway(tree, path, { before, after })) return 'undone';
  const [oldWords, nowWords] = [wordsOf(old), wordsOf(now)];
  const brought = [...wordsOf(added)].filter((word) => !oldWords.has(word));
  // A rename changes every line, but few words.
  if (added.some(isThere) || !(share(brought, (word) => nowWords.has(word)) < 0.5)) return 'unclear';
  return added.length >= SUBSTANTIAL ? 'undone' : 'replaced';
}
