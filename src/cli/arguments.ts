import { parseArgs } from 'node:util';
import { didYouMean, Refusal } from '../diagnostic.ts';
import { isFolder } from '../host/files.ts';
import { COMMON, type Verb } from './catalogue.ts';
import { usageOf } from './help.ts';
import type { Call } from './verb.ts';

export const misuse = (message: string, fix: string) => new Refusal({ code: 'bad-usage', message, fix });

export function parseArguments(name: string, verb: Verb, args: string[]): Omit<Call, 'command' | 'progress'> {
  const flags = { ...verb.flags, ...COMMON };
  const takesValue = (flag: string) => flags[flag]!.length === 2;
  const options = Object.fromEntries(
    Object.keys(flags).map((flag) => [flag, { type: takesValue(flag) ? ('string' as const) : ('boolean' as const) }]),
  );
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true, allowPositionals: true });
  const values: Record<string, string> = {};
  const switches = new Set<string>();
  for (const token of tokens) {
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
    else values[flag] = value;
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
  return { path, words, values, switches };
}
