import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { version } from '../../package.json';
import { EXIT, Refusal } from '../diagnostic.ts';

/** Saves a trace that can be posted in public: it has no folder, no flag's value and nothing of the environment. */
export function internalError(error: unknown, [verb, ...args]: string[]): Refusal {
  const flags = args.filter((arg) => /^--[a-z-]+$/.test(arg));
  const values = args.filter((arg) => !flags.includes(arg)).map((arg) => arg.replace(/^--[a-z-]+=/, ''));
  // A short value is no secret, and would match ordinary words.
  const hidden = [...values, ...Object.values(process.env).map(String)].filter((text) => text.length >= 8);
  hidden.sort((a, b) => b.length - a.length);
  const said = hidden.reduce((text, secret) => text.replaceAll(secret, '…'), String(error)).split('\n')[0];
  const calls = (error as Error | undefined)?.stack?.match(/^ +at .*/gm) ?? [];
  const trace = [
    `spec-kit-schedule ${version}, Node ${process.version}, ${process.platform}: ${[verb, ...flags].join(' ')}`,
    said,
    ...calls.map((call) => call.replace(/(?<=[ (])(?:file:|[A-Za-z]:)?[\\/].*[\\/]/, '')),
  ].join('\n');
  const refusal = (fix: string) =>
    new Refusal({ code: 'internal', message: `Internal error: ${said}.`, fix }, EXIT.internal);
  try {
    const file = join(mkdtempSync(join(tmpdir(), 'speckit-schedule-')), 'trace.txt');
    writeFileSync(file, `${trace}\n`);
    return refusal(`This is a bug in the extension. Please report it, with ${file}`);
  } catch {
    return refusal(`This is a bug in the extension. Please report it, with this trace:\n${trace}`);
  }
}
