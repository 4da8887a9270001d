import type { Diagnostic } from '../diagnostic.ts';
import { MANIFESTS } from '../read/installs.ts';
import type { Task } from '../read/task-list.ts';
import { Bits } from './bits.ts';
import { PathMap } from './overlap.ts';
import { parallelRuns } from './position.ts';
import type { Cause } from './precedence.ts';

const isManifest = (path: string) =>
  MANIFESTS.some((name) => (name.startsWith('*') ? path.endsWith(name.slice(1)) : `/${path}`.endsWith(`/${name}`)));

/** Files that stand at the top of a project. In a review, whose paths are from the root, such a name means just that one. */
const TOP_FILE = /^(?:[A-Z_]+(?:\.md)?|\.[^/]+|[^/]*config[^/]*\.\w+|(?:Make|Docker)file)$/;
const anchored = (path: string) => (TOP_FILE.test(path) || MANIFESTS.includes(path) ? `./${path}` : path);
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
export function sameFile(tasks: Task[], file: string, isCorrected: (task: number) => boolean) {
  const causes: Cause[] = [];
  const warnings: Diagnostic[] = [];
  const none = () => new Bits(tasks.length);
  const writers = new PathMap<Bits>();
  const [installers, manifestWriters] = [none(), none()];
  const runs = parallelRuns(tasks);
  const warned = new Set<string>();
  tasks.forEach(({ id, line, writes, installs, done }, task) => {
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
    const paths = isCorrected(task) ? writes.map(anchored) : writes;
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
    const editsManifest = writes.some(isManifest);
    if (installs || editsManifest)
      add((installs ? manifestWriters : installers).copy(), 'both write the package manifest and lockfile');
    for (const path of paths) writers.at(path, none).add(task);
    if (installs) installers.add(task);
    if (installs || editsManifest) manifestWriters.add(task);
  });
  return { causes, warnings };
}
