import Mustache from 'mustache';
import template from '../../templates/review-worksheet.md?raw';
import { some } from '../wording.ts';
import type { Worksheet } from './worksheet.ts';

/** Up to this many tasks, added to a reviewed list, get the short instructions. */
const FEW = 3;
const MOST_FILES = 60;
const LONGEST_DETAILS = 900;

const isCode = (path: string) => /\.(?!(?:md|txt|json|ya?ml|toml|lock)$)\w+$/.test(path) && !/(?:^|\/)\./.test(path);
const clipped = (text: string, length: number) => (text.length > length ? `${text.slice(0, length)}…` : text);

type Row = Pick<
  Worksheet['tasks'][number],
  'id' | 'line' | 'phase' | 'description' | 'details' | 'writes' | 'installs' | 'whole_tree' | 'manual' | 'check_only'
> & { met_by_checks?: boolean; isLoneTest?: boolean };

function rowsOf(task: Row): string[] {
  const namesNothing =
    task.writes.length === 0 && !task.check_only && !task.whole_tree && !task.manual && !task.met_by_checks;
  const facts = [
    namesNothing ? 'writes ?' : `writes ${some(task.writes, 30) || 'nothing'}`,
    task.installs && 'installs packages',
    task.whole_tree && 'whole_tree',
    task.manual && 'manual',
    task.check_only && 'check_only',
    task.met_by_checks && 'met_by_checks',
    task.isLoneTest && 'with ?',
  ];
  const details = clipped(task.details.replace(/\s*\n\s*/g, ' '), LONGEST_DETAILS);
  return [
    `${task.id} ${clipped(task.description, 2 * LONGEST_DETAILS)}`,
    ...(details ? [`  ${details}${details.length > LONGEST_DETAILS ? ` (more at line ${task.line})` : ''}`] : []),
    `  > ${facts.filter(Boolean).join('; ')}`,
  ];
}

export const taskRows = (tasks: Row[]) =>
  tasks
    .flatMap((task, at) => [
      ...(task.phase === (tasks[at - 1]?.phase ?? '') ? [] : [`== ${clipped(task.phase, 80)}`]),
      ...rowsOf(task),
    ])
    .join('\n');

/** What a worksheet says of the code that is there. `existing` are the files that the tasks name. */
export const codeView = (files: string[] | undefined, existing: string[]) => ({
  hasCode: files?.some(isCode) ?? true,
  files: files && files.length <= MOST_FILES ? files.join(' ') : '',
  existing: some(existing, 40),
});

export function worksheetText(
  sheet: Worksheet,
  files: string[] | undefined,
  names: { feature: string; tasksPath: string; answerPath: string; accept: string },
): string {
  const statements = sheet.statements.map(({ line, text, waits }) => {
    const made = waits.map(({ tasks, on }) => `${tasks} after ${on}`).join('; ');
    return `${line}: ${clipped(text.replace(/\s+/g, ' '), 200)}\n  > ${made}`;
  });
  const view = {
    ...names,
    full: sheet.reviewed.length === 0 || sheet.tasks.length > FEW,
    partial: sheet.reviewed.length > 0,
    ...codeView(files, sheet.existing),
    statements: statements.join('\n'),
    rows: taskRows(sheet.tasks),
  };
  return Mustache.render(template, view, {}, { escape: String }).trimEnd();
}
