import { createHash } from 'node:crypto';
import { type Diagnostic, Refusal } from '../diagnostic.ts';
import type { Declaration } from './declaration.ts';
import { type Entry, findEntries, isTaskHeading } from './entries.ts';
import { installedFiles } from './installs.ts';
import { readNotes } from './notes.ts';
import { LINE_BREAK, type Line, outline } from './outline.ts';
import { findPaths } from './paths.ts';
import { type Phase, phasesOf, storiesIn } from './phases.ts';
import { IdIndex } from './references.ts';
import { type Section, sectionsOf } from './sections.ts';
import { sentencesOf } from './sentences.ts';
import { readStatements } from './statements.ts';
import { strays } from './strays.ts';
import { isTicked, readTaskLine } from './task-line.ts';
import { type Traits, traitsOf } from './traits.ts';
import { readFiles } from './writes.ts';

export const MAX_TASKS = 5000;

export interface Task extends Traits {
  id: string;
  /** Its opening line and the lines that it wraps onto, without box, id and tags. */
  description: string;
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
  installs: boolean;
  /** From a `(skill: name)` note. */
  skill: string | undefined;
  /** Of its text, without regard to boxes and spacing. */
  hash: string;
}

export interface TaskList {
  /** The name to use in messages. */
  file: string;
  tasks: Task[];
  index: IdIndex;
  declarations: Declaration[];
  warnings: Diagnostic[];
}

export const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

export function readTaskList(markdown: string, file: string): TaskList {
  refuseTooMany(
    markdown.split(LINE_BREAK).flatMap((text, at) => (readTaskLine(text)?.shape === 'box' ? [at + 1] : [])),
    2,
    file,
  );
  const lines = outline(markdown);
  const sections = sectionsOf(lines, isTaskHeading);
  const entries = findEntries(lines, sections, file);
  refuseTooMany(
    entries.map((entry) => entry.line),
    1,
    file,
  );
  const warnings = strays(lines, sections, entries, file);

  const phases = phasesOf(entries);
  const roots = topFolders(entries);
  const tasks = entries.map((entry, at) => toTask(entry, phases[at]!, roots));
  const index = new IdIndex(tasks.map((task) => task.id));
  const scope = { index, tasks, file };
  const notes = readNotes(entries, scope);
  if (notes.errors.length > 0) throw new Refusal(notes.errors);
  const taken = new Set(entries.flatMap((entry) => [entry.line, ...entry.body.map((line) => line.number)]));
  const prose = lines.filter((line) => !taken.has(line.number));
  const statements = readStatements(sentencesOf(prose, sections), scope);
  return {
    file,
    tasks,
    index,
    declarations: [...notes.declarations, ...statements.declarations],
    warnings: [...warnings, ...notes.warnings, ...statements.warnings],
  };
}

/** Before parsing, lines may still turn out to be recaps or examples, so that first count has some `slack`. */
function refuseTooMany(lines: number[], slack: number, file: string): void {
  if (lines.length <= MAX_TASKS * slack) return;
  const message = `The file has more than ${MAX_TASKS.toLocaleString('en')} tasks.`;
  throw new Refusal({ code: 'too-many-tasks', file, line: lines[MAX_TASKS]!, message, fix: 'Split the feature.' });
}

const proseOf = ({ description, body }: Entry) =>
  [description, ...body.filter((line) => !line.hidden).map((line) => line.text)].join('\n');

function topFolders(entries: Entry[]): Set<string> {
  const paths = entries.flatMap((entry) => findPaths(proseOf(entry)));
  return new Set(paths.flatMap(({ path }) => /^[^/]+(?=\/.*\.\w+$)/.exec(path) ?? []));
}

/** A line that is no longer the wrapped rest of a task's opening sentence: a blank, a sub-bullet, a label or a quote. */
const ENDS_SENTENCE = /^\s*(?:$|[-*+]\s|---|\d+[.)]\s|\*\*|[>|#]|\p{Lu}[\w ]{0,20}:)/u;

function toTask(entry: Entry, phase: Phase, roots: Set<string>): Task {
  const { id, line, boxLine, section, tags } = entry;
  const wrapped =
    entry.shape === 'heading'
      ? 0
      : [...entry.body, undefined].findIndex((row) => !row || row.hidden || ENDS_SENTENCE.test(row.text));
  const description = [entry.description, ...entry.body.slice(0, wrapped).map((row) => row.text.trim())]
    .join(' ')
    .trim();
  const prose = proseOf(entry);
  const summary = description.replace(/\s+/g, ' ').slice(0, 400);
  const { writes, reads } = readFiles(prose, roots);
  const installed = installedFiles(summary, prose);
  const unnamed = (installed ?? []).filter((name) => !writes.some((path) => path.endsWith(name)));
  const details = detailsOf(entry.body.slice(wrapped));
  const wording = [...tags, entry.description, detailsOf(entry.body).replace(/\[[xX ]?\]/g, '')].join(' ');
  return {
    ...traitsOf(summary, tags, writes),
    ...{ id, description, details, line, boxLine, phase, section, reads },
    story: storiesIn(tags.join(' '))[0] ?? phase.stories[0] ?? null,
    parallel: tags.some((tag) => tag.toUpperCase() === 'P'),
    done: isTicked(entry.mark),
    writes: [...new Set([...writes, ...unnamed])],
    installs: installed !== undefined,
    skill: /(?:\(|\([^()]*[,;])\s*skill\s*:\s*[`'"]?([^\n,;()`'"]+)/i.exec(prose)?.[1]?.trim() || undefined,
    hash: sha256(wording.normalize('NFC').replace(/\s+/g, ' ').trim()).slice(0, 12),
  };
}

/** The body as written, without its common indentation or a rule that closes it. */
function detailsOf(body: Line[]): string {
  const rows = body.filter((line) => line.hidden !== 'comment').map((line) => line.text.trimEnd());
  while (rows.length > 0 && /^(?:-{3,})?$/.test(rows.at(-1)!)) rows.pop();
  const indent = rows.reduce((least, row) => (row ? Math.min(least, row.search(/\S/)) : least), Infinity);
  return rows
    .map((row) => row.slice(indent))
    .join('\n')
    .replace(/^\n+/, '');
}
