import { posix } from 'node:path';
import { isTestPath } from '../read/path-words.ts';
import type { Task } from '../read/task-list.ts';
import { PathMap } from './overlap.ts';

/** An edge of a kind that reviews tend to miss. It stays unless the entry lists it under `not_needs`. */
export interface Safeguard {
  task: number;
  on: number[];
  detail: string;
}

const LANGUAGES = [
  'ts tsx js jsx mjs cjs mts vue svelte astro',
  'py',
  'go',
  'rs',
  'java kt scala',
  'cs razor',
  'rb',
  'php',
  'dart',
  'swift',
  'c h cc cpp hpp',
  'ex exs',
];
const SHARED =
  /(?:^|[/._-])(?:types?|interfaces?|errors?|exceptions?|utils?|helpers?|constants|enums|validation|validators?|common|base)\.\w+$|(?:^|\/)(?:types|utils|helpers|shared|common)\/[^/]+$|(?:^|\/)(?:api[/._-]?client|api)\.\w+$/i;
const ASSEMBLER = /^(?:index|app|main|router|routes|page|server|__init__|mod|lib|program|startup)$/i;
/** Folders whose files are built from the components in the folders around them. */
const PAGE_FOLDER = /^(.*?)(?:^|\/)(?:routes|pages|screens)\//;
const COMPONENT = /(?:^|\/)components\//;

interface Source {
  task: number;
  path: string;
  folder: string;
  stem: string;
  language: number;
}

function sourceOf(task: number, path: string): Source | undefined {
  const { dir: folder, name: stem, ext } = posix.parse(path);
  const language = LANGUAGES.findIndex((extensions) => extensions.split(' ').includes(ext.slice(1)));
  return language < 0 || /\*|\.d\.ts$/.test(path) || isTestPath(path)
    ? undefined
    : { task, path, folder, stem, language };
}

/** `user_service`, `user-service` and `UserService` are one name. Single words are too common to tell anything. */
const nameOf = (word: string) =>
  /[a-z\d][A-Z]|[a-zA-Z\d][_-][a-zA-Z]/.test(word) ? word.replace(/[_-]/g, '').toLowerCase() : undefined;

/** The part of a path before its source folder: `frontend` in `frontend/src/app.ts`. */
const packageOf = ({ path }: Source) => /^(.*?)(?:^|\/)(?:src|lib|app)\//.exec(path)?.[1] ?? path.split('/')[0];

const isBelow = (file: Source, folder: string) => folder === '' || `${file.folder}/`.startsWith(`${folder}/`);

/** The folder whose files a shared file serves: its own, or the one above a folder that only holds shared code. */
const scopeOf = ({ folder }: Source) =>
  folder.replace(/(?:^|\/)(?:types|utils|helpers|shared|common|core|lib|api)$/, '');

/** Only earlier tasks are named, so a safeguard never reverses the author's order. */
export function safeguards(tasks: Task[]): Safeguard[] {
  const found: Safeguard[] = [];
  const writers = new PathMap<number[]>();
  const created: Source[] = [];
  const shared: Source[] = [];
  const byName = new Map<string, Source>();
  tasks.forEach(({ description, details, reads, writes }, task) => {
    const add = (on: number[], detail: string) => on.length > 0 && found.push({ task, on: [...new Set(on)], detail });
    const own = writes.flatMap((path) => sourceOf(task, path) ?? []);

    const fresh = own.filter(({ path }) => writers.at(path, () => []).length === 0);

    for (const path of reads)
      add(
        writers.overlapping(path).flatMap(({ value }) => value),
        `it reads ${path}`,
      );
    for (const word of new Set(`${description} ${details}`.match(/(?<![\w/.-])[A-Za-z][\w-]+/g))) {
      const source = byName.get(nameOf(word) ?? '');
      if (source) add([source.task], `it names ${word}, which is made in ${source.path}`);
    }
    for (const file of own) {
      const near = (other: Source) => other.language === file.language && packageOf(other) === packageOf(file);
      // Later writers of a file follow its first one anyway.
      const helpers =
        SHARED.test(file.path) || !fresh.includes(file)
          ? []
          : shared.filter((other) => near(other) && isBelow(file, scopeOf(other)));
      add(
        helpers.map((other) => other.task),
        'it probably imports their shared types or helpers',
      );
      // A task that builds a part and only adds it to an existing assembler has no use for the other parts.
      if (ASSEMBLER.test(file.stem) && (fresh.includes(file) || own.every(({ stem }) => ASSEMBLER.test(stem)))) {
        const parts = created.filter((other) => near(other) && isBelow(other, file.folder));
        add(
          parts.map((other) => other.task),
          `${file.path} assembles the files around it`,
        );
      }
    }

    for (const path of writes.filter((each) => each.endsWith('/') || fresh.some((file) => file.path === each))) {
      const [pages, above] = PAGE_FOLDER.exec(path) ?? [];
      if (!pages || isTestPath(path)) continue;
      const parts = created.filter(
        (other) => isBelow(other, above!) && !other.path.startsWith(pages) && COMPONENT.test(other.path),
      );
      add(
        parts.map((other) => other.task),
        `${pages} brings the components together`,
      );
    }

    for (const file of fresh) {
      created.push(file);
      if (SHARED.test(file.path)) shared.push(file);
      const name = nameOf(file.stem);
      if (name && !byName.has(name)) byName.set(name, file);
    }
    for (const path of writes) if (/\.\w+$/.test(path)) writers.at(path, () => []).push(task);
  });
  return found;
}
