import Mustache from 'mustache';
import template from '../../templates/interfaces-worksheet.md?raw';
import { narrowed } from '../order/corrections.ts';
import { onlyRunsChecks, testTies } from '../order/interfaces.ts';
import type { Task, TaskList } from '../read/task-list.ts';
import { some } from '../wording.ts';
import { codeView, taskRows } from './worksheet-text.ts';

export interface Names {
  feature: string;
  tasksPath: string;
  interfacesPath: string;
  answerPath: string;
  accept: string;
  documents: string[];
  /** There are interfaces already, so only what is new is asked for. */
  isPartial: boolean;
  /** The checks that are known already. */
  checks: string[];
}

const factsOf = (task: Task) => ({
  ...task,
  phase: task.phase.title,
  writes: narrowed(task),
  whole_tree: task.wholeTree && !onlyRunsChecks(task),
  check_only: task.checkOnly && !onlyRunsChecks(task),
  met_by_checks: onlyRunsChecks(task),
});

/** What the agent that launches is asked before a team starts. `files` are the project's. */
export function interfacesWorksheet(
  list: TaskList,
  asked: number[],
  files: string[] | undefined,
  names: Names,
): string {
  const tasks = asked.map((at) => list.tasks[at]!);
  const tested = testTies(list.tasks, asked).flatMap(({ task }) => list.tasks[task]!.writes);
  const rows = tasks.map((task) => ({
    ...factsOf(task),
    isLoneTest: task.test && !task.writes.some((path) => tested.includes(path)),
  }));
  const named = new Set(tasks.flatMap(({ writes, reads }) => [...writes, ...reads]));
  const existing = [...named].filter((path) => !path.endsWith('/') && list.repository.has(path));
  const view = {
    ...names,
    ...codeView(files, existing),
    documents: names.documents.join(' '),
    checks: some(names.checks, 20, '; '),
  };
  return Mustache.render(template, { ...view, rows: taskRows(rows) }, {}, { escape: String }).trimEnd();
}
