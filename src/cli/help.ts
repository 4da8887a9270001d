import { COMMON, VERBS, type Verb } from './catalogue.ts';

function columns(rows: string[][]): string {
  const width = Math.max(...rows.map(([left]) => left!.length));
  return rows.map(([left, right]) => `  ${left!.padEnd(width)}  ${right}`).join('\n');
}

export const usageOf = (name: string, { path, words }: Verb) =>
  ['speckit-schedule', name, path !== 'none' && `[${path ?? 'schedule.json'}]`, words].filter(Boolean).join(' ');

export const overview = () => `Usage: speckit-schedule VERB [arguments] [flags]

${columns(Object.entries(VERBS).map(([name, verb]) => [name, verb.summary]))}

VERB --help lists its flags.
Exit codes: 0 fine; 1 no schedule exists; 2 bad input; 3 blocked, or a person must decide; 70 internal error.`;

export function helpOf(name: string, verb: Verb): string {
  const flags = Object.entries({ ...verb.flags, ...COMMON });
  const rows = flags.map(([flag, help]) => [[`--${flag}`, ...help.slice(0, -1)].join(' '), help.at(-1)!]);
  return `Usage: ${usageOf(name, verb)} [flags]\n\n${verb.summary}\n\n${columns(rows)}`;
}
