import { doubtsAbout, endIfOver, giveBack, isOvertaken, tickedOutside } from '../closing.ts';
import { doubtQuestions, roundQuestions } from '../decide.ts';
import { flightOf, lookAtReports, type ReportFiles } from '../flight.ts';
import { judge, type Reported, removalsIn } from '../judge.ts';
import { isPlanned, isTypical } from '../scene.ts';
import { laneWith, openLanes, outstanding } from '../state.ts';
import { heldTasks, poolOf } from '../steps.ts';
import type { Turn } from '../turn.ts';

/** Judges the report files, closes the lanes that have ended, and ends the round if all have. Undefined if none is in flight. */
export function onCollect(turn: Turn, { accept, files }: { accept: boolean; files: ReportFiles }) {
  if (!turn.state.round) return undefined;
  const open = openLanes(turn.state).map(({ id }) => id);
  const { reported, listEdited } = lookAtReports(turn, files);
  const { overlaps: accepted, number } = turn.state.round;
  if (listEdited) turn.apply({ type: 'list_edited' });
  if (turn.tree)
    turn.apply(
      ...removalsIn(
        turn,
        turn.tree,
        reported.map(({ report }) => report),
      ),
    );
  const givenUp = accept ? turn.acceptLosses() : [];
  if (accept) turn.log('accept', { round: number, overlaps: accepted });
  // Whatever was built after a loss may lack its ground, so no report is judged until that is settled.
  if (turn.state.losses.length === 0) {
    judgeReports(turn, reported, accept);
    const isWorkLeft = !isPlanned(turn) || poolOf(turn).ids.length > 0;
    for (const lane of openLanes(turn.state)) {
      const hasEnded =
        lane.status === 'stopped' || (lane.hand.length === 0 && lane.status !== 'mending' && !isWorkLeft);
      if (hasEnded || (lane.status === 'working' && isOvertaken(turn, lane)))
        turn.apply(...giveBack(turn, lane, undefined));
    }
  }
  turn.tickSound(turn.state.round.lanes.flatMap(({ done }) => done));
  turn.apply(...doubtsAbout(turn));
  turn.snapshot('collect');
  const { state, live } = turn;
  const result = {
    round: state.round!,
    /** Those that were open until now. */
    lanes: open.map((id) => laneWith(state, id)!),
    reported,
    givenUp,
    overlaps: accept ? accepted : state.round!.overlaps,
    flight: flightOf(turn, reported),
    questions: [...roundQuestions(state), ...doubtQuestions(state, live)],
    tickedOutside: tickedOutside(turn),
  };
  turn.apply(...endIfOver(turn));
  return result;
}

/** A lane of a round with hand-overs may answer with a report file without ever having asked for a step. */
function handOutUnasked(turn: Turn, reported: Reported[]): void {
  const { state, graph } = turn;
  const left = new Set([...outstanding(state).values()].flat());
  for (const [lane, ids] of outstanding(state)) {
    if (lane.status !== 'unstarted' || !graph || !reported.some((each) => each.lane.id === lane.id)) continue;
    const known = ids.filter((id) => graph.byId.has(id));
    const tasks = heldTasks(graph, turn, known, (id) => left.has(id));
    turn.apply({ type: 'handed', lane: lane.id, hand: tasks, since: lane.since, base: lane.base, absent: [] });
  }
}

function judgeReports(turn: Turn, reported: Reported[], accept: boolean): void {
  handOutUnasked(turn, reported);
  const current = reported.map(({ lane, report }) => ({ lane: laneWith(turn.state, lane.id)!, report }));
  turn.apply(...judge(turn, current, accept).events);
  if (!turn.tree && current.length > 0) turn.apply({ type: 'checks_outdated' });
  for (const { lane, report } of current) {
    const after = laneWith(turn.state, lane.id)!;
    if (after.status === 'disputed' && !accept) continue;
    turn.apply(...giveBack(turn, after, undefined));
    if (report.via === 'step') continue;
    turn.log('lane', {
      round: turn.state.round!.number,
      agent_id: lane.agent_id,
      seconds: (Date.parse(report.at) - Date.parse(lane.since)) / 1000,
      whole: isTypical(turn, lane, after),
      tasks: lane.hand.map(({ id, complexity, tokens }) => ({ id, complexity, tokens })),
    });
  }
}
