import { EXIT, misuse, Refusal } from '../diagnostic.ts';
import { findPlanned } from '../host/plan-files.ts';
import { gateDue, gateFailed, gatePassed } from '../words/gate.ts';
import { type Session, withSession } from './session.ts';
import { untilAnswered, voiceOf } from './surroundings.ts';
import type { Run } from './verb.ts';

export const gate: Run = async (call) => {
  const planned = findPlanned(call.path, call.values.feature);
  const [{ fail }, pass, reason] = [call.values, call.switches.has('pass'), call.values.reason?.trim() || undefined];
  if (fail && pass) throw misuse('Both --pass and --fail were given.', 'Give one of them.');
  if (reason && !pass) throw misuse('--reason goes with --pass.', 'Add --pass to overrule failed checks.');
  const voice = voiceOf(call, planned);
  let hasWaited = false;
  const attempt = (session: Session) => {
    if (session.state.checking && hasWaited) return undefined;
    const result = session.perform('gate', { pass, fail, reason, hasWaited });
    hasWaited = true;
    if (result.status === 'in_flight') {
      const fix = `Wait for them, then run: ${call.command('collect')}`;
      throw new Refusal(
        { code: 'in-flight', message: 'A round is in flight, and tests must not run while subagents write.', fix },
        EXIT.blocked,
      );
    }
    if (result.status === 'passed') return gatePassed(voice, session, planned.feature.name, result.tested);
    if (result.status === 'checks') return undefined;
    return result.status === 'due' ? gateDue(voice, session) : gateFailed(voice, session);
  };
  return untilAnswered(planned.feature, () => withSession(call, planned, attempt));
};
