import { basename } from 'node:path';
import { version } from '../../package.json';
import { describe, didYouMean, EXIT, fileFault, misuse, Refusal } from '../diagnostic.ts';
import { shown, slashed } from '../host/files.ts';
import { commandLine } from '../shell-words.ts';
import type { Outcome } from '../verbs/verb.ts';
import { textOf } from '../words/voice.ts';
import { parseArguments } from './arguments.ts';
import { internalError } from './bug-report.ts';
import { VERBS } from './catalogue.ts';
import { helpOf, overview } from './help.ts';

const MAX_ERRORS = 60;

/** Task text may hold terminal escapes. */
const printable = (text: string) => text.replace(/[^\P{Cc}\n\t]/gu, '');

/** What a command line leads to, unprinted. */
export async function outcomeOf([name, ...args]: string[]): Promise<Outcome> {
  const plain = (help: string) => ({ lines: [help], json: { version, help } });
  if (name === '--version' || name === '-v') return { lines: [version], json: { version } };
  if (name === undefined || ['help', '--help', '-h'].includes(name)) return plain(overview());
  if (!Object.hasOwn(VERBS, name)) {
    const known = Object.keys(VERBS);
    throw misuse(`There is no verb ${name}.`, `${didYouMean(name, known)}Start with one of ${known.join(', ')}.`);
  }
  const verb = VERBS[name]!;
  const call = parseArguments(name, verb, args);
  if (call === 'help') return plain(helpOf(name, verb));

  const script = process.argv[1]!;
  const installed = basename(script) === 'speckit-schedule' ? ['speckit-schedule'] : undefined;
  const program = installed ?? ['node', shown(script)];
  const target = call.path !== undefined ? [call.path] : call.values.feature ? ['--feature', call.values.feature] : [];
  const act = await verb.load();
  return act({
    ...call,
    command: (other, ...rest) =>
      commandLine([...program, other, ...(VERBS[other]!.path === 'none' ? [] : target), ...rest]),
    commandFrom: (folder, ...words) =>
      commandLine([...(installed ?? ['node', folder ? shown(script, folder) : slashed(script)]), ...words]),
  });
}

const wantsJson = (args: string[]) =>
  args.some((arg, at) => arg === '--format=json' || (arg === '--format' && args[at + 1] === 'json'));

/** Prints the outcome of a command line, and returns the exit code. */
export async function run(args: string[]): Promise<number> {
  const { exitCode = EXIT.fine, lines, json } = await outcomeOf(args);
  process.stdout.write(`${wantsJson(args) ? JSON.stringify(json) : printable(textOf(lines))}\n`);
  return exitCode;
}

/** Prints whatever a command line threw, and returns the exit code. */
export function fail(error: unknown, args: string[]): number {
  const { diagnostics, exitCode } = error instanceof Refusal ? error : (fileFault(error) ?? internalError(error, args));
  const rest = diagnostics.length > MAX_ERRORS ? [`…and ${diagnostics.length - MAX_ERRORS} more.`] : [];
  process.stderr.write(`${printable([...diagnostics.slice(0, MAX_ERRORS).map(describe), ...rest].join('\n'))}\n`);
  const status = exitCode === EXIT.infeasible ? 'INFEASIBLE' : exitCode === EXIT.blocked ? 'blocked' : 'error';
  if (wantsJson(args)) process.stdout.write(`${JSON.stringify({ status, errors: diagnostics })}\n`);
  return exitCode;
}
