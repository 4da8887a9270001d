import type { Task, TaskList } from '../read/task-list.ts';
import { Bits } from './bits.ts';
import { type Corrections, onlyMakesFolders } from './corrections.ts';
import { type Cause, Precedence } from './precedence.ts';

export function declared({ tasks, declarations }: TaskList, kind: 'note' | 'statement'): Cause[] {
  const detail = kind === 'note' ? 'a note on the task' : 'stated in the task list';
  return declarations
    .filter((declaration) => declaration.kind === kind)
    .flatMap(({ before, after, line, prose }) => {
      const on = new Bits(tasks.length, before);
      return after.map((task): Cause => ({ task, on, reason: 'declared', detail, line, prose }));
    });
}

/** What a review leaves of the edges that were read from prose. */
export function standing(prose: Cause[], tasks: Task[], { entries, dismissed }: Corrections): Cause[] {
  const folders = [...tasks.keys()].filter((task) => onlyMakesFolders(tasks[task]!));
  return prose.flatMap((cause) => {
    const entry = entries.get(cause.task);
    if (!entry) return [cause];
    if (entry.needs && dismissed.includes(cause.prose!)) return [];
    const ruledOut = new Bits(tasks.length, [...entry.notNeeds, ...(entry.needs ? folders : [])]);
    return [{ ...cause, on: cause.on.copy().deleteAll(ruledOut) }];
  });
}

/**
 * Edges are added strongest first, but these three kinds rank in a circle: prose beats the order on a shared file, that
 * order beats a reviewed need, and a need beats prose. So the prose is split. The edges that reverse the order on a file
 * and contradict no need are added before the files, and the others after the needs.
 */
export function aroundNeeds(prose: Cause[], files: Cause[], needs: Cause[], size: number): [Cause[], Cause[]] {
  const backward = prose.filter(({ task, on }) => on.highest > task);
  if (backward.length === 0) return [[], prose];
  const [byFiles, byNeeds] = [new Precedence(size), new Precedence(size)];
  for (const cause of files) byFiles.add(cause);
  for (const cause of needs) byNeeds.add(cause);
  const early = backward.map((cause) => {
    const turns = (other: number) => byFiles.precedes(cause.task, other) && !byNeeds.precedes(cause.task, other);
    return { ...cause, on: new Bits(size, cause.on.members().filter(turns)) };
  });
  return [early, prose];
}
