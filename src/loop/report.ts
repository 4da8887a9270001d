import { posix } from 'node:path';
import { expand } from 'brace-expansion';
import { REFERENCE } from '../read/references.ts';

/** What a lane says it did. Nothing in it is believed until it is judged. */
export interface Report {
  /** The ids and ranges that it gives as done, without reservation. */
  done: string;
  /** `ids` is empty for a failure that names no task. */
  failed: { ids: string; reason: string }[];
  /** The text after each `TOUCHED:`. */
  touched: string;
  notes: string;
}

const FIELD = /^[\s>#*_`+-]*(DONE|FAILED|TOUCHED|NOTES?)[*_`]*\s*[:：](?:[*_]{2}(?=\s|$))?\s*(.*)$/i;
const LEADING_IDS = new RegExp(String.raw`^(?:[\s,;&*\x60-]|and\b|${REFERENCE})*`);
/** One id of a DONE line, with its remark. */
const DONE_ITEM = new RegExp(
  String.raw`(?:[\s,;&*\x60-]|and\b)*(${REFERENCE})[*\x60]*(\s*\([^()]*\)|(?!(?:[\s,;&*\x60-]|and\b)*T\d).*)?`,
  'gy',
);
const RESERVATION =
  /\b(?:stub\w*|wip|partial\w*|incomplete|unfinished|half|skipped|could(?: not|n't)|not (?:yet|done|finished|started|implemented|complete))\b|^\W*failed\b/i;
const NOTHING = /^\W*(?:(?:none|nothing)(?: failed)?|n\/a|0|no (?:failures?|tasks? failed))?\W*$/i;

function fieldsOf(text: string): Record<'DONE' | 'FAILED' | 'TOUCHED' | 'NOTE', string[]> {
  const fields = { DONE: [] as string[], FAILED: [] as string[], TOUCHED: [] as string[], NOTE: [] as string[] };
  const unfolded = text.replace(/^\W*DONE:.*/gm, (line) => line.replace(/ (?=(?:FAILED|TOUCHED|NOTES):)/g, '\n'));
  let current: string[] | undefined;
  for (const line of unfolded.split(/\r\n|\r|\n/)) {
    const field = FIELD.exec(line);
    if (field) {
      current = fields[field[1]!.toUpperCase().replace(/S$/, '') as keyof typeof fields];
      current.push(field[2]!);
    } else if (/^\s*```/.test(line) || line.trim() === '') current = undefined;
    // Only list items continue DONE and FAILED: a sentence such as "T005 is left" must not count as done.
    else if (current === fields.NOTE || current === fields.TOUCHED || /^\s*[-*]\s|^\s+\S/.test(line)) {
      current?.push(line.replace(/^\s*[-*]\s/, '').trim());
    }
  }
  return fields;
}

/** Reads the four report lines as agents really write them. Returns nothing if the text has no DONE or FAILED line. */
export function parseReport(text: string): Report | undefined {
  const fields = fieldsOf(text);
  if (fields.DONE.length + fields.FAILED.length === 0) return undefined;
  const done: string[] = [];
  const failed: Report['failed'] = [];
  for (const [, ids, remark = ''] of fields.DONE.flatMap((line) => [...line.matchAll(DONE_ITEM)])) {
    // A remark that starts with another id is about that task.
    if (RESERVATION.test(remark) && !/^\W*T\d/.test(remark))
      failed.push({ ids: ids!, reason: `reported as "${ids}${remark}"` });
    else done.push(ids!);
  }
  for (const line of fields.FAILED.flatMap((each) => each.split(/;\s*(?=T\d)/))) {
    const lead = LEADING_IDS.exec(line)![0];
    const ids = /\d/.test(lead) ? lead : '';
    const reason = line
      .slice(lead.length)
      .replace(/^[\s:–—-]+/, '')
      .trim();
    if (ids === '' && failed.at(-1) && fields.FAILED.length > 1) failed.at(-1)!.reason += ` ${reason}`.trimEnd();
    else if (ids !== '' || !NOTHING.test(reason)) failed.push({ ids, reason });
  }
  const notes = fields.NOTE.join(' ').trim();
  return {
    done: done.join(' '),
    failed,
    touched: fields.TOUCHED.join('\n'),
    notes: NOTHING.test(notes) ? '' : notes.slice(0, 2000),
  };
}

/** The paths in a report, from the project root. `known` are real ones, which may hold spaces and any punctuation. */
export function touchedPaths({ touched }: Report, root: string, known: readonly string[]): string[] {
  let rest = touched
    .normalize('NFC')
    .replaceAll('\\', '/')
    .replaceAll(`${root.replaceAll('\\', '/')}/`, '');
  const spaced = known.filter((path) => /[\s,;]/.test(path) && rest.includes(path)).sort((a, b) => b.length - a.length);
  for (const path of spaced) rest = rest.replaceAll(path, ' ');
  const words = rest
    .replace(/(?<=\s|^)\([^()/.]*\)(?=[\s,;]|$)/g, ' ')
    .matchAll(/"([^"]*)"|`([^`]*)`|(?:\{[^{}\s]*\}|[^\s,;])+/g);
  const bare = (word: string) =>
    word
      .replace(/^\((?![^/]*\)\/)/, '')
      .replace(/[.:)]+$/, '')
      .replace(/:\d[\d-]*$/, '');
  const paths = [...words]
    .map((match) => (match[1] ?? match[2] ?? match[0]).trim())
    .flatMap((word) => (known.includes(word) ? [word] : expand(bare(word), { max: 64 })))
    .filter((word) => !/^(?:-|and|none|n\/a|\.\/)?$/i.test(word));
  return [...new Set([...spaced, ...paths.map((path) => posix.normalize(path))])];
}
