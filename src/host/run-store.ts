import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { migrate, type Stored, storedSchema } from '../run/old-states.ts';
import { freshState, type RunState } from '../run/state.ts';
import { attempt, namesIn, readIfThere, readStored, writeText } from './files.ts';
import { type Feature, runsFolder, statePathOf } from './project.ts';

const LOG_FILE = 'log.jsonl';

/** The state in the format that it was stored in. */
export function storedState(runs: string): Stored {
  const fix = 'Make sure that no subagent is running and delete it; the ticks in tasks.md are not affected.';
  return readStored(storedSchema, statePathOf(runs), fix, 200) ?? freshState();
}

export const loadState = ({ runs }: Pick<Feature, 'runs'>) => migrate(storedState(runs));

export const saveState = ({ runs }: Feature, state: RunState) =>
  writeText(statePathOf(runs), `${JSON.stringify(state)}\n`);

export const runFolders = (root: string) =>
  namesIn(runsFolder(root)).flatMap((name) => (name.startsWith('.') ? [] : join(runsFolder(root), name)));

export function makeRunsFolder(feature: Feature): void {
  mkdirSync(feature.runs, { recursive: true });
  const ignore = join(runsFolder(feature.root), '.gitignore');
  if (!existsSync(ignore)) writeText(ignore, '*\n');
}

export function logEvent(feature: Feature, event: string, facts: object): void {
  const line = JSON.stringify({ format: 1, at: new Date().toISOString(), event, ...facts });
  // The leading break keeps this line whole after one that a kill cut short.
  appendFileSync(join(feature.runs, LOG_FILE), `\n${line}`);
}

/** The whole lines of a run log. */
export function readLog(runs: string): unknown[] {
  const lines = (readIfThere(join(runs, LOG_FILE), 200) ?? '').split('\n');
  return lines.flatMap((line) => attempt(() => [JSON.parse(line)]) ?? []);
}
