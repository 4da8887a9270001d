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
    const add = (on: Bits, detail: string) => {
      const members = on.members();
      if (members.length > 0) causes.push({ task, on, reason: 'same file', detail, line });
      const rival = members.findLast((other) => !tasks[other]!.done) ?? -1;
      const keys = [`${task}`, `${runs[task]} ${detail}`];
      if (done || rival < runs[task]! || keys.some((key) => warned.has(key))) return;
      for (const key of keys) warned.add(key);
      const message = `${tasks[rival]!.id} and ${id} are marked [P], but ${detail}, so they run in sequence.`;
      warnings.push({ code: 'parallel-same-file', file, line, message });
    };
    const { paths, shared } = claims[task]!;
    for (const path of paths) {
      const found = writers.overlapping(path);
      const own = plain(path);
      for (const other of found.slice(0, MOST_NAMED)) {
        add(other.value.copy(), overlapOf(own, plain(other.path)));
      }
      if (found.length > MOST_NAMED) {
        add(
          found.slice(MOST_NAMED).reduce((all, { value }) => all.addAll(value), none()),
          `their files overlap at ${own}`,
        );
      }
    }
    const sharing = (map: PathMap<Bits>, own: string[]) =>
      own.flatMap((path) => map.overlapping(path)).filter(({ path }) => isFile(path));
    const guesses = [...sharing(sharers, [...paths.filter(isFile), ...shared]), ...sharing(writers, shared)];
    const byDetail = new Map<string, Bits>();
    for (const { path, value } of guesses) {
      const detail = sharedDetail(plain(path));
      byDetail.set(detail, (byDetail.get(detail) ?? none()).addAll(value));
    }
    for (const [detail, on] of byDetail) add(on, detail);
    for (const path of paths) writers.at(path, none).add(task);
    for (const path of shared) sharers.at(path, none).add(task);
  });
  return { causes, warnings };
}
