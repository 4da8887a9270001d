import type { ExitCode } from '../diagnostic.ts';
import type { RunFiles } from '../run/turn.ts';

/** This folder words what the loop has decided, as text and as JSON. It holds no rule. */

export interface Outcome {
  exitCode?: ExitCode;
  /** Lines of text. Absent ones are left out. */
  lines: (string | false | undefined)[];
  json: object;
}

export const textOf = (lines: Outcome['lines']) => lines.filter((line) => typeof line === 'string').join('\n');

/** What wording needs to know of the project. Paths are from its root. */
export interface Voice extends RunFiles {
  /** The command line that runs a verb on the same feature. */
  command(verb: string, ...args: string[]): string;
  laneCommand(verb: 'brief' | 'step', lane: string): string;
  /** How the coding agent spells a command such as `speckit.schedule.run`. */
  agentCommand(name: string): string;
  /** Seconds for which `step` blocks. */
  wait: number;
  waitingNote?: string;
  /** The spec, plan, constitution and other documents that exist. */
  documents(): string[];
  interfaces(): string | undefined;
  /** A source file, if it is text and short enough to show. */
  smallText(path: string): string | undefined;
}
