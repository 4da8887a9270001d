import childProcess, { type SpawnSyncOptions } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Starting git is half of a simulated run's time, and most starts only repeat a question. An answer is given again while
 * all that it depends on is the same. Import this before the product.
 */

/** The names of a world's files. The folder of runs ignores itself, so only that rule counts there. */
function namesIn(folder: string): string[] {
  if (folder.endsWith(join('schedule', 'runs')) && existsSync(join(folder, '.gitignore'))) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== '.git')
    .flatMap((entry) => (entry.isDirectory() ? namesIn(join(folder, entry.name)) : join(folder, entry.name)));
}

/** All that the answer to a question depends on. Undefined for one that is always put to git. */
function groundsOf(args: string[], root: string): string | undefined {
  if (args.includes('--git-path')) return '';
  if (args[0] !== 'ls-files' || args.includes('--modified')) return undefined;
  return [readFileSync(join(root, '.git/index'), 'latin1'), ...namesIn(root)].join('\0');
}

const { spawnSync } = childProcess;
const answers = new Map<string, unknown>();
/** Only the worlds that are being played ask again. */
const MOST_ANSWERS = 200;

function spawnOnce(program: string, args: string[], options: SpawnSyncOptions) {
  const grounds = program === 'git' ? groundsOf(args, String(options.cwd)) : undefined;
  if (grounds === undefined) return spawnSync(program, args, options);
  if (answers.size > MOST_ANSWERS) answers.clear();
  const key = [options.cwd, ...args, grounds].join('\0');
  if (!answers.has(key)) answers.set(key, spawnSync(program, args, options));
  return answers.get(key);
}

Object.assign(childProcess, { spawnSync: spawnOnce });
