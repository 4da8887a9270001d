import { resolve } from 'node:path';
import { misuse } from '../diagnostic.ts';
import { statOf } from '../host/files.ts';
import { shorten } from '../render/escape.ts';
import { MAX_NOTE } from '../run/report.ts';
import type { Report } from '../run/state.ts';
import { idsNamed, type Session } from './session.ts';
import { fromRoot } from './surroundings.ts';
import type { Call } from './verb.ts';

/** Paths as a lane gives them, from the project root or from the folder that it is in, with or without commas. */
export function pathsGiven({ feature }: Session, words: string[] = []): string[] {
  const placeOf = (word: string) => {
    const spelt = word.replaceAll('\\', '/');
    const [here, top] = [resolve(spelt), resolve(feature.root, spelt)];
    return statOf(here) && !fromRoot(feature, here).startsWith('..') ? here : top;
  };
  const exists = (word: string) => statOf(placeOf(word)) !== undefined;
  const split = (word: string) => {
    const parts = word.split(/[\s,]+/).filter(Boolean);
    return exists(word) ? [word] : parts.some(exists) ? parts : word.split(/\s*,\s*/);
  };
  const paths = words.flatMap(split).filter((word) => word && word !== '-');
  return [...new Set(paths.map((word) => fromRoot(feature, placeOf(word))).filter(Boolean))];
}

/** The reason for each task after `--no-change` or `--failed`. Reasons may follow their tasks, or all lead them. */
function reasonsByTask({ sequence }: Call, session: Session, all: string[]): Map<string, string> {
  const groups: string[][] = [[]];
  let leading = 0;
  for (const [flag, value] of sequence) {
    if (flag === 'no-change' || flag === 'failed') groups.at(-1)!.push(value);
    else if (flag === 'reason' && groups.at(-1)!.length > 0) groups.push([]);
    else if (flag === 'reason' && groups.length === 1) leading++;
  }
  // Where reasons follow their tasks, one that comes before them all is about something else.
  const reasons = groups.at(-1)!.length === 0 ? all.slice(leading) : all;
  const reasonAt = (at: number) => (groups[1]?.length ? (reasons[at] ?? reasons.at(-1)!) : reasons.join('; '));
  return new Map(groups.flatMap((words, at) => idsNamed(words, session).map((id) => [id, reasonAt(at)] as const)));
}

export function reportGiven(call: Call, session: Session): Report | undefined {
  const { lists, values } = call;
  if (!lists.done && !lists.failed && !lists['no-change'] && !lists.touched && !call.switches.has('mended'))
    return undefined;
  const reasons = call.sequence.flatMap(([flag, value]) => (flag === 'reason' ? shorten(value, MAX_NOTE) : []));
  const reason = reasons.join('; ');
  const why = reasonsByTask(call, session, reasons);
  if (lists['no-change'] && !reason) throw misuse('--no-change needs a reason.', "Add --reason 'why'.");
  const failed = idsNamed(lists.failed ?? [], session);
  const unfailed = (flag: string) => idsNamed(lists[flag] ?? [], session).filter((id) => !failed.includes(id));
  return {
    via: 'step',
    done: unfailed('done'),
    no_change: Object.fromEntries(unfailed('no-change').map((id) => [id, why.get(id)!])),
    failed: Object.fromEntries(failed.map((id) => [id, why.get(id) || 'no reason given'])),
    touched: pathsGiven(session, lists.touched),
    reason,
    note: shorten(values.note ?? '', MAX_NOTE),
    at: new Date().toISOString(),
  };
}
