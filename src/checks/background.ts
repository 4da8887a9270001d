import { spawn } from 'node:child_process';
import { utimesSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readIfThere } from '../host/files.ts';
import type { Planned } from '../host/plan-files.ts';
import { identityOf, isAlive } from '../host/process.ts';

/** The checks run in a process of their own, so that they outlive a host's limit on one command. */

const pathOf = ({ feature }: Planned) => join(feature.runs, 'checks.pid');

/** An object, so that the simulation can play this process's part. */
export const background = {
  start(planned: Planned): void {
    const args = [resolve(process.argv[1]!), 'run-checks', planned.planPath];
    const child = spawn(process.execPath, args, {
      cwd: planned.feature.root,
      detached: true,
      stdio: 'ignore',
      windowsHide: true,
    });
    child.unref();
    writeFileSync(pathOf(planned), identityOf(child.pid ?? 0));
  },

  /** From another sandbox, only its pulse shows that it lives. */
  isAlive: (planned: Planned) => isAlive(readIfThere(pathOf(planned)) ?? '', pathOf(planned)),
  pulse: (planned: Planned) => utimesSync(pathOf(planned), new Date(), new Date()),
};
