import { join } from 'node:path';
import { readText } from '../host/files.ts';
import { keepsLanes } from '../run/scene.ts';
import { isAtWork, laneWith } from '../run/state.ts';
import { dismissed, stepAnswer } from '../words/step.ts';
import { textOf } from '../words/voice.ts';
import { findLane } from './find-lane.ts';
import { type Session, withSession } from './session.ts';
import type { Outcome, Run } from './verb.ts';

const RESUMING =
  'An earlier subagent began this work and was cut off. Its files may be half written: read them, keep what is right and finish.';

/** Where lanes get their whole share at once, the brief comes with the first step, which saves each a call. */
export function firstStep(session: Session, id: string): Outcome['lines'] {
  if (!keepsLanes(session)) return [];
  const result = session.perform('step', { lane: id, isOutOfTime: false })!;
  return ['', ...stepAnswer(session.voice, session, result.lane, result).lines];
}

/** Some hosts refuse to read a file that git ignores, so a lane gets its brief from a command. */
export const brief: Run = async (call) => {
  const { id, planned, ahead } = findLane(call);
  if (ahead) {
    const wait = `\n    ${call.commandFrom(ahead.root, 'standby', id)}`;
    const text = id === ahead.team.ids[0] ? ahead.team.leadBrief : ahead.team.othersBrief + wait;
    return { lines: [text], json: { status: 'standby', lane_id: id, brief: text } };
  }
  if (!planned) return dismissed(id);
  return withSession(call, planned, (session) => {
    const lane = laneWith(session.state, id);
    if (!lane || lane.status === 'closed') return dismissed(id);
    const text = readText(join(planned.feature.root, lane.brief_path), undefined, 50);
    const isResuming = session.state.round!.handovers && isAtWork(lane);
    const step = firstStep(session, id);
    return {
      lines: [text.trimEnd(), isResuming && `\n${RESUMING}`, ...step],
      json: { status: 'brief', lane_id: id, brief: textOf([text, ...step]) },
    };
  });
};
