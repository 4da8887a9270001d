import { misuse } from '../diagnostic.ts';
import { shown, statOf } from '../host/files.ts';
import { findPlanned } from '../host/plan-files.ts';
import { some } from '../wording.ts';
import { flightLines } from '../words/flight.ts';
import { type Session, tasksNamed, withSession } from './session.ts';
import { reportFilesOf } from './surroundings.ts';
import type { Outcome, Run } from './verb.ts';

export const release: Run = async (call) => {
  const planned = findPlanned(call.path, call.values.feature);
  const [skip, unblock, unskip] = [
    call.switches.has('skip'),
    call.switches.has('unblock'),
    call.switches.has('unskip'),
  ];
  if (unblock && !skip) throw misuse('--unblock goes with --skip.', 'Add --skip.');
  if (skip && unskip) throw misuse('Both --skip and --unskip were given.', 'Give one of them.');
  const flag = skip ? '--skip' : '--unskip';
  if ((skip || unskip) && call.words.length === 0)
    throw misuse(`${flag} needs task ids.`, `For example: ${call.command('release', flag, 'T004')}`);
  return withSession(call, planned, (session) => {
    if (session.state.round && !statOf(planned.feature.tasks)) return abandon(session);
    const lanes = call.words.filter((word) =>
      session.state.round?.lanes.some(({ id, agent_id }) => word === id || word === agent_id),
    );
    const tasks = tasksNamed(
      call.words.filter((word) => !lanes.includes(word)),
      session.list,
    ).map(({ id }) => id);
    const command = { lanes, tasks, skip, unblock, unskip, files: reportFilesOf(session) };
    const { flight, released, skipped, unskipped } = session.perform('release', command);
    const next = call.command(session.state.round ? 'collect' : 'next');
    return {
      lines: [
        ...(flight ? ['In flight until now:', ...flightLines(flight)] : []),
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
};

function abandon(session: Session): Outcome {
  const released = session.perform('abandon', {});
  return {
    lines: [
      `${shown(session.feature.tasks)} is gone, so its round is given up: ${some(released, 30)}. Any partial work stays in the tree.`,
      'Next: run again the command that this round held up.',
    ],
    json: { status: 'released', released, skipped: [], next: null },
  };
}
