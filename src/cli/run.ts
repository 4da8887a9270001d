import { basename } from 'node:path';
import { version } from '../../package.json';
import { type Diagnostic, describe, didYouMean, EXIT, misuse, Refusal } from '../diagnostic.ts';
import { shown, slashed } from '../host/files.ts';
import { commandLine } from '../shell-words.ts';
import type { Outcome } from '../verbs/verb.ts';
import { parseArguments } from './arguments.ts';
import { VERBS } from './catalogue.ts';
import { helpOf, overview } from './help.ts';

const MAX_ERRORS = 60;

/** Task text may hold terminal escapes. */
const printable = (text: string) => text.replace(/[^\P{Cc}\n\t]/gu, '');

/** What a command line leads to, unprinted. */
export async function outcomeOf([name, ...args]: string[]): Promise<Outcome> {
  const plain = (lines: string[]) => ({ lines, json: { version, help: lines.join('\n') } });
  if (name === '--version' || name === '-v') return { lines: [version], json: { version } };
  if (name === undefined || ['help', '--help', '-h'].includes(name)) return plain(overview());
  if (!Object.hasOwn(VERBS, name)) {
    const known = Object.keys(VERBS);
    throw misuse(`There is no verb ${name}.`, `${didYouMean(name, known)}Start with one of ${known.join(', ')}.`);
  }
  const verb = VERBS[name]!;
  if (args.includes('--help') || args.includes('-h')) return plain(helpOf(name, verb));

  const call = parseArguments(name, verb, args);
  const script = process.argv[1]!;
  const installed = basename(script) === 'speckit-schedule' ? ['speckit-schedule'] : undefined;
  const program = installed ?? ['node', shown(script)];
  const target = call.path !== undefined ? [call.path] : call.values.feature ? ['--feature', call.values.feature] : [];
  let passing = false;
  try {
    return await (await verb.load())({
      ...call,
      command: (other, ...rest) => commandLine([...program, other, ...(VERBS[other]!.path ? target : []), ...rest]),
      commandFrom: (folder, ...words) =>
        commandLine([...(installed ?? ['node', folder ? shown(script, folder) : slashed(script)]), ...words]),
      progress(line) {
        passing = process.stderr.isTTY;
        if (passing) process.stderr.write(`\r${line}\x1b[K`);
      },
    });
  } finally {
    if (passing) process.stderr.write('\r\x1b[K');
  }
}

function refusalOf(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const { message, syscall } = error as NodeJS.ErrnoException;
  const diagnostic: Diagnostic = syscall
    ? { code: 'file-system', message: `${message}.`, fix: 'Check the path, its permissions and the free space.' }
    : { code: 'internal', message: `Internal error: ${message}.`, fix: 'Please report it, with the input.' };
  return new Refusal(diagnostic);
}

/** The only place that prints. Returns the exit code. */
export async function run(args: string[]): Promise<number> {
  const asJson = args.some((arg, at) => arg === '--format=json' || (arg === '--format' && args[at + 1] === 'json'));
  // A reader such as `head` may leave early.
  process.stdout.on('error', () => {});
  try {
    const { exitCode = EXIT.fine, lines, json } = await outcomeOf(args);
    const text = asJson ? JSON.stringify(json) : printable(lines.filter((line) => typeof line === 'string').join('\n'));
    process.stdout.write(`${text}\n`);
    return exitCode;
  } catch (error) {
    const { diagnostics, exitCode } = refusalOf(error);
    const rest = diagnostics.length > MAX_ERRORS ? [`…and ${diagnostics.length - MAX_ERRORS} more.`] : [];
    process.stderr.write(`${printable([...diagnostics.slice(0, MAX_ERRORS).map(describe), ...rest].join('\n'))}\n`);
    const status = exitCode === EXIT.infeasible ? 'INFEASIBLE' : exitCode === EXIT.blocked ? 'blocked' : 'error';
    if (asJson) process.stdout.write(`${JSON.stringify({ status, errors: diagnostics })}\n`);
    return exitCode;
  }
}
