import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { inject, type TestContext } from 'vitest';
import type { Project } from '../support/project.ts';
import { program } from './programs.ts';

/** Spec Kit's own command line, in a project. Skips the test where there is none. */
export function specifyIn(p: Project, context: TestContext) {
  const path = program(context, 'specify', 'SPECIFY');
  // Some integrations write in the home folder.
  const home = mkdtempSync(join(inject('scratch'), 'home-'));
  const run = (...args: string[]) =>
    new Promise<{ ok: boolean; text: string }>((done) => {
      const env = { ...p.env, HOME: home, USERPROFILE: home, NO_COLOR: '1', COLUMNS: '200' };
      const child = execFile(path, args, { cwd: p.root, env }, (error, stdout, stderr) =>
        done({ ok: !error, text: stdout + stderr }),
      );
      child.stdin!.on('error', () => {}).end('y\n');
    });
  const must = async (...args: string[]) => {
    const { ok, text } = await run(...args);
    if (!ok) throw new Error(text);
    return text;
  };
  const init = (agent: string, ...flags: string[]) =>
    must('init', '--here', '--force', '--ignore-agent-tools', '--script', 'sh', '--integration', agent, ...flags);
  return { run, must, init };
}
