import fc from 'fast-check';
import { Lexer, type Token, type Tokens } from 'marked';
import { describe, expect, it } from 'vitest';
import { codeSpans } from '../../src/page/code-spans.ts';
import { markdownCode, markdownProse, markdownText, oneLine, shorten } from '../../src/render/escape.ts';
import { HOSTILE } from './schedules.ts';

const PIECES = [...'\\`*_[]()<>|~$&#@!-+=.:/ 1aé\n', '__', 'www.', 'http://', '&amp;', '🚀'];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(''));
const sampled = [...HOSTILE, ...fc.sample(texts, { seed: 7, numRuns: 3000 })].filter((text) => oneLine(text) !== '');

/** The text of inline tokens, with anything that became markup given away. */
const read = (tokens: Token[], allowed: string[]) =>
  tokens.map((token) => (allowed.includes(token.type) ? (token as Tokens.Text).text : `«${token.type}»`)).join('');
const withCode = (tokens: Token[]) =>
  tokens
    .map((token) => {
      if (token.type === 'codespan') return `⟦${token.text}⟧`;
      return { '<code>': '⟦', '</code>': '⟧' }[token.raw] ?? read([token], ['text', 'escape']);
    })
    .join('');
const paragraph = (markdown: string) => (Lexer.lex(markdown)[0] as Tokens.Paragraph).tokens;
const cell = (markdown: string) => (Lexer.lex(`| h |\n|---|\n| ${markdown} |`)[0] as Tokens.Table).rows[0]![0]!.tokens;

describe('Markdown', () => {
  it('keeps text as text in a paragraph and in a table', () => {
    for (const text of sampled) {
      expect(read(paragraph(markdownText(text)), ['text', 'escape'])).toBe(oneLine(text));
      expect(read(cell(markdownText(text)), ['text', 'escape'])).toBe(oneLine(text));
    }
  });

  it('keeps code as it is in a paragraph and in a table', () => {
    for (const text of sampled) {
      for (const place of [paragraph, cell]) expect(withCode(place(markdownCode(text)))).toBe(`⟦${oneLine(text)}⟧`);
    }
  });

  it('keeps the code of a task as code, and the rest as text', () => {
    expect(markdownProse('Add `a_<T>` to *x* and ``b ` c`` or `a|b`, not ` alone')).toBe(
      'Add `a_<T>` to \\*x\\* and `` b ` c `` or <code>a\\|b</code>, not \\` alone',
    );
    for (const text of [...sampled, ...sampled.map((text, at) => `${text}\`${sampled.at(-at)}\`${text}`)]) {
      const wanted = codeSpans(oneLine(text)).map((span) => (span.code ? `⟦${span.text}⟧` : span.text));
      for (const place of [paragraph, cell]) expect(withCode(place(markdownProse(text)))).toBe(wanted.join(''));
    }
  });

  it('leaves ordinary text readable in the source', () => {
    expect(markdownText('Add user_id (v1.2) to src/a-b.py: done!')).toBe('Add user_id (v1.2) to src/a-b.py: done!');
  });
});

it('shortens by whole characters', () => {
  expect(shorten('🚀🚀🚀', 3)).toBe('🚀🚀🚀');
  expect(shorten('🚀🚀🚀🚀', 3)).toBe('🚀🚀…');
  expect(shorten('a\r\nb\u202ec', 9)).toBe('a b c');
});
