import type { Outcome, Run } from '../cli/verb.ts';
import { EXIT, Refusal } from '../diagnostic.ts';
import { lostBetweenRounds, otherFeatureInFlight } from '../host/between-rounds.ts';
import { loadTasks } from '../host/feature-files.ts';
import { shown } from '../host/files.ts';
import { observe } from '../host/observe.ts';
import { withState } from '../host/run-store.ts';
import { dispatch } from '../loop/dispatch.ts';
import { doubts } from '../loop/doubts.ts';
import { staleTasks, tickedIds } from '../loop/progress.ts';
import { releaseTickedByHand } from '../loop/transitions.ts';
import { checkSchedule } from '../plan/schedule-check.ts';
import { some } from '../wording.ts';
import { finish } from './finish.ts';
import { gateStep, runGate, settingsOf } from './gate.ts';
import { type Context, inFlight, launch } from './lanes.ts';
import { doubtLines, obstacleLines, questionLines, staleLines } from './notices.ts';
import { driftOf, liveOf, requirePlan, showProgress, tasksNamed } from './session.ts';

/** The gate is due and `test_command` can settle it, which must happen outside the lock. */
const RUN_TESTS = Symbol('run the tests');

export const next: Run = async (call) => {
  const planned = requirePlan(call);
  const step = () =>
    withState(planned.feature, async (state) => {
      const context = { ...planned, call, state, list: loadTasks(planned.feature).list };
      requireCurrent(context);
      state.gated ||= call.switches.has('require-gate');
      const outcome = await advance(context);
      if (outcome === RUN_TESTS) return outcome;
      await showProgress(planned, context.list, state);
      const stale = staleTasks(context.list.tasks, state, planned.schedule);
      const json = { round: null, total_rounds: planned.schedule.rounds.length, lanes: [], stale, ...outcome.json };
      return { ...outcome, lines: [...staleLines(call, stale), ...outcome.lines], json };
    });
  for (;;) {
    const outcome = await step();
    if (outcome !== RUN_TESTS) return outcome;
    const tests = await runGate(call, planned);
    // The commit must be made before the next round's lanes begin to write.
    const commit = 'commit_message' in tests.json && tests.json.commit_message !== null;
    if (!tests.exitCode && !commit) continue;
    const place = { round: null, total_rounds: planned.schedule.rounds.length, lanes: [] };
    return {
      ...tests,
      exitCode: EXIT.blocked,
      json: { ...tests.json, status: 'blocked', reason: commit ? 'commit' : 'gate', ...place },
    };
  }
};

function requireCurrent({ call, feature, planPath, schedule, list }: Context): void {
  const changed = driftOf(feature, schedule, list);
  const [fault] = checkSchedule(schedule);
  if (!changed && !fault) return;
  const review =
    schedule.review.reviewed > 0 ? `To keep the plan fast, first review what changed: ${call.command('review')}` : '';
  const fix = `Re-plan, which keeps what is ticked or in flight: ${call.command('replan')}${review && `\n${review}`}`;
  throw new Refusal({
    code: 'stale-plan',
    file: shown(changed ? feature.tasks : planPath),
    message: changed ?? `The plan is unsafe: ${fault}.`,
    fix,
  });
}

const blocked = (reason: string, headline: string, lines: string[], facts: object = {}): Outcome => ({
  exitCode: EXIT.blocked,
  lines: [`BLOCKED: ${headline}`, ...lines],
  json: { status: 'blocked', reason, message: [headline, ...lines].join('\n'), ...facts },
});

async function advance(context: Context): Promise<Outcome | typeof RUN_TESTS> {
  const { call, feature, schedule, list, state } = context;
  const live = liveOf(list);
  if (state.claim) {
    const evidence = await observe(feature, state);
    releaseTickedByHand(state, evidence, live);
    if (state.claim?.questions.length)
      return blocked(
        'decision',
        `round ${state.claim.round} is not settled.`,
        questionLines(call, state.claim.questions),
        { round: state.claim.round },
      );
    if (state.claim) return inFlight(context, evidence);
  }
  const doubted = doubts(state, live);
  if (doubted.length > 0)
    return blocked('doubted', 'a box is ticked for work that may not be done.', doubtLines(call, doubted));

  if (call.switches.has('accept')) state.sound = undefined;
  const lost = await lostBetweenRounds(feature, state, list.tasks);
  if (lost.length > 0) {
    const choices = [
      'Ask the user:',
      `  bring it back: ${call.command('restore')}`,
      `  go on without it: ${call.command('next', '--accept')}`,
    ];
    return blocked('lost', `accepted work has been stashed, reset or deleted: ${some(lost)}.`, choices, { lost });
  }

  const ticked = new Set(tickedIds(list.tasks));
  const forced = new Set(tasksNamed([call.values.launch ?? ''], list).map((task) => task.id));
  const found = dispatch(schedule, ticked, state, forced);
  // A retry belongs to the round before it, whose tests run once it is whole.
  const retry =
    found.status === 'round' && found.lanes.some(({ tasks }) => tasks.some(({ task }) => state.setbacks[task.id]));
  if (state.gate?.status === 'failed') {
    return blocked('gate', `the tests failed after round ${state.gate.round}: ${state.gate.note}.`, [
      'Mend the cause first.',
      ...gateStep(call, context, list.tasks),
    ]);
  }
  if (state.gate?.status === 'due' && !retry) {
    if (settingsOf(context).test_command?.length) return RUN_TESTS;
    if (state.gated)
      return blocked(
        'gate',
        `the tests have not run since round ${state.gate.round}.`,
        gateStep(call, context, list.tasks),
      );
  }
  if (found.status === 'done') {
    // From here on the files are the user's, and later features', to change.
    state.sound = undefined;
    return finish(feature, list, state);
  }
  const rival = found.status === 'round' && otherFeatureInFlight(feature);
  if (rival) {
    const advice = `Finish that round first. If its lanes are gone, run \`release --feature ${rival}\`.`;
    return blocked('other_feature', `lanes of ${rival} are in flight in this working tree.`, [advice]);
  }
  if (found.status === 'round') return launch(context, found, [...ticked]);
  const open = found.obstacles.filter(({ id }) => !state.skipped[id]?.unblock);
  const facts = { blocked: found.obstacles };
  if (open.length > 0)
    return blocked('tasks', 'no task can be given to a subagent.', obstacleLines(call, open, list.tasks, state), facts);
  const skipped = found.obstacles.map(({ id }) => id);
  const closing = [
    `Next: stop, and tell the user what was built and that the feature is not complete without ${some(skipped)}.`,
    `  To take one up later: ${call.command('next', '--launch', skipped[0]!)}`,
  ];
  return blocked('skipped', 'only skipped tasks are left.', closing, facts);
}
