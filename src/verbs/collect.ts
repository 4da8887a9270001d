import { findPlanned } from '../host/plan-files.ts';
import { collected } from '../words/collect.ts';
import { settingsOf } from './rules.ts';
import { withSession } from './session.ts';
import { reportFilesOf, voiceOf } from './surroundings.ts';
import type { Run } from './verb.ts';

export const collect: Run = async (call) => {
  const planned = findPlanned(call.path, call.values.feature);
  const { test_command = null } = settingsOf(planned);
  return withSession(call, planned, (session) => {
    const result = session.perform('collect', { accept: call.switches.has('accept'), files: reportFilesOf(session) });
    const next = call.command('next');
    if (!result)
      return { lines: ['No round is in flight.', `Next: ${next}`], json: { status: 'idle', ticked: [], next } };
    const base = session.tree?.history.snapshots.findLast(({ mark }) => mark <= result.round.base!);
    const outcome = collected(voiceOf(call, planned), session, result, base?.name ?? '');
    return { ...outcome, json: { ...outcome.json, test_command } };
  });
};
