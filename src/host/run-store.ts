import { appendFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { EXIT, Refusal } from '../diagnostic.ts';
import { freshState, type RunState, stateSchema } from '../loop/state.ts';
import { isFolder, parseStored, readIfThere, shown, writeText } from './files.ts';
import { type Feature, runsFolder, statePathOf } from './project.ts';

const statePath = (feature: Feature) => statePathOf(feature.runs);
export const LOG_FILE = 'log.jsonl';

export function loadState(feature: Feature): RunState {
  const text = readIfThere(statePath(feature), 200);
  const fix = 'Make sure that no lane is running and delete it; the ticks in tasks.md are not affected.';
  return text === undefined ? freshState() : parseStored(stateSchema, text, statePath(feature), fix);
}

export function makeRunsFolder(feature: Feature): void {
  mkdirSync(feature.runs, { recursive: true });
  const ignore = join(runsFolder(feature.root), '.gitignore');
  if (!existsSync(ignore)) writeText(ignore, '*\n');
}

/** Runs `work` as the feature's only writer. It may change the state, which is saved if it ends well. */
export async function withState<Result>(
  feature: Feature,
  work: (state: RunState) => Result | Promise<Result>,
): Promise<Result> {
  makeRunsFolder(feature);
  const { lock } = (await import('proper-lockfile')).default;
  const busy = (message: string) =>
    new Refusal({ code: 'locked', file: shown(feature.runs), message, fix: 'Run the command again.' }, EXIT.blocked);
  let lost = false;
  const unlock = await lock(feature.runs, {
    lockfilePath: join(feature.runs, 'lock'),
    // The lock of a killed process lapses after this long.
    stale: 8000,
    retries: { retries: 600, minTimeout: 20, maxTimeout: 100, randomize: true },
    onCompromised: () => {
      lost = true;
    },
  }).catch((error) => {
    throw error.code === 'ELOCKED' ? busy('Another command has been working on this feature for a minute.') : error;
  });
  try {
    const state = loadState(feature);
    const before = JSON.stringify(state);
    const result = await work(state);
    if (lost) throw busy('Another command took over this feature midway.');
    if (JSON.stringify(state) !== before) writeText(statePath(feature), `${JSON.stringify(state, null, 1)}\n`);
    return result;
  } finally {
    if (!lost) await unlock();
  }
}

export function logEvent(feature: Feature, event: string, facts: object): void {
  const line = JSON.stringify({ format: 1, at: new Date().toISOString(), event, ...facts });
  // The leading break keeps this line whole after one that a kill cut short.
  appendFileSync(join(feature.runs, LOG_FILE), `\n${line}`);
}

/** The whole lines of a run log. */
export function readLog(runs: string): unknown[] {
  return (readIfThere(join(runs, LOG_FILE), 200) ?? '').split('\n').flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}

/** The events of every feature's run log. */
export function projectLog(root: string): unknown[] {
  const folder = runsFolder(root);
  return isFolder(folder)
    ? readdirSync(folder)
        .sort()
        .flatMap((name) => readLog(join(folder, name)))
    : [];
}
