import { Refusal } from '../diagnostic.ts';
import { indentOf, type Line, MARKER } from './outline.ts';

const MAX_TASKS = 5000;
const MAX_DEPTH = 100;
const STACKED = new RegExp(`^\\s*${MARKER}{${MAX_DEPTH + 1}}`);

/** Until recaps and examples are told from tasks, the count has some `slack`. */
export function refuseTooMany(lines: number[], slack: number, file: string): void {
  if (lines.length <= MAX_TASKS * slack) return;
  const message = `The file has more than ${MAX_TASKS.toLocaleString('en')} tasks.`;
  throw new Refusal({ code: 'too-many-tasks', file, line: lines[MAX_TASKS]!, message, fix: 'Split the feature.' });
}

export function refuseTooDeep(lines: Line[], file: string): void {
  const indents: number[] = [];
  for (const { text, hidden, number } of lines) {
    if (hidden || text.trim() === '') continue;
    while (indents.at(-1)! >= indentOf(text)) indents.pop();
    if (indents.push(indentOf(text)) <= MAX_DEPTH && !STACKED.test(text)) continue;
    const message = `Lists or quotes are nested more than ${MAX_DEPTH} deep here.`;
    throw new Refusal({ code: 'too-deep', file, line: number, message, fix: 'Flatten them.' });
  }
}
