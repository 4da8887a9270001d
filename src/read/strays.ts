import { type Diagnostic, Refusal } from '../diagnostic.ts';
import { some } from '../wording.ts';
import type { Entry } from './entries.ts';
import { findPaths } from './paths.ts';
import { IdIndex } from './references.ts';
import { isCommentary, isPhaseTitle, lineage, type Row, type Section } from './sections.ts';
import { boxOf, ID, isTicked, MORE_IDS, readTaskLine } from './task-line.ts';

const EXAMPLE = '"- [ ] T001 Create the model in src/model.ts"';

/** An id that opens a paragraph or a table row, with words after it. */
const LOOSE_TASK = new RegExp(String.raw`^[\s|*]*(?:\| ?\[ \][\s|*]*)?(${ID})[\s|*:]+\S`);

/** Reports what looks like work but is not planned, or is planned on a guess, so that no task is lost silently. */
export function strays(lines: Row[], prose: Row[], entries: Entry[], file: string): Diagnostic[] {
  const ids = new Set(entries.map((entry) => entry.id));
  const hiddenTasks = lines.filter(({ hidden, raw }) => {
    const task = hidden && readTaskLine(raw);
    return task?.shape === 'box' && !ids.has(task.id);
  });
  const open = lines.find((line) => line.unclosed);
  if (open && hiddenTasks.some((line) => line.number > open.number)) {
    const message = `This ${open.hidden ?? 'comment'} is never closed, so it hides the tasks below it.`;
    throw new Refusal({ code: 'unclosed-block', file, line: open.number, message, fix: 'Close it.' });
  }
  const conflict = lines.find((line) => !line.hidden && line.text.startsWith('<<<<<<< '));
  if (conflict) {
    const message = 'The file has an unresolved merge conflict.';
    throw new Refusal({ code: 'merge-conflict', file, line: conflict.number, message, fix: 'Resolve it first.' });
  }

  const markOf = ({ hidden, task, text }: Row) => (hidden || task ? undefined : boxOf(text).mark);
  const boxes = prose.filter((line) => markOf(line) !== undefined);
  if (entries.length === 0) throw noTasks(boxes, hiddenTasks, file);

  const working = new Set(entries.map((entry) => entry.section));
  const inPhase = (section: Section | undefined) =>
    working.has(section) || (!isCommentary(section) && lineage(section).some(({ title }) => isPhaseTitle(title)));
  const index = new IdIndex([...ids]);
  const loose = lines.filter((line) => {
    const id = !line.hidden && LOOSE_TASK.exec(line.text)?.[1];
    return id && index.find(id) === undefined && (line.text.includes('[ ]') || !isCommentary(line.section));
  });
  // Inside a task, a box with another's id may be a reminder. One that brings a file of its own is more likely a slip.
  const textOf = new Map(entries.map(({ id, description }) => [id, description]));
  const repeated = entries.flatMap((entry) =>
    entry.body.filter(({ task }) => {
      if (task?.shape !== 'box' || task.id === entry.id || !ids.has(task.id)) return false;
      return findPaths(task.description).some(({ path }) => !textOf.get(task.id)!.includes(path));
    }),
  );
  const oddMarks = entries.filter(({ mark, line }) =>
    mark === undefined ? /[✅✓✔☑☒]/u.test(lines[line - 1]!.text) : mark !== '' && !isTicked(mark),
  );
  const leftOpen = entries.flatMap(({ mark, body }) => body.filter((line) => isTicked(mark) && markOf(line) === ''));
  const found: Diagnostic[] = [];
  const warn = (code: string, at: (Row | Entry)[], message: string, fix: string) => {
    const [line, ...others] = at.map((place) => ('line' in place ? place.line : place.number));
    const more = others.length > 0 ? ` Also on line ${some(others.map(String), 5)}.` : '';
    if (line) found.push({ code, file, line, message: message + more, fix });
  };
  const lettered = lines.filter(
    ({ heading }) => /^\P{L}*T[A-Z]{1,3}[.:]/u.test(heading?.title ?? '') && entries[0]!.shape === 'heading',
  );
  const idless = [...boxes.filter((line) => inPhase(line.section)), ...lettered];
  const fenced = hiddenTasks.filter((line) => line.hidden === 'fence' && !isCommentary(line.section));
  const several = entries.filter(({ description }) => MORE_IDS.test(description));
  const struck = entries.filter(
    ({ id, mark, line }) => !isTicked(mark) && lines[line - 1]!.text.split(id)[0]!.includes('~~'),
  );
  const boxless = entries.filter(({ shape, mark }) => shape === 'bullet' && mark === undefined);
  warn('no-id', idless, 'This has no task id, so it is not planned.', 'Give it an unused id if it is work to do.');
  warn('hidden-task', fenced, 'This task is inside a code fence, so it is not planned.', 'Move it out to plan it.');
  warn('hidden-task', loose, 'This task is no list item, so it is not planned.', `Write it as ${EXAMPLE}.`);
  warn('repeated-id', repeated, 'This id is taken, so the box is part of the task above.', 'Give it an unused id.');
  warn('several-ids', several, 'These ids are planned as one task, under the first.', 'Give each its own line.');
  warn('struck-out', struck, 'This task is struck out but not ticked.', 'Delete the line if it is not to be done.');
  warn('unknown-mark', oddMarks, 'This mark is not [x], so the task is pending.', 'Tick it with [x] if it is done.');
  warn('open-boxes', leftOpen, 'This box is open, but its task is ticked.', 'Tick it, or untick the task.');
  warn('no-box', boxless, 'This task has no checkbox, so it is pending.', 'Remove its id if it is not a task.');
  return found;
}

function noTasks([box]: Row[], [hidden]: Row[], file: string): Refusal {
  const visible = box ? 'the checkboxes have no task ids' : 'no line starts with a task id';
  const message = `No tasks: ${hidden ? `they are all inside a ${hidden.hidden}` : visible}.`;
  const fix = hidden ? 'Move them out of it.' : `Write each task as ${EXAMPLE}.`;
  return new Refusal({ code: 'no-tasks', file, line: (hidden ?? box)?.number ?? 1, message, fix });
}
