import { misuse } from '../diagnostic.ts';
import { agentLimits } from '../host/agent-limits.ts';
import { shorten } from '../render/escape.ts';
import type { Receipted, StepCommand } from '../run/commands/step.ts';
import { laneWith } from '../run/state.ts';
import { claimAnswer, dismissed, stepAnswer } from '../words/step.ts';
import { findLane } from './find-lane.ts';
import { requireRunnable } from './rules.ts';
import { type Session, untilAnswered, withSession } from './session.ts';
import { pathsGiven, reportGiven } from './step-report.ts';
import type { Call, Run } from './verb.ts';

export function secondsToWait({ values }: Call, root: string | undefined): number {
  const seconds = Number(values.wait ?? (root ? agentLimits(root).wait : 0));
  if (seconds >= 0 && seconds <= 3600) return seconds;
  throw misuse('--wait takes a number of seconds from 0 to 3600.', 'Correct it.');
}

export const step: Run = async (call) => {
  const { id, planned } = findLane(call);
  const seconds = secondsToWait(call, planned?.feature.root);
  if (!planned) return dismissed(id);
  if (call.lists.claim) return withSession(call, planned, (session) => claim(call, session, id));
  const deadline = Date.now() + seconds * 1000;
  let receipted: Receipted | undefined;
  const attempt = (session: Session) => {
    const isOutOfTime = Date.now() >= deadline;
    const said = receipted || !laneWith(session.state, id) ? {} : saidIn(call, session);
    const result = session.perform('step', { lane: id, isOutOfTime, ...said });
    if (!result) return dismissed(id);
    receipted ??= result;
    if (result.isWaiting && !isOutOfTime && receipted.returned.length === 0) return undefined;
    return stepAnswer(session.voice, session, result.lane, receipted);
  };
  return untilAnswered(call, planned, attempt, deadline);
};

function saidIn(call: Call, session: Session): Partial<StepCommand> {
  const { values, lists, switches } = call;
  requireRunnable(lists.checks?.map((run) => ({ run })) ?? []);
  return {
    report: reportGiven(call, session),
    mended: switches.has('mended'),
    news: values.tell && shorten(values.tell, 1500),
    tried: values.checked && shorten(values.checked, 600),
    checks: lists.checks,
  };
}

function claim(call: Call, session: Session, id: string) {
  if (call.lists.done || call.lists.failed || call.lists['no-change'] || call.switches.has('mended'))
    throw misuse('--claim comes before the edit, and the report after it.', 'Give --claim in a call of its own.');
  const taken = session.perform('claim', { lane: id, files: pathsGiven(session, call.lists.claim) });
  return taken ? claimAnswer(laneWith(session.state, id)!, taken) : dismissed(id);
}
