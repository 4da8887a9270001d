/** PowerShell makes a list of a comma, splats after a leading `@`, and splits `-a.b` and `-a:b` in two. */
const PLAIN = /^(?:--?[a-z][a-z\d-]*|[\p{L}\d_./][\p{L}\p{M}\d_./:@+=-]*|-)$/u;
/** PowerShell takes typographic quotes for plain ones. */
const APOSTROPHE = /['‘’‚‛]/;
const LIVE_IN_DOUBLE_QUOTES = /["“”„$`\\!]/;

/** A word that sh and PowerShell both read as itself. They share no escape character, so it uses only quotes. */
function quoted(word: string): string {
  if (PLAIN.test(word)) return word;
  if (!APOSTROPHE.test(word)) return `'${word}'`;
  if (!LIVE_IN_DOUBLE_QUOTES.test(word)) return `"${word}"`;
  // PowerShell joins quoted pieces only in a word that starts unquoted. `$null` is such a start, and empty in both.
  const start = /^[a-z][a-z\d_./-]*/i.exec(word)?.[0];
  // After a variable, it also fails on a brace in single quotes.
  const pieces = word.slice(start?.length).split(/(['‘’‚‛{}]+)/);
  return (start ?? '$null') + pieces.map((piece, at) => piece && (at % 2 ? `"${piece}"` : `'${piece}'`)).join('');
}

/** A command as it is printed for a person or an agent to run, in sh or PowerShell. */
export const commandLine = (words: string[]) => words.map(quoted).join(' ');
