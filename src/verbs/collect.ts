import { findPlanned } from '../host/plan-files.ts';
import { logEvent } from '../host/run-store.ts';
import { doubtsAbout, endIfOver, giveBack, isOvertaken } from '../run/closing.ts';
import { judge, type Reported, removalsIn } from '../run/judge.ts';
import { laneWith, openLanes, outstanding } from '../run/state.ts';
import { hasWorkLeft, heldTasks } from '../run/steps.ts';
import { settingsOf } from './gate.ts';
import { lookAtReports } from './lane-files.ts';
import { acceptLosses } from './next.ts';
import { roundSummary } from './round-summary.ts';
import { type Session, withSession } from './session.ts';
import type { Call, Outcome, Run } from './verb.ts';

export const collect: Run = async (call) => {
  const planned = findPlanned(call.path, call.values.feature);
  // Bad settings must stop the verb before it ticks anything, not while it words the result.
  settingsOf(planned);
  return withSession(call, planned, (session) => {
    if (session.state.round) return collectRound(call, session);
    return {
      lines: ['No round is in flight.', `Next: ${call.command('next')}`],
      json: { status: 'idle', ticked: [], next: call.command('next') },
    };
  });
};

/** A lane of a round with hand-overs may answer with a report file without ever having asked for a step. */
function handOutUnasked(session: Session, reported: Reported[]): void {
  const { state, graph } = session;
  const left = new Set([...outstanding(state).values()].flat());
  for (const [lane, ids] of outstanding(state)) {
    if (lane.status !== 'unstarted' || !graph || !reported.some((each) => each.lane.id === lane.id)) continue;
    const tasks = heldTasks(
      graph,
      session,
      ids.filter((id) => graph.byId.has(id)),
      (id) => left.has(id),
    );
    session.apply({ type: 'handed', lane: lane.id, tasks, at: lane.since, base: lane.base, absent: [] });
  }
}

function judgeReports(session: Session, reported: Reported[], accept: boolean): void {
  handOutUnasked(session, reported);
  const current = reported.map(({ lane, report }) => ({ lane: laneWith(session.state, lane.id)!, report }));
  session.apply(...judge(session, current, accept).events);
  for (const { lane, report } of current) {
    const after = laneWith(session.state, lane.id)!;
    if (after.status === 'disputed' && !accept) continue;
    session.apply(...giveBack(session, after, undefined));
    if (report.via === 'step') continue;
    logEvent(session.feature, 'lane', {
      round: session.state.round!.number,
      agent_id: lane.agent_id,
      seconds: (Date.parse(report.at) - Date.parse(lane.since)) / 1000,
      // Only a first attempt that finished all its tasks says how long such tasks take.
      whole: lane.hand.every(({ id, retry }) => after.done.includes(id) && !retry),
      tasks: lane.hand.map(({ id, complexity, tokens }) => ({ id, complexity, tokens })),
    });
  }
}

function collectRound(call: Call, session: Session): Outcome {
  const accept = call.switches.has('accept');
  const open = openLanes(session.state).map(({ id }) => id);
  const { reported, listEdited } = lookAtReports(session);
  const { overlaps: accepted, number } = session.state.round!;
  session.apply({ type: 'touched', touches: [], listEdited });
  if (session.tree)
    session.apply(
      ...removalsIn(
        session.state,
        session.tree,
        reported.map(({ report }) => report),
      ),
    );
  const preface = accept ? acceptLosses(call, session) : [];
  if (accept) logEvent(session.feature, 'accept', { round: number, overlaps: accepted });
  // Whatever was built after a loss may lack its ground, so no report is judged until that is settled.
  if (session.state.losses.length === 0) {
    judgeReports(session, reported, accept);
    const workLeft = !session.graph || hasWorkLeft(session.graph, session.state, session.live);
    for (const lane of openLanes(session.state)) {
      const ended = lane.status === 'stopped' || (lane.hand.length === 0 && !workLeft);
      if (ended || (lane.status === 'working' && isOvertaken(session, lane)))
        session.apply(...giveBack(session, lane, undefined));
    }
  }
  session.tickAccepted();
  session.apply(...doubtsAbout(session));
  session.keep('collect');
  const lanes = open.map((id) => laneWith(session.state, id)!);
  const outcome = roundSummary(call, session, lanes, reported, accept ? accepted : session.state.round!.overlaps);
  session.apply(...endIfOver(session));
  return { ...outcome, lines: [...preface, ...outcome.lines] };
}
