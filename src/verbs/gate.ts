import { EXIT, misuse, Refusal } from '../diagnostic.ts';
import { expectedFailures } from '../run/standing.ts';
import { gateFailed, gatePassed, gateStep } from '../words/gate.ts';
import { plannedOf, untilAnswered } from './session.ts';
import type { Outcome, Run } from './verb.ts';

export const gate: Run = async (call) => {
  const [{ fail }, pass, reason] = [call.values, call.switches.has('pass'), call.values.reason?.trim() || undefined];
  if (fail && pass) throw misuse('Both --pass and --fail were given.', 'Give one of them.');
  if (reason && !pass) throw misuse('--reason goes with --pass.', 'Add --pass to overrule failed checks.');
  let hasWaited = false;
  return untilAnswered(call, plannedOf(call), (session) => {
    if (session.state.checking && hasWaited) return undefined;
    const result = session.perform('gate', { pass, fail, reason, hasWaited });
    hasWaited = true;
    if (result.status === 'in_flight') {
      const message = 'A round is in flight, and tests must not run while subagents write.';
      const fix = `Wait for them, then run: ${call.command('collect')}`;
      throw new Refusal({ code: 'in-flight', message, fix }, EXIT.blocked);
    }
    if (result.status === 'checks') return undefined;
    const { voice, feature, graph, live } = session;
    const expected_failures = expectedFailures(graph, live);
    const answer = (outcome: Outcome) => ({ ...outcome, json: { ...outcome.json, expected_failures } });
    if (result.status === 'passed') return answer(gatePassed(voice, session, feature.name, result.tested));
    if (result.status === 'failed') return answer(gateFailed(voice, session));
    return answer({ exitCode: EXIT.blocked, lines: gateStep(voice, session), json: { status: 'due' } });
  });
};
