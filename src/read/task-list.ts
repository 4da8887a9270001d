import type { Diagnostic } from '../diagnostic.ts';
import { NO_REPOSITORY, type Repository } from '../repository.ts';
import { type Entry, findEntries } from './entries.ts';
import { shortHash, textHashOf } from './hashes.ts';
import { indentOf, refuseTooMany } from './limits.ts';
import { readNotes } from './notes.ts';
import { type Line, outline } from './outline.ts';
import { type Places, placesOf } from './paths.ts';
import { isOwnTag, type Phase, phasesOf, storiesIn } from './phases.ts';
import { IdIndex } from './references.ts';
import type { Declaration } from './scope.ts';
import { type Section, withSections } from './sections.ts';
import { sentencesOf } from './sentences.ts';
import { readStatements } from './statements.ts';
import { strays } from './strays.ts';
import { isTicked, readTaskLine, tagsIn } from './task-line.ts';
import { type Traits, traitsOf } from './traits.ts';
import { readFiles } from './writes.ts';

export interface Task extends Traits {
  id: string;
  /** Its opening line and the lines that it wraps onto, without box, id, `[P]` and story tag. */
  description: string;
  /** The description without tags, so that it starts with its verb. */
  sentence: string;
  /** Sub-bullets and further paragraphs. */
  details: string;
  line: number;
  boxLine: number;
  phase: Phase;
  /** The nearest heading above it. */
  section: Section | undefined;
  story: string | null;
  parallel: boolean;
  done: boolean;
  writes: string[];
  reads: string[];
  /** From a `(skill: name)` note. */
  skill: string | undefined;
  /** Of its text, without regard to boxes, comments and spacing. Stored plans and reviews depend on it. */
  hash: string;
  /** The same, but a formatter does not change it either. Compare by `hasText`. */
  textHash: string;
}

export interface TaskList {
  /** The name to use in messages. */
  file: string;
  markdown: string;
  repository: Repository;
  tasks: Task[];
  index: IdIndex;
  declarations: Declaration[];
  warnings: Diagnostic[];
}

export { sha256 } from './hashes.ts';

export function readTaskList(markdown: string, file: string, repository = NO_REPOSITORY): TaskList {
  const lines = withSections(outline(markdown, file));
  const entries = findEntries(lines, file);
  const starts = entries.map((entry) => entry.line);
  refuseTooMany(starts, 1, file);
  const taken = new Set(entries.flatMap((entry) => [entry.line, ...entry.body.map((line) => line.number)]));
  const prose = lines.filter((line) => !taken.has(line.number));
  const warnings = strays(lines, prose, entries, file);

  const phases = phasesOf(entries);
  const places = placesOf(entries.map(proseOf), repository);
  const tasks = entries.map((entry, at) => toTask(entry, lines[entry.line - 1]!, phases[at]!, places));
  const index = new IdIndex(tasks.map((task) => task.id));
  const scope = { index, tasks, file };
  const notes = readNotes(entries, scope);
  const statements = readStatements(sentencesOf(prose, starts.at(-1)!), scope);
  return {
    ...{ file, markdown, repository, tasks, index },
    declarations: [...notes.declarations, ...statements.declarations],
    warnings: [...warnings, ...notes.warnings, ...statements.warnings],
  };
}

const proseOf = ({ description, body }: Entry) =>
  [description, ...body.filter((line) => !line.hidden).map((line) => line.text)].join('\n');

/** A line that is no longer the wrapped rest of a task's opening sentence: a blank, a sub-bullet, a label or a quote. */
const ENDS_SENTENCE = /^\s*(?:$|[-*+]\s|---|\d+[.)]\s|\*\*|[>|#]|\p{Lu}[\w ]{0,20}:)/u;

function toTask(entry: Entry, first: Line, phase: Phase, places: Places): Task {
  const { id, line, boxLine, section, tags } = entry;
  const wrapped =
    entry.shape === 'heading'
      ? 0
      : [...entry.body, undefined].findIndex((row) => !row || row.hidden || ENDS_SENTENCE.test(row.text));
  const opening = (head: string, key: 'text' | 'raw') =>
    [head, ...entry.body.slice(0, wrapped).map((row) => row[key].trim())].join(' ').trim();
  const sentence = opening(readTaskLine(first.raw)?.description ?? entry.description, 'raw');
  const own = entry.labels.map((label) => tagsIn(label).filter(isOwnTag).join(', ')).filter(Boolean);
  const description = [...own.map((label) => `[${label}]`), sentence].join(' ').trim();
  const summary = opening(entry.description, 'text').replace(/\s+/g, ' ').slice(0, 400);
  const prose = proseOf(entry);
  const { writes, reads } = readFiles(prose, places, () => traitsOf(summary, tags, []).checkOnly);
  // A comment that is not indented belongs to the list, not to this task.
  const apart = (!first.heading && entry.body.find((row) => row.raw.startsWith('<!--'))?.number) || Infinity;
  const rows = entry.body.slice(wrapped).filter((row) => row.hidden !== 'comment' || row.number < apart);
  const details = detailsOf(rows.map((row) => row.raw));
  const visible = entry.body.filter((row) => row.hidden !== 'comment').map((row) => row.text);
  return {
    ...traitsOf(summary, tags, writes),
    ...{ id, description, sentence, details, line, boxLine, phase, section, writes, reads },
    story: storiesIn(tags.join(' '))[0] ?? phase.stories[0] ?? null,
    parallel: tags.some((tag) => tag.toUpperCase() === 'P'),
    done: isTicked(entry.mark),
    skill: /(?:\(|\([^()]*[,;])\s*skill\s*:\s*[`'"]?([^\n,;()`'"]+)/i.exec(prose)?.[1]?.trim() || undefined,
    hash: shortHash([...tags, entry.description, detailsOf(visible).replace(/\[[xX ]?\]/g, '')].join(' ')),
    textHash: textHashOf([{ ...first, text: [...entry.labels, entry.description].join('') }, ...entry.body]),
  };
}

/** The body as written, without its common indentation or a rule that closes it. */
function detailsOf(body: string[]): string {
  const rows = body.map((row) => row.trimEnd());
  while (rows.length > 0 && /^(?:-{3,})?$/.test(rows.at(-1)!)) rows.pop();
  const indent = rows.reduce((least, row) => (row ? Math.min(least, indentOf(row)) : least), Infinity);
  return rows
    .map((row) => row.slice(indent))
    .join('\n')
    .replace(/^\n+/, '');
}
