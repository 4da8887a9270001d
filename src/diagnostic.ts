import { closest, distance } from 'fastest-levenshtein';

/** Something the user should know, with its place and, where there is one, the fix. */
export interface Diagnostic {
  code: string;
  message: string;
  file?: string;
  line?: number;
  fix?: string;
}

export const EXIT = { fine: 0, infeasible: 1, badInput: 2, blocked: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** Stops a verb. Only the command line catches it, prints the diagnostics and exits. */
export class Refusal extends Error {
  readonly diagnostics: Diagnostic[];
  readonly exitCode: ExitCode;

  constructor(diagnostics: Diagnostic | Diagnostic[], exitCode: ExitCode = EXIT.badInput) {
    const all = [diagnostics].flat();
    super(all.map(describe).join('\n'));
    this.diagnostics = all;
    this.exitCode = exitCode;
  }
}

export const misuse = (message: string, fix: string) => new Refusal({ code: 'bad-usage', message, fix });

/** One line: `file:line: message fix`. */
export function describe({ file, line, message, fix }: Diagnostic): string {
  const place = file ? `${file}${line ? `:${line}` : ''}: ` : '';
  return `${place}${message}${fix ? ` ${fix}` : ''}`;
}

/** "Did you mean …? " when a known word is near enough to be a slip, otherwise nothing. */
export function didYouMean(word: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const nearest = closest(word, known);
  return distance(word, nearest) <= Math.max(2, word.length / 3) ? `Did you mean ${nearest}? ` : '';
}
