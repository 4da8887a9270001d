import { sha256, type TaskList } from '../read/task-list.ts';

/** A hash of what orders the tasks apart from their own text. Ticks, prose and line numbers do not change it. */
export function orderHash({ tasks, declarations }: TaskList): string {
  const places = tasks.map(({ id, phase, section }, at) => {
    const above = tasks[at - 1];
    return [id, phase === above?.phase, section === above?.section, phase.stories];
  });
  return sha256(JSON.stringify([places, declarations.map(({ before, after, kind }) => [before, after, kind])]));
}
