import { cached } from '../collections.ts';
import type { Task } from '../read/task-list.ts';

const WRITTEN_FIRST = /\b(?:fail(?:s|ing)?|red|TDD|first)\b|ファースト/i;

/** For each test that is written first, the ids of the tasks that must be done before it can pass. */
export function failsUntil(tasks: Task[]): string[][] {
  const builds = ({ test, checkOnly, manual, wholeTree, writes }: Task) =>
    !test &&
    !checkOnly &&
    !manual &&
    !wholeTree &&
    !(writes.length > 0 && writes.every((path) => path.endsWith('.md')));
  const builders = tasks.filter(builds);
  // Tests in a row wait for the same tasks, and share one list.
  const idsOf = cached(
    (after: Task[]) => after.map(({ id }) => id),
    (after) => `${after[0]?.id} ${after.length}`,
  );
  return tasks.map((task) => {
    if (!task.test || task.phase.closing) return [];
    const own = builders.filter(({ phase }) => phase === task.phase);
    const saysSo = WRITTEN_FIRST.test(`${task.description} ${task.section?.title}`);
    if (!saysSo && own.some(({ line }) => line < task.line)) return [];
    // A phase of nothing but tests is implemented by the phases after it.
    const later = own.length > 0 || !saysSo ? own : builders.filter(({ phase }) => !phase.closing);
    return idsOf(later.filter(({ line }) => line > task.line));
  });
}
