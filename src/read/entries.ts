import { groupBy } from '../collections.ts';
import { type Diagnostic, Refusal } from '../diagnostic.ts';
import { indentOf } from './limits.ts';
import { headingOf, isCommentary, isOneTask, isPhaseTitle, lineage, type Row, type Section } from './sections.ts';
import type { TaskLine } from './task-line.ts';

/** A line that starts with a task id, and the lines down to `end` that belong to it. */
interface Candidate extends TaskLine {
  line: number;
  end: number;
  section: Section | undefined;
  /** It stands in the body of another candidate. */
  parent: Candidate | undefined;
}

/** A task where it stands in the file. */
export interface Entry extends Candidate {
  /** The line that holds its box, or gets one when it is ticked. */
  boxLine: number;
  body: Row[];
}

const ASIDE = /^\*\*(?:Checkpoint|Goal|Purpose|Independent Test)/i;

/** Finds the tasks among the lines that start with an id. Headings, boxes and recaps of one task become one entry. */
export function findEntries(lines: Row[], file: string): Entry[] {
  const candidates = findCandidates(lines);
  const byId = groupBy(candidates, ({ id }) => id);
  const recaps = recapSections(candidates, byId);
  const duplicates: Diagnostic[] = [];
  const chosen: Candidate[][] = [];
  for (const [id, all] of byId) {
    const parts = definitions(all, recaps);
    for (const shape of ['box', 'heading', 'bullet']) {
      const [first, second] = parts.filter((part) => part.shape === shape);
      if (!first || !second) continue;
      const message = `Duplicate id: ${id} is also the id of the task at ${file}:${first.line}.`;
      const fix = 'Give one of them a new id, or delete the copy.';
      duplicates.push({ code: 'duplicate-id', file, line: second.line, message, fix });
    }
    chosen.push(parts);
  }
  if (duplicates.length > 0) throw new Refusal(duplicates);

  const owner: (Candidate | undefined)[] = [];
  for (const part of chosen.flat().sort((a, b) => a.line - b.line)) {
    for (let line = part.line; line <= part.end; line++) owner[line] = part;
  }
  const bodyOf = (part: Candidate) =>
    lines.slice(part.line - 1, part.end).filter((line) => owner[line.number] === part);
  return chosen
    .map((parts): Entry => {
      const main = parts.find((part) => !isCommentary(part.section)) ?? parts[0]!;
      const box = parts.find((part) => part.shape === 'box') ?? main;
      const body = [bodyOf(main).slice(1), ...parts.filter((part) => part !== main).map(bodyOf)].flat();
      return { ...main, mark: box.mark, boxLine: box.line, tags: parts.flatMap((part) => part.tags), body };
    })
    .sort((a, b) => a.line - b.line);
}

function findCandidates(lines: Row[]): Candidate[] {
  const found: Candidate[] = [];
  for (const line of lines) {
    const { task, section } = line;
    if (!task || (task.shape !== 'box' && !isOneTask(task))) continue;
    if (task.shape === 'heading' && !headingOf(line)) continue;
    let parent = found.at(-1);
    while (parent && parent.end < line.number) parent = parent.parent;
    if (task.shape === 'bullet' && (parent || isCommentary(section) || !task.description)) continue;
    found.push({ ...task, line: line.number, end: lastLineOf(line, lines), section, parent });
  }
  return found;
}

function lastLineOf(start: Row, lines: Row[]): number {
  const depth = headingOf(start)?.depth;
  const quoted = /^\s*>/.test(start.text);
  const indent = ({ text }: Row) => indentOf(quoted ? text.replaceAll('>', ' ') : text);
  const belongs = (line: Row) => {
    const heading = headingOf(line);
    if (depth) return !heading || (heading.depth > depth && !isOneTask(line.task) && !isPhaseTitle(heading.title));
    if (heading || ASIDE.test(line.text)) return false;
    return line.continues || line.text.trim() === '' || indent(line) > indent(start);
  };
  let end = start.number;
  while (end < lines.length && belongs(lines[end]!)) end++;
  return end;
}

/** Of the lines that start with one id, those that define the task. The others only mention it. */
function definitions(all: Candidate[], recaps: Set<Section | undefined>): Candidate[] {
  const prefer = (group: Candidate[], test: (one: Candidate) => boolean) =>
    group.some(test) ? group.filter(test) : group;
  const own = prefer(all, ({ parent, id }) => !parent || parent.id === id);
  const marked = prefer(own, ({ shape, mark }) => shape !== 'bullet' || mark !== undefined);
  const parts = [...groupBy(marked, ({ shape }) => shape).values()].flatMap((group) => {
    const outside = group.filter(({ section, parent, id }) => !recaps.has(section) && parent?.id !== id);
    return outside.length > 0 ? outside : group.slice(0, 1);
  });
  return parts.sort((a, b) => a.line - b.line);
}

/** Sections that list tasks again. A phase that restarts the numbering is not one: its tasks say something new. */
function recapSections(candidates: Candidate[], byId: Map<string, Candidate[]>): Set<Section | undefined> {
  const words = (text: string) => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const echoes = ({ id, description, section }: Candidate) => {
    const original = byId.get(id)![0]!;
    const known = new Set(words(original.description));
    const own = words(description);
    return original.section !== section && own.filter((word) => known.has(word)).length >= own.length * 0.8;
  };
  const original = new Set(candidates.filter((candidate) => !echoes(candidate)).map(({ section }) => section));
  const repeats = (section: Section | undefined) =>
    !original.has(section) && !lineage(section).some(({ title }) => isPhaseTitle(title));
  const sections = new Set(candidates.map(({ section }) => section));
  return new Set([...sections].filter((section) => isCommentary(section) || repeats(section)));
}
