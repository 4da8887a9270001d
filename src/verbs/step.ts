import { setTimeout as sleep } from 'node:timers/promises';
import { misuse } from '../diagnostic.ts';
import { statOf } from '../host/files.ts';
import { statePathOf } from '../host/project.ts';
import { logEvent } from '../host/run-store.ts';
import { shorten } from '../render/escape.ts';
import { DEFAULT_WAIT } from '../run/brief.ts';
import { judge, markOf, removalsIn } from '../run/judge.ts';
import { heldFiles, namesOf } from '../run/lane-work.ts';
import { type Claim, inHand, laneWith, type Report } from '../run/state.ts';
import { absentPaths, busyFiles, decideStep, heldTasks, isTimeToCheck } from '../run/steps.ts';
import { dismissed, findLane } from './find-lane.ts';
import { fromRoot, type Session, withSession } from './session.ts';
import { claimAnswer, type News, stepAnswer } from './step-answer.ts';
import { pathsGiven, reportGiven } from './step-report.ts';
import type { Call, Outcome, Run } from './verb.ts';

const POLL_MS = 100;
/** A file that held a task back may come free without any change of state. */
const RECHECK_MS = 5000;

export const step: Run = async (call) => {
  const seconds = Number(call.values.wait ?? DEFAULT_WAIT);
  if (!(seconds >= 0 && seconds <= 3600))
    throw misuse('--wait takes a number of seconds from 0 to 3600.', 'Correct it.');
  const deadline = Date.now() + seconds * 1000;
  const { id, planned } = findLane(call);
  if (!planned) return dismissed(id);
  const stamp = () => statOf(statePathOf(planned.feature.runs))?.mtimeMs;
  let news: News | undefined;
  for (;;) {
    const seen = stamp();
    const outcome = await withSession(call, planned, (session): Outcome | undefined => {
      const lane = laneWith(session.state, id);
      if (!lane || lane.status === 'closed') return dismissed(id);
      if (call.lists.claim) return claimFiles(call, session, lane);
      if (!news) {
        news = takeReport(call, session, lane);
        takeCheck(call, session, id);
      }
      if (news.refused.length === 0 && !advance(session, id)) {
        if (Date.now() < deadline) return undefined;
        session.apply({ type: 'waited', lane: id });
      }
      return stepAnswer(call, session, laneWith(session.state, id)!, news);
    });
    if (outcome) return outcome;
    const until = Math.min(deadline, Date.now() + RECHECK_MS);
    while (Date.now() < until && stamp() === seen) await sleep(POLL_MS);
  }
};

/** Judges what the lane reports, and ticks what holds. */
function takeReport(call: Call, session: Session, lane: Claim): News {
  const given = lane.status === 'disputed' ? undefined : reportGiven(call, session);
  // A lane that asks again is new to its step, and goes by the files as they are now.
  if (!given && lane.status === 'working') session.look();
  if (!given) return { ticked: [], refused: [] };

  const { feature } = session;
  const report = { ...given, touched: given.touched.filter((path) => !session.isOurs(path)) };
  session.look(report.touched, { reporting: [lane.id] });
  if (session.tree) session.apply(...removalsIn(session.state, session.tree, [report]));
  session.apply({ type: 'touched', touches: [], listEdited: given.touched.includes(fromRoot(feature, feature.tasks)) });
  const ids = [...report.done, ...Object.keys(report.no_change), ...Object.keys(report.failed)];
  const foreign = ids
    .filter((id) => ![...inHand(lane), ...lane.done, ...lane.rejected].includes(id))
    .map((id) => ({
      id,
      reason: 'it is not in your step',
      mend: 'Leave it out. It is given out when its turn comes.',
    }));
  // A report that is sent twice speaks only of what is settled, and must not count for the step that came after it.
  if (!ids.some((id) => inHand(lane).includes(id))) return { ticked: [], refused: foreign };

  const { events, refused } = judge(session, [{ lane, report }]);
  session.apply(...events);
  session.tickAccepted();
  const after = laneWith(session.state, lane.id)!;
  if (after.hand.length === 0) logStep(session, lane, after, report);
  return { ticked: after.done.slice(lane.done.length), refused: [...refused, ...foreign] };
}

