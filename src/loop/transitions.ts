import type { Schedule } from '../plan/schedule.ts';
import type { DispatchedLane } from './dispatch.ts';
import { doubtOutside, doubtRewritten, doubtTick } from './doubts.ts';
import type { Evidence, Live } from './evidence.ts';
import { attribute, type Judgement } from './judge.ts';
import { asksRemoval } from './removal.ts';
import { type Claim, type ClaimedLane, idsOf, openLanes, type RunState, type Setback } from './state.ts';
import { claimsOf, isMarked } from './verdicts.ts';

/** How claims, receipts and setbacks change. */

export function claimRound(
  state: RunState,
  schedule: Schedule,
  { round, lanes }: { round: number; lanes: DispatchedLane[] },
  facts: Pick<Claim, 'started_at' | 'snapshot' | 'absent' | 'ticked'> & { folder: string },
): Claim {
  const { folder, ...start } = facts;
  state.serial++;
  state.sound = start.snapshot ? { ...start.snapshot, ticked: start.ticked } : undefined;
  const claimed = lanes.map(({ agent_id, tasks }, at): ClaimedLane => {
    const agent = schedule.agents.find(({ id }) => id === agent_id);
    const stem = `${folder}/${String(state.serial).padStart(3, '0')}-round-${round}-lane-${at + 1}`;
    for (const { task } of tasks) {
      delete state.skipped[task.id];
      delete state.receipts[task.id];
      delete state.doubted[task.id];
    }
    return {
      agent_id,
      provider: agent?.provider ?? null,
      model: agent?.model ?? null,
      tasks: tasks.map(({ task: { id, hash, description, file_paths, check_only, complexity, tokens }, after }) => {
        const [removes, retry] = [asksRemoval(description), id in state.setbacks];
        return { id, hash, files: file_paths, check_only, removes, after, retry, complexity, tokens };
      }),
      brief_path: `${stem}-brief.md`,
      report_path: `${stem}-report.txt`,
      settled: false,
    };
  });
  state.claim = {
    round,
    total_rounds: schedule.rounds.length,
    ...start,
    lanes: claimed,
    questions: [],
    disturbed: false,
    rewound: [],
  };
  return state.claim;
}

function setBack(
  state: RunState,
  id: string,
  { kind, reason }: Pick<Setback, 'kind' | 'reason'>,
  files: string[],
): void {
  const before = state.setbacks[id];
  const failure = kind === 'failed' || kind === 'unchanged' || kind === 'misreported';
  // An interruption that adds nothing must not turn what a failed attempt left behind into evidence.
  const stands = before && kind === 'interrupted' && files.length === 0;
  state.setbacks[id] = {
    ...(stands ? before : { kind, reason }),
    files: [...new Set([...(before?.files ?? []), ...files])],
    failures: (before?.failures ?? 0) + Number(failure),
  };
}

function closeIfSettled(state: RunState): void {
  if (openLanes(state).length === 0) state.claim = null;
}

function dueForTests(state: RunState, round: number): void {
  if (state.gate?.status !== 'failed') state.gate = { round, status: 'due', note: '' };
}

/** Records a judgement. Returns the ids to tick. */
export function settle(state: RunState, judgement: Judgement, evidence: Evidence, live: Live): string[] {
  const claim = state.claim!;
  const accepted: string[] = [];
  for (const { lane, outcome, verdicts } of judgement.lanes) {
    if (outcome !== 'judged') continue;
    const report = evidence.reports.get(lane)!;
    for (const { task, files, setback } of verdicts) {
      if (setback) {
        setBack(state, task.id, setback, files);
        if (live.get(task.id)!.done) doubtTick(state, task.id, setback.reason);
        continue;
      }
      state.receipts[task.id] = {
        hash: task.hash,
        by: 'collect',
        lane: lane.agent_id,
        files: [...new Set([...(state.setbacks[task.id]?.files ?? []), ...files])],
        started_at: claim.started_at,
        finished_at: report.at,
        checked: evidence.changed !== null,
        notes: report.notes,
      };
      delete state.setbacks[task.id];
      accepted.push(task.id);
    }
    lane.settled = true;
  }
  doubtOutside(state, evidence, live);
  doubtRewritten(state, evidence);
  claim.questions = judgement.questions;
  claim.disturbed ||= evidence.disturbance !== undefined;
  if (accepted.length > 0) dueForTests(state, claim.round);
  closeIfSettled(state);
  return accepted;
}

