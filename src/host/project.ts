import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import * as v from 'valibot';
import { didYouMean, misuse, Refusal } from '../diagnostic.ts';
import { REVIEW_FILE } from '../review/file-name.ts';
import { attempt, isFolder, namesIn, readIfThere, readStored, shown, slashed, statOf, upFrom } from './files.ts';

export const EXTENSION = '.specify/extensions/schedule';

/** Where one feature's files are. All paths are absolute. */
export type Feature = ReturnType<typeof featureAt>;

/** The Spec Kit project around `near`, as Spec Kit finds it; outside any, the repository or the current folder. */
export function findRoot(near = process.cwd()): string {
  const given = process.env.SPECIFY_INIT_DIR;
  const above = (start: string, name: string) => upFrom(start).find((folder) => existsSync(join(folder, name)));
  if (!given)
    return above(near, '.specify') ?? above(process.cwd(), '.specify') ?? above(near, '.git') ?? process.cwd();
  if (isFolder(resolve(given, '.specify'))) return realpathSync(given);
  const message = `SPECIFY_INIT_DIR is ${given}, which has no .specify folder.`;
  throw new Refusal({ code: 'no-project', message, fix: 'Correct or unset it.' });
}

export function featureAt(path: string, knownRoot?: string) {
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
    /** Its claims, briefs, reports, receipts and log. */
    runs: join(runsFolder(root), key),
  };
}

export const runsFolder = (root: string) => join(root, '.specify', 'schedule', 'runs');
export const statePathOf = (runs: string) => join(runs, 'state.json');

/** The feature named by a path or by `--feature`; else Spec Kit's active one; else the only one. */
export function findFeature(path?: string, name?: string): Feature {
  if (path !== undefined && name !== undefined)
    throw misuse('Both a path and --feature were given.', 'Give one of them.');
  if (path !== undefined) return featureAt(path);
  const root = findRoot();
  const specs = join(root, 'specs');
  const names = namesIn(specs).filter((each) => existsSync(join(specs, each, 'tasks.md')));
  // These include features whose folder has since been renamed, stashed or left on a branch.
  const withRuns = () =>
    namesIn(runsFolder(root)).filter((each) => existsSync(statePathOf(join(runsFolder(root), each))));
  const inSpecs = (feature: string) => featureAt(join(specs, feature, 'tasks.md'), root);
  const refusal = (message: string, fix: string) => new Refusal({ code: 'no-feature', message, fix });
  const listed =
    names.length > 0
      ? `The features with a tasks.md are: ${names.join(', ')}.`
      : 'No folder under specs has a tasks.md.';
  if (name !== undefined) {
    const numbered = names.filter((other) => other.startsWith(`${name}-`));
    const fullName = numbered.length === 1 ? numbered[0]! : name;
    const folder = [join(specs, fullName), resolve(root, name), resolve(name)].find(isFolder);
    if (folder) return featureAt(folder, root);
    if (withRuns().includes(name)) return inSpecs(name);
    throw refusal(`There is no feature ${name}.`, didYouMean(name, names) + listed);
  }
  const active = process.env.SPECIFY_FEATURE_DIRECTORY || storedFeature(root);
  if (active) return featureAt(resolve(root, active.replaceAll('\\', '/'), 'tasks.md'), root);
  const candidates = names.length > 0 ? names : withRuns();
  if (candidates.length === 1) return inSpecs(candidates[0]!);
  const fix =
    names.length > 0 ? 'Choose one with --feature NAME.' : 'Generate the tasks first, or give the path of a tasks.md.';
  throw refusal(`No feature is active in ${shown(root)}. ${listed}`, fix);
}

function storedFeature(root: string): string | null | undefined {
  const path = join(root, '.specify', 'feature.json');
  const schema = v.object({ feature_directory: v.nullish(v.string()) });
  const fix = 'Delete it, or choose a feature with --feature NAME.';
  return statOf(path)?.size ? readStored(schema, path, fix)?.feature_directory : undefined;
}

/** What goes before a command's name, where it is not a slash. Spec Kit stores the separator, but not this. */
const PREFIXES: Record<string, string> = { codex: '$', 'command-code': '$', zcode: '$', kimi: '/skill:' };

/** The coding agent that Spec Kit set this project up for, and what it puts between the words of a command's name. */
export function integrationOf(root: string): { agent: string; separator: string } {
  // The file is Spec Kit's, and only hints and defaults depend on it, so a broken one counts as none.
  const stored = attempt(() => JSON.parse(readIfThere(join(root, '.specify', 'integration.json'))!.trim()));
  const agent = stored?.default_integration ?? stored?.integration ?? '';
  return { agent, separator: stored?.integration_settings?.[agent]?.invoke_separator ?? '-' };
}

/** How this project's coding agent spells a command such as `speckit.schedule.run`. */
export function agentCommand(root: string, name: string): string {
  const { agent, separator } = integrationOf(root);
  return (PREFIXES[agent] ?? '/') + name.replaceAll('.', separator);
}
