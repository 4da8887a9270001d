import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import * as v from 'valibot';
import { didYouMean, Refusal } from '../diagnostic.ts';
import { REVIEW_FILE } from '../review/file-name.ts';
import { isFolder, parseStored, readIfThere, shown, slashed } from './files.ts';

export const EXTENSION = '.specify/extensions/schedule';

/** Where one feature's files are. All paths are absolute. */
export interface Feature {
  root: string;
  name: string;
  folder: string;
  tasks: string;
  review: string;
  /** Its claims, briefs, reports, receipts and log. */
  runs: string;
}

function ancestorWith(name: string, start: string): string | undefined {
  if (existsSync(join(start, name))) return start;
  return dirname(start) === start ? undefined : ancestorWith(name, dirname(start));
}

/** The Spec Kit project around `near`, as Spec Kit finds it; outside any, the repository or the current folder. */
export function findRoot(near?: string): string {
  const given = process.env.SPECIFY_INIT_DIR;
  if (given && !isFolder(resolve(given, '.specify'))) {
    throw new Refusal({
      code: 'no-project',
      message: `SPECIFY_INIT_DIR is ${given}, which has no .specify folder.`,
      fix: 'Correct or unset it.',
    });
  }
  const start = near ?? process.cwd();
  return given
    ? realpathSync(given)
    : (ancestorWith('.specify', start) ??
        ancestorWith('.specify', process.cwd()) ??
        ancestorWith('.git', start) ??
        process.cwd());
}

export function featureAt(path: string, knownRoot?: string): Feature {
  const file = isFolder(path) ? join(path, 'tasks.md') : path;
  const folder = isFolder(dirname(file)) ? realpathSync(dirname(file)) : resolve(dirname(file));
  const root = knownRoot ?? findRoot(folder);
  const tasks = join(folder, basename(file));
  const key = slashed(relative(root, tasks))
    .replace(/^specs\/|\/tasks\.md$/g, '')
    .replace(/[^\p{L}\d_.-]+|^\./gu, '+');
  return {
    root,
    name: basename(folder),
    folder,
    tasks,
    review: join(folder, REVIEW_FILE),
    runs: join(runsFolder(root), key),
  };
}

export const runsFolder = (root: string) => join(root, '.specify', 'schedule', 'runs');

function featureNames(root: string): string[] {
  const specs = join(root, 'specs');
  return isFolder(specs)
    ? readdirSync(specs)
        .filter((name) => existsSync(join(specs, name, 'tasks.md')))
        .sort()
    : [];
}

export const statePathOf = (runs: string) => join(runs, 'state.json');

/** Features that have been run, including those whose folder has since been renamed, stashed or left on a branch. */
function namesWithRuns(root: string): string[] {
  const folder = runsFolder(root);
  return isFolder(folder) ? readdirSync(folder).filter((name) => existsSync(statePathOf(join(folder, name)))) : [];
}

/** The feature named by a path or by `--feature`; else Spec Kit's active one; else the only one. */
export function findFeature(path?: string, name?: string): Feature {
  if (path !== undefined && name !== undefined) {
    throw new Refusal({
      code: 'bad-usage',
      message: 'Both a path and --feature were given.',
      fix: 'Give one of them.',
    });
  }
  if (path !== undefined) return featureAt(path);
  const root = findRoot();
  const names = featureNames(root);
  const inSpecs = (feature: string) => featureAt(join(root, 'specs', feature, 'tasks.md'), root);
  const listed =
    names.length > 0
      ? `The features with a tasks.md are: ${names.join(', ')}.`
      : 'No folder under specs has a tasks.md.';
  if (name !== undefined) {
    const numbered = names.filter((other) => other.startsWith(`${name}-`));
    const folder = [
      join(root, 'specs', numbered.length === 1 ? numbered[0]! : name),
      resolve(root, name),
      resolve(name),
    ].find(isFolder);
    if (folder) return featureAt(folder, root);
    if (namesWithRuns(root).includes(name)) return inSpecs(name);
    throw new Refusal({
      code: 'no-feature',
      message: `There is no feature ${name}.`,
      fix: didYouMean(name, names) + listed,
    });
  }
  const active = process.env.SPECIFY_FEATURE_DIRECTORY || storedFeature(root);
  if (active) return featureAt(resolve(root, active.replaceAll('\\', '/'), 'tasks.md'), root);
  const candidates = names.length > 0 ? names : namesWithRuns(root);
  if (candidates.length === 1) return inSpecs(candidates[0]!);
  const fix =
    names.length > 0 ? 'Choose one with --feature NAME.' : 'Generate the tasks first, or give the path of a tasks.md.';
  throw new Refusal({ code: 'no-feature', message: `No feature is active in ${shown(root)}. ${listed}`, fix });
}

function storedFeature(root: string): string | null | undefined {
  const path = join(root, '.specify', 'feature.json');
  const text = readIfThere(path);
  const schema = v.object({ feature_directory: v.nullish(v.string()) });
  return (
    text && parseStored(schema, text, path, 'Delete it, or choose a feature with --feature NAME.').feature_directory
  );
}

/** What goes before a command's name, where it is not a slash. Spec Kit stores the separator, but not this. */
const PREFIXES = new Map([
  ['codex', '$'],
  ['command-code', '$'],
  ['zcode', '$'],
  ['kimi', '/skill:'],
]);

/** The coding agent that Spec Kit set this project up for, and what it puts between the words of a command's name. */
export function integrationOf(root: string): { agent: string; separator: string } {
  try {
    const stored = JSON.parse(readIfThere(join(root, '.specify', 'integration.json'))?.replace(/^\uFEFF/, '') ?? '{}');
    const agent = stored.default_integration ?? stored.integration ?? '';
    return { agent, separator: stored.integration_settings?.[agent]?.invoke_separator ?? '-' };
  } catch {
    // The file is Spec Kit's, and only hints and defaults depend on it.
    return { agent: '', separator: '-' };
  }
}

/** How this project's coding agent spells a command such as `speckit.schedule.run`. */
export function agentCommand(root: string, name: string): string {
  const { agent, separator } = integrationOf(root);
  return (PREFIXES.get(agent) ?? '/') + name.replaceAll('.', separator);
}
