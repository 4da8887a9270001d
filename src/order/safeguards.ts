import { posix } from 'node:path';
import { isTestPath } from '../read/path-words.ts';
import type { Task } from '../read/task-list.ts';
import { Bits } from './bits.ts';
import { nameOf } from './claims.ts';
import type { Corrections } from './corrections.ts';
import { PathMap } from './overlap.ts';
import type { Cause } from './precedence.ts';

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

/** A source file that a task writes. */
type Source = NonNullable<ReturnType<typeof sourceOf>>;

function sourceOf(task: number, path: string) {
  const { dir: folder, name: stem, ext } = posix.parse(path);
  const language = LANGUAGES.findIndex((extensions) => extensions.split(' ').includes(ext.slice(1)));
  if (language < 0 || /\*|\.d\.ts$/.test(path) || isTestPath(path)) return undefined;
  // Its package is the part before its source folder: `frontend` in `frontend/src/app.ts`.
  const top = /^(.*?)(?:^|\/)(?:src|lib|app)\//.exec(path)?.[1] ?? path.split('/')[0];
  /** Its language and package. Only files of one home import each other. */
  const home = `${language} ${top}`;
  return { task, path, folder, stem, home, layer: layerOf(path) };
}

const isBelow = (file: Source, folder: string) => folder === '' || `${file.folder}/`.startsWith(`${folder}/`);

/** The folder whose files a shared file serves: its own, or the one above a folder that only holds shared code. */
const scopeOf = ({ folder }: Source) =>
  folder.replace(/(?:^|\/)(?:types|utils|helpers|shared|common|core|lib|api)$/, '');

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

/**
 * Edges into reviewed tasks, of kinds that reviews tend to miss. Each stays unless the entry lists it under `not_needs`.
 * Only earlier tasks are named, so a safeguard never reverses the author's order.
 */
export function safeguards(tasks: Task[], { entries }: Corrections): Cause[] {
  const found: Cause[] = [];
  const wait = (task: number, others: number[], detail: string) => {
    const { needs, not_needs } = entries.get(task) ?? {};
    if (!needs || others.length === 0) return;
    const on = new Bits(tasks.length, others).deleteAll(new Bits(tasks.length, not_needs));
    found.push({ task, on, reason: 'safeguard', detail, line: tasks[task]!.line });
  };
  const writers = new PathMap<number[]>();
  const created: Source[] = [];
  const shared: Source[] = [];
  const uses = USES.map((rule) => ({ ...rule, files: [] as Source[] }));
  const byName = new Map<string, Source>();
  tasks.forEach(({ id, description, details, reads, writes, parallel }, task) => {
    const own = writes.flatMap((path) => sourceOf(task, path) ?? []);
    const creatorOf = (path: string) => writers.at(path, () => [])[0];
    const fresh = own.filter(({ path }) => creatorOf(path) === undefined);

    for (const path of reads) {
      const others = writers.overlapping(path).flatMap(({ value }) => value);
      wait(task, others, `it reads ${path}`);
    }
    for (const word of new Set(`${description} ${details}`.match(/(?<![\w/.-])[A-Za-z][\w-]+/g))) {
      const source = byName.get(nameOf(word) ?? '');
      if (source) wait(task, [source.task], `it names ${word}, which is made in ${source.path}`);
    }
    for (const file of own) {
      const imports = (files: Source[], detail: string, test = (_: Source) => true) => {
        const others = files.filter((other) => other.home === file.home && test(other)).map((other) => other.task);
        wait(task, others, detail);
      };
      const creator = creatorOf(file.path);
      if (creator === undefined) {
        const serves = (other: Source) => other.layer < file.layer && isBelow(file, scopeOf(other));
        imports(shared, 'it probably imports their shared types or helpers', serves);
        for (const { user, files, detail } of uses) if (user.test(file.path)) imports(files, detail);
        const isNeighbour = (other: Source) => other.folder === file.folder && SERVICE.test(other.path);
        if (!parallel && SERVICE.test(file.path))
          imports(created, 'a service that is not marked [P] probably uses its neighbours', isNeighbour);
      } else if (writes.length === 1) {
        // A subagent writes a new file whole, with the imports that later tasks on it are to use. The needs of a
        // task that sweeps over several files tell nothing about any one of them.
        const early = entries.get(task)?.needs?.filter((need) => need < creator) ?? [];
        wait(creator, early, `${id} needs it for the same file`);
      }
      // A task that builds a part and only adds it to an existing assembler has no use for the other parts.
      if (ASSEMBLER.test(file.stem) && (creator === undefined || own.every(({ stem }) => ASSEMBLER.test(stem))))
        imports(created, `${file.path} assembles the files around it`, (other) => isBelow(other, file.folder));
    }
    for (const path of writes.filter((each) => each.endsWith('/') || fresh.some((file) => file.path === each))) {
      const [pages, above] = PAGE_FOLDER.exec(path) ?? [];
      if (!pages || isTestPath(path)) continue;
      const isPart = (other: Source) =>
        isBelow(other, above!) && !other.path.startsWith(pages) && COMPONENT.test(other.path);
      const parts = created.filter(isPart).map((other) => other.task);
      wait(task, parts, `${pages} brings the components together`);
    }

    for (const file of fresh) {
      created.push(file);
      if (file.layer !== DATA && file.layer < LAYERS.length) shared.push(file);
      for (const { user, used, files } of uses) if (used.test(file.path) && !user.test(file.path)) files.push(file);
      const name = nameOf(file.stem);
      if (name && !byName.has(name)) byName.set(name, file);
    }
    for (const path of writes) if (/\.\w+$/.test(path)) writers.at(path, () => []).push(task);
  });
  return found;
}