/** Gives back lanes' claims, and keeps what they changed for the next brief. Returns the ids that are pending again. */
export function release(state: RunState, lanes: ClaimedLane[], evidence: Evidence, live: Live): string[] {
  const claim = state.claim!;
  const attribution = attribute(claim, evidence);
  const pending: string[] = [];
  for (const lane of lanes) {
    const report = evidence.reports.get(lane);
    const met = attribution.overlaps.filter((overlap) => overlap.lanes.includes(lane.agent_id)).map(({ path }) => path);
    const setback: Pick<Setback, 'kind' | 'reason'> =
      met.length > 0
        ? {
            kind: 'overlap',
            reason: `another lane changed ${met.join(', ')} at the same time, and may have overwritten this one's work`,
          }
        : {
            kind: 'interrupted',
            reason: report
              ? 'its lane was released before its report was accepted'
              : 'its lane stopped without a report',
          };
    for (const task of lane.tasks.filter(({ id }) => live.has(id) && !isMarked(state, live, id))) {
      const files = attribution.ofTask(lane, task);
      if (!live.get(task.id)!.done) {
        const failure = report && claimsOf(lane, report).failed.get(task.id);
        setBack(state, task.id, failure ? { kind: 'failed', reason: failure } : setback, files);
        pending.push(task.id);
      } else if (evidence.changed && files.length === 0 && task.files.length > 0 && !task.check_only) {
        doubtTick(state, task.id, 'its files did not change');
      } else dueForTests(state, claim.round);
    }
    lane.settled = true;
  }
  doubtOutside(state, evidence, live);
  doubtRewritten(state, evidence);
  // Whatever was lost stays lost for the attempts to come, so earlier changes are no evidence any more.
  if (claim.disturbed || evidence.disturbance) for (const id of pending) state.setbacks[id]!.kind = 'failed';
  closeIfSettled(state);
  return pending;
}

/** Gives back every claim unseen, for when there is no task list to judge by. Returns the ids. */
export function dropClaim(state: RunState): string[] {
  const ids = openLanes(state).flatMap(idsOf);
  for (const id of ids) setBack(state, id, { kind: 'interrupted', reason: 'its round was given up' }, []);
  state.claim = null;
  return ids;
}

/** A lane with no report whose boxes are all ticked was done by hand, and holds no claim any more. */
export function releaseTickedByHand(state: RunState, evidence: Evidence, live: Live): void {
  const isTicked = (id: string) => live.get(id)?.done ?? true;
  const lanes = openLanes(state).filter((lane) => !evidence.reports.has(lane) && idsOf(lane).every(isTicked));
  if (lanes.length > 0) release(state, lanes, evidence, live);
}

/** A person's word that tasks are done, or are not. `live` already shows the boxes as they set them. */
export function markByHand(state: RunState, ids: string[], live: Live, now: string, reason: string): void {
  for (const id of ids) {
    const { done, hash, writes } = live.get(id)!;
    const earlier = state.receipts[id];
    // Undoing a mark hands the task back to the lane that may still be at it.
    const lane = state.claim?.lanes.find((each) => idsOf(each).includes(id));
    if (lane && !done && earlier?.by === 'mark') lane.settled = false;
    if (!done) delete state.receipts[id];
    else if (earlier?.hash !== hash) {
      // What was changed by hand is not known, so the task's own files stand in, to be watched for loss.
      const files = earlier?.files ?? [...new Set([...(state.setbacks[id]?.files ?? []), ...writes])];
      state.receipts[id] = {
        hash,
        by: 'mark',
        lane: null,
        files,
        started_at: null,
        finished_at: now,
        checked: false,
        notes: reason,
      };
    }
    if (done) delete state.setbacks[id];
    delete state.skipped[id];
    delete state.doubted[id];
  }
  for (const lane of openLanes(state)) {
    lane.settled = idsOf(lane).every((id) => !live.has(id) || isMarked(state, live, id));
    if (lane.settled) dueForTests(state, state.claim!.round);
  }
  closeIfSettled(state);
}
