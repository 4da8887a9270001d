import { relative, resolve } from 'node:path';
import { misuse } from '../diagnostic.ts';
import { slashed } from '../host/files.ts';
import type { Call } from './verb.ts';

const SHAPING = [
  'workers',
  'max-tasks-per-worker',
  'round-overhead',
  'handover-cost',
  'ordering',
  'time-limit',
  'only',
];
const SWITCHES = ['no-review', 'handovers', 'agent-defaults', 'checkpoints'];

/** The flags that shape a plan, in the form in which schedule.json keeps them. */
export function planFlags({ values, switches }: Call, root: string): Record<string, string> {
  const flags = Object.fromEntries(SHAPING.filter((flag) => flag in values).map((flag) => [flag, values[flag]!]));
  if (values.config) flags.config = slashed(relative(root, resolve(values.config)));
  for (const flag of SWITCHES) if (switches.has(flag)) flags[flag] = 'true';
  if (switches.has('no-handovers')) {
    if (flags.handovers) throw misuse('--handovers and --no-handovers contradict each other.', 'Give one of them.');
    flags.handovers = 'false';
  }
  return flags;
}
