import { covers } from '../order/overlap.ts';
import type { Schedule } from '../plan/schedule.ts';
import { owns } from './attribution.ts';
import type { DispatchedLane } from './dispatch.ts';
import { attribute, claimsOf, type Evidence, isMarked, type Judgement, type Live } from './judge.ts';
import { type Claim, type ClaimedLane, idsOf, openLanes, type RunState, type Setback } from './state.ts';

/** Every change to a run's state is one of the functions here. */

export function claimRound(
  state: RunState,
  schedule: Schedule,
  { round, lanes }: { round: number; lanes: DispatchedLane[] },
  facts: Pick<Claim, 'started_at' | 'snapshot' | 'absent' | 'ticked'> & { folder: string },
): Claim {
  const { folder, ...start } = facts;
  state.serial++;
  state.collected = undefined;
  const claimed = lanes.map(({ agent_id, tasks }, at): ClaimedLane => {
    const agent = schedule.agents.find(({ id }) => id === agent_id);
    const stem = `${folder}/${String(state.serial).padStart(3, '0')}-round-${round}-lane-${at + 1}`;
    for (const { task } of tasks) {
      delete state.skipped[task.id];
      delete state.receipts[task.id];
    }
    return {
      agent_id,
      provider: agent?.provider ?? null,
      model: agent?.model ?? null,
      tasks: tasks.map(({ task: { id, hash, file_paths, check_only, complexity, tokens }, after }) => {
        return { id, hash, files: file_paths, check_only, after, retry: id in state.setbacks, complexity, tokens };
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
  const failure = kind === 'failed' || kind === 'unchanged';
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

/** The tasks that were ticked during the round although no lane has them, other than with `mark`. */
export function tickedOutside(state: RunState, live: Live): string[] {
  const known = new Set([...state.claim!.ticked, ...state.claim!.lanes.flatMap(idsOf)]);
  return [...live.keys()].filter((id) => live.get(id)!.done && !known.has(id) && !isMarked(state, live, id));
}

/** Such a tick may be the user's. It is doubted if a lane admits to editing the list, or if no work shows for it. */
function doubtOutside(state: RunState, { editedTaskList, changed }: Evidence, live: Live): void {
  const claimed = state.claim!.lanes;
  for (const id of tickedOutside(state, live)) {
    const { writes, manual } = live.get(id)!;
    const worked =
      changed?.some((file) => writes.some((path) => covers(path, file)) && !claimed.some((lane) => owns(lane, file))) ??
      true;
    if (editedTaskList || !(worked || manual)) state.doubted[id] = 'no lane had it, and nothing shows that it was done';
  }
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
        if (live.get(task.id)!.done) state.doubted[task.id] = setback.reason;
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
        state.doubted[task.id] = 'its files did not change';
      } else dueForTests(state, claim.round);
    }
    lane.settled = true;
  }
  doubtOutside(state, evidence, live);
  // Whatever was lost stays lost for the attempts to come, so earlier changes are no evidence any more.
  if (claim.disturbed || evidence.disturbance) for (const id of pending) state.setbacks[id]!.kind = 'failed';
  closeIfSettled(state);
  return pending;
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
    const { done, hash } = live.get(id)!;
    const earlier = state.receipts[id];
    // Undoing a mark hands the task back to the lane that may still be at it.
    const lane = state.claim?.lanes.find((each) => idsOf(each).includes(id));
    if (lane && !done && earlier?.by === 'mark') lane.settled = false;
    if (!done) delete state.receipts[id];
    else if (earlier?.hash !== hash) {
      const files = earlier?.files ?? state.setbacks[id]?.files ?? [];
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

/** The doubted boxes that are still ticked. */
export function doubts(state: RunState, live: Live): string[] {
  for (const id of Object.keys(state.doubted)) if (!live.get(id)?.done) delete state.doubted[id];
  return Object.entries(state.doubted).map(
    ([id, reason]) => `${id} was ticked in tasks.md during the round, but ${reason}.`,
  );
}
