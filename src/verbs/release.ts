import { misuse } from '../diagnostic.ts';
import { shown, statOf } from '../host/files.ts';
import { findPlanned } from '../host/plan-files.ts';
import { logEvent } from '../host/run-store.ts';
import { endIfOver, giveBack } from '../run/closing.ts';
import type { Event } from '../run/events.ts';
import { type Claim, inHand, openLanes, outstanding } from '../run/state.ts';
import { some } from '../wording.ts';
import { lookAtReports } from './lane-files.ts';
import { flightOf } from './launch.ts';
import { type Session, tasksNamed, withSession } from './session.ts';
import type { Outcome, Run } from './verb.ts';

export const release: Run = async (call) => {
  const planned = findPlanned(call.path, call.values.feature);
  const [skip, unblock, unskip] = ['skip', 'unblock', 'unskip'].map((flag) => call.switches.has(flag)) as [
    boolean,
    boolean,
    boolean,
  ];
  if (unblock && !skip) throw misuse('--unblock goes with --skip.', 'Add --skip.');
  if (skip && unskip) throw misuse('Both --skip and --unskip were given.', 'Give one of them.');
  const flag = skip ? '--skip' : '--unskip';
  if ((skip || unskip) && call.words.length === 0)
    throw misuse(`${flag} needs task ids.`, `For example: ${call.command('release', flag, 'T004')}`);
  return withSession(call, planned, (session) => {
    if (session.state.round && !statOf(planned.feature.tasks)) return abandon(session);
    const isNamed = (lane: Claim, word: string) => word === lane.id || word === lane.agent_id;
    const everyLane = session.state.round?.lanes ?? [];
    const named = tasksNamed(
      call.words.filter((word) => !everyLane.some((lane) => isNamed(lane, word))),
      session.list,
    );
    const isMeant = (lane: Claim) =>
      call.words.length === 0 ||
      call.words.some((word) => isNamed(lane, word)) ||
      named.some(({ id }) => inHand(lane).includes(id));
    const lanes = unskip ? [] : openLanes(session.state).filter(isMeant);
    const { before, released } = lanes.length > 0 ? releaseLanes(session, lanes) : { before: [], released: [] };
    const skipped = skip ? named.filter(({ done }) => !done).map(({ id }) => id) : [];
    const unskipped = unskip ? named.filter(({ id }) => session.state.skipped[id]).map(({ id }) => id) : [];
    session.apply({ type: 'skipped', ids: skipped, unblock }, { type: 'unskipped', ids: unskipped });
    if (released.length + skipped.length + unskipped.length > 0)
      logEvent(planned.feature, 'release', { released, skipped, unblock, unskipped });
    const next = call.command(session.state.round ? 'collect' : 'next');
    return {
      lines: [
        ...before,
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

function releaseLanes(session: Session, lanes: Claim[]) {
  const { reported } = lookAtReports(session);
  const before = ['In flight until now:', ...flightOf(session, reported).lines];
  const held = [...outstanding(session.state)].flatMap(([lane, ids]) =>
    lanes.some(({ id }) => id === lane.id) ? ids : [],
  );
  const reportOf = ({ id }: Claim) => reported.find(({ lane }) => lane.id === id)?.report;
  session.apply(...lanes.flatMap((lane) => giveBack(session, lane, reportOf(lane))));
  session.apply(...endIfOver(session));
  return { before, released: held.filter((id) => session.live.get(id)?.done === false) };
}

/** The feature was renamed, or is on another branch. Its round would hold up every other feature. */
function abandon(session: Session): Outcome {
  const { feature, state } = session;
  const released = [...outstanding(state).values()].flat();
  const givenUp = openLanes(state).flatMap((lane) =>
    inHand(lane).map(
      (id): Event => ({
        type: 'rejected',
        lane: lane.id,
        rejection: { id, kind: 'interrupted', reason: 'its round was given up', before: {} },
      }),
    ),
  );
  session.apply(...givenUp, { type: 'round_ended' });
  logEvent(feature, 'release', { released, skipped: [], unblock: false });
  return {
    lines: [
      `${shown(feature.tasks)} is gone, so its round is given up: ${some(released, 30)}. Any partial work stays in the tree.`,
      'Next: run again the command that this round held up.',
    ],
    json: { status: 'released', released, skipped: [], next: null },
  };
}
