import type { Call, Outcome, Run } from '../cli/verb.ts';
import { findPlanned, loadTasks, type Planned } from '../host/feature-files.ts';
import { observe } from '../host/observe.ts';
import { logEvent, withState } from '../host/run-store.ts';
import { tickedOutside } from '../loop/doubts.ts';
import type { Evidence } from '../loop/evidence.ts';
import { type Judgement, judge } from '../loop/judge.ts';
import { tickedIds } from '../loop/progress.ts';
import type { Claim, RunState } from '../loop/state.ts';
import { releaseTickedByHand, settle } from '../loop/transitions.ts';
import { collected } from './collected.ts';
import { settingsOf } from './gate.ts';
import { liveOf, showProgress, tick } from './session.ts';

export const collect: Run = async (call) => {
  const planned = findPlanned(call.path, call.values.feature);
  // Bad settings must stop the verb before it ticks anything, not while it words the result.
  settingsOf(planned);
  return withState(planned.feature, (state) => {
    if (state.claim) return collectRound(call, planned, state, state.claim);
    return {
      lines: ['No round is in flight.', `Next: ${call.command('next')}`],
      json: { status: 'idle', ticked: [], next: call.command('next') },
    };
  });
};

async function collectRound(call: Call, planned: Planned, state: RunState, claim: Claim): Promise<Outcome> {
  const { feature } = planned;
  const accept = call.switches.has('accept');
  const evidence = await observe(feature, state);
  if (accept && evidence.now) claim.snapshot!.marks = await evidence.now.snapshots.marks();
  // Read last, so that an edit made while git was at work is not overwritten.
  const loaded = loadTasks(feature);
  const live = liveOf(loaded.list);
  const judgement = judge(state, evidence, live, accept);
  const outside = tickedOutside(state, live);
  const ticked = settle(state, judgement, evidence, live);
  releaseTickedByHand(state, evidence, live);
  const chosen = ticked.map((id) => live.get(id)!);
  tick(feature, loaded, chosen, true);
  if (evidence.now) {
    const { snapshots, tree } = evidence.now;
    const occasion = evidence.disturbance && !accept ? 'disturbed' : 'collect';
    const kept = await snapshots.keep(ticked.length > 0 ? await snapshots.currentTree() : tree, occasion);
    const done = tickedIds(loaded.list.tasks);
    if (occasion === 'collect') state.sound = { ...kept, marks: await snapshots.marks(), ticked: done };
  }
  logLanes(planned, claim, judgement, evidence, accept);
  await showProgress(planned, loaded.list, state);
  return collected(call, planned, { state, claim, evidence, judgement, ticked, outside, list: loaded.list });
}

/** One line per lane, which is all that `calibrate` learns from. */
function logLanes(
  { feature }: Planned,
  claim: Claim,
  judgement: Judgement,
  evidence: Evidence,
  accepted: boolean,
): void {
  if (accepted)
    logEvent(feature, 'accept', {
      round: claim.round,
      overlaps: judgement.overlaps,
      disturbance: evidence.disturbance,
    });
  for (const { lane, outcome, verdicts } of judgement.lanes) {
    if (outcome !== 'judged') continue;
    logEvent(feature, 'lane', {
      round: claim.round,
      agent_id: lane.agent_id,
      seconds: (Date.parse(evidence.reports.get(lane)!.at) - Date.parse(claim.started_at)) / 1000,
      // Only a first attempt that finished all its tasks says how long such tasks take.
      whole: verdicts.length === lane.tasks.length && verdicts.every(({ task, setback }) => !setback && !task.retry),
      tasks: lane.tasks.map(({ id, complexity, tokens }) => ({ id, complexity, tokens })),
    });
  }
}
