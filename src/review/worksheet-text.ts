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

function rowsOf(task: Worksheet['tasks'][number]): string[] {
  const namesNothing = task.writes.length === 0 && !task.check_only && !task.whole_tree && !task.manual;
  const facts = [
    namesNothing ? 'writes ?' : `writes ${some(task.writes, 30) || 'nothing'}`,
    task.installs && 'installs packages',
    task.whole_tree && 'whole_tree',
    task.manual && 'manual',
    task.check_only && 'check_only',
  ];
  const details = clipped(task.details.replace(/\s*\n\s*/g, ' '), LONGEST_DETAILS);
  return [
    `${task.id} ${clipped(task.description, 2 * LONGEST_DETAILS)}`,
    ...(details ? [`  ${details}${details.length > LONGEST_DETAILS ? ` (more at line ${task.line})` : ''}`] : []),
    `  > ${facts.filter(Boolean).join('; ')}`,
  ];
}

export function worksheetText(
  sheet: Worksheet,
  files: string[] | undefined,
  names: { feature: string; tasksPath: string; answerPath: string; accept: string },
): string {
  const rows = sheet.tasks.flatMap((task, at) => [
    ...(task.phase === (sheet.tasks[at - 1]?.phase ?? '') ? [] : [`== ${clipped(task.phase, 80)}`]),
    ...rowsOf(task),
  ]);
  const statements = sheet.statements.map(({ line, text, waits }) => {
    const made = waits.map(({ tasks, on }) => `${tasks} after ${on}`).join('; ');
    return `${line}: ${clipped(text.replace(/\s+/g, ' '), 200)}\n  > ${made}`;
  });
  const view = {
    ...names,
    full: sheet.reviewed.length === 0 || sheet.tasks.length > FEW,
    partial: sheet.reviewed.length > 0,
    hasCode: files?.some(isCode) ?? true,
    files: files && files.length <= MOST_FILES ? files.join(' ') : '',
    existing: some(sheet.existing, 40),
    statements: statements.join('\n'),
    rows: rows.join('\n'),
  };
  return Mustache.render(template, view, {}, { escape: String }).trimEnd();
}
