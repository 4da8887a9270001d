import { Refusal } from '../diagnostic.ts';
import { readTaskLine } from './task-line.ts';

const MAX_TASKS = 5000;
const MAX_DEPTH = 100;
const LEVELS = /(\s*)(?:>|(?:[-*+]|\d+[.)])(?=\s)|\S.*)/gy;

export const indentOf = (text: string) => text.search(/\S|$/);

/** Before parsing, repeated ids and examples still count as tasks, so the limit is then multiplied by `slack`. */
export function refuseTooMany(lines: number[], slack: number, file: string): void {
  if (lines.length <= MAX_TASKS * slack) return;
  const message = `The file has more than ${MAX_TASKS.toLocaleString('en')} tasks.`;
  throw new Refusal({ code: 'too-many-tasks', file, line: lines[MAX_TASKS]!, message, fix: 'Split the feature.' });
}

export function refuseOversized(rows: string[], file: string): void {
  const boxes = rows.flatMap((text, at) => (readTaskLine(text)?.shape === 'box' ? at + 1 : []));
  refuseTooMany(boxes, 2, file);
  const open: number[] = [];
  for (const [at, text] of rows.entries()) {
    for (const level of text.matchAll(LEVELS)) {
      const column = level.index + level[1]!.length;
      while (open.at(-1)! >= column) open.pop();
      // The text itself is one more level.
      if (open.push(column) <= MAX_DEPTH + 1) continue;
      const message = `Lists or quotes are nested more than ${MAX_DEPTH} deep here.`;
      throw new Refusal({ code: 'too-deep', file, line: at + 1, message, fix: 'Flatten them.' });
    }
  }
}
