import { execFile } from 'node:child_process';
import { posix, resolve } from 'node:path';
import { Refusal } from '../diagnostic.ts';

export interface Repository {
  top: string;
  /** The project root below `top`, with a trailing slash; empty if they are the same. */
  prefix: string;
  index: string;
  reflog: string;
}

interface Options {
  /** An index of our own, so that the user's is left alone. */
  index?: string;
  input?: string;
  /** Exit code 1 is an answer, not a failure. */
  lenient?: boolean;
}

const SETTINGS = ['core.safecrlf=false', 'core.splitIndex=false', 'gc.auto=0'].flatMap((setting) => ['-c', setting]);

export function git(cwd: string, args: string[], { index, input, lenient }: Options = {}): Promise<string> {
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0', ...(index && { GIT_INDEX_FILE: index }) };
  return new Promise((done, fail) => {
    const child = execFile(
      'git',
      [...SETTINGS, ...args],
      { cwd, env, maxBuffer: 2 ** 29, windowsHide: true },
      (error, stdout, stderr) => {
        if (!error || (lenient && error.code === 1)) return done(stdout);
        const said = (stderr || error.message).trim().split('\n')[0];
        fail(
          new Refusal({
            code: 'git',
            message: `git ${args[0]} failed: ${said}`,
            fix: 'Mend that and run the command again.',
          }),
        );
      },
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** The repository around a folder; none if there is none, or no git. */
export async function findRepository(folder: string): Promise<Repository | undefined> {
  const args = ['rev-parse', '--show-toplevel', '--show-prefix', '--git-path', 'index', '--git-path', 'logs/HEAD'];
  const answer = await git(folder, args).catch(() => undefined);
  if (answer === undefined) return undefined;
  const [top, prefix, index, reflog] = answer.split('\n') as [string, string, string, string];
  return { top, prefix, index: resolve(folder, index), reflog: resolve(folder, reflog) };
}

export const nulSeparated = (output: string) => output.split('\0').filter(Boolean);

/** A path from the top of the repository, as the project names it. */
export const inProject = ({ prefix }: Repository, file: string) =>
  (prefix ? posix.relative(`/${prefix}`, `/${file}`) : file).normalize('NFC');
