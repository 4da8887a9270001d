import { join } from 'node:path';
import { readText } from '../host/files.ts';
import { keepsLanes } from '../run/scene.ts';
import { isAtWork, laneWith } from '../run/state.ts';
import { dismissed, stepAnswer } from '../words/step.ts';
import { findLane } from './find-lane.ts';
import { type Session, withSession } from './session.ts';
import { voiceOf } from './surroundings.ts';
import type { Call, Outcome, Run } from './verb.ts';

const RESUMING =
  'An earlier subagent began this work and was cut off. Its files may be half written: read them, keep what is right and finish.';

/** Where lanes get their whole share at once, the brief comes with the first step, which saves each a call. */
export function firstStep(call: Call, session: Session, id: string): Outcome['lines'] {
  if (!keepsLanes(session)) return [];
  const result = session.perform('step', { lane: id, isOutOfTime: false })!;
  return ['', ...stepAnswer(voiceOf(call, session.planned), session, laneWith(session.state, id)!, result).lines];
}

/** Some hosts refuse to read a file that git ignores, so a lane gets its brief from a command. */
export const brief: Run = async (call) => {
  const { id, planned } = findLane(call);
  if (!planned) return dismissed(id);
  return withSession(call, planned, (session) => {
    const lane = laneWith(session.state, id);
    if (!lane || lane.status === 'closed') return dismissed(id);
    const text = readText(join(planned.feature.root, lane.brief_path), undefined, 50);
    const isResuming = session.state.round!.handovers && isAtWork(lane);
    const step = firstStep(call, session, id);
    const whole = [text, ...step].filter((line) => typeof line === 'string').join('\n');
    return {
      lines: [text.trimEnd(), isResuming && `\n${RESUMING}`, ...step],
      json: { status: 'brief', lane_id: id, brief: whole },
    };
  });
};
