/** A path as a claim on files. It may be relative to any folder, since task lists shorten paths freely. */
export interface Pattern {
  folders: string[];
  /** It reaches into the folders below. */
  deep: boolean;
  name: string;
}

const FILE_NAME = /\.|file$|^license$|^codeowners$/;

function patternOf(path: string): Pattern {
  const segments = path.toLowerCase().split('/');
  const name = segments.pop()!;
  const anywhere = segments.findIndex((segment) => segment === '**' || segment === '...');
  if (anywhere >= 0) return { folders: segments.slice(0, anywhere), deep: true, name: name || '*' };
  if (/^\**$/.test(name)) return { folders: segments, deep: true, name: '*' };
  // "src/models" is a folder and "bin/setup" a file; either way, only that and what is below it can be meant.
  if (!FILE_NAME.test(name) && !name.includes('*')) return { folders: [...segments, name], deep: true, name: '*' };
  return { folders: segments, deep: false, name };
}

const isWild = (segment: string) => segment.includes('*') || segment.includes('?');

/** Only `*` and `?` are wild: brackets and parentheses are common in real names. */
function segmentsMeet(a: string, b: string): boolean {
  if (a === b || a === '*' || b === '*') return true;
  if (!isWild(a) && !isWild(b)) return false;
  const [first, second] = [a.split(/[*?]/), b.split(/[*?]/)];
  const starts = (x: string[], y: string[]) => x.length > 1 && y[0]!.startsWith(x[0]!);
  const ends = (x: string[], y: string[]) => x.length > 1 && y.at(-1)!.endsWith(x.at(-1)!);
  const middle = (x: string[], y: string[]) => y.length > 1 || x.every((part) => y[0]!.includes(part));
  return (
    (starts(first, second) || starts(second, first)) &&
    (ends(first, second) || ends(second, first)) &&
    middle(first, second) &&
    middle(second, first)
  );
}

/** Whether `inner` can be read as starting at one of `outer`'s folders. */
function startsWithin(outer: Pattern, inner: Pattern): boolean {
  if (inner.folders.length === 0) return true;
  return outer.folders.some((_, offset) => {
    const left = outer.folders.length - offset;
    if (left > inner.folders.length ? !inner.deep : left < inner.folders.length && !outer.deep) return false;
    return inner.folders.every((folder, at) => at >= left || segmentsMeet(folder, outer.folders[offset + at]!));
  });
}

const patternsMeet = (a: Pattern, b: Pattern) =>
  segmentsMeet(a.name, b.name) && (startsWithin(a, b) || startsWithin(b, a));

/** Whether two paths could mean the same file. */
export const overlap = (a: string, b: string) => patternsMeet(patternOf(a), patternOf(b));

/**
 * One index of `PathMap`, such as a pattern's folder or the start of its name. Two patterns can overlap only if the `key`
 * of one is `within` the other, so a look-up need not compare all the rest.
 */
type Facet = { key: string; within: string[] };

function edgeOf(name: string): Facet {
  const key = `${name}/`.split(/[*?]/)[0]!;
  return { key, within: Array.from({ length: key.length + 1 }, (_, length) => key.slice(0, length)) };
}

/** Of two patterns that overlap, one's folders end with all the other's, or hold the innermost of a `deep` one. */
function placeOf({ folders, deep }: Pattern): Facet {
  const key = folders.some(isWild) ? '' : folders.slice(deep ? -1 : 0).join('/');
  return { key, within: ['', ...folders, ...folders.slice(0, -1).map((_, at) => folders.slice(at).join('/'))] };
}

const facetsOf = (pattern: Pattern) => [
  placeOf(pattern),
  edgeOf(pattern.name),
  edgeOf([...pattern.name].reverse().join('')),
];

/** Values by path, found by every path that overlaps theirs. A look-up goes by the folder, or the end of the name, that fewest share. */
export class PathMap<Value> {
  private readonly items: { path: string; pattern: Pattern; value: Value }[] = [];
  private readonly values = new Map<string, Value>();
  private readonly shelves = new Map<string, number[]>();

  /** The value kept for exactly this path, made on first use. */
  at(path: string, make: () => Value): Value {
    if (this.values.has(path)) return this.values.get(path)!;
    const [pattern, value] = [patternOf(path), make()];
    const place = this.items.push({ path, pattern, value }) - 1;
    this.values.set(path, value);
    for (const [at, { key, within }] of facetsOf(pattern).entries())
      for (const label of [`${at}=${key}`, ...within.map((part) => `${at}>${part}`)])
        if (!this.shelves.get(label)?.push(place)) this.shelves.set(label, [place]);
    return value;
  }

  overlapping(path: string): { path: string; value: Value }[] {
    if (this.items.length === 0) return [];
    const pattern = patternOf(path);
    const size = (shelves: number[][]) => shelves.reduce((sum, shelf) => sum + shelf.length, 0);
    const [fewest] = facetsOf(pattern)
      .map(({ key, within }, at) =>
        [`${at}>${key}`, ...within.map((part) => `${at}=${part}`)].map((label) => this.shelves.get(label) ?? []),
      )
      .sort((a, b) => size(a) - size(b));
    return [...new Set(fewest!.flat())]
      .filter((place) => patternsMeet(pattern, this.items[place]!.pattern))
      .sort((a, b) => a - b)
      .map((place) => this.items[place]!);
  }
}

/** Whether a path as a task names it takes in a real file, given from the project root. */
export function covers(named: string, file: string): boolean {
  const [pattern, segments] = [patternOf(named), file.toLowerCase().split('/')];
  const name = segments.pop()!;
  const asFile = segmentsMeet(pattern.name, name) && startsWithin({ folders: segments, deep: false, name }, pattern);
  return asFile || `/${file}`.toLowerCase().endsWith(`/${named}`.toLowerCase());
}
