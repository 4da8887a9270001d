import { posix } from 'node:path';
import { expand } from 'brace-expansion';
import { NO_REPOSITORY, type Repository } from '../repository.ts';
import { BARE_FILES, EXTENSIONS, NOT_FILES, ROOT_FOLDERS } from './path-words.ts';

/** A path in its normal form, and where the text names it. Folders end with a slash. */
export interface Mention {
  path: string;
  start: number;
  end: number;
  /** It stands in a quoted line of code, such as an import. */
  inCode: boolean;
}

/** `roots` are the top folders that the list is known to use, and `names` the files that it puts in a folder. */
export type Places = Repository & { roots: ReadonlySet<string>; names: string[] };
const NOWHERE: Places = { ...NO_REPOSITORY, roots: new Set(), names: [] };

export function placesOf(texts: string[], repository: Repository): Places {
  const files = texts.flatMap((text) => findPaths(text).flatMap(({ path }) => (/\/.*\.\w+$/.test(path) ? path : [])));
  const roots = new Set(files.map((path) => path.split('/')[0]!));
  return { ...repository, roots, names: files.map((path) => posix.basename(path)) };
}

// Scripts that are written without spaces count as part of a bare path only between its slashes and dots.
const PLAIN = String.raw`[\w\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{M}.@~$+=\-/\\*?:#<>()\[\]]`;
const WORD = new RegExp(
  String.raw`(?:${PLAIN}|\{[^{}\s]{0,200}(?:, [^{}\s]{1,80}){0,20}\}|(?<=/)[\p{L}\d_-]{1,60}(?=\.[a-z]|/))+`,
  'gu',
);
const QUOTED = /`([^`\n]+)`|"([^"\n]+)"/g;
/** A regular expression between slashes, told from a path by an anchor, a class escape or a range. */
const PATTERN = /^\/(?=.*(?:\^|\$\/|\\[dws]\W|\[\w-\w)).+\/[gimsuy]*$/;
/** A command has flags, or takes its paths bare. Code puts them in quotes or angle brackets, or assigns, calls or ends in a semicolon. */
const CODE =
  /^(?![^\s("']*(?:\/|\.\w+:)|[\w-]+ [^=(]*\s--?[a-z])(?=\S*\s|\S*\().*(?:(["'])[^\s"']*[./][^\s"']*\1|<\S+\.\w+>|\s=>?\s|\w\(.*\)|;$)/;
/** With a scheme, or with a host that a port, "www" or its ending gives away. */
const URL =
  /(?:\b[a-z][a-z\d+-]{1,20}:\/\/|(?<![\w/.-])(?:\/\/\w+\.|www\.|[\w.-]{1,80}:\d+\/|[\w.@-]{1,80}\.(?:com|org|io|net|dev|in)[/:]))[^\s`]+/g;
