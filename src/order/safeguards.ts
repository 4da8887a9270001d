import { posix } from 'node:path';
import { isTestPath } from '../read/path-words.ts';
import type { Task } from '../read/task-list.ts';
import { nameOf } from './claims.ts';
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
/** Shared code, from the bottom up. A file may import what lies in a lower layer, but a schema imports no validator. */
const LAYERS = [
  /(?:^|[/._-])(?:types?|interfaces?|errors?|exceptions?|constants|enums)\.\w+$|(?:^|\/)types\/[^/]+$/i,
  /(?:^|[/._-])(?:schemas?|models?|entit(?:y|ies))\.\w+$|(?:^|\/)(?:schemas?|models?|entities|contracts)\//i,
  /(?:^|[/._-])(?:utils?|helpers?|validation|validators?|common|base)\.\w+$|(?:^|\/)(?<!components\/)(?:utils|helpers|shared|common)\/[^/]+$/i,
];
const DATA = 1;
const layerOf = (path: string) => [...LAYERS, /$/].findIndex((layer) => layer.test(path));

const SERVICE = /(?:^|\/)services\/[^/]+$|service\.\w+$/i;

/** Kinds of file, and the kinds that they use without a word of it in the task. */
const USES: { user: RegExp; used: RegExp; detail: string }[] = [
  {
    user: /(?:^|\/)(?:components|pages|screens|views|routes|app)\/.*\.(?:[jt]sx|vue|svelte|dart|razor)$/i,
    used: /(?:^|\/)(?:(?:hooks|composables|stores?|state|contexts?|services|api|lib)\/[^/]+|(?:api[._-]?client|api)\.\w+)$/i,
    detail: 'a page or component probably uses their API client, hook or store',
  },
  {
    user: /(?:^|\/)(?:hooks|composables|stores?|state|services)\/[^/]+$/i,
    used: /(?:^|\/)(?:api[/._-]?client|api|http|client)\.\w+$/i,
    detail: 'it probably calls their API client',
  },
  {
    user: /(?:^|\/)(?:api|routes|routers|controllers|endpoints|handlers|commands|cli)(?:\/|\.\w+$)/i,
    used: SERVICE,
    detail: 'an endpoint or command probably uses their services',
  },
];
const ASSEMBLER = /^(?:index|app|main|router|routes|page|server|__init__|mod|lib|program|startup)$/i;
/** Folders whose files are built from the components in the folders around them. */
const PAGE_FOLDER = /^(.*?)(?:^|\/)(?:routes|pages|screens)\//;
const COMPONENT = /(?:^|\/)components\//;

interface Source {
  task: number;
  path: string;
  folder: string;
  stem: string;
  /** Its language and package. Only files of one home import each other. */
  home: string;
  layer: number;
  /** The rules of `USES` by which others use it. */
  usedBy: typeof USES;
}

function sourceOf(task: number, path: string): Source | undefined {
  const { dir: folder, name: stem, ext } = posix.parse(path);
  const language = LANGUAGES.findIndex((extensions) => extensions.split(' ').includes(ext.slice(1)));
  if (language < 0 || /\*|\.d\.ts$/.test(path) || isTestPath(path)) return undefined;
  const usedBy = USES.filter(({ user, used }) => used.test(path) && !user.test(path));
  return { task, path, folder, stem, home: `${language} ${packageOf(path)}`, layer: layerOf(path), usedBy };
}

/** The part of a path before its source folder: `frontend` in `frontend/src/app.ts`. */
const packageOf = (path: string) => /^(.*?)(?:^|\/)(?:src|lib|app)\//.exec(path)?.[1] ?? path.split('/')[0];

const isBelow = (file: Source, folder: string) => folder === '' || `${file.folder}/`.startsWith(`${folder}/`);

/** The folder whose files a shared file serves: its own, or the one above a folder that only holds shared code. */
const scopeOf = ({ folder }: Source) =>
  folder.replace(/(?:^|\/)(?:types|utils|helpers|shared|common|core|lib|api)$/, '');

/** Only earlier tasks are named, so a safeguard never reverses the author's order. */
export function safeguards(tasks: Task[], needsOf: (task: number) => number[]): Safeguard[] {
  const found: Safeguard[] = [];
  const writers = new PathMap<number[]>();
  const created: Source[] = [];
  const shared: Source[] = [];
  const creators = new Map<string, number>();
  const byName = new Map<string, Source>();
  tasks.forEach(({ description, details, reads, writes, parallel }, task) => {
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
      const from = (files: Source[], test: (other: Source) => boolean) =>
        files.filter((other) => other.home === file.home && test(other)).map((other) => other.task);
      const first = creators.get(file.path);
      // A subagent writes a new file whole, with the imports that later tasks on it are to use. The needs of a
      // task that sweeps over several files tell nothing about any one of them.
      const early = first === undefined || writes.length > 1 ? [] : needsOf(task).filter((need) => need < first);
      if (early.length > 0)
        found.push({ task: first!, on: early, detail: `${tasks[task]!.id} needs it for the same file` });
      // Later writers of a file follow its first one anyway.
      if (fresh.includes(file)) {
        add(
          from(shared, (other) => other.layer < file.layer && isBelow(file, scopeOf(other))),
          'it probably imports their shared types or helpers',
        );
        for (const rule of USES.filter(({ user }) => user.test(file.path)))
          add(
            from(created, (other) => other.usedBy.includes(rule)),
            rule.detail,
          );
        if (!parallel && SERVICE.test(file.path))
          add(
            from(created, (other) => other.folder === file.folder && SERVICE.test(other.path)),
            'a service that is not marked [P] probably uses its neighbours',
          );
      }
      // A task that builds a part and only adds it to an existing assembler has no use for the other parts.
      if (ASSEMBLER.test(file.stem) && (fresh.includes(file) || own.every(({ stem }) => ASSEMBLER.test(stem)))) {
        add(
          from(created, (other) => isBelow(other, file.folder)),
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
      creators.set(file.path, task);
      if (file.layer !== DATA && file.layer < LAYERS.length) shared.push(file);
      const name = nameOf(file.stem);
      if (name && !byName.has(name)) byName.set(name, file);
    }
    for (const path of writes) if (/\.\w+$/.test(path)) writers.at(path, () => []).push(task);
  });
  return found;
}
