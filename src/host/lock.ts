import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT, Refusal } from '../diagnostic.ts';
import { shown } from './files.ts';
import { identityOf, isAlive } from './process.ts';
import { type Feature, runsFolder } from './project.ts';
import { makeRunsFolder } from './run-store.ts';

/**
 * The lock is a folder with one file, named for its holder. Lock libraries take a holder to be dead when it has been
 * silent for some seconds, which is also true of one that is busy or whose laptop slept. This asks the system instead.
 */

const PATIENCE_MS = 30_000;

/** Whether a step worked. Another process may have been quicker, which is no fault. */
function succeeds(step: () => void): boolean {
  try {
    step();
    return true;
  } catch (error) {
    if (/^E(?:NOTEMPTY|EXIST|NOENT|PERM|BUSY)$/.test((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}

/** Removing the dead holder's own file, and then the folder only if it is empty, can never take a live holder's lock. */
function clearIfDead(lock: string): void {
  succeeds(() => {
    for (const name of readdirSync(lock)) if (!isAlive(name.split('.')[0]!, join(lock, name))) rmSync(join(lock, name));
    rmdirSync(lock);
  });
}

/** Runs `work` as the project's only writer: its features share one working tree. `work` calls `confirm` before it writes. */
export async function withLock<Result>(
  feature: Feature,
  work: (confirm: () => void) => Promise<Result>,
): Promise<Result> {
  makeRunsFolder(feature);
  const lock = join(runsFolder(feature.root), '.lock');
  const name = `${identityOf(process.pid)}.${randomUUID()}`;
  const ready = `${lock}-${name}`;
  const busy = (message: string) =>
    new Refusal({ code: 'locked', file: shown(lock), message, fix: 'Run the command again.' }, EXIT.blocked);
  const take = () => {
    writeFileSync(join(ready, name), '');
    renameSync(ready, lock);
  };
  mkdirSync(ready);
  for (const until = Date.now() + PATIENCE_MS; !succeeds(take); await sleep(10 + Math.random() * 30)) {
    clearIfDead(lock);
    if (Date.now() < until) continue;
    rmSync(ready, { recursive: true });
    throw busy('Another command is still at work on this project, or is suspended. Nothing was recorded.');
  }
  try {
    return await work(() => {
      if (!existsSync(join(lock, name))) throw busy('Another command took over midway. Nothing was recorded.');
    });
  } finally {
    rmSync(join(lock, name), { force: true });
    succeeds(() => rmdirSync(lock));
  }
}
