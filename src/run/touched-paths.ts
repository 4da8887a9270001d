import { posix } from 'node:path';
import { expand } from 'brace-expansion';

/** The paths in a report, from the project root. `known` are real ones, which may hold spaces and any punctuation. */
export function touchedPaths(touched: string, root: string, known: readonly string[]): string[] {
  let rest = touched
    .normalize('NFC')
    .replaceAll('\\', '/')
    .replaceAll(`${root.replaceAll('\\', '/')}/`, '');
  const spaced = known.filter((path) => /[\s,;]/.test(path) && rest.includes(path)).sort((a, b) => b.length - a.length);
  for (const path of spaced) rest = rest.replaceAll(path, ' ');
  const words = rest
    .replace(/(?<=\s|^)\([^()/.]*\)(?=[\s,;]|$)/g, ' ')
    .matchAll(/"([^"]*)"|`([^`]*)`|(?:\{[^{}\s]*\}|[^\s,;])+/g);
  const bare = (word: string) =>
    word
      .replace(/^\((?![^/]*\)\/)/, '')
      .replace(/[.:)]+$/, '')
      .replace(/:\d[\d-]*$/, '');
  const paths = [...words]
    .map((match) => (match[1] ?? match[2] ?? match[0]).trim())
    .flatMap((word) => (known.includes(word) ? [word] : expand(bare(word), { max: 64 })))
    .filter((word) => !/^(?:-|and|none|n\/a|\.\/)?$/i.test(word));
  return [...new Set([...spaced, ...paths.map((path) => posix.normalize(path))])];
}
