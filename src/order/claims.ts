import { posix } from 'node:path';
import { isTestPath } from '../read/path-words.ts';
import type { Task } from '../read/task-list.ts';
import { TOOL } from '../read/traits.ts';
import type { Repository } from '../repository.ts';
import type { Correction } from './corrections.ts';
import { isManifest, manifestsOf } from './manifests.ts';

/** What a task must not write at the same time as another. */
export interface Claims {
  /** Its files. Those that start with `./` are from the project root; others may be from any folder. */
  paths: string[];
  /** Files that it may write without naming them. They order tasks, but need not change or exist. */
  shared: string[];
}

/** Files that stand at the top of a project or package, and so in none of its source folders. */
const TOP_FILE = /^(?:[A-Z_]+(?:\.md)?|\.[^/]+|[^/]*\.config\.\w+|(?:Make|Docker)file)$/;

export const isFile = (path: string) => /\.[^/*]+$|file$/.test(path) && !/\*/.test(path.replace('*.csproj', ''));

/** Each migration names the one before it, so all of them count as writing this one file. */
const CHAIN = 'migration.chain';
const MIGRATES =
  /\b(?:alembic revision|makemigrations|migrate(?: dev|:make)|migrations? (?:add|new|generate)|migration:(?:generate|create)|drizzle-kit generate)\b|^(?:create|generate|add|write) (?:\S+ ){0,3}migration\b(?! (?:guide|doc|note|test|script|plan|tool|util|help|logic|runner))/i;
const MIGRATION_FILE = /(?:^|\/)(?:migrations?|migrate|alembic\/versions)\/(?!.*\.md$)/i;

const RUN = '.command';
const COMMAND =
  /(?<lead>\b(?:run|\w*generat\w*(?: \w+){1,4}) )?`(?<command>[a-z][^`\n]*)`|\brun (?<bare>(?:[\w-]+ ){1,2}\S*gen(?:erate)?\b)/gi;

/** A generator writes files that no task names, so two runs of it count as writing one file, named by its last two words. */
function generatorsOf({ description, details, checkOnly, installs }: Task): string[] {
  return [...`${description}\n${details}`.matchAll(COMMAND)].flatMap(({ groups }) => {
    const command = groups!.command ?? groups!.bare!;
    const words = /^[a-z][\w:-]*(?: [a-z][\w:-]*(?= |$))+/.exec(command)?.[0].split(' ').slice(-2).join(' ') ?? '';
    const generates = /gen(?:erate)?\b/.test(words) || /generat/i.test(groups!.lead ?? '');
    const writes = groups!.lead && !checkOnly && !installs && !/test|lint|check/.test(command);
    return words && !TOOL.test(command) && (generates || writes) ? words + RUN : [];
  });
}

export function sharedDetail(path: string): string {
  if (path.endsWith(RUN)) return `both run \`${path.slice(0, -RUN.length)}\``;
  if (path === CHAIN) return 'both add to the chain of migrations';
  return isManifest(path) ? 'both write the package manifest and lockfile' : `both may write ${path}`;
}

/** `user_service`, `user-service` and `UserService` are one name. Single words are too common to tell anything. */
export const nameOf = (word: string) =>
  /[a-z\d][A-Z]|[a-zA-Z\d][_-][a-zA-Z]/.test(word) ? word.replace(/[_-]/g, '').toLowerCase() : undefined;

const CLASS = /(?<![\w/.-])[A-Z][a-z\d]+[A-Z]\w*(?![\w/-]|\.[a-z]{1,5}\b(?!\())/g;
const INSIDE = /\b(?:in|into|to|update|extend|modify|refactor) (?:the )?`?$/i;

/** The file of each class: one that is named after it, or the one file of a task that opens by making it. */
function homesOf(tasks: Task[]): Map<string, string> {
  const homes = new Map<string, string>();
  for (const { sentence, writes } of tasks) {
    const files = writes.filter((path) => isFile(path) && !isTestPath(path) && !path.endsWith('.md'));
    const made = /^(?:Create|Implement|Define) (?:the )?`?([A-Z]\w+)/.exec(sentence)?.[1];
    for (const path of files) {
      const names = [posix.parse(path).name, (files.length === 1 && made) || ''].flatMap((word) => nameOf(word) ?? []);
      for (const name of names) if (!homes.has(name)) homes.set(name, path);
    }
  }
  return homes;
}

/**
 * Completes each task's files with what the rest of the list and the repository tell, and says what it claims.
 * The files of a task are exactly those that its review gives, if any, from the project root.
 */
export function claimsOf(read: Task[], repository: Repository, entries: Map<number, Correction>) {
  const homes = homesOf(read);
  const known = new Set(
    read.flatMap(({ writes }) => writes.filter((path) => path.includes('/')).map((path) => posix.basename(path))),
  );
  const claims: Claims[] = [];
  const tasks = read.map((task, at): Task => {
    const { description, sentence, details, writes: named } = task;
    const guessed = entries.get(at)?.writes === undefined;
    const edits = guessed && !task.checkOnly && !task.test && !task.manual && !task.wholeTree;
    const homeOf = ([word]: RegExpExecArray) => homes.get(nameOf(word) ?? '') ?? [];
    const classes = edits && named.length === 0 ? [...description.matchAll(CLASS)] : [];
    const inside = classes.filter(({ index }) => INSIDE.test(description.slice(Math.max(0, index - 20), index)));
    const own = named.length > 0 ? named : inside.flatMap(homeOf);
    const writes = [...new Set([...own, ...own.map(repository.target)])];
    const migrates =
      writes.some((path) => MIGRATION_FILE.test(path) && !isTestPath(path)) ||
      (!task.test && MIGRATES.test(`${sentence}\n${details}`));
    // A file named without a folder could be in any folder. In a reviewed task, if its place is known, it only overlaps
    // files of the same name.
    const isPlaced = (path: string) =>
      !path.includes('/') && isFile(path) && (known.has(path) || TOP_FILE.test(path) || isManifest(path));
    const byName = guessed && entries.get(at)?.needs ? writes.filter(isPlaced) : [];
    claims.push({
      paths: guessed
        ? writes.filter((path) => !byName.includes(path))
        : writes.map((path) => (path.startsWith('*') ? path : `./${path}`)),
      shared: [
        ...byName,
        ...(own.length === 0 ? classes.flatMap(homeOf) : []),
        ...(guessed && task.installs ? manifestsOf(task) : []),
        ...(migrates ? [CHAIN] : []),
        ...generatorsOf(task),
      ],
    });
    return { ...task, writes };
  });
  return { tasks, claims };
}
