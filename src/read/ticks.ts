import { boxOf, isTicked } from './task-line.ts';
import type { Task } from './task-list.ts';

/** Ticks or clears the boxes of `chosen` in the file's own x or X, and changes nothing else. */
export function setTicks(markdown: string, tasks: Task[], chosen: Task[], done: boolean): string {
  // The separators stay in the array, so line n is element 2(n - 1).
  const parts = markdown.split(/(\r\n|\r|\n)/);
  const at = (task: Task) => 2 * (task.boxLine - 1);
  const marks = tasks.map((task) => boxOf(parts[at(task)]!).mark).filter(isTicked);
  const lower = marks.filter((mark) => mark === 'x').length;
  const tick = lower * 2 > marks.length ? 'x' : 'X';
  for (const task of chosen) {
    if (task.done === done) continue;
    const text = parts[at(task)]!;
    const { start, end, mark } = boxOf(text);
    const box = `[${done ? tick : ' '}]`;
    parts[at(task)] = text.slice(0, start) + (mark === undefined ? `${box} ` : box) + text.slice(end);
  }
  return parts.join('');
}
