import { type Diagnostic, Refusal } from '../diagnostic.ts';
import { type Entry, MORE_IDS } from './entries.ts';
import type { Line } from './outline.ts';
import { findPaths } from './paths.ts';
import { IdIndex } from './references.ts';
import { isCommentary, isPhaseTitle, lineage, type Section } from './sections.ts';
import { boxOf, ID, isTicked, readTaskLine } from './task-line.ts';

const EXAMPLE = '"- [ ] T001 Create the model in src/model.ts"';

const TABLE_TASK = new RegExp(String.raw`^\s*\|(?=.*\[ \])(?:\s*\[ \]\s*\|?)?[\s*]*(${ID})`);

/** An id that opens a paragraph or a table row, with words after it. */
const LOOSE_TASK = new RegExp(String.raw`^[\s|*]*(${ID})[\s|*:]+\S`);

/** Reports what looks like work but is not planned, or is planned on a guess, so that no task is lost silently. */
export function strays(lines: Line[], sections: (Section | undefined)[], entries: Entry[], file: string): Diagnostic[] {
  const ids = new Set(entries.map((entry) => entry.id));
  const taken = new Set(entries.flatMap((entry) => [entry.line, ...entry.body.map((line) => line.number)]));
  const sectionOf = (line: Line) => sections[line.number - 1];
  const hiddenTasks = lines.filter((line) => {
    const task = line.hidden && readTaskLine(line.raw);
    return task && task.shape === 'box' && !ids.has(task.id);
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

  const boxes = lines.filter((line) => {
    return !line.hidden && !taken.has(line.number) && boxOf(line.text).mark !== undefined && !readTaskLine(line.text);
  });
  if (entries.length === 0) throw noTasks(boxes, hiddenTasks, file);

  const working = new Set(entries.map((entry) => entry.section));
  const inPhase = (section: Section | undefined) =>
    working.has(section) || (!isCommentary(section) && lineage(section).some(({ title }) => isPhaseTitle(title)));
  const taskDepths = new Set(entries.map((entry) => lines[entry.line - 1]!.heading?.depth));
  const lettered = lines.filter(
    ({ heading }) => heading && taskDepths.has(heading.depth) && /^\P{L}*T[A-Z]+[.:]/u.test(heading.title),
  );
  const index = new IdIndex([...ids]);
  const loose = lines.filter((line) => {
    const id = !line.hidden && !TABLE_TASK.test(line.text) && LOOSE_TASK.exec(line.text)?.[1];
    return id && index.find(id) === undefined && !isCommentary(sectionOf(line));
  });
  // Inside a task, a box with another's id may be a reminder. One that brings a file of its own is more likely a slip.
  const textOf = new Map(entries.map(({ id, description }) => [id, description]));
  const repeated = entries.flatMap((entry) =>
    entry.body.filter((line) => {
      const task = line.hidden ? undefined : readTaskLine(line.text);
      if (task?.shape !== 'box' || task.id === entry.id || !ids.has(task.id)) return false;
      return findPaths(task.description).some(({ path }) => !textOf.get(task.id)!.includes(path));
    }),
  );
  const oddMarks = entries.filter(({ mark, line }) =>
    mark === undefined ? /[✅✓✔☑☒]/u.test(lines[line - 1]!.text) : mark !== '' && !isTicked(mark),
  );
  const numbers = (group: Line[]) => group.map((line) => line.number);
  const warn = (code: string, at: number[], message: string, fix: string): Diagnostic[] => {
    const more =
      at.length > 1
        ? ` Also on line ${at.slice(1, 6).join(', ')}${at.length > 6 ? ` and ${at.length - 6} more` : ''}.`
        : '';
    return at.length > 0 ? [{ code, file, line: at[0]!, message: message + more, fix }] : [];
  };
  return [
    ...warn(
      'no-id',
      numbers([...boxes.filter((line) => inPhase(sectionOf(line))), ...lettered]),
      'This stands among the tasks but has no task id, so it is not planned.',
      'Start it with an unused task id if it is work to do.',
    ),
    ...warn(
      'hidden-task',
      numbers(hiddenTasks.filter((line) => line.hidden === 'fence' && !isCommentary(sectionOf(line)))),
      'This task is inside a code fence, so it is not planned.',
      'Move it out if it is work to do.',
    ),
    ...warn(
      'hidden-task',
      numbers(lines.filter((line) => !line.hidden && !ids.has(TABLE_TASK.exec(line.text)?.[1] ?? entries[0]!.id))),
      'This task is a row of a table, so it is not planned.',
      `Write it as ${EXAMPLE} if it is work to do.`,
    ),
    ...warn(
      'hidden-task',
      numbers(loose),
      'This line starts with a task id but is no list item, so it is not planned as a task.',
      `Write it as ${EXAMPLE} if it is work to do.`,
    ),
    ...warn(
      'repeated-id',
      numbers(repeated),
      'This box has the id of another task, so it is read as part of the task above it.',
      'Give it an unused id if it is a task of its own.',
    ),
    ...warn(
      'several-ids',
      entries.filter(({ description }) => MORE_IDS.test(description)).map((entry) => entry.line),
      'This line names several ids. It is planned as one task, under the first.',
      'Give each task its own line.',
    ),
    ...warn(
      'struck-out',
      entries
        .filter(({ id, mark, line }) => !isTicked(mark) && lines[line - 1]!.text.split(id)[0]!.includes('~~'))
        .map((entry) => entry.line),
      'This task is struck out but not ticked, so it is planned.',
      'Delete the line if it is not to be done.',
    ),
    ...warn(
      'unknown-mark',
      oddMarks.map((entry) => entry.boxLine),
      `${oddMarks[0]?.id} is marked with something other than [x], so it counts as pending.`,
      'Tick it with [x] if it is done.',
    ),
    ...warn(
      'no-box',
      entries.filter(({ shape, mark }) => shape === 'bullet' && mark === undefined).map((entry) => entry.line),
      'This task has no checkbox. It counts as pending and gets a box when it is ticked.',
      'Remove its id if it is not a task.',
    ),
  ];
}

function noTasks(boxes: Line[], hiddenTasks: Line[], file: string): Refusal {
  const refuse = (line: number, message: string, fix: string) =>
    new Refusal({ code: 'no-tasks', file, line, message, fix });
  if (hiddenTasks[0]) {
    return refuse(
      hiddenTasks[0].number,
      `No tasks: they are all inside a ${hiddenTasks[0].hidden}.`,
      'Move them out of it.',
    );
  }
  if (boxes[0]) {
    return refuse(
      boxes[0].number,
      'No tasks: the checkboxes have no task ids.',
      `Start each with an id, as in ${EXAMPLE}.`,
    );
  }
  return refuse(1, 'No tasks: no line starts with a task id.', `Write each task as ${EXAMPLE}.`);
}
