import { stripVTControlCharacters } from 'node:util';
import { codeSpans } from '../page/code-spans.ts';

const LABEL_LENGTH = 44;

/** Line breaks end a table row or a label, and direction overrides would reorder the text around them. */
const INVISIBLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu;

export function oneLine(text: string): string {
  return text.replace(INVISIBLE, ' ').trim();
}

/** What a program printed, without the codes that colour or move a terminal's text. Lines and tabs stay. */
export function plainLines(output: string): string {
  const text = stripVTControlCharacters(output).replace(/\r\n?/g, '\n');
  return text.replace(INVISIBLE, (run) => run.replace(/[^\n\t]/g, '')).trimEnd();
}

/** At most `length` characters, never cut inside a surrogate pair. */
export function shorten(text: string, length: number): string {
  const characters = [...oneLine(text).slice(0, 2 * length + 1)];
  if (characters.length <= length) return characters.join('');
  const kept = characters.slice(0, length - 1).join('');
  return `${kept.trimEnd()}…`;
}

/** Markdown that reads as exactly this text, on one line: in a paragraph, a list item, a heading or a table cell. */
export const markdownText = (text: string) => startingNoBlock(withoutMarkup(oneLine(text)));

/** The same, but what stands between backticks stays code. */
export function markdownProse(text: string): string {
  const parts = codeSpans(oneLine(text)).map(({ text, code }) => (code ? markdownCode(text) : withoutMarkup(text)));
  return startingNoBlock(parts.join(''));
}

function withoutMarkup(text: string): string {
  return (
    text
      .replace(/[\\`*[\]<>|~$#@]|&(?=#?\w+;)/g, '\\$&')
      // An underscore inside a word is never emphasis, and snake_case is too common to clutter.
      .replace(/(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\_')
      // Bare addresses would become links.
      .replace(/:(?=\/\/)|(?<=www)\./gi, '\\$&')
  );
}

const startingNoBlock = (line: string) => line.replace(/^[-+=]/, '\\$&').replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');

/** Code, whatever marks the text holds. */
export function markdownCode(text: string): string {
  const line = oneLine(text);
  if (line === '') return '';
  // A table is cut at its pipes before code spans are read, and outside a table a span would show the escape.
  if (line.includes('|')) return `<code>${withoutMarkup(line)}</code>`;
  const longestRun = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** A Mermaid label. Its grammars give nearly every mark a meaning, and read "direction LR" even inside quotes. */
export function mermaidText(text: string): string {
  // These two pairs are Mermaid's own stand-ins for an entity, so a word joiner keeps them apart.
  const apart = oneLine(text).replace(/ﬂ(?=°)|¶(?=ß)/g, '$&\u2060');
  return apart.replace(/[^\p{L}\p{M}\p{N} .,/…·-]|(?<=direction) /gu, (mark) => `#${mark.codePointAt(0)};`);
}

/** The id comes first, because a Gantt label that starts with a keyword or a date is not read as a task. */
export function mermaidLabel({ id, description }: { id: string; description: string }): string {
  const words = codeSpans(oneLine(description)).map(({ text }) => text);
  return mermaidText(shorten(`${id} ${words.join('')}`, LABEL_LENGTH));
}

/** A task's name in a diagram. It depends on no other task, and is never one of Mermaid's words, such as `end`. */
export function mermaidName(id: string): string {
  return `t_${id.replace(/[^A-Za-z0-9]/gu, (mark) => `_${mark.codePointAt(0)}_`)}`;
}

/** JSON that cannot close the script element that holds it. */
export function scriptJson(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c');
}
