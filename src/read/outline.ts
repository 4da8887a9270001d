import { stripVTControlCharacters } from 'node:util';
import type { Nodes, Root } from 'mdast';
import remarkParse from 'remark-parse';
import { unified } from 'unified';

/** One line of the file and the part it plays in the Markdown. */
export interface Line {
  /** From 1. */
  number: number;
  /** As written, with comments blanked out. */
  text: string;
  /** As written. */
  raw: string;
  hidden?: 'fence' | 'comment';
  /** The line opens a fence or comment that never closes. */
  unclosed?: boolean;
  heading?: { depth: number; title: string; underlined: boolean };
  /** The last line of the list item that starts here. */
  itemEnd?: number;
}

// Only block structure is wanted: text is read raw, or `__init__.py` would turn bold. Indented tasks are still tasks.
const SKIPPED = [
  ...['attention', 'autolink', 'characterReference', 'codeIndented', 'definition', 'hardBreakEscape'],
  ...['labelEnd', 'labelStartImage', 'labelStartLink'],
];
const parser = unified()
  .use(remarkParse)
  .data('micromarkExtensions', [{ disable: { null: SKIPPED } }])
  .freeze();

/** remark takes quadratic time on long lists, so the file is parsed in windows, which end between top-level blocks if they can. */
const WINDOW = 200;
const TOP_LEVEL = /^(?:[-*+] |#{1,6} |\d+[.)] )/;

export const LINE_BREAK = /\r\n|\r|\n/;

export function outline(markdown: string): Line[] {
  const lines: Line[] = markdown
    .replace(/^\uFEFF/, '')
    .split(LINE_BREAK)
    .map((raw, index) => {
      const text = stripVTControlCharacters(raw)
        .replace(/[\u00A0\u202F\u3000]/g, ' ')
        .replace(/[\u200B\uFEFF]/g, '');
      return { number: index + 1, text, raw };
    });
  for (let start = 0, size = WINDOW; start < lines.length; ) {
    let end = Math.min(start + size, lines.length);
    while (end < lines.length && end < start + 4 * size && !TOP_LEVEL.test(lines[end]!.text)) end++;
    const window = lines.slice(start, end);
    const source = window.map((line) => line.text).join('\n');
    const tree: Root = parser.parse(source);
    const top = tree.children.at(-1);
    const last = top && lastLeaf(top);
    if (last && end < lines.length && isOpen(last, source)) {
      size *= 2;
      continue;
    }
    annotate(tree, window);
    if (last && end === lines.length && isOpen(last, source)) window[last.position!.start.line - 1]!.unclosed = true;
    [start, size] = [end, WINDOW];
  }
  return lines;
}

const sourceOf = (node: Nodes, source: string) => source.slice(node.position!.start.offset, node.position!.end.offset);

const lastLeaf = (node: Nodes): Nodes =>
  'children' in node && node.children.length > 0 ? lastLeaf(node.children.at(-1)!) : node;

function isOpen(node: Nodes, source: string): boolean {
  const text = sourceOf(node, source);
  if (node.type === 'html') return text.lastIndexOf('<!--') > text.lastIndexOf('-->');
  if (node.type !== 'code') return false;
  const fence = /^(`+|~+)/.exec(text)![0];
  const rows = text.trimEnd().split('\n');
  return rows.length < 2 || !new RegExp(`^[\\s>]*${fence}+$`).test(rows.at(-1)!);
}

function annotate(node: Nodes, lines: Line[]): void {
  const { start, end } = node.position!;
  const first = lines[start.line - 1]!;
  if (node.type === 'code') {
    for (const line of lines.slice(start.line - 1, end.line)) line.hidden = 'fence';
  } else if (node.type === 'html') {
    blankComments(lines.slice(start.line - 1, end.line));
  } else if (node.type === 'heading') {
    const title = first.text.replace(/^[\s>]*#+\s*|\s#+\s*$/g, '').trim();
    first.heading = { depth: node.depth, title, underlined: end.line > start.line };
  } else if (node.type === 'listItem') {
    first.itemEnd ??= lines[end.line - 1]!.number;
  }
  if ('children' in node) for (const child of node.children) annotate(child, lines);
}

function blankComments(lines: Line[]): void {
  const joined = lines.map((line) => line.text).join('\n');
  const visible = joined.replace(/<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/[^\n]/g, ''));
  visible.split('\n').forEach((text, index) => {
    const line = lines[index]!;
    if (text.trim() === '' && line.text.trim() !== '') line.hidden = 'comment';
    line.text = text;
  });
}
