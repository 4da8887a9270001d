import { parseArgs } from 'node:util';
import { didYouMean, misuse } from '../diagnostic.ts';
import { isFolder } from '../host/files.ts';
import type { Call } from '../verbs/verb.ts';
import { COMMON, type Verb } from './catalogue.ts';
import { usageOf } from './help.ts';

export function parseArguments(
  name: string,
  verb: Verb,
  args: string[],
): Omit<Call, 'command' | 'commandFrom' | 'progress'> {
  const flags = { ...verb.flags, ...COMMON };
  const takesValue = (flag: string) => flags[flag]!.length === 2;
  const takesSeveral = (flag: string) => flags[flag]![0].endsWith('…');
  const options = Object.fromEntries(
    Object.keys(flags).map((flag) => [flag, { type: takesValue(flag) ? ('string' as const) : ('boolean' as const) }]),
  );
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true, allowPositionals: true });
  const values: Record<string, string> = {};
  const switches = new Set<string>();
  const lists: Record<string, string[]> = {};
  const positionals: string[] = [];
  const sequence: Call['sequence'] = [];
  /** A flag that takes several values takes all the words that follow it. */
  let open: string | undefined;
  for (const token of tokens) {
    if (token.kind !== 'positional') open = undefined;
    else if (open) sequence.push([open, token.value]);
    else positionals.push(token.value);
    if (token.kind !== 'option') continue;
    const { name: flag, rawName, value } = token;
    if (!Object.hasOwn(flags, flag)) {
      const known = Object.keys(flags).map((other) => `--${other}`);
      throw misuse(
        `${name} has no flag ${rawName}.`,
        `${didYouMean(rawName, known)}Its flags are ${known.join(', ')}.`,
      );
    }
    if (!takesValue(flag) && value !== undefined) throw misuse(`${rawName} takes no value.`, `Write only ${rawName}.`);
    if (!takesValue(flag)) switches.add(flag);
    else if (!value || value.startsWith('--'))
      throw misuse(`${rawName} needs a value.`, `Write ${rawName} ${flags[flag]![0]}.`);
    else {
      sequence.push([flag, value]);
      if (takesSeveral(flag)) open = flag;
    }
  }
  for (const [flag, value] of sequence) {
    if (!takesSeveral(flag)) values[flag] = value;
    else if (lists[flag]) lists[flag].push(value);
    else lists[flag] = [value];
  }
  if (!['text', 'json'].includes(values.format ?? 'text'))
    throw misuse(`There is no format ${values.format}.`, 'Use text or json.');

  const [first] = positionals;
  const isPath = (word: string) => {
    if (!verb.words) return true;
    // Files to restore may have any name, so only the plan or the task list counts as the path there.
    if (verb.words.includes('FILE')) return /(?:^|[\\/])(?:schedule\.json|tasks\.md)$/.test(word);
    return /[\\/]|\.(?:md|json)$/i.test(word) || isFolder(word);
  };
  const path = verb.path && first !== undefined && isPath(first) ? first : undefined;
  const words = positionals.slice(path === undefined ? 0 : 1);
  if (words.length > 0 && !verb.words)
    throw misuse(`${name} does not take the argument ${words[0]}.`, `Usage: ${usageOf(name, verb)}`);
  return { path, words, values, lists, sequence, switches };
}
