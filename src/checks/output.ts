import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { posix } from 'node:path';
import { unescape as decoded } from 'node:querystring';
import { stripVTControlCharacters } from 'node:util';
import { holdsTests } from '../read/path-words.ts';
import type { CheckResult } from '../run/state.ts';

/** Finds the part of a check's output that matters. The output may be of any size, so it is read in pieces. */

const PIECE = 1024 * 1024;
const [MOST_SHOWN, LONGEST_LINE, TAIL] = [6000, 400, 1500];
const [LINES_BEFORE, LINES_AFTER] = [3, 14];

/** Lines that name a file only to say that it is run, passes or is skipped, or to give its coverage. */
const ALL_IS_WELL = [
  /^\W*?(?:[✓✔√↓▶]|(?:PASS(?:ED)?|SKIP(?:PED)?|ok|Running|Subtest:|std(?:out|err) \|)\s)/,
  /^[>$] (?!\s*\d+ \|)|\s(?:PASSED|SKIPPED|XFAIL)(?: \(.*\))?\s*(?:\[.*)?$|\.\.\. (?:ok|ignored)$|\.py [.sx]+\s*(?:\[.*)?$/,
  /^\s*\S+[\s|]+[\d.]+[\s|]+[\d.]+[\s|]+\d[\d\s|.,%>-]*$/,
];
/** A runner that says this of one file says something of each. */
const LISTS_A_FILE = /^\W*?(?:[✓✔√]|PASS\s)|\.py(?: [.sx]+\s*(?:\[.*)?$|::.* PASSED)/;
const NO_TESTS =
  /\bno tests? (?:files? )?(?:found|ran|were|to run|executed|is available)|\[no test files|^\W*tests 0$|\b(?:ran|running|collected) 0 (?:tests|items)|^\s*0 (?:passing|examples)|\btests run: 0\b/im;
const SOME_TESTS = /\b[1-9]\d* (?:tests? )?pass|^ok\s(?!.*\[no tests)|^\W*pass [1-9]|\btests run: [1-9]/im;

export interface Place {
  root: string;
  /** Where the check ran, from the root. */
  folder: string;
}

/**
 * Which of some files a text names. Tools give paths from any folder, absolute, or with backslashes, so a path is
 * matched from its end, for as long as it agrees. A tie goes to the file that it leads to from the check's own folder,
 * or else to those below that.
 */
function finderOf(files: string[], { root, folder }: Place) {
  const byName = new Map<string, string[]>();
  for (const file of files)
    for (const name of new Set([posix.basename(file), encodeURI(posix.basename(file))]))
      byName.set(name, [...(byName.get(name) ?? []), file]);
  const escaped = [...byName.keys()].map((name) => name.replace(/[^\w-]/g, '\\$&'));
  const names = new RegExp(`(?<![\\w.-])(?:${escaped.join('|') || '(?!)'})(?![\\w-]|\\.\\w)`, 'g');
  const agreement = (before: string, file: string) => {
    const parts = posix.dirname(posix.join(root.replaceAll('\\', '/'), file)).split('/');
    let [rest, depth] = [before, 0];
    for (; parts.length > 0 && rest.endsWith(`${parts.at(-1)}/`); depth++)
      rest = rest.slice(0, -parts.pop()!.length - 1);
    // What is left of the printed path must not lead somewhere else.
    const isElsewhere = parts.length > 0 && /[\w-]\/?$/.test(rest);
    const isExact = posix.join(folder, before.slice(rest.search(/(?:\.\.\/)*$/)), posix.basename(file)) === file;
    return isElsewhere ? -1 : 3 * depth + (isExact ? 2 : Number(folder === '.' || file.startsWith(`${folder}/`)));
  };
  return {
    mayName: (text: string) => text.search(names) >= 0,
    namedIn: (line: string): string[] =>
      [...line.matchAll(names)].flatMap((match) => {
        const before = decoded(line.slice(0, match.index)).replace(/\\+/g, '/');
        const candidates = byName.get(match[0])!;
        const scores = candidates.map((file) => agreement(before, file));
        return candidates.filter((_, at) => scores[at]! >= Math.max(0, ...scores));
      }),
  };
}

const plain = (text: string) => stripVTControlCharacters(text).replace(/\r\n?/g, '\n');

/** What is shown of the output goes to other agents and into the page, and tools print their environment and addresses. */
function withoutSecrets(text: string): string {
  const secrets = Object.entries(process.env).flatMap(([name, value = '']) =>
    /PASS(?:WORD|WD)?$|SECRET|TOKEN$|_KEY$/i.test(name) && value.length >= 6 ? [value] : [],
  );
  return secrets
    .reduce((rest, secret) => rest.replaceAll(secret, '…'), text)
    .replace(/(:\/\/[^\s:/@]*:)[^\s/]+@/g, '$1…@');
}

const clipped = (line: string) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line);

/** `files` are those that the run has written. */
export function digestOf(
  path: string,
  hasPassed: boolean,
  files: string[],
  place: Place,
): Pick<CheckResult, 'output' | 'named' | 'found_no_tests' | 'ran'> {
  const log = openSync(path, 'r');
  const { size } = fstatSync(log);
  const buffer = Buffer.alloc(PIECE + LONGEST_LINE);
  // Pieces overlap, so that no path is cut in two.
  const pieceAt = (start: number) => buffer.toString('utf8', 0, readSync(log, buffer, 0, buffer.length, start));
  const end = withoutSecrets(plain(pieceAt(Math.max(0, size - 64_000)))).trimEnd();
  const named: Record<string, string> = {};
  const finder = finderOf(files, place);
  for (let start = 0; start < size && !hasPassed; start += PIECE) {
    const piece = plain(pieceAt(start));
    if (finder.mayName(piece)) collect(piece.split('\n'), finder.namedIn, named);
  }
  const lines = size <= PIECE ? plain(pieceAt(0)).split('\n').map(clipped) : [];
  const testsIn = (some: string[]) => [...new Set(some.flatMap(finder.namedIn))].filter(holdsTests);
  const ran = testsIn(lines.filter((line) => LISTS_A_FILE.test(line))).length > 0 ? testsIn(lines) : undefined;
  closeSync(log);
  if (hasPassed) return { output: '', named, ran, found_no_tests: NO_TESTS.test(end) && !SOME_TESTS.test(end) };
  const parts = [...new Set(Object.values(named))].map((part, _, all) =>
    part.slice(0, (MOST_SHOWN - TAIL) / all.length),
  );
  const output =
    size <= 64_000 && end.length <= MOST_SHOWN
      ? end
      : [...parts, end.slice(parts.length > 0 ? -TAIL : -MOST_SHOWN)].join('\n…\n');
  return { output, named, ran, found_no_tests: false };
}

/** Adds to each file's text the lines around those that name it. */
function collect(lines: string[], namedIn: (line: string) => string[], named: Record<string, string>): void {
  const shownUntil = new Map<string, number>();
  for (const [at, whole] of lines.entries()) {
    const line = whole.slice(0, 10 * LONGEST_LINE);
    for (const file of namedIn(line)) {
      if ((named[file]?.length ?? 0) > MOST_SHOWN || ALL_IS_WELL.some((form) => form.test(line))) continue;
      const from = Math.max(at - LINES_BEFORE, shownUntil.get(file) ?? 0);
      const gap = named[file] && from !== shownUntil.get(file) ? '…\n' : '';
      shownUntil.set(file, at + LINES_AFTER);
      const around = lines.slice(from, at + LINES_AFTER).map((each) => `${clipped(withoutSecrets(each))}\n`);
      named[file] = (named[file] ?? '') + gap + around.join('');
    }
  }
}
