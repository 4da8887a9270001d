import type { Phase } from '../read/phases.ts';
import { tasksMeant } from '../read/scope.ts';
import { CLAUSE_END, UNBOUND } from '../read/statements.ts';
import type { Task, TaskList } from '../read/task-list.ts';
import { Bits } from './bits.ts';
import { declared } from './declared.ts';
import type { Cause } from './precedence.ts';

/** For each task, the first task of its unbroken `[P]` run under one subheading; itself if it is in none. */
export function parallelRuns(tasks: Task[]): number[] {
  let start = 0;
  return tasks.map(({ parallel, section, phase }, at) => {
    const above = tasks[at - 1];
    if (!(parallel && above?.parallel && above.section === section && above.phase === phase)) start = at;
    return start;
  });
}

/** It will write something, and nothing says what. */
export const writesUnknown = ({ writes, installs, checkOnly, manual }: Task) =>
  writes.length === 0 && !installs && !checkOnly && !manual;

/** Story phases run side by side unless they build the same story. Every other phase is a barrier. */
export const phaseWaits = (later: Phase, earlier: Phase) =>
  later.stories.length === 0 ||
  earlier.stories.length === 0 ||
  later.stories.some((story) => earlier.stories.includes(story));

/** The edges that follow from where tasks stand in the file. A review may replace these. */
export function positionCauses(list: TaskList, listOrder: boolean): Cause[] {
  const { tasks } = list;
  const causes: Cause[] = [];
  const none = () => new Bits(tasks.length);
  const runs = parallelRuns(tasks);
  const members = new Map<Phase, Bits>();
  let [earlierPhases, aboveRun, unknownInRun, tests] = [none(), none(), none(), none()];
  tasks.forEach(({ phase, line, story, test }, task) => {
    if (!members.has(phase)) {
      [earlierPhases, tests] = [none(), none()];
      for (const [earlier, set] of members) if (phaseWaits(phase, earlier)) earlierPhases.addAll(set);
      members.set(phase, none());
    }
    if (runs[task] === task) [aboveRun, unknownInRun] = [members.get(phase)!.copy(), none()];
    if (story && !test)
      causes.push({ task, on: tests.copy(), reason: 'tests first', detail: 'tests precede the implementation', line });
    const detail = `${phase.title || 'its phase'} waits for earlier phases`;
    causes.push({ task, on: earlierPhases, reason: 'phase', detail, line: phase.line });
    if (listOrder)
      causes.push({ task, on: aboveRun, reason: 'list order', detail: 'listed later, and not in one [P] run', line });
    if (listOrder && runs[task] !== task) {
      const on = writesUnknown(tasks[task]!) ? members.get(phase)!.copy().deleteAll(aboveRun) : unknownInRun.copy();
      causes.push({ task, on, reason: 'list order', detail: 'both are [P], but one names no file', line });
    }
    if (writesUnknown(tasks[task]!)) unknownInRun.add(task);
    members.get(phase)!.add(task);
    if (test) tests.add(task);
  });
  return [...causes, ...declared(list, 'hint'), ...mentionCauses(list)];
}

/** A task that mentions an earlier task or story stays behind it, in whatever language it says why. */
function mentionCauses(list: TaskList): Cause[] {
  return list.tasks.flatMap(({ description, details, line, story }, task): Cause[] => {
    const mentioned = `${description}\n${details}`
      .split(/[()\n]/)
      .flatMap((part) => part.split(CLAUSE_END))
      .filter((clause) => /\d/.test(clause))
      .flatMap((clause) => {
        const { tasks, whole } = tasksMeant(clause.split(UNBOUND)[0]!, list);
        return tasks.filter((other) => other < task && !(whole && list.tasks[other]!.story === story));
      });
    const on = new Bits(list.tasks.length, mentioned);
    return mentioned.length > 0 ? [{ task, on, reason: 'list order', detail: 'its text mentions it', line }] : [];
  });
}
