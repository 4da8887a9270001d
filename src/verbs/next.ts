import { basename } from 'node:path';
import { EXIT, Refusal } from '../diagnostic.ts';
import { driftOf } from '../host/drift.ts';
import { shown } from '../host/files.ts';
import { loadState, logEvent, runFolders } from '../host/run-store.ts';
import { checkSchedule } from '../plan/schedule-check.ts';
import { endIfOver, giveBack, isOvertaken } from '../run/closing.ts';
import { type Decision, decide } from '../run/decide.ts';
import { staleTasks } from '../run/standing.ts';
import { openLanes } from '../run/state.ts';
import { some } from '../wording.ts';
import { finish } from './finish.ts';
import { gateStep, runGate, settingsOf } from './gate.ts';
import { lookAtReports } from './lane-files.ts';
import { inFlight, launch, totalRounds } from './launch.ts';
import { lossText, noticeLines, noticesOf, staleNotices } from './notices.ts';
import { HEADLINES } from './run-view.ts';
import { requirePlan, type Session, tasksNamed, withSession } from './session.ts';
import type { Call, Outcome, Run } from './verb.ts';

/** The gate is due and `test_command` can settle it, which must happen outside the lock. */
const RUN_TESTS = Symbol('run the tests');

export const next: Run = async (call) => {
  const planned = requirePlan(call);
  const place = { round: null, total_rounds: planned.schedule.rounds.at(-1)?.round ?? 0, lanes: [] };
  const preface: string[] = [];
  for (;;) {
    const outcome = await withSession(call, planned, (session) => {
      requireCurrent(call, session);
      if (call.switches.has('require-gate')) session.apply({ type: 'gate_required' });
      const result = advance(call, session, preface);
      if (result === RUN_TESTS) return result;
      const stale = staleTasks(session.graph, session.state, session.live);
      const warning = stale.length > 0 ? ['Tell the user, and go on:', ...noticeLines(staleNotices(call, stale))] : [];
      return { ...result, lines: [...preface, ...warning, ...result.lines], json: { ...place, stale, ...result.json } };
    });
    if (outcome !== RUN_TESTS) return outcome;
    const tests = await runGate(call, planned);
    // The commit must be made before the next round's lanes begin to write.
    const commit = 'commit_message' in tests.json && tests.json.commit_message !== null;
    if (!tests.exitCode && !commit) continue;
    const json = { ...tests.json, status: 'blocked', reason: commit ? 'commit' : 'gate', ...place };
    return { lines: [...preface, ...tests.lines], exitCode: EXIT.blocked, json };
  }
};

function requireCurrent(call: Call, { feature, planned, list }: Session): void {
  const schedule = planned.schedule!;
  const changed = driftOf(feature, schedule, list);
  const [fault] = checkSchedule(schedule);
  if (!changed && !fault) return;
  const review =
    schedule.review.reviewed > 0 ? `\nTo keep the plan fast, first review what changed: ${call.command('review')}` : '';
  throw new Refusal({
    code: 'stale-plan',
    file: shown(changed ? feature.tasks : planned.planPath),
    message: changed ?? `The plan is unsafe: ${fault}.`,
    fix: `Re-plan, which keeps what is ticked or in flight: ${call.command('replan')}${review}`,
  });
}

/** Goes on without lost work, and says whose it was. */
export function acceptLosses(call: Call, session: Session): string[] {
  const { losses } = session.state;
  if (losses.length === 0) return [];
  session.apply({ type: 'written_off', losses, remark: 'the run went on without its work in' });
  logEvent(session.feature, 'accept', { lost: losses.map(({ task, path }) => ({ task, path })) });
  const ticked = [...new Set(losses.flatMap(({ task }) => (task && session.live.get(task)?.done ? [task] : [])))];
  const offer = `  Still ticked: ${some(ticked)}. To have that done again: ${call.command('mark', '--undo', ...ticked.slice(0, 20))}`;
  return [`${lossText(losses)} Going on without it.`, ...(ticked.length > 0 ? [offer] : [])];
}

function advance(call: Call, session: Session, preface: string[]): Outcome | typeof RUN_TESTS {
  const { feature, live, list } = session;
  const reported = session.state.round ? lookAtReports(session).reported : [];
  for (const lane of openLanes(session.state)) {
    if (isOvertaken(session, lane) && !reported.some((each) => each.lane.id === lane.id))
      session.apply(...giveBack(session, lane, undefined));
  }
  session.apply(...endIfOver(session));
  if (!session.state.round) {
    session.look();
    if (call.switches.has('accept')) preface.push(...acceptLosses(call, session));
    // With no work lost, a box that is open again was cleared on purpose.
    const { receipts, doubted, losses } = session.state;
    const cleared = Object.keys({ ...receipts, ...doubted }).filter((id) => live.get(id)?.done === false);
    if (losses.length === 0 && cleared.length > 0) session.apply({ type: 'cleared', ids: cleared });
  }

  const forced = new Set(tasksNamed([call.values.launch ?? ''], list).map(({ id }) => id));
  const tested = Boolean(settingsOf(session.planned).test_command?.length);
  const decision = decide(session.graph!, session.state, live, { forced, tested });
  if (decision.status === 'in_flight') return inFlight(call, session, reported);
  if (decision.status === 'done') return finish(call, session, decision.outside);
  if (decision.status === 'blocked')
    return decision.reason === 'gate' && tested && session.state.gate!.status === 'due'
      ? RUN_TESTS
      : held(call, session, decision);
  const rival = runFolders(feature.root).find((runs) => runs !== feature.runs && loadState({ runs }).round);
  if (!rival) return launch(call, session, decision.launch);
  return blocked('other_feature', `Subagents of ${basename(rival)} are in flight in this working tree.`, [
    `Finish that round first. If they are gone, run \`release --feature ${basename(rival)}\`.`,
  ]);
}

const blocked = (reason: string, headline: string, lines: string[], facts: object = {}): Outcome => ({
  exitCode: EXIT.blocked,
  lines: [`BLOCKED: ${headline}`, ...lines],
  json: { status: 'blocked', reason, message: [headline, ...lines].join('\n'), ...facts },
});

function held(call: Call, session: Session, { reason, questions }: Decision & { status: 'blocked' }): Outcome {
  const { state, live } = session;
  const obstacles = questions.flatMap((question) => (question.kind === 'obstacle' ? [question.obstacle] : []));
  const open = questions.filter(
    (question) => question.kind !== 'obstacle' || !state.skipped[question.obstacle.id]?.unblock,
  );
  const notices = noticesOf(call, open, state, live);
  const facts = {
    ...(state.round && { round: state.round.number, total_rounds: totalRounds(session) }),
    ...(state.losses.length > 0 && {
      lost: [...new Set(state.losses.map(({ path }) => path))].sort(),
      lost_tasks: [...new Set(state.losses.flatMap(({ task }) => task ?? []))],
    }),
    ...(obstacles.length > 0 && { blocked: obstacles }),
  };
  if (reason === 'gate')
    return blocked(reason, notices[0]!.text, [
      ...(state.gate!.status === 'failed' ? ['Mend the cause first.'] : []),
      ...gateStep(call, session),
    ]);
  if (reason !== 'skipped')
    return blocked(reason, HEADLINES[reason], ['Ask the user:', ...noticeLines(notices)], facts);
  const skipped = obstacles.map(({ id }) => id);
  const closing = [
    `Next: stop, and tell the user what was built and that the feature is not complete without ${some(skipped)}.`,
    `  To take one up later: ${call.command('release', '--unskip', skipped[0]!)}`,
  ];
  return blocked(reason, HEADLINES[reason], closing, facts);
}
