import type { Outcome } from '../words/voice.ts';

/** One run of a verb, with its arguments checked. */
export interface Call {
  /** A path among the arguments, if the verb takes one. */
  path: string | undefined;
  /** The other arguments: task ids, or files to restore. */
  words: string[];
  /** Flags that take a value. */
  values: Record<string, string>;
  /** Flags that take several. */
  lists: Record<string, string[]>;
  /** Every value of those two kinds with its flag, in the order given. */
  sequence: [flag: string, value: string][];
  /** Flags that take none. */
  switches: Set<string>;
  /** The command line that runs a verb on the same feature, for "Next:" lines. */
  command(verb: string, ...args: string[]): string;
  /** A command line as it is run from another folder or, without one, from any. It names no feature by itself. */
  commandFrom(folder: string | undefined, verb: string, ...args: string[]): string;
}

export type { Outcome };

export type Run = (call: Call) => Promise<Outcome>;
