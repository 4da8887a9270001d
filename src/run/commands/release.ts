import { endIfOver, giveBack } from '../closing.ts';
import type { Event } from '../events.ts';
import { pendingReports } from '../intake.ts';
import { inHand, type Lane, openLanes, outstanding } from '../state.ts';
import type { Turn } from '../turn.ts';

export interface ReleaseCommand {
  /** Lanes by id or agent, and tasks. With neither, every lane is meant. */
  lanes: string[];
  tasks: string[];
  skip: boolean;
  unblock: boolean;
  unskip: boolean;
}

/** Takes back the tasks and mends of lanes that are gone; or skips tasks, or takes a skip back. */
export function onRelease(turn: Turn, { lanes: names, tasks, skip, unblock, unskip }: ReleaseCommand) {
  const isMeant = (lane: Lane) =>
    names.length + tasks.length === 0 ||
    [lane.id, lane.agent_id].some((name) => names.includes(name)) ||
    inHand(lane).some((id) => tasks.includes(id));
  const gone = [...outstanding(turn.state)].filter(([lane]) => !unskip && isMeant(lane));
  const reported = gone.length > 0 ? pendingReports(turn) : [];
  const reportOf = ({ id }: Lane) => reported.find(({ lane }) => lane.id === id)?.report;
  turn.apply(...gone.flatMap(([lane]) => giveBack(turn, lane, reportOf(lane))));
  if (gone.length > 0) turn.apply(...endIfOver(turn));

  const isOpen = (id: string) => turn.live.get(id)?.done === false;
  const released = gone.flatMap(([, ids]) => ids).filter(isOpen);
  const skipped = skip ? tasks.filter(isOpen) : [];
  const unskipped = unskip ? tasks.filter((id) => turn.state.skipped[id]) : [];
  const kept = Object.entries(turn.state.skipped).filter(([id]) => !unskipped.includes(id));
  turn.apply({ type: 'skips_set', skipped: Object.fromEntries([...kept, ...skipped.map((id) => [id, { unblock }])]) });
  if (released.length + skipped.length + unskipped.length > 0)
    turn.log('release', { released, skipped, unblock, unskipped });
  return { released, skipped, unskipped };
}

/** The feature was renamed, or is on another branch. Its round would hold up every other feature. */
export function onAbandon(turn: Turn, _: object): string[] {
  const released = [...outstanding(turn.state).values()].flat();
  const rejection = { kind: 'interrupted', reason: 'its round was given up', before: {} } as const;
  const givenUp = openLanes(turn.state).flatMap((lane) =>
    inHand(lane).map((id): Event => ({ type: 'rejected', lane: lane.id, rejection: { id, ...rejection } })),
  );
  turn.apply(...givenUp, { type: 'round_ended' });
  turn.log('release', { released, skipped: [], unblock: false });
  return released;
}
