import type { Declaration } from '../read/scope.ts';
import type { TaskList } from '../read/task-list.ts';
import { Bits } from './bits.ts';
import type { Corrections } from './corrections.ts';
import { type Cause, Precedence, without } from './precedence.ts';

const WHY = {
  note: { reason: 'declared', detail: 'a note on the task' },
  statement: { reason: 'declared', detail: 'stated in the task list' },
  hint: { reason: 'phase', detail: 'the list names them together' },
} as const;

export const declared = ({ tasks, declarations }: TaskList, kind: Declaration['kind']): Cause[] =>
  declarations
    .filter((declaration) => declaration.kind === kind)
    .flatMap(({ before, after, line, prose }) => {
      const on = new Bits(tasks.length, before);
      return after.map((task) => ({ task, on, ...WHY[kind], line, prose }));
    });

/** What a review leaves of the statements that were read from prose. */
export const standingProse = (statements: Cause[], size: number, { entries, dismissed }: Corrections) =>
  statements.flatMap((cause) => {
    const { needs, not_needs } = entries.get(cause.task) ?? {};
    if (!cause.prose || (needs && dismissed.includes(cause.prose))) return [];
    return not_needs?.length ? without(cause, new Bits(size, not_needs)) : cause;
  });

/**
 * Edges are added strongest first, but three kinds rank in a circle: prose beats the order on a shared file, that order
 * beats a reviewed need, and a need beats prose. These edges of the prose reverse the order on a file and contradict no
 * need, so they are added before the files.
 */
export function turningFiles(prose: Cause[], files: Cause[], needs: Cause[], size: number): Cause[] {
  const backward = prose.filter(({ task, on }) => on.highest > task);
  if (backward.length === 0) return [];
  const [byFiles, byNeeds] = [new Precedence(size, files), new Precedence(size, needs)];
  return backward.map((cause) => {
    const turns = (other: number) => byFiles.precedes(cause.task, other) && !byNeeds.precedes(cause.task, other);
    return { ...cause, on: new Bits(size, cause.on.members().filter(turns)) };
  });
}
