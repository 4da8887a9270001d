import { doubtsAbout, endIfOver, giveBack, isOvertaken, tickedOutside } from '../closing.ts';
import { flightOf } from '../flight.ts';
import { pendingReports, takeReports } from '../intake.ts';
import { type Reported, removalsIn } from '../judge.ts';
import { isPlanned } from '../scene.ts';
import { laneWith, openLanes, outstanding } from '../state.ts';
import { handOut, poolOf } from '../steps.ts';
import type { Turn } from '../turn.ts';

/** Judges the report files, closes the lanes that have ended, and ends the round if all have. Undefined if none is in flight. */
export function onCollect(turn: Turn, { accept }: { accept: boolean }) {
  if (!turn.state.round) return undefined;
  const open = openLanes(turn.state).map(({ id }) => id);
  const reported = pendingReports(turn);
  const { overlaps: accepted, number } = turn.state.round;
  const reports = reported.map(({ report }) => report);
  if (turn.tree) turn.apply(...removalsIn(turn, turn.tree, reports));
  const givenUp = accept ? turn.acceptLosses() : [];
  if (accept) turn.log('accept', { round: number, overlaps: accepted });
  // Reported work may build on work that is lost, so no report is judged until the loss is settled.
  if (turn.state.losses.length === 0) closeLanes(turn, reported, accept);
  turn.tickSound();
  turn.apply(...doubtsAbout(turn));
  turn.snapshot('collect');
  const { state } = turn;
  const result = {
    round: state.round!,
    /** Those that were open until now. */
    lanes: open.map((id) => laneWith(state, id)!),
    reported,
    givenUp,
    overlaps: accept ? accepted : state.round!.overlaps,
    flight: flightOf(turn, reported),
    tickedOutside: tickedOutside(turn),
  };
  turn.apply(...endIfOver(turn));
  return result;
}

function closeLanes(turn: Turn, reported: Reported[], accept: boolean): void {
  // A lane of a round with hand-overs may answer with a report file without ever having asked for a step.
  const unasked = reported.flatMap(({ lane }) => (lane.status === 'unstarted' ? lane.id : []));
  if (isPlanned(turn))
    turn.apply(...handOut(turn, outstanding(turn.state)).filter(({ lane }) => unasked.includes(lane)));
  const current = () => reported.map(({ lane, report }) => ({ lane: laneWith(turn.state, lane.id)!, report }));
  takeReports(turn, current(), accept);
  for (const { lane } of current()) if (accept || lane.status !== 'disputed') turn.apply(...giveBack(turn, lane));
  const isWorkLeft = !isPlanned(turn) || poolOf(turn).ids.length > 0;
  for (const lane of openLanes(turn.state)) {
    const hasEnded = lane.status === 'stopped' || (lane.hand.length === 0 && lane.status !== 'mending' && !isWorkLeft);
    if (hasEnded || (lane.status === 'working' && isOvertaken(turn, lane))) turn.apply(...giveBack(turn, lane));
  }
}
