import { closest, distance } from 'fastest-levenshtein';

/** Something the user should know, with its place and, where there is one, the fix. */
export interface Diagnostic {
  code: string;
  message: string;
  file?: string;
  line?: number;
  fix?: string;
}

export const EXIT = { fine: 0, infeasible: 1, badInput: 2, blocked: 3, internal: 70 } as const;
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

/** The refusal for an error that came from the operating system, which is no bug of ours. Nothing for any other. */
export function fileFault(error: unknown): Refusal | undefined {
  const { code = '', syscall, message, path } = Object(error) as NodeJS.ErrnoException;
  // When Node makes a folder with its parents, it reports a read-only file system as ENOENT.
  const disguised = code === 'ENOENT' && syscall === 'mkdir';
  const denied = disguised || /^(?:EROFS|EACCES|EPERM|ERR_ACCESS_DENIED)$/.test(code);
  if (!denied && !syscall) return undefined;
  const fix = denied
    ? 'A read-only file system, a sandbox or the permissions forbid this. Allow writing in the project, and run it again.'
    : 'Check the path, its permissions and the free space.';
  return new Refusal({ code: 'file-system', message: disguised ? `${path} could not be made.` : `${message}.`, fix });
}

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
