import { indentOf } from './limits.ts';
import { type Line, MARKUP } from './outline.ts';
import { storiesIn } from './phases.ts';
import { isCommentary, isDependencies, lineage, type Row } from './sections.ts';

export interface Sentence {
  text: string;
  line: number;
  /** Its heading is about parallel work. */
  beside: boolean;
}

/** A line whose subject stands above it: in its parent bullet, or in its heading. */
const NO_SUBJECT = /^(?:depends on|dependencies:|requires|needs|blocked by|blocks|prerequisites?:|can start after)/i;
const OPEN_ENDED = /\b(?:depends on|requires|needs|blocked by|blocks|after):$/i;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+/;

const plain = (text: string) => text.replace(BULLET, '').replace(MARKUP, '').trim().slice(0, 2000);
const worded = (text: string) => text.replace(/^(?:dependencies|prerequisites?):/i, 'depends on');

/**
 * The prose about dependencies, one whole statement each: the Dependencies section, with its wrapped lines, nested
 * bullets, tables and drawings spelt out, and any "Depends on" line under a story's heading. `lines` leaves out tasks.
 */
export function sentencesOf(lines: Row[], lastTask: number): Sentence[] {
  const found: Sentence[] = [];
  let header: string[] | undefined;
  let parents: { indent: number; text: string }[] = [];
  lines.forEach((line, at) => {
    const { section } = line;
    const add = (text: string) =>
      found.push({ text, line: line.number, beside: /paral|並|并/i.test(section?.title ?? '') });
    const text = plain(line.text);
    if (!isDependencies(section)) {
      const story =
        NO_SUBJECT.test(text) && !line.hidden && lineage(section).findLast(({ title }) => storiesIn(title).length > 0);
      if (story) add(`${storiesIn(story.title).join(' ')}: ${worded(text)}`);
      // Below the tasks, a line that opens with a story is about its order, whatever the heading's language.
      else if (line.number > lastTask && /^(?:US|User Story )\d[^:]{0,40}:/.test(text) && !isCommentary(section))
        add(text);
      return;
    }
    const above = lines[at - 1];
    const follows = above?.text.trim() && !above.hidden && found.length > 0;
    const indent = indentOf(line.text);
    const cells = !line.hidden && text.startsWith('|') ? text.split('|').slice(1) : undefined;
    header = cells && (header ?? cells);
    const inItem = parents.length > 0;
    if (text !== '') parents = parents.filter((parent) => parent.indent < indent);
    const parent = parents.at(-1)?.text;
    if (line.hidden) add(line.hidden === 'fence' ? drawn(lines, at) : '');
    else if (cells) for (const row of rowStatements(header!, cells)) add(row);
    else if ((indent > 0 || line.wraps || (line.continues && inItem)) && !BULLET.test(line.text) && follows)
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
    const verb = /depend|require|blocked|prereq|after|依/i.test(title) ? 'after' : /blocks/i.test(title) && 'blocks';
    return verb && column > 0 ? [`${cells[0]}: ${verb} ${cells[column] ?? ''}`] : [];
  });
}

/** A line of a drawing. A lone downward arrow joins its neighbours, and a branch goes on from its fork. */
function drawn(lines: Line[], at: number): string {
  const { text } = lines[at]!;
  if (/^\s*[↓▼]\s*$/.test(text)) return `${lines[at - 1]?.text.trim()} → ${lines[at + 1]?.text.trim()}`;
  const column = text.search(/[├└]─+[>→▶►]/);
  const fork = lines.slice(Math.max(0, at - 30), at).findLast((line) => line.text[column] === '┬');
  return plain(fork ? fork.text.slice(0, column).replace(/.*[>→▶►]/, '') + text.slice(column + 1) : text);
}
