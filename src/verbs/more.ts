import { createReadStream, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { misuse } from '../diagnostic.ts';
import { agentLimits } from '../host/agent-limits.ts';
import { readText, statOf, writeText } from '../host/files.ts';
import { findRoot, runsFolder } from '../host/project.ts';
import { runFolders } from '../host/run-store.ts';
import { sha256 } from '../read/task-list.ts';
import { textOf } from '../words/voice.ts';
import type { Run } from './verb.ts';

/** Hosts cut long output, and some will not read a file that git ignores. So long text comes in parts, from a command. */

/** What Claude Code keeps of the output of a command that fails. */
const AFTER_FAILURE = 9500;
const KEPT_MS = 24 * 60 * 60 * 1000;

const folderOf = (root: string) => join(runsFolder(root), '.parts');

/** Whole lines where it can. The first part has its own size. */
function split(text: string, first: number, later: number): string[] {
  const parts = [''];
  let room = first;
  for (const line of text.match(/[^\n]{0,1000}\n?/gu)!) {
    room -= Buffer.byteLength(line);
    if (room < 0) {
      parts.push('');
      room = later - Buffer.byteLength(line);
    }
    parts[parts.length - 1] += line;
  }
  return parts;
}

export const inParts =
  (run: Run): Run =>
  async (call) => {
    const outcome = await run(call);
    const text = textOf(outcome.lines);
    if (Buffer.byteLength(text) <= AFTER_FAILURE || call.values.format === 'json' || process.stdout.isTTY)
      return outcome;
    const root = findRoot();
    const { output } = agentLimits(root);
    const limit = outcome.exitCode ? AFTER_FAILURE : output;
    if (Buffer.byteLength(text) <= limit) return outcome;
    const id = sha256(text).slice(0, 6);
    const commandFor = (part: number) => `  ${call.commandFrom(process.cwd(), 'more', `${id}-${part}`)}`;
    // Each part names only the next few, so that the list fits too.
    const [first, ...rest] = split(text, limit - 2000, output - 2000).map((part, at, all) => {
      const named = at % 10 === 0 ? all.slice(at + 1, at + 11).map((_, step) => commandFor(at + step + 2)) : [];
      const more = `\nThis is part ${at + 1} of ${all.length}. Before you act on it, get the rest, with all of these in one message:`;
      return [part, ...(named.length > 0 ? [more, ...named] : [])].join('\n');
    });
    const folder = folderOf(root);
    for (const [at, part] of rest.entries()) writeText(join(folder, `${id}-${at + 2}`), part);
    writeText(join(folder, '.gitignore'), '*\n');
    for (const path of readdirSync(folder).map((name) => join(folder, name)))
      if (Date.now() - (statOf(path)?.mtimeMs ?? Date.now()) > KEPT_MS) rmSync(path, { force: true });
    return { ...outcome, lines: [first] };
  };

/** The end of the newest log of that name. */
async function logOf(root: string, name: string): Promise<string> {
  const logs = runFolders(root).map((runs) => join(runs, `${name}.log`));
  const [log] = logs.filter(statOf).sort((a, b) => statOf(b)!.mtimeMs - statOf(a)!.mtimeMs);
  if (!log) throw misuse(`There is no log ${name}.`, 'Give the number that the failure names.');
  const start = Math.max(0, statOf(log)!.size - agentLimits(root).output + 2000);
  return stripVTControlCharacters(await readAll(createReadStream(log, { start })));
}

export const more: Run = async ({ words: [part = ''] }) => {
  if (!/^(?:check|[\da-f]{6})-\d+$/.test(part))
    throw misuse(`${part || 'Nothing'} is no part.`, 'Give it as the first part names it.');
  const text = part.startsWith('check')
    ? await logOf(findRoot(), part)
    : readText(join(folderOf(findRoot()), part), 'Run the command that named it again.');
  return { lines: [text], json: { status: 'part', text } };
};
