/** A path as a claim on files. It may be relative to any folder, since task lists shorten paths freely. */
export interface Pattern {
  folders: string[];
  /** It reaches into the folders below. */
  deep: boolean;
  name: string;
  /** Its innermost folder, unless it has none or some are wild. Two patterns that meet share one such folder. */
  anchor: string | undefined;
}

const FILE_NAME = /\.|file$|^license$|^codeowners$/;

const patternFrom = (folders: string[], deep: boolean, name: string): Pattern => ({
  folders,
  deep,
  name,
  anchor: folders.some(isWild) ? undefined : folders.at(-1),
});

function patternOf(path: string): Pattern {
  const segments = path.toLowerCase().split('/');
  const name = segments.pop()!;
  const anywhere = segments.findIndex((segment) => segment === '**' || segment === '...');
  if (anywhere >= 0) return patternFrom(segments.slice(0, anywhere), true, name || '*');
  if (name === '' || /^\*+$/.test(name)) return patternFrom(segments, true, '*');
  // "src/models" is a folder and "bin/setup" a file; either way, only that and what is below it can be meant.
  if (!FILE_NAME.test(name) && !name.includes('*')) return patternFrom([...segments, name], true, '*');
  return patternFrom(segments, false, name);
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

const mayMeet = (a: Pattern, b: Pattern) =>
  !a.anchor || !b.anchor || a.folders.includes(b.anchor) || b.folders.includes(a.anchor);

const patternsMeet = (a: Pattern, b: Pattern) =>
  mayMeet(a, b) && segmentsMeet(a.name, b.name) && (startsWithin(a, b) || startsWithin(b, a));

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

/** Two patterns that are not `deep` overlap only if their last folders match, and the folders before those, and so on. */
function levelOf(folder: string | undefined): Facet {
  const key = folder === undefined || isWild(folder) ? '' : folder;
  return { key, within: ['', key] };
}

const facetsOf = ({ folders, deep, anchor, name }: Pattern): Facet[] => [
  { key: anchor ?? '', within: ['', ...folders] },
  ...[-1, -2, -3].map((level) => levelOf(deep ? undefined : folders.at(level))),
  edgeOf(name),
  edgeOf([...name].reverse().join('')),
];

/** Values by path, found by every path that overlaps theirs. A look-up goes by the folder, or the end of the name, that fewest share. */
export class PathMap<Value> {
  private readonly items: { path: string; pattern: Pattern; value: Value }[] = [];
  private readonly places = new Map<string, number>();
  private readonly shelves = new Map<string, number[]>();

  /** The value kept for exactly this path, made on first use. */
  at(path: string, make: () => Value): Value {
    let place = this.places.get(path);
    if (place === undefined) {
      const pattern = patternOf(path);
      place = this.items.push({ path, pattern, value: make() }) - 1;
      this.places.set(path, place);
      const labels = facetsOf(pattern).flatMap(({ key, within }, at) => [
        `${at}=${key}`,
        ...within.map((part) => `${at}>${part}`),
      ]);
      for (const label of labels) if (!this.shelves.get(label)?.push(place)) this.shelves.set(label, [place]);
    }
    return this.items[place]!.value;
  }

  overlapping(path: string): { path: string; value: Value }[] {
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
  const asFile = segmentsMeet(pattern.name, name) && startsWithin(patternFrom(segments, false, name), pattern);
  return asFile || `/${file}`.toLowerCase().endsWith(`/${named}`.toLowerCase());
}
