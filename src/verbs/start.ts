import { findPlanned } from '../host/plan-files.ts';
import { saveStandby } from '../host/standby-file.ts';
import { loadTasks } from '../host/task-files.ts';
import { textOf } from '../words/voice.ts';
import { brief } from './brief.ts';
import { findLane } from './find-lane.ts';
import { next } from './next.ts';
import { plan } from './plan.ts';
import { accept } from './review.ts';
import { rulesOf } from './rules.ts';
import type { Call, Outcome, Run } from './verb.ts';

/** The call with the flags that an earlier plan was made with, less its choice of a team, which `prepare` has made anew. */
export function withEarlierWishes(call: Call, flags: Record<string, string> = {}): Call {
  const { workers, ordering, 'no-review': _, 'agent-defaults': __, handovers, checkpoints, ...values } = flags;
  const team = { ...(workers && workers !== '1' && { workers }), ...(ordering && { ordering }) };
  const switches = [
    'agent-defaults',
    ...(checkpoints ? ['checkpoints'] : []),
    ...(handovers === 'false' ? ['no-handovers'] : []),
  ];
  return {
    ...call,
    values: { ...team, ...values, ...call.values },
    switches: new Set([...switches, ...call.switches]),
  };
}

/** Each call of a script costs an agent seconds, and chained commands need permissions of their own. So this is three verbs in one. */
async function planAndBegin(given: Call, ahead?: string[]): Promise<Outcome> {
  const { feature, schedule } = findPlanned(given.path, given.values.feature);
  const call = withEarlierWishes(given, schedule?.settings.flags);
  const { answer } = call.values;
  const stored = answer === undefined ? undefined : accept(call, feature, loadTasks(feature).list, answer);
  const planned = await plan(call);
  // A check that cannot be run is the answer's fault, and is better found now than when all is written.
  rulesOf(findPlanned(given.path, given.values.feature));
  const begun = call.switches.has('plan-only')
    ? undefined
    : await next({ ...given, switches: new Set(['require-gate']) }, ahead);
  const said = (outcome: Outcome | undefined) =>
    outcome?.lines.filter((line) => !String(line).startsWith('Next:')) ?? [];
  return {
    exitCode: begun?.exitCode,
    lines: [...said(stored), ...(begun ? [...said(planned), '', ...begun.lines] : planned.lines)],
    json: { ...(begun?.json ?? { status: 'planned' }), review: stored?.json ?? null, plan: planned.json },
  };
}

/** With `--lane`, the caller is a subagent that has answered the worksheet. It gets its brief, and its launcher the rest. */
export const start: Run = async (call) => {
  if (call.values.lane === undefined) return planAndBegin(call);
  const own = { ...call, path: undefined, values: {}, words: [call.values.lane] };
  const { ahead } = findLane(own);
  if (ahead) {
    const { lines, exitCode } = await planAndBegin(call, ahead.team.ids);
    saveStandby(ahead.runs, { ...ahead.team, started: { text: textOf(lines), isBlocked: !!exitCode } });
  }
  return brief(own);
};
