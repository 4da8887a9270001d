import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { inject, type TestContext } from 'vitest';
import type { Project } from '../support/project.ts';
import { program } from './programs.ts';

/** Spec Kit's own command line, in a project. Skips the test where there is none. */
export function specifyIn(p: Project, context: TestContext) {
  const path = program(context, 'specify', 'SPECIFY');
  // Some integrations write in the home folder.
  const home = mkdtempSync(join(inject('scratch'), 'home-'));
  const start = (file: string, args: string[]) =>
    new Promise<{ ok: boolean; text: string }>((done) => {
      const env = { ...p.env, SPECIFY: path, HOME: home, USERPROFILE: home, NO_COLOR: '1', COLUMNS: '200' };
      const child = execFile(file, args, { cwd: p.root, env }, (error, stdout, stderr) =>
        done({ ok: !error, text: stdout + stderr }),
      );
      child.stdin!.on('error', () => {}).end('y\n');
    });
  const succeed = async (file: string, args: string[]) => {
    const { ok, text } = await start(file, args);
    if (!ok) throw new Error(text);
    return text;
  };
  const run = (...args: string[]) => start(path, args);
  const must = (...args: string[]) => succeed(path, args);
  /** Installs this folder's extension as the manual says. */
  const install = (...flags: string[]) => succeed(process.execPath, [resolve('scripts/install.mjs'), ...flags]);
  const init = (agent: string, ...flags: string[]) =>
    must('init', '--here', '--force', '--ignore-agent-tools', '--script', 'sh', '--integration', agent, ...flags);
  return { run, must, init, install };
}
