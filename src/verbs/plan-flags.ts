import { relative, resolve } from 'node:path';
import type { Call } from '../cli/verb.ts';
import { slashed } from '../host/files.ts';

const SHAPING = ['workers', 'max-tasks-per-worker', 'round-overhead', 'ordering', 'time-limit'];

/** The flags that shape a plan, in the form in which schedule.json keeps them. */
export function planFlags({ values, switches }: Call, root: string): Record<string, string> {
  const flags = Object.fromEntries(SHAPING.filter((flag) => flag in values).map((flag) => [flag, values[flag]!]));
  if (values.config) flags.config = slashed(relative(root, resolve(values.config)));
  if (switches.has('no-review')) flags['no-review'] = 'true';
  return flags;
}
