import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { describe, Refusal } from '../diagnostic.ts';
import { glpkVersion } from '../solve/glpk.ts';
import { count } from '../wording.ts';
import { isFolder, shown, statOf, upFrom } from './files.ts';
import { findRepository, git } from './git.ts';
import { hooksFault, registeredHooks } from './hooks.ts';
import { EXTENSION, runsFolder } from './project.ts';

export interface Check {
  name: string;
  /** A note is worth knowing but stops nothing. */
  state: 'ok' | 'note' | 'problem';
  detail: string;
  fix?: string;
}

const BUNDLE = 'dist/schedule.mjs';
const FILES = [
  'extension.yml',
  BUNDLE,
  ...['program.cjs.txt', 'glpk.cjs.txt', 'glpk.wasm'].map((name) => `dist/${name}`),
  ...['run', 'implement', 'status'].map((name) => `commands/${name}.md`),
  'hooks/after-tasks.md',
  'hooks/after-converge.md',
];
const OLDEST_GIT = '2.18';
const SCRIPTS = '.specify/scripts/bash';
const INSTALL = '`node path/to/spec-kit-schedule/scripts/install.mjs --force`';
const REINSTALL = `Install it again with ${INSTALL}.`;

const ok = (name: string, detail: string): Check => ({ name, state: 'ok', detail });
const note = (name: string, detail: string, fix: string): Check => ({ name, state: 'note', detail, fix });
const problem = (name: string, detail: string, fix?: string): Check => ({ name, state: 'problem', detail, fix });

/** A refusal as a failed check, so that one fault does not hide the others. */
export function failed(name: string, error: unknown): Check {
  if (!(error instanceof Refusal)) throw error;
  const { fix, ...what } = error.diagnostics[0]!;
  return problem(name, describe(what), fix);
}

export async function installationChecks(root: string): Promise<Check[]> {
  const installed = isFolder(join(root, EXTENSION));
  const runs = runsCheck(root);
  const fix = `For the agent commands, run ${INSTALL}.`;
  return [
    ...(installed
      ? [filesCheck(root), hooksCheck(root)]
      : [note('files', 'the extension is not installed in this project', fix)]),
    ...scriptsCheck(root),
    await glpkCheck(),
    runs,
    gitCheck(root, installed, runs.state === 'ok'),
  ];
}

function filesCheck(root: string): Check {
  const missing = FILES.filter((file) => !statOf(join(root, EXTENSION, file))).join(', ');
  return missing ? problem('files', `missing ${missing}`, REINSTALL) : ok('files', `complete in ${EXTENSION}`);
}

function hooksCheck(root: string): Check {
  const fault = hooksFault(root);
  if (fault) return problem('hooks', fault, 'Correct that line.');
  const points = ['after_tasks', 'after_converge'];
  const hookAt = (point: string) => registeredHooks(root, point).find(({ extension }) => extension === 'schedule');
  const absent = points.filter((point) => !hookAt(point)).join(', ');
  if (absent) return problem('hooks', `${absent} not registered in .specify/extensions.yml`, REINSTALL);
  const off = points.filter((point) => !hookAt(point)!.enabled).join(', ');
  if (off) return note('hooks', `${off} turned off`, 'To turn on, run `specify extension enable schedule`.');
  return ok('hooks', 'after_tasks and after_converge are registered');
}

/** Spec Kit's own commands start these scripts directly. Windows has no run bits. */
function scriptsCheck(root: string): Check[] {
  const folder = join(root, SCRIPTS);
  if (process.platform === 'win32' || !isFolder(folder)) return [];
  const lacksRunBit = (name: string) => name.endsWith('.sh') && !((statOf(join(folder, name))?.mode ?? 0) & 0o111);
  const lost = readdirSync(folder).filter(lacksRunBit);
  if (lost.length === 0) return [ok('scripts', `Spec Kit's own, in ${SCRIPTS}, can be run`)];
  const detail = `no run bit on ${count(lost.length, 'script')} in ${SCRIPTS}, so Spec Kit's own commands fail`;
  const fix = `\`specify integration use\` takes it off. Run \`chmod +x ${SCRIPTS}/*.sh\`, and commit that.`;
  return [problem('scripts', detail, fix)];
}

const glpkCheck = (): Promise<Check> =>
  glpkVersion().then(
    (version) => ok('glpk', `${version} loads and solves`),
    (error: Error) => problem('glpk', `does not load: ${error.message}`, `Node must allow WebAssembly. ${REINSTALL}`),
  );

/** Really writes, since a sandbox can refuse what the permissions allow. It leaves nothing behind. */
function runsCheck(root: string): Check {
  const folder = runsFolder(root);
  for (const place of [folder, join(folder, '.snapshots')].map((path) => upFrom(path).find(existsSync)!)) {
    try {
      const trial = join(place, `.trial-${randomUUID()}`);
      writeFileSync(trial, 'trial', { timeout: 0 });
      rmSync(trial);
    } catch (error) {
      const fix = "Make it a folder that you can write in, also from your agent's sandbox.";
      return problem('runs', `cannot write in ${shown(place)} (${(error as Error).message.split(',')[0]})`, fix);
    }
  }
  return ok('runs', `${shown(folder)} can be written`);
}

function gitCheck(root: string, installed: boolean, writable: boolean): Check {
  try {
    if (!findRepository(root))
      return note(
        'git',
        'no repository, so what subagents report cannot be checked against the files',
        'Run `git init`.',
      );
    // Finding the repository reads neither its index nor its objects. This does, with the newest flag that a run needs.
    git(root, ['status', '--porcelain', '--no-renames', '--untracked-files=no', '.']);
  } catch (error) {
    const fix = `Run \`git status\` for git's own advice. If that works, update git to ${OLDEST_GIT} or later.`;
    return { ...failed('git', error), fix };
  }
  const works = writable ? 'snapshots are available' : 'reads the repository, but snapshots cannot be stored';
  if (!installed) return ok('git', works);
  const path = `${EXTENSION}/${BUNDLE}`;
  if (!git(root, ['check-ignore', path], { lenient: true }))
    return ok('git', `${works}, and the bundle is not ignored`);
  const rule = git(root, ['check-ignore', '--verbose', path]).split('\t')[0];
  const fix = `Teammates who clone get no bundle. Run \`git add --force ${path}\`, or narrow that rule.`;
  return problem('git', `the bundle is ignored by ${rule}`, fix);
}