/** The check of the whole counts only once its lane's own step has ended. */
function takeCheck({ values: { checked } }: Call, session: Session, id: string): void {
  if (checked && session.state.round!.checker === id && laneWith(session.state, id)!.hand.length === 0)
    session.apply({ type: 'checked', result: shorten(checked, 600) });
}

function logStep({ feature, state }: Session, before: Claim, after: Claim, report: Report): void {
  const whole = before.hand.every(({ id, retry }) => after.done.includes(id) && !retry);
  const { number, handovers } = state.round!;
  // In a plain round the one step includes the launch.
  logEvent(feature, handovers ? 'step' : 'lane', {
    round: number,
    lane_id: before.id,
    agent_id: before.agent_id,
    seconds: (Date.parse(report.at) - Date.parse(before.since)) / 1000,
    // Only a first attempt that is reported whole says how long such tasks take.
    whole: whole && before.refusals === 0 && before.done.every((id) => state.receipts[id]?.started_at !== before.since),
    tasks: before.hand.map(({ id, complexity, tokens }) => ({ id, complexity, tokens })),
  });
}

/** Gives a lane without work its next step, or stops it. Returns false if it has to wait. */
function advance(session: Session, id: string): boolean {
  const { graph, feature } = session;
  const lane = () => laneWith(session.state, id)!;
  if (lane().status === 'unstarted') {
    const seconds = (Date.now() - Date.parse(lane().since)) / 1000;
    logEvent(feature, 'launch', {
      round: session.state.round!.number,
      lane_id: id,
      agent_id: lane().agent_id,
      seconds,
    });
    session.apply({ type: 'asked', lane: id });
  }
  if (lane().status !== 'idle') return true;
  const decide = () =>
    graph ? decideStep(graph, session.state, session.live, lane(), session.tree) : { status: 'stop' as const };
  let answer = decide();
  // Looking at the tree is the dear part of a call, so a lane that only waits does without.
  if (answer.status === 'work' && !session.tree) {
    session.look();
    answer = decide();
  }
  if (answer.status === 'wait') return false;
  if (answer.status === 'work') {
    const { tree } = session;
    const given = new Set(answer.tasks);
    const tasks = heldTasks(graph!, session, answer.tasks, (task) => given.has(task));
    const [at, base] = [new Date().toISOString(), markOf(session)];
    session.apply({ type: 'handed', lane: id, tasks, at, base, absent: absentPaths(tasks, tree) });
  } else session.apply({ type: 'stopped', lane: id });
  if (graph && isTimeToCheck(graph, session.state, session.live, lane()))
    session.apply({ type: 'asked_to_check', lane: id });
  return true;
}

/** Lets a lane hold more files for the rest of its step: all that it asks for, or none. */
function claimFiles(call: Call, session: Session, lane: Claim): Outcome {
  if (call.lists.done || call.lists.failed || call.lists['no-change'])
    throw misuse('--claim comes before the edit, and the report after it.', 'Give --claim in a call of its own.');
  const asked = pathsGiven(session, call.lists.claim);
  session.look(asked);
  const { state, tree } = session;
  const own = new Set(heldFiles(lane, tree));
  const busy = busyFiles(state, tree, lane, false);
  const files = asked.flatMap((path) => namesOf(path, tree)).filter((path) => !own.has(path));
  const taken = files.filter((path) => busy.has(path));
  const allowed = lane.status === 'working' || state.round!.checker === lane.id;
  if (allowed && taken.length === 0) {
    // From the last change that another lane has answered for, so that an edit made just before asking still counts.
    for (const file of files) {
      const mark = Math.max(lane.base, state.round!.touches.findLast(({ path }) => path === file)?.at ?? 0);
      session.apply({ type: 'claimed', lane: lane.id, files: [file], mark });
    }
  }
  return claimAnswer(lane, allowed ? taken : asked);
}
