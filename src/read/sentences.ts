import type { Line } from './outline.ts';
import { storiesIn } from './phases.ts';
import { isDependencies, lineage, type Section } from './sections.ts';

export interface Sentence {
  text: string;
  line: number;
}

/** A line whose subject stands above it: in its parent bullet, or in its heading. */
const NO_SUBJECT = /^(?:depends on|dependencies:|requires|needs|blocked by|blocks|prerequisites?:|can start after)/i;
const OPEN_ENDED = /\b(?:depends on|requires|needs|blocked by|blocks|after):$/i;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+/;

const plain = (text: string) => text.replace(BULLET, '').replace(/[*`]/g, '').trim().slice(0, 2000);
const worded = (text: string) => text.replace(/^(?:dependencies|prerequisites?):/i, 'depends on');

/**
 * The prose about dependencies, one whole statement each: the Dependencies section, with its wrapped lines, nested
 * bullets, tables and drawings spelt out, and any "Depends on" line under a story's heading. `lines` leaves out tasks.
 */
export function sentencesOf(lines: Line[], sections: (Section | undefined)[]): Sentence[] {
  const found: Sentence[] = [];
  let header: string[] | undefined;
  let parents: { indent: number; text: string }[] = [];
  lines.forEach((line, at) => {
    const section = sections[line.number - 1];
    const add = (text: string) => found.push({ text, line: line.number });
    const text = plain(line.text);
    if (!isDependencies(section)) {
      const story =
        NO_SUBJECT.test(text) && !line.hidden && lineage(section).findLast(({ title }) => storiesIn(title).length > 0);
      if (story) add(`${storiesIn(story.title).join(' ')}: ${worded(text)}`);
      return;
    }
    const above = lines[at - 1];
    const indent = line.text.search(/\S|$/);
    const cells = !line.hidden && text.startsWith('|') ? text.split('|').slice(1) : undefined;
    header = cells && (header ?? cells);
    if (text !== '') parents = parents.filter((parent) => parent.indent < indent);
    const parent = parents.at(-1)?.text;
    if (line.hidden) add(line.hidden === 'fence' ? drawn(lines, at) : '');
    else if (cells) for (const row of rowStatements(header!, cells)) add(row);
    else if (indent > 0 && !BULLET.test(line.text) && above?.text.trim() && !above.hidden && found.length > 0)
      found.at(-1)!.text += ` ${text}`;
    else if (parent && OPEN_ENDED.test(parent)) add(`${parent} ${text}`);
    else if (NO_SUBJECT.test(text)) add(`${(parent ?? section!.title).split(':')[0]}: ${worded(text)}`);
    else add(text);
    if (BULLET.test(line.text)) parents.push({ indent, text });
  });
  return found;
}

function rowStatements(header: string[], cells: string[]): string[] {
  return header.flatMap((title, column) => {
    const verb = /depend|require|blocked by|prereq|after|依/i.test(title)
      ? 'depends on'
      : /blocks/i.test(title) && 'blocks';
    return verb && column > 0 ? [`${cells[0]}: ${verb} ${cells[column] ?? ''}`] : [];
  });
}

/** A line of a drawing, with a lone downward arrow or a branch joined to where it comes from. */
function drawn(lines: Line[], at: number): string {
  const { text } = lines[at]!;
  const isSingle = (line: Line | undefined) => line !== undefined && !/\S\s{3,}\S|[→>│]/.test(line.text);
  if (/^\s*[↓▼]\s*$/.test(text) && isSingle(lines[at - 1]) && isSingle(lines[at + 1]))
    return `${plain(lines[at - 1]!.text)} → ${plain(lines[at + 1]!.text)}`;
  const column = /^[\s│]*[├└]─+[>→▶►]/.test(text) ? text.search(/[├└]/) : -1;
  const fork =
    column < 0
      ? undefined
      : lines.slice(Math.max(0, at - 30), at).findLast((line) => !'│├'.includes(line.text[column] ?? ' '));
  const source =
    fork?.text[column] === '┬'
      ? fork.text
          .slice(0, column)
          .split(/[>→▶►]/)
          .at(-1)!
      : '';
  return plain(source ? `${source.replace(/[\s─]+$/, '')} ${text.slice(column + 1)}` : text);
}
