import { runsOf } from '../collections.ts';
import type { Entry } from './entries.ts';
import { isPhaseTitle, lineage, type Section } from './sections.ts';

export type Phase = ReturnType<typeof describePhase>;

const STORY =
  /(?:\bUS|\bUser Stor(?:y|ies)|\bStory|ユーザーストーリー|用户故事|使用者故事)[\s-]*(\d+[a-z]?(?:\s*(?:[+&,/]|and)\s*\d+\b)*)/gi;
const NUMBERED = /^\P{L}*[\p{L} ]*?\s*(\d+(?:\.\d+)*[a-z]?|\b[A-Z]\b)\s*[:：.\-–—]*\s*(.*)$/u;
const SHARED = /\b(?:set-?up|foundation(?:al|s)?|prerequisites?|shared|infrastructure)\b|基盤|セットアップ|基础|基礎/i;
const CLOSING = /\b(?:polish|cross-cutting|convergence|final|wrap-up|clean-?up|hardening)\b|仕上げ|收尾/i;

/** The stories that a text names, as `US1`. */
export function storiesIn(text: string): string[] {
  const numbers = [...text.matchAll(STORY)].flatMap((match) => match[1]!.match(/\d+[a-z]?(?![a-z])/gi) ?? []);
  return [...new Set(numbers.map((number) => `US${number.replace(/^0+(?=\d)/, '').toLowerCase()}`))];
}

/** `[P]` and `[US2]` speak to the planner. Any other tag is a part of the task's words. */
export const isOwnTag = (tag: string) => /[\p{L}\d]/u.test(tag.replace(STORY, '')) && tag.toUpperCase() !== 'P';

/** The phase of each entry. Entries of one phase share one object. */
export function phasesOf(entries: Entry[]): Phase[] {
  const paths = entries.map((entry) => lineage(entry.section));
  // Without the word "Phase", the phases are the outermost headings that divide the tasks.
  let level = 0;
  while (paths.every((path) => path.length > level + 1 && path[level] === paths[0]![level])) level++;
  const headings = paths.map((path) => path.find(({ title }) => isPhaseTitle(title)) ?? path[level] ?? path.at(-1));
  return runsOf([...entries.keys()], (above, at) => headings[above] === headings[at]).flatMap((run) => {
    const phase = describePhase(headings[run[0]!], entries.slice(run[0], run.at(-1)! + 1));
    return run.map(() => phase);
  });
}

function describePhase(heading: Section | undefined, entries: Entry[]) {
  const written = (heading?.title ?? '').replace(/\*\*/g, '');
  const numbered = isPhaseTitle(written) ? NUMBERED.exec(written) : null;
  const title = numbered?.[2] || written;
  // "User Story 2 - Guided setup" is a story; "Foundational (blocks US1)" and "Polish for US1" are not.
  const beforeStory = title.split(STORY)[0]!;
  const closing = CLOSING.test(beforeStory);
  return {
    title,
    line: heading?.line ?? entries[0]!.line,
    /** "3" or "3.1" in "Phase 3.1", by which the Dependencies section may name it. */
    number: numbered?.[1],
    /** The user stories that it builds; none for any other kind of phase. */
    stories: closing || SHARED.test(beforeStory) ? [] : storiesOf(title, entries),
    /** Polish and the like: it follows the feature rather than builds it. */
    closing,
  };
}

function storiesOf(title: string, entries: Entry[]): string[] {
  const tagged = entries.map((entry) => storiesIn(entry.tags.join(' '))).filter((stories) => stories.length > 0);
  const tags = [...new Set(tagged.flat())];
  const named = storiesIn(title);
  if (named.length > 0) return [...new Set([...named, ...tags])];
  return tags.length === 1 && tagged.length * 2 > entries.length ? tags : [];
}
