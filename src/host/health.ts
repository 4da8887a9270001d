import { join } from 'node:path';
import { Refusal } from '../diagnostic.ts';
import { glpkVersion } from '../solve/glpk.ts';
import { count } from '../wording.ts';
import { isFolder, statOf } from './files.ts';
import { findRepository, git } from './git.ts';
import { hooksFault, registeredHooks } from './hooks.ts';
import { EXTENSION } from './project.ts';
import { projectLog } from './run-store.ts';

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
  ...['run', 'implement', 'status'].map((name) => `commands/${name}.md`),
  'hooks/after-tasks.md',
  'hooks/after-converge.md',
];
const REINSTALL = 'Install it again with `specify extension add` and --force.';

const ok = (name: string, detail: string): Check => ({ name, state: 'ok', detail });

/** A refusal as a failed check, so that one fault does not hide the others. */
export function failed(name: string, error: unknown): Check {
  if (!(error instanceof Refusal)) throw error;
  const { fix, file, line, message } = error.diagnostics[0]!;
  return { name, state: 'problem', detail: `${file ? `${file}${line ? `:${line}` : ''}: ` : ''}${message}`, fix };
}

export async function installationChecks(root: string): Promise<Check[]> {
  const installed = isFolder(join(root, EXTENSION));
  return [
    filesCheck(root, installed),
    ...(installed ? [hooksCheck(root)] : []),
    nodeCheck(),
    await glpkCheck(),
    await gitCheck(root, installed),
    historyCheck(root),
  ];
}

function filesCheck(root: string, installed: boolean): Check {
  if (!installed) {
    return {
      name: 'files',
      state: 'note',
      detail: 'the extension is not installed in this project',
      fix: 'For the agent commands, run `specify extension add`.',
    };
  }
  const missing = FILES.filter((file) => !statOf(join(root, EXTENSION, file)));
  return missing.length === 0
    ? ok('files', `complete in ${EXTENSION}`)
    : { name: 'files', state: 'problem', detail: `missing ${missing.join(', ')}`, fix: REINSTALL };
}

function hooksCheck(root: string): Check {
  const fault = hooksFault(root);
  if (fault) return { name: 'hooks', state: 'problem', detail: fault, fix: 'Correct that line.' };
  const points = ['after_tasks', 'after_converge'].map((point) => ({
    point,
    hook: registeredHooks(root, point).find(({ extension }) => extension === 'schedule'),
  }));
  const names = (test: (each: (typeof points)[number]) => boolean) =>
    points
      .filter(test)
      .map(({ point }) => point)
      .join(', ');
  const [absent, off] = [names(({ hook }) => !hook), names(({ hook }) => hook?.enabled === false)];
  if (absent)
    return {
      name: 'hooks',
      state: 'problem',
      detail: `${absent} not registered in .specify/extensions.yml`,
      fix: REINSTALL,
    };
  if (off)
    return {
      name: 'hooks',
      state: 'note',
      detail: `${off} turned off`,
      fix: 'To turn on, run `specify extension enable schedule`.',
    };
  return ok('hooks', 'after_tasks and after_converge are registered');
}

function nodeCheck(): Check {
  const { node } = process.versions;
  return Number.parseInt(node, 10) >= 20
    ? ok('node', node)
    : { name: 'node', state: 'problem', detail: `${node} is too old`, fix: 'Install Node.js 20 or later.' };
}

const glpkCheck = (): Promise<Check> =>
  glpkVersion().then(
    (version) => ok('glpk', `${version} loads and solves`),
    (error: Error) => ({
      name: 'glpk',
      state: 'problem',
      detail: `does not load: ${error.message}`,
      fix: `Node must allow WebAssembly. ${REINSTALL}`,
    }),
  );

async function gitCheck(root: string, installed: boolean): Promise<Check> {
  if (!(await findRepository(root))) {
    return {
      name: 'git',
      state: 'note',
      detail: "no repository, so lanes' reports cannot be checked against the tree",
      fix: 'Run `git init`.',
    };
  }
  if (!installed) return ok('git', 'snapshots are available');
  const path = `${EXTENSION}/${BUNDLE}`;
  if (!(await git(root, ['check-ignore', path], { lenient: true })))
    return ok('git', 'snapshots are available, and the bundle is not ignored');
  const rule = (await git(root, ['check-ignore', '--verbose', path])).split('\t')[0];
  const fix = `Teammates who clone get no bundle. Run \`git add --force ${path}\`, or narrow that rule.`;
  return { name: 'git', state: 'problem', detail: `the bundle is ignored by ${rule}`, fix };
}

function historyCheck(root: string): Check {
  const events = projectLog(root) as ({ event?: string; at?: string } | null)[];
  const lanes = events.filter((event) => event?.event === 'lane');
  const last = lanes
    .map((event) => event!.at ?? '')
    .sort()
    .at(-1);
  return ok('history', last ? `${count(lanes.length, 'lane')} logged, the last at ${last}` : 'no run yet');
}
