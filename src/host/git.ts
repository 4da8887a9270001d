import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../diagnostic.ts';
import { upFrom } from './files.ts';

/** Git's output as bytes. With `lenient`, a failure is an answer too: an empty one. */
export function gitBytes(cwd: string, args: string[], { lenient = false } = {}): Buffer | undefined {
  // Git is kept from refreshing the index, so that looking never writes.
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0' };
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    cwd,
    env,
    // In Codex's sandbox a child never sees the end of piped input.
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: 2 ** 29,
    windowsHide: true,
  });
  if (status === 0) return stdout;
  if (lenient) return undefined;
  const said = (String(stderr ?? '') || error?.message || 'it was stopped').trim().split('\n')[0];
  const message = `git ${args[0]} failed: ${said}`;
  throw new Refusal({ code: 'git', message, fix: 'Mend that and run the command again.' });
}

export const git = (...call: Parameters<typeof gitBytes>) => gitBytes(...call)?.toString() ?? '';

/** Whether a folder is in a repository. Git is not asked, so that its failure can never read as "no". */
export const isInRepository = (folder: string) =>
  Boolean(process.env.GIT_DIR) || upFrom(folder).some((above) => existsSync(join(above, '.git')));

/** The top of the repository around a folder, if there is one. Throws if git cannot open it. */
export const findRepository = (folder: string) =>
  isInRepository(folder) ? git(folder, ['rev-parse', '--show-toplevel']).trim() : undefined;

export const nulSeparated = (output: string) => output.split('\0').filter(Boolean);
