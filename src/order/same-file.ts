import { groupBy } from '../collections.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { Task } from '../read/task-list.ts';
import { Bits } from './bits.ts';
import { type Claims, isFile, sharedDetail } from './claims.ts';
import { PathMap } from './overlap.ts';
import { parallelRuns } from './position.ts';
import type { Cause } from './precedence.ts';

const plain = (path: string) => path.replace(/^\.\//, '');

function overlapOf(own: string, other: string): string {
  if (own === other) return `both write ${own}`;
  const [bare, folder] = [own, other].sort((a, b) => Number(a.includes('/')) - Number(b.includes('/')));
  return !bare!.includes('/') && folder!.endsWith('/')
    ? `${bare} is named without a folder and could be in ${folder}`
    : `${own} overlaps ${other}`;
}

/** More overlapping paths than this share one cause, which keeps a folder of a thousand files cheap. */
const MOST_NAMED = 8;

/** Tasks that write overlapping paths run in document order, whatever `[P]` says. */
export function sameFile(tasks: Task[], file: string, claims: Claims[]) {
  const causes: Cause[] = [];
  const warnings: Diagnostic[] = [];
  const none = () => new Bits(tasks.length);
  const writers = new PathMap<Bits>();
  const sharers = new PathMap<Bits>();
  const runs = parallelRuns(tasks);
  const warned = new Set<string>();
  tasks.forEach(({ id, line, done }, task) => {
    const { paths, shared } = claims[task]!;
    const named = paths.flatMap((path) =>
      writers.overlapping(path).map(({ path: other, value }, at) => ({
        value,
        detail: at < MOST_NAMED ? overlapOf(plain(path), plain(other)) : `their files overlap at ${plain(path)}`,
      })),
    );
    const sharing = (map: PathMap<Bits>, own: string[]) =>
      own.flatMap((path) => map.overlapping(path)).filter(({ path }) => isFile(path));
    const guessed = [...sharing(sharers, [...paths.filter(isFile), ...shared]), ...sharing(writers, shared)].map(
      ({ path, value }) => ({ value, detail: sharedDetail(plain(path)) }),
    );
    for (const [detail, group] of groupBy([...named, ...guessed], ({ detail }) => detail)) {
      const on = group.reduce((all, { value }) => all.addAll(value), none());
      causes.push({ task, on, reason: 'same file', detail, line });
      const rival = on.members().findLast((other) => !tasks[other]!.done) ?? -1;
      const keys = [`${task}`, `${runs[task]} ${detail}`];
      if (done || rival < runs[task]! || keys.some((key) => warned.has(key))) continue;
      for (const key of keys) warned.add(key);
      const message = `${tasks[rival]!.id} and ${id} are marked [P], but ${detail}, so they run in sequence.`;
      warnings.push({ code: 'parallel-same-file', file, line, message });
    }
    for (const path of paths) writers.at(path, none).add(task);
    for (const path of shared) sharers.at(path, none).add(task);
  });
  return { causes, warnings };
}