const LONGEST = 300;
const ROUTE_VERB = /\b(?:GET|POST|PUT|PATCH|DELETE|HEAD)\s+`?$/;

export function findPaths(text: string, places = NOWHERE): Mention[] {
  const mentions: Mention[] = [];
  const codes: [number, number][] = [];
  const add = (word: string, start: number) => {
    if (word.length > LONGEST || ROUTE_VERB.test(text.slice(Math.max(0, start - 10), start))) return;
    const end = start + word.length;
    // In "json/表" or a line that breaks after "missing/", the slash means "or".
    if (/^\w+\/$/.test(word) && /^(?:\n\s*)?\p{L}/u.test(text.slice(end, end + 20))) return;
    const inCode = codes.some(([from, to]) => from < start && start < to);
    for (const path of readPath(word, places)) mentions.push({ path, start, end, inCode });
  };
  const rest = text
    .replace(URL, (url) => ' '.repeat(url.length))
    // Formatters take the underscores of `__init__.py` for bold text.
    .replace(/\*\*(\w+)\*\*(?=\.[a-z]|\/)/g, '__$1__')
    .replace(QUOTED, (span, code: string | undefined, quoted: string | undefined, start: number) => {
      const inside = (code ?? quoted!).trim();
      if (code && CODE.test(inside.slice(0, LONGEST))) codes.push([start, start + span.length]);
      if (isOnePath(inside, places)) add(inside, start + 1);
      else if (!PATTERN.test(inside)) return span;
      return ' '.repeat(span.length);
    })
    // A link climbs out of the feature's folder, not out of the project.
    .replace(/\]\((?:\.\.\/)*/g, (opening) => ']'.padEnd(opening.length));
  for (const match of rest.matchAll(WORD)) if (/[./\\]|[Ff]ile|[A-Z]{5}/.test(match[0])) add(match[0], match.index);
  // Beside a path that has no leading slash, `/feed.xml` is an address.
  const isAddress = ({ path, start }: Mention) =>
    /^\(?\/\S*\.(?:html|json|xml|csv|txt|pdf)\b/.test(text.slice(start, start + LONGEST)) &&
    !places.has(path) &&
    (path.startsWith('api/') || !ROOT_FOLDERS.has(path.split('/')[0]!));
  const files = mentions.filter((mention) => !isAddress(mention));
  return (files.length > 0 ? files : mentions).sort((a, b) => a.start - b.start);
}

/** Quotes may hold a path with spaces or any script, but as often hold a command. */
function isOnePath(text: string, { has }: Places): boolean {
  if (text.length > LONGEST || !/^[\p{L}\p{M}\d_./\\+&()' -]+$/u.test(text)) return false;
  if (!text.includes(' ')) return !/[()']/.test(text);
  if (!/(?:\.\w+|\/)$/.test(text) || /\s[-.&/]\S|&&|\.\w+\s|\/\s/.test(text)) return has(text);
  // A command starts with a word in lower case, as in "node scripts/build.js".
  return /^[^\s/\\]+[/\\]|^\p{Lu}\S*(?: [\p{Lu}\d&-]\S*)+?[/\\]/u.test(text) || has(text.split('/')[0]!);
}

function readPath(word: string, places: Places): string[] {
  // "Foo.json()" is a call, "@scope/name" a package, and "~/.config" lies outside the project.
  if (/^\(?(?:@[\w-]+\/[\w.-]+\W*$|~\/)|\.\w+\(/.test(word)) return [];
  // A backslash before an underscore is Markdown's escape, unless it may be the separator of a Windows path.
  const escaped = word.includes('/') || word.includes('\\_\\_');
  const bare = unwrap((escaped ? word.replace(/\\(?=[_*[\]])/g, '') : word).replaceAll('\\', '/'));
  return expand(bare.replaceAll(', ', ','), { max: 64 }).flatMap((choice) => {
    // "a.ts/b.ts" and "door.h/.cpp" name two files.
    const [, stem, first, second] = /^(.+)(\.\w+)\/(\.\w+)$/.exec(choice) ?? [];
    const segments = stem ? [stem + first, stem + second] : choice.split('/');
    const names = segments.length > 1 && segments.every(isFileName) ? segments : [choice];
    return names.flatMap((name) => classify(name, places) ?? []);
  });
}

/** Takes off the punctuation, emphasis, label and line numbers around a path. */
function unwrap(word: string): string {
  let path = word.replace(/^\W*[A-Za-z]{2,}\**[:=]\**(?=[\w./])(?!\d+\b)/, '');
  for (let previous = ''; path !== previous; ) {
    previous = path;
    path = path
      .replace(/(?<=[\w/])(?:::.*|#.*|:L?\d[\d:,L-]*|:[A-Za-z_][\w.]*(?:\(\))?)$/, '')
      .replace(/[.:?=~]+$|^[:=#+>]+|^~~/, '')
      .replace(/^\*\*(?!\/)|(?<![/*])\*\*$/, '')
      .replace(/^([*_])(.+\.\w+)\1$/, '$2');
    for (const [open, close] of ['()', '[]', '<>'] as const) {
      const surplus = path.split(open!).length - path.split(close!).length;
      const wrapped = path.startsWith(open!) && path.endsWith(close!) && surplus === 0;
      if (wrapped || (surplus < 0 && path.endsWith(close!))) path = path.slice(0, -1);
      if (wrapped || surplus > 0)
        path = path.startsWith(open!) ? path.slice(1) : path.slice(0, path.lastIndexOf(open!));
    }
  }
  return path;
}

const isFileName = (name: string) =>
  BARE_FILES.test(name) || EXTENSIONS.has(/[^.]\.([a-z\d]+|R)$/.exec(name)?.[1]?.toLowerCase() ?? '');

function classify(word: string, { roots, has }: Places): string | undefined {
  const path = normalPath(word);
  const segments = path.split('/').filter(Boolean);
  const name = segments.at(-1);
  if (!name || !/[\p{L}]/u.test(path)) return undefined;
  if (!path.includes('/')) return isFileName(name) && (!NOT_FILES.test(name) || has(name)) ? path : undefined;
  if (/^[A-Z]\w*(?:\.js)?\/[^/]+$/.test(path) && NOT_FILES.test(name)) return undefined;
  if (isFileName(name) && !path.endsWith('/')) return path;
  const rooted = ROOT_FOLDERS.has(segments[0]!) || roots.has(segments[0]!);
  if (word.startsWith('/') && (!rooted || segments[0] === 'api')) return undefined;
  if (path.endsWith('/') || (rooted && path.includes('*'))) return path;
  if (/\w\.[a-z]{2,10}$|^\.\w+$/.test(name) && (rooted || segments.length > 2)) return path;
  // "client/server" and "test/lint" are prose; "src/models" and "tests/unit/cli" are folders.
  const prose =
    segments.length === 2 &&
    !/^(?:src|lib|bin|docs|tests|packages|crates|apps|specs|scripts|cmd|pkg|internal|\.\w+)$/.test(segments[0]!);
  return (rooted && !prose) || /^\.\.?\//.test(word) || has(path) ? path : undefined;
}

/** Forward slashes, relative, with `..` steps only at the start. */
function normalPath(path: string): string {
  return posix
    .normalize(path.normalize('NFC').replaceAll('\\', '/'))
    .replace(/^(?:[A-Za-z]:|<[^/]*>|\$\{?[\w.]+\}?|@)\//, '')
    .replace(/^(?:(?:\.|\.{3})?\/)+/, '');
}
