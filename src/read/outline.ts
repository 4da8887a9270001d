import { stripVTControlCharacters } from 'node:util';
import type { Nodes, Text } from 'mdast';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { refuseOversized } from './limits.ts';

/** One line of the file and the part it plays in the Markdown. */
export interface Line {
  /** From 1. */
  number: number;
  /** With comments blanked out. */
  text: string;
  /** With its comments. */
  raw: string;
  hidden?: 'fence' | 'comment';
  /** The line opens a fence or comment that never closes. */
  unclosed?: boolean;
  heading?: { depth: number; title: string; underlined: boolean };
  /** It goes on with the paragraph above it. */
  continues?: boolean;
  /** It goes on with an unfinished sentence, as after wrapping. Other such lines are meant to stand alone. */
  wraps?: boolean;
}

// remark only finds the blocks. Inline markup is off, or `__init__.py` would turn bold. Indented tasks are still tasks.
const SKIPPED = 'attention codeIndented codeText definition htmlText labelEnd labelStartImage labelStartLink';
const parser = unified()
  .use(remarkParse)
  .data('micromarkExtensions', [{ disable: { null: SKIPPED.split(' ') } }]);

/** remark takes quadratic time on long lists, so it gets windows, which end between top-level blocks if they can. */
const WINDOW = 200;
const TOP_LEVEL = /^(?:[-*+]|#{1,6}|\d+[.)]) /;

/** remark is slow per character, and only HTML or a fence can matter past a line's first letter. */
const stub = ({ raw }: Line) => (/<|-->|```/.test(raw) ? raw : /^\P{L}*.?/u.exec(raw)![0]);

export function outline(markdown: string, file: string): Line[] {
  const rows = markdown.split(/\r\n|\r|\n/).map((row) =>
    stripVTControlCharacters(row)
      .replace(/[\u00A0\u202F\u3000]/g, ' ')
      .replace(/[\u200B\uFEFF]/g, '')
      .replaceAll('\0', ''),
  );
  refuseOversized(rows, file);
  const lines = rows.map((text, index): Line => ({ number: index + 1, text, raw: text }));
  for (let start = 0, size = WINDOW; start < lines.length; ) {
    let end = Math.min(start + size, lines.length);
    while (end < lines.length && end < start + 4 * size && !TOP_LEVEL.test(rows[end]!)) end++;
    const window = lines.slice(start, end);
    const source = window.map(stub).join('\n');
    const nodes = flat(parser.parse(source));
    const last = nodes.at(-1)!;
    if (isOpen(last, source)) {
      size *= 2;
      if (end < lines.length) continue;
      window[last.position!.start.line - 1]!.unclosed = true;
    }
    for (const node of nodes) annotate(node, window);
    [start, size] = [end, WINDOW];
  }
  return lines;
}

const flat = (node: Nodes): Nodes[] => [node, ...('children' in node ? node.children.flatMap(flat) : [])];

/** Reads Markdown's escapes and entities, as in `Polish \& docs`. Code spans keep theirs. */
export const unescaped = (text: string) =>
  text.replace(/(`[^`]*`)|\\.|&#?\w+;/g, (mark, code) => code ?? (flat(parser.parse(mark)).at(-1) as Text).value);

/** Marks of emphasis and code, in either spelling, and escapes. */
export const MARKUP = /[*`]|\b_+|(?<!_)_+\b|\\(?=[*_])/g;

function isOpen({ type, position }: Nodes, source: string): boolean {
  const text = source.slice(position!.start.offset, position!.end.offset);
  if (type === 'html') return text.lastIndexOf('<!--') > text.lastIndexOf('-->');
  return type === 'code' && !/^(([`~])\2*)(?!\2).*\n[\s>]*\1\2*$/s.test(text.trimEnd());
}

const UNFINISHED = /(?:(?:[,→]| \p{Ll}{1,6})\s*\n|\n\s*(?=[\p{Ll}(→]))(?![^:.(]{0,30}:|\s*\|)/u;

function annotate(node: Nodes, window: Line[]): void {
  const { start, end } = node.position!;
  const lines = window.slice(start.line - 1, end.line);
  if (node.type === 'code') for (const line of lines) line.hidden = 'fence';
  for (const [above, line] of node.type === 'paragraph' ? lines.slice(1).entries() : [])
    Object.assign(line, { continues: true, wraps: UNFINISHED.test(`${lines[above]!.text.slice(-20)}\n${line.text}`) });
  if (['html', 'paragraph', 'heading'].includes(node.type)) blankComments(lines, node.type === 'html');
  if (node.type === 'heading') {
    const title = unescaped(lines[0]!.text.replace(/^[\s>]*#+\s*|\s#+\s*$/g, '')).trim();
    lines[0]!.heading = { depth: node.depth, title, underlined: end.line > start.line };
  }
}

/** Escapes and code spans are matched to be passed over. */
const COMMENT = /\\.|(`+)(?:(?!`).*?(?<!`)\1(?!`))?|<!(?=--).*?(-->|$)/gs;

function blankComments(lines: Line[], isBlock: boolean): void {
  const blank = (all: string, _: string, end?: string) =>
    end || (isBlock && end === '') ? all.replace(/./g, '') : all;
  const joined = lines.map((line) => line.text).join('\n');
  for (const [index, text] of joined.replace(COMMENT, blank).split('\n').entries()) {
    const line = lines[index]!;
    if (text.trim() === '' && line.text.trim() !== '') line.hidden = 'comment';
    line.text = text;
  }
}
