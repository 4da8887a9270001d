// What the two worksheets share: the rows of the tasks, and what they say of the code that is there.
import Mustache from 'mustache';
import { narrowed } from '../order/corrections.ts';
import type { Task, TaskList } from '../read/task-list.ts';
import { some } from '../wording.ts';

const MOST_FILES = 60;
const LONGEST_DETAILS = 900;

export type Names = { feature: string; tasksPath: string; answerPath: string; accept: string };
/** Only the worksheet on interfaces gives the last two. */
type Row = Task & { metByChecks?: boolean; isLoneTest?: boolean };

const isCode = (path: string) => /\.(?!(?:md|txt|json|ya?ml|toml|lock)$)\w+$/.test(path) && !/(?:^|\/)\./.test(path);
export const hasCode = (files: string[] | undefined) => files?.some(isCode) ?? true;
export const clipped = (text: string, length: number) => (text.length > length ? `${text.slice(0, length)}…` : text);

/** The files that the tasks name and that are there already. */
export function existingFiles(tasks: Task[], { repository }: TaskList): string[] {
  const named = new Set(tasks.flatMap(({ writes, reads }) => [...writes, ...reads]));
  return [...named].filter((path) => !path.endsWith('/') && repository.has(path));
}

function linesOf(task: Row, above: Row | undefined): string[] {
  const writes = narrowed(task);
  const namesNothing = writes.length === 0 && !task.checkOnly && !task.wholeTree && !task.manual;
  const facts = [
    namesNothing ? 'writes ?' : `writes ${some(writes, 30) || 'nothing'}`,
    task.installs && 'installs packages',
    task.wholeTree && !task.metByChecks && 'whole_tree',
    task.manual && 'manual',
    task.metByChecks ? 'met_by_checks' : task.checkOnly && 'check_only',
    task.isLoneTest && 'with ?',
  ];
  const details = clipped(task.details.replace(/\s*\n\s*/g, ' '), LONGEST_DETAILS);
  return [
    ...(task.phase.title === (above?.phase.title ?? '') ? [] : [`== ${clipped(task.phase.title, 80)}`]),
    `${task.id} ${clipped(task.description, 2 * LONGEST_DETAILS)}`,
    ...(details ? [`  ${details}${details.length > LONGEST_DETAILS ? ` (more at line ${task.line})` : ''}`] : []),
    `  > ${facts.filter(Boolean).join('; ')}`,
  ];
}

/** `own` holds the values that only this template has. `files` are the project's. */
export function filled(template: string, own: object, list: TaskList, rows: Row[], files: string[] | undefined) {
  const view = {
    ...own,
    hasCode: hasCode(files),
    files: files && files.length <= MOST_FILES ? files.join(' ') : '',
    existing: some(existingFiles(rows, list), 40),
    rows: rows.flatMap((row, at) => linesOf(row, rows[at - 1])).join('\n'),
  };
  return Mustache.render(template, view, {}, { escape: String }).trimEnd();
}
