const CODE_SPAN = /(?<![\\`])(`+)(?!`)(?!\s+\1(?!`))(.+?)(?<!`)\1(?!`)/g;

/** Cuts a line into plain text and the code that it has between backticks. No other Markdown is read. */
export function codeSpans(line: string): { text: string; code: boolean }[] {
  return line
    .split(CODE_SPAN)
    .map((text, index) => ({ text, part: index % 3 }))
    .filter(({ text, part }) => part !== 1 && text !== '')
    .map(({ text, part }) => (part === 2 ? { text: text.trim(), code: true } : { text, code: false }));
}
