import { parseArgs } from 'node:util';
import { didYouMean, misuse } from '../diagnostic.ts';
import { isFolder } from '../host/files.ts';
import type { Call } from '../verbs/verb.ts';
import { COMMON, type Verb } from './catalogue.ts';
import { usageOf } from './help.ts';

type Arguments = Omit<Call, 'command' | 'commandFrom'>;

/** Whether a verb's first argument is its path, and not an id or a file to restore, which may have any name. */
function isPath({ words }: Verb, word: string): boolean {
  if (words?.includes('FILE')) return /(?:^|[\\/])(?:schedule\.json|tasks\.md)$/.test(word);
  return !words || /[\\/]|\.(?:md|json)$/i.test(word) || isFolder(word);
}

export function parseArguments(name: string, verb: Verb, args: string[]): Arguments | 'help' {
  const flags = Object.entries({ ...verb.flags, ...COMMON });
  const known = flags.map(([flag]) => `--${flag}`);
  const takes = new Map(flags.flatMap(([flag, help]) => (help.length === 2 ? [[`--${flag}`, help[0]]] : [])));
  if (args.some((arg, at) => /^(?:--help|-h)$/.test(arg) && takes.get(args[at - 1]!) !== 'TEXT')) return 'help';

  // Not strict, because that refuses every value that begins with a dash.
  const options = Object.fromEntries([...takes.keys()].map((flag) => [flag.slice(2), { type: 'string' as const }]));
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const call: Arguments = { path: undefined, words: [], values: {}, lists: {}, sequence: [], switches: new Set() };
  /** The last flag, if it takes all the words that follow it. */
  let several: string | undefined;
  const add = (flag: string, value: string) => {
    if (several && !value) return;
    call.sequence.push([flag, value]);
    if (several) call.lists[flag] = [...(call.lists[flag] ?? []), value];
    else call.values[flag] = value;
  };
  for (const token of tokens) {
    if (token.kind === 'positional' && several) add(several, token.value);
    else if (token.kind === 'positional') call.words.push(token.value);
    else several = token.kind === 'option' && takes.get(token.rawName)?.endsWith('…') ? token.name : undefined;
    if (token.kind !== 'option') continue;
    const { rawName: flag, value } = token;
    if (!known.includes(flag))
      throw misuse(`${name} has no flag ${flag}.`, `${didYouMean(flag, known)}Its flags are ${known.join(', ')}.`);
    if (!takes.has(flag) && value !== undefined) throw misuse(`${flag} takes no value.`, `Write only ${flag}.`);
    const needsValue = (more = '') => misuse(`${flag} needs a value.`, `Write ${flag} ${takes.get(flag)}.${more}`);
    if (!takes.has(flag)) call.switches.add(token.name);
    // Text and lists may be empty. An empty name or number is an unset shell variable, and must not mean the default.
    else if (value === undefined || (!value && !several && takes.get(flag) !== 'TEXT')) throw needsValue();
    else if (!token.inlineValue && known.includes(value.replace(/=\S*$/, '')))
      throw needsValue(` If ${value} is the value, write ${flag}=${value}.`);
    else add(token.name, value);
  }
  if (!['text', 'json'].includes(call.values.format ?? 'text'))
    throw misuse(`There is no format ${call.values.format}.`, 'Use text or json.');
  if (verb.path !== 'none' && call.words.length > 0 && isPath(verb, call.words[0]!)) call.path = call.words.shift();
  if (call.words.length > 0 && !verb.words)
    throw misuse(`${name} does not take the argument ${call.words[0]}.`, `Usage: ${usageOf(name, verb)}`);
  return call;
}
