import { misuse } from '../diagnostic.ts';
import { shown, statOf } from '../host/files.ts';
import { some } from '../wording.ts';
import { idsNamed, inSession } from './session.ts';

export const release = inSession((call, session) => {
  const { words, switches } = call;
  const [skip, unblock, unskip] = [switches.has('skip'), switches.has('unblock'), switches.has('unskip')];
  if (unblock && !skip) throw misuse('--unblock goes with --skip.', 'Add --skip.');
  if (skip && unskip) throw misuse('Both --skip and --unskip were given.', 'Give one of them.');
  const flag = skip ? '--skip' : '--unskip';
  if ((skip || unskip) && words.length === 0)
    throw misuse(`${flag} needs task ids.`, `For example: ${call.command('release', flag, 'T004')}`);
  if (session.state.round && !statOf(session.feature.tasks)) {
    const released = session.perform('abandon', {});
    const text = `${shown(session.feature.tasks)} is gone, so its round is given up: ${some(released, 30)}. Any partial work stays in the tree.`;
    const lines = [text, 'Next: run again the command that this round held up.'];
    return { lines, json: { status: 'released', released, skipped: [], next: null } };
  }
  const names = session.state.round?.lanes.flatMap(({ id, agent_id }) => [id, agent_id]) ?? [];
  const [lanes, ids] = [words.filter((word) => names.includes(word)), words.filter((word) => !names.includes(word))];
  const command = { lanes, tasks: idsNamed(ids, session), skip, unblock, unskip };
  const { released, skipped, unskipped } = session.perform('release', command);
  const next = call.command(session.state.round ? 'collect' : 'next');
  return {
    lines: [
      released.length > 0
        ? `Released ${some(released, 30)}. Any partial work stays in the tree, and whoever gets them next is told of it.`
        : !skip && !unskip && 'No task to release.',
      skipped.length > 0 &&
        `Skipped ${some(skipped, 30)}: left unticked, and what waits for it ${unblock ? 'goes ahead' : 'keeps waiting'}.`,
      unskip && `No longer skipped: ${some(unskipped, 30) || 'none of these was'}.`,
      `Next: ${session.state.round ? 'when every subagent has ended: ' : ''}${next}`,
    ],
    json: { status: 'released', released, skipped, unskipped, next },
  };
});
