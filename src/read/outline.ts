import { stripVTControlCharacters } from 'node:util';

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
}

export const MARKER = String.raw`(?:>\s*|(?:[-*+]|\d+[.)])\s+)`;
const FENCE = new RegExp(`^\\s*${MARKER}{0,100}(\`{3,}(?!\`)(?=[^\`]*$)|~{3,})`);
const BLOCK =
  /^\s*(?:$|>|<[!/]|<(?:details|div|table|p|hr)\b|(?:[-*+]|\d+[.)]|#{1,6})(?:\s|$)|```|~~~|[-*_=][-*_= ]+$)/;

export const indentOf = (text: string) => text.search(/\S|$/);

/** Only blocks are told apart: text is read raw, or `__init__.py` would turn bold. Indented tasks are still tasks. */
export function outline(markdown: string): Line[] {
  const lines = markdown.split(/\r\n|\r|\n/).map((row, index): Line => {
    const text = stripVTControlCharacters(row)
      .replace(/[\u00A0\u202F\u3000]/g, ' ')
      .replace(/[\u200B\uFEFF]/g, '');
    return { number: index + 1, text, raw: text };
  });
  let open: { line: Line; fence?: string } | undefined;
  lines.forEach((line, at) => {
    const { raw } = line;
    // A fence inside a list item ends with that item.
    if (open?.fence && /^[-*+] \[.\] /.test(raw) && /^(?:\s\s|[-*+])/.test(open.line.raw)) open = undefined;
    if (open?.fence) {
      line.hidden = 'fence';
      if (/^[\s>]*(`+|~+)\s*$/.exec(raw)?.[1]?.startsWith(open.fence)) open = undefined;
      return;
    }
    const fence = open ? undefined : FENCE.exec(raw)?.[1];
    if (fence) {
      [line.hidden, open] = ['fence', { line, fence }];
      return;
    }
    let stays = false;
    line.text = (open ? `<!--${raw}` : raw).replace(/(?<!`)(`+)[^`]+\1|<!--.*?(-->|$)/g, (span, code, end, start) => {
      if (code || end) return code ? span : '';
      stays = start <= indentOf(raw) || closesInParagraph(lines, at);
      return stays ? '' : span;
    });
    open = stays ? (open ?? { line }) : undefined;
    if (line.text.trim() === '' && raw.trim() !== '') line.hidden = 'comment';

    const above = lines[at - 1];
    const inText = above !== undefined && above.text.trim() !== '' && !above.hidden && !above.heading;
    const [, hashes, title] = /^[\s>]*(#{1,6})(\s.*|$)/.exec(line.text) ?? [];
    if (hashes) line.heading = { depth: hashes.length, title: title!.trim().replace(/\s#+$/, ''), underlined: false };
    else if (inText && /^(?:=+|-+)\s*$/.test(raw) && !above.continues && !BLOCK.test(above.text))
      above.heading = { depth: raw[0] === '=' ? 1 : 2, title: above.text.trim(), underlined: true };
    line.continues = inText && !BLOCK.test(raw);
  });
  if (open) open.line.unclosed = true;
  return lines;
}

function closesInParagraph(lines: Line[], at: number): boolean {
  const end = lines.slice(at + 1, at + 50).find(({ raw }) => raw.includes('-->') || BLOCK.test(raw));
  return !!end?.raw.includes('-->') && !end.raw.includes('<!--');
}
