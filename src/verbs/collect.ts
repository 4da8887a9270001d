import { collected } from '../words/collect.ts';
import { settingsOf } from './rules.ts';
import { inSession } from './session.ts';

export const collect = inSession((call, session) => {
  const { test_command = null } = settingsOf(session.planned);
  const result = session.perform('collect', { accept: call.switches.has('accept') });
  const next = call.command('next');
  if (!result)
    return { lines: ['No round is in flight.', `Next: ${next}`], json: { status: 'idle', ticked: [], next } };
  const base = session.tree?.snapshots.findLast(({ mark }) => mark <= result.round.base!);
  const outcome = collected(session.voice, session, result, base?.name ?? '');
  return { ...outcome, json: { ...outcome.json, test_command } };
});
