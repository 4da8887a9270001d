import { posix } from 'node:path';
import { parse } from 'shell-quote';
import type { Check } from '../settings/schema.ts';

export interface Program {
  words: string[];
  /** From the project root. */
  folder: string;
  env: Record<string, string>;
}

/** The programs that a check runs in turn. It may use `&&`, `cd` and `NAME=value`; anything more needs a shell, and gives none. */
export function programsOf({ run, in: start = '.' }: Check): Program[] | undefined {
  if (Array.isArray(run)) return [{ words: run, folder: start, env: {} }];
  if (/[$`\\\n]/.test(run.replace(/'[^']*'/g, ''))) return undefined;
  const commands: string[][] = [[]];
  for (const token of parse(run)) {
    if (typeof token === 'string') commands.at(-1)!.push(token);
    else if ('op' in token && token.op === '&&') commands.push([]);
    else return undefined;
  }
  let folder = start;
  const programs = commands.flatMap((all): Program[] => {
    const first = all.findIndex((word) => !/^\w+=/.test(word));
    const words = first < 0 ? [] : all.slice(first);
    const env = Object.fromEntries(all.slice(0, first).map((pair) => pair.split(/=(.*)/s, 2)));
    if (words[0] !== 'cd' || words.length !== 2) return [{ words, folder, env }];
    folder = posix.isAbsolute(words[1]!) ? words[1]! : posix.join(folder, words[1]!);
    return [];
  });
  return programs.length > 0 && programs.every(({ words }) => words.length > 0) ? programs : undefined;
}

const textOf = ({ run }: Check) => [run].flat().join(' ');

/** It only reads the source, so later checks need not wait for it. A wrong no only costs time. */
export const onlyReads = (check: Check) =>
  /lint|type-?check|--noEmit|--check\b|:check\b|\b(?:mypy|pyright|vet)\b/.test(textOf(check)) &&
  !/--(?:fix|write)|:fix|&&/.test(textOf(check));

/** Later checks may use what it makes, so it is never put behind them. */
export const builds = (check: Check) =>
  /build|compile|bundle|generate|install|migrate|\b(?:tsc|make)\b/.test(textOf(check));
