import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { CheckResult } from '../run/state.ts';

/** Finds the part of a check's output that matters. The output may be of any size, so it is read in pieces. */

const PIECE = 1024 * 1024;
const [MOST_SHOWN, LONGEST_LINE, TAIL] = [6000, 400, 1500];
const [LINES_BEFORE, LINES_AFTER] = [3, 14];

/** Lines that name a file only to say that all is well with it, or to give its coverage. */
const ALL_IS_WELL =
  /^\W*?(?:[✓✔√]|PASS(?:ED)?\b|ok\b)|\bPASSED\b|\.py \.+\s|\|.*\d\s*\|| \d+%\s*$|^\s*std(?:out|err) \|/;
const NO_TESTS =
  /\bno tests? (?:files? )?(?:found|ran|were|to run)|\[no test files|^\W*tests 0$|\b(?:ran|running|collected) 0 (?:tests|items)|^\s*0 passing/im;
const SOME_TESTS = /\b[1-9]\d* (?:tests? )?pass|^ok\s|^\W*pass [1-9]/im;

export interface Place {
  root: string;
  /** Where the check ran, from the root. */
  folder: string;
}

/**
 * Which of some files a text names. Tools give paths from any folder, absolute, or with backslashes, so a path is
 * matched from its end, for as long as it agrees. A tie goes to the files below the check's own folder.
 */
export function finderOf(files: string[], { root, folder }: Place) {
  const byName = new Map<string, string[]>();
  for (const file of files) byName.set(posix.basename(file), [...(byName.get(posix.basename(file)) ?? []), file]);
  const escaped = [...byName.keys()].map((name) => name.replace(/[^\w-]/g, '\\$&'));
  const names = new RegExp(`(?<![\\w.-])(?:${escaped.join('|') || '(?!)'})(?![\\w-]|\\.\\w)`, 'g');
  const agreement = (before: string, file: string) => {
    const parts = posix.dirname(posix.join(root.replaceAll('\\', '/'), file)).split('/');
    let [rest, depth] = [before, 0];
    for (; parts.length > 0 && rest.endsWith(`${parts.at(-1)}/`); depth++)
      rest = rest.slice(0, -parts.pop()!.length - 1);
    // What is left of the printed path must not lead somewhere else.
    const isElsewhere = parts.length > 0 && /[\w-]\/?$/.test(rest);
    return isElsewhere ? -1 : 2 * depth + Number(folder === '.' || file.startsWith(`${folder}/`));
  };
  return {
    mayName: (text: string) => text.search(names) >= 0,
    namedIn: (line: string): string[] =>
      [...line.matchAll(names)].flatMap((match) => {
        const before = line.slice(0, match.index).replace(/\\+/g, '/').replaceAll('%20', ' ');
        const candidates = byName.get(match[0])!;
        const scores = candidates.map((file) => agreement(before, file));
        return candidates.filter((_, at) => scores[at]! >= Math.max(0, ...scores));
      }),
  };
}

const plain = (text: string) => stripVTControlCharacters(text).replace(/\r\n?/g, '\n');
const clipped = (line: string) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line);

/** `files` are those that the run has written. */
export function digestOf(
  path: string,
  hasPassed: boolean,
  files: string[],
  place: Place,
): Pick<CheckResult, 'output' | 'named' | 'found_no_tests'> {
  const log = openSync(path, 'r');
  const { size } = fstatSync(log);
  const buffer = Buffer.alloc(PIECE + LONGEST_LINE);
  // Pieces overlap, so that no path is cut in two.
  const pieceAt = (start: number) => buffer.toString('utf8', 0, readSync(log, buffer, 0, buffer.length, start));
  const end = plain(pieceAt(Math.max(0, size - 64_000))).trimEnd();
  const named: Record<string, string> = {};
  const finder = finderOf(files, place);
  for (let start = 0; start < size && !hasPassed; start += PIECE) {
    const piece = plain(pieceAt(start));
    if (finder.mayName(piece)) collect(piece.split('\n'), finder.namedIn, named);
  }
  closeSync(log);
  if (hasPassed) return { output: '', named, found_no_tests: NO_TESTS.test(end) && !SOME_TESTS.test(end) };
  const parts = [...new Set(Object.values(named))].map((part, _, all) =>
    part.slice(0, (MOST_SHOWN - TAIL) / all.length),
  );
  const output =
    size <= 64_000 && end.length <= MOST_SHOWN
      ? end
      : [...parts, end.slice(parts.length > 0 ? -TAIL : -MOST_SHOWN)].join('\n…\n');
  return { output, named, found_no_tests: false };
}

/** Adds to each file's text the lines around those that name it. */
function collect(lines: string[], namedIn: (line: string) => string[], named: Record<string, string>): void {
  const shownUntil = new Map<string, number>();
  for (const [at, whole] of lines.entries()) {
    const line = whole.slice(0, 10 * LONGEST_LINE);
    for (const file of namedIn(line)) {
      if (ALL_IS_WELL.test(line) || (named[file]?.length ?? 0) > MOST_SHOWN) continue;
      const from = Math.max(at - LINES_BEFORE, shownUntil.get(file) ?? 0);
      const gap = named[file] && from !== shownUntil.get(file) ? '…\n' : '';
      shownUntil.set(file, at + LINES_AFTER);
      named[file] =
        (named[file] ?? '') +
        gap +
        lines
          .slice(from, at + LINES_AFTER)
          .map((each) => `${clipped(each)}\n`)
          .join('');
    }
  }
}
