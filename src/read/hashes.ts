import { createHash } from 'node:crypto';
import type { Line } from './outline.ts';

export const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
export const shortHash = (text: string) => sha256(text.normalize('NFC').replace(/\s+/g, ' ').trim()).slice(0, 12);

/** Markers of lists and headings, and rules, also those of a table. */
const BLOCK_MARKS = /^[\s|:=~-]+$|^(?:[\s>]|(?:[-*+]|\d+[.)]|#+)\s)+|\s#+\s*$/g;
/** Spacing, the marks of quotes and emphasis, escapes and boxes. */
const INLINE_MARKS = /(?<!\S)>(?!\S)|[\s*_\\`'"]|\[[xX ]?\]/g;

/** A hash of what a task's lines say. It leaves out boxes, comments and whatever a Markdown formatter may rewrite. */
export function textHashOf(rows: Line[]): string {
  const said = rows.map(({ text, hidden, continues }) => {
    if (hidden === 'fence') return text.toLowerCase().replace(/[;,()|~]/g, '');
    return continues && !text.includes('|') ? text : text.replace(BLOCK_MARKS, '');
  });
  // A formatter pulls a checkpoint into the task that it follows with no blank line.
  return shortHash(
    said
      .join(' ')
      .split(/\*\*Checkpoint\**:/)[0]!
      .replace(INLINE_MARKS, ''),
  );
}

/** Whether a hash in a stored plan, review or run stands for this task's text. Stored files hold either kind. */
export const hasText = (task: { hash: string; textHash: string }, stored: string | undefined) =>
  stored === task.textHash || stored === task.hash;
