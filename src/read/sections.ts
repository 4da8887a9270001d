import { type Line, unescaped } from './outline.ts';
import { MORE_IDS, readTaskLine, type TaskLine } from './task-line.ts';

/** A heading that is not a task, with the headings around it. */
export interface Section {
  title: string;
  line: number;
  depth: number;
  parent: Section | undefined;
}

const PHASE_WORD =
  'phase|fase|faza|fas|stage|step|wave|milestone|sprint|[ée]tape|etapa|этап|фаза|フェーズ|阶段|階段|단계|giai đoạn';
const PHASE = new RegExp(
  String.raw`^[^\p{L}\d]*(?:(?:(?:execution|implementation|delivery) )?(?:${PHASE_WORD})\s*(?:\d|[A-Z]\b|[IVX]+\b)|final phase|第?\s*[\d一二三四五六七八九十]+\s*(?:阶段|階段|단계))`,
  'iu',
);
const DEPENDENCIES =
  /dependenc|execution order|completion order|critical path|d[ée]pendances|depend[êe]ncias|abhängigkeit|зависимост|依存|依赖|依賴|相依|의존/i;
const COMMENTARY =
  /parallel|\bnotes?\b|summary|recap|overview|strategy|\bformat\b|legend|example|checklist|progress|status|tracking|coverage|traceability|mapping|reference|\blog\b|history|out of scope|deferred|並列|并行|概要|サマリ|進捗|チェックリスト|注意/i;

export const isPhaseTitle = (title: string) => PHASE.test(title);

/** The section and those around it, outermost first. */
export function lineage(section: Section | undefined): Section[] {
  return section ? [...lineage(section.parent), section] : [];
}

/** A document's title may hold any word, so only the headings below it say what a section is for. */
const belowTitle = (section: Section | undefined) =>
  lineage(section).filter(({ depth, line }) => depth > 1 || line > 1);

/** Prose about the order of tasks. */
export const isDependencies = (section: Section | undefined) =>
  belowTitle(section).some(({ title }) => DEPENDENCIES.test(title) && !isPhaseTitle(title));

/** Prose about tasks, where a repeated id is a mention. */
export function isCommentary(section: Section | undefined): boolean {
  const telling = belowTitle(section).find(
    ({ title }) => isPhaseTitle(title) || DEPENDENCIES.test(title) || COMMENTARY.test(title),
  );
  return telling !== undefined && !isPhaseTitle(telling.title);
}

/** A line with the innermost section that it stands in, and what it says if it starts with a task id. */
export type Row = Line & { section: Section | undefined; task: TaskLine | undefined };

export const isOneTask = (task: TaskLine | undefined) => task !== undefined && !MORE_IDS.test(task.description);

/** Headings that are tasks close sections but open none. */
export function withSections(lines: Line[]): Row[] {
  let current: Section | undefined;
  return lines.map((line) => {
    const heading = headingOf(line);
    const task = line.hidden ? undefined : readTaskLine(line.text);
    while (heading && current && current.depth >= heading.depth) current = current.parent;
    if (heading && !isOneTask(task)) current = { ...heading, line: line.number, parent: current };
    return Object.assign(line, { section: current, task });
  });
}

/** Text above a `---` rule is a heading to Markdown, but seldom to its author. A bold line can be one to its author. */
export function headingOf({ heading, text, hidden }: Line): { title: string; depth: number } | undefined {
  // A quoted heading is a call-out.
  if (/^\s*>/.test(text)) return undefined;
  if (heading && (!heading.underlined || isPhaseTitle(heading.title))) return heading;
  // Markdown misses a heading that lacks its space.
  const typed = hidden ? null : /^(#{2,6})\s*(\p{L}.*)$/u.exec(text);
  if (typed) return { title: unescaped(typed[2]!).trim(), depth: typed[1]!.length };
  const bold = hidden ? null : /^\*\*([^*]+)\*\*:?\s*$/.exec(text);
  return bold && isPhaseTitle(bold[1]!) ? { title: unescaped(bold[1]!), depth: 6 } : undefined;
}
