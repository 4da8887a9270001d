import { isUtf8 } from 'node:buffer';
import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { writeFileSync } from 'atomically';
import * as v from 'valibot';
import { Refusal } from '../diagnostic.ts';

const MEGABYTE = 1024 * 1024;
const NEWEST_FORMAT = 3;

export const slashed = (path: string) => path.split(sep).join('/');

/** A path as messages give it: from the current folder where that is the shorter way. */
export function shown(path: string, from = process.cwd()): string {
  const short = relative(from, path);
  return slashed(short.startsWith(`..${sep}..${sep}..`) || isAbsolute(short) ? path : short || '.');
}

/** For a call whose failure is an answer too. */
export function attempt<Value>(call: () => Value): Value | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

export const statOf = (path: string) => attempt(() => statSync(path));
export const isFolder = (path: string) => statOf(path)?.isDirectory() === true;
export const isLink = (path: string) => attempt(() => lstatSync(path, { throwIfNoEntry: false }))?.isSymbolicLink();
export const namesIn = (folder: string) => (isFolder(folder) ? readdirSync(folder).sort() : []);

/** A path and the folders above it, nearest first. */
export const upFrom = (path: string): string[] => (dirname(path) === path ? [path] : [path, ...upFrom(dirname(path))]);

/** The text of a UTF-8 file, byte order mark included, or undefined if there is no such file. */
export function readIfThere(path: string, megabytes = 5): string | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  const refuse = (code: string, message: string, fix: string) =>
    new Refusal({ code, file: shown(path), line: 1, message, fix });
  if (stats.isDirectory()) throw refuse('not-a-file', 'This is a folder.', 'Name a file.');
  if (stats.size > megabytes * MEGABYTE)
    throw refuse('too-large', `The file is larger than ${megabytes} MB.`, 'Split it.');
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw refuse('not-utf8', 'The file is not UTF-8 text.', 'Save it with the UTF-8 encoding.');
  return bytes.toString();
}

export const missingFile = (path: string, fix: string) =>
  new Refusal({ code: 'missing-file', file: shown(path), message: 'There is no such file.', fix });

export function readText(path: string, fix = 'Check the path.', megabytes?: number): string {
  const text = readIfThere(path, megabytes);
  if (text === undefined) throw missingFile(path, fix);
  return text;
}

/** A file named on the command line, where `-` is standard input. */
export const readArgument = (path: string) => (path === '-' ? readFileSync(0, 'utf8') : readText(path));

/** Reads JSON that this program stored, if the file is there. */
export function readStored<Value>(schema: v.GenericSchema<unknown, Value>, path: string, fix: string, megabytes = 5) {
  const text = readIfThere(path, megabytes);
  if (text === undefined) return undefined;
  const refuse = (message: string, how = fix) =>
    new Refusal({ code: 'bad-stored-file', file: shown(path), message, fix: how });
  const value = attempt(() => JSON.parse(text.replace(/^\uFEFF/, '')));
  if (value === undefined) throw refuse('The file is not valid JSON.');
  if (value?.format > NEWEST_FORMAT)
    throw refuse(`The file has format ${value.format}, from a newer release.`, 'Update the extension.');
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (!result.success) throw refuse(`The file is damaged at ${v.getDotPath(result.issues[0]) ?? 'its start'}.`);
  return result.output;
}

/** Writes whole or not at all, and waits out a rename that fails for a moment, as on Windows. */
export function writeText(path: string, text: string | Buffer, mode?: number): void {
  try {
    writeFileSync(path, text, { timeout: 5000, mode });
  } catch (error) {
    const message = `The file could not be written, and is as it was: ${(error as Error).message}.`;
    const fix = 'Check for a sandbox, its permissions, the free space and a program that holds it, and run it again.';
    throw new Refusal({ code: 'file-system', file: shown(path), message, fix });
  }
}
