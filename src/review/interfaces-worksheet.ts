import template from '../../templates/interfaces-worksheet.md?raw';
import { onlyRunsChecks, testTies } from '../order/interfaces.ts';
import type { TaskList } from '../read/task-list.ts';
import { some } from '../wording.ts';
import { filled, type Names } from './worksheet-text.ts';

interface OwnNames extends Names {
  interfacesPath: string;
  documents: string[];
  /** There are interfaces already, so only what is new is asked for. */
  isPartial: boolean;
  /** The checks that are known already. */
  checks: string[];
}

/** What the agent that launches is asked before a team starts. `files` are the project's. */
export function interfacesWorksheet(list: TaskList, asked: number[], files: string[] | undefined, names: OwnNames) {
  const tasks = asked.map((at) => list.tasks[at]!);
  const tested = testTies(list.tasks, asked).flatMap(({ task }) => list.tasks[task]!.writes);
  const rows = tasks.map((task) => ({
    ...task,
    metByChecks: onlyRunsChecks(task),
    isLoneTest: task.test && !task.writes.some((path) => tested.includes(path)),
  }));
  const own = { ...names, documents: names.documents.join(' '), checks: some(names.checks, 20, '; ') };
  return filled(template, own, list, rows, files);
}
