import type { Event, Rejection } from './events.ts';
import { type Claim, inHand, laneWith, type RunState } from './state.ts';

/** The state after some events. Nothing else changes a run's state. */
export function reduce(state: RunState, ...events: Event[]): RunState {
  if (events.length === 0) return state;
  const next = structuredClone(state);
  for (const event of structuredClone(events)) {
    if ('lane' in event) applyToLane(next, laneWith(next, event.lane)!, event);
    else apply(next, event);
  }
  return next;
}

function applyToLane(state: RunState, lane: Claim, event: Extract<Event, { lane: string }>): void {
  const round = state.round!;
  switch (event.type) {
    case 'asked':
      lane.status = 'idle';
      return;
    case 'handed': {
      const { tasks: hand, at: since, base, absent } = event;
      Object.assign(lane, { status: 'working', hand, since, base, absent, claimed: {}, refusals: 0, waits: 0 });
      return;
    }
    case 'claimed':
      for (const file of event.files) lane.claimed[file] = event.mark;
      return;
    case 'waited':
      lane.waits++;
      return;
    case 'refused':
      lane.refusals++;
      return;
    case 'asked_to_check':
      round.checker = lane.id;
      return;
    case 'stopped':
      lane.status = 'stopped';
      return;
    case 'closed':
      Object.assign(lane, { status: 'closed', hand: [], claimed: {}, disputed: null });
      round.overlaps = round.overlaps.filter(({ lanes }) =>
        round.lanes.some(({ agent_id, hand }) => hand.length > 0 && lanes.includes(agent_id)),
      );
      return;
    case 'disputed':
      Object.assign(lane, { status: 'disputed', disputed: event.report });
      round.overlaps = [
        ...round.overlaps.filter(({ path }) => !event.overlaps.some((overlap) => overlap.path === path)),
        ...event.overlaps,
      ];
      return;
    case 'accepted':
      state.receipts[event.id] = event.receipt;
      delete state.setbacks[event.id];
      lane.done.push(event.id);
      state.untested.push(event.id);
      takeFrom(state, lane, event.id);
      testsAreDue(state);
      return;
    case 'rejected':
      setBack(state, event.rejection);
      lane.rejected.push(event.rejection.id);
      // There is no whole to check while a task is undone.
      round.checker = null;
      takeFrom(state, lane, event.rejection.id);
      return;
    case 'withdrawn':
      takeFrom(state, lane, event.id);
      testsAreDue(state);
      return;
  }
}

function apply(state: RunState, event: Exclude<Event, { lane: string }>): void {
  switch (event.type) {
    case 'launched':
      state.serial++;
      state.round = event.round;
      state.last_round = event.round.number;
      for (const id of event.round.lanes.flatMap(({ planned }) => planned)) forget(state, id);
      return;
    case 'touched':
      state.round!.touches.push(...event.touches);
      state.round!.list_edited ||= event.listEdited;
      return;
    case 'round_ended':
      state.round = null;
      return;
    case 'audited':
      state.audited = event.mark;
      state.losses = event.losses;
      for (const [id, blobs] of Object.entries(event.adopted)) state.receipts[id]!.blobs = blobs;
      return;
    case 'written_off':
      for (const { task, path } of event.losses) {
        const receipt = task === null ? undefined : state.receipts[task];
        delete receipt?.blobs?.[path];
        delete state.round?.uncommitted[path];
        receipt?.remarks.push(`${event.remark}: ${path}`);
        state.losses = state.losses.filter((loss) => loss.task !== task || loss.path !== path);
      }
      return;
    case 'doubted':
      state.doubted[event.id] = event.reason;
      return;
    case 'marked':
      forget(state, event.id);
      delete state.setbacks[event.id];
      state.receipts[event.id] = event.receipt;
      return;
    case 'cleared':
      for (const id of event.ids) forget(state, id);
      if (!state.round) return;
      state.round.ticked = state.round.ticked.filter((id) => !event.ids.includes(id));
      for (const lane of state.round.lanes) lane.done = lane.done.filter((id) => !event.ids.includes(id));
      return;
    case 'skipped':
      for (const id of event.ids) state.skipped[id] = { unblock: event.unblock };
      return;
    case 'unskipped':
      for (const id of event.ids) delete state.skipped[id];
      return;
    case 'gate_required':
      state.gated = true;
      return;
    case 'tested': {
      const status = event.failure ? 'failed' : 'passed';
      state.gate = { round: state.gate?.round ?? 0, status, note: event.failure ?? '' };
      state.gated = true;
      if (!event.failure) state.untested = [];
      return;
    }
    case 'checked':
      state.final_check = event.result;
      return;
    case 'finished':
      // From here on the files are the user's, and later features', to change.
      for (const receipt of Object.values(state.receipts)) receipt.watched = false;
      return;
  }
}

function forget(state: RunState, id: string): void {
  delete state.skipped[id];
  delete state.receipts[id];
  delete state.doubted[id];
  state.losses = state.losses.filter(({ task }) => task !== id);
}

function takeFrom(state: RunState, lane: Claim, id: string): void {
  lane.hand = lane.hand.filter((task) => task.id !== id);
  if (inHand(lane).length === 0) Object.assign(lane, { status: 'idle', claimed: {} });
  for (const each of state.round!.lanes) each.waits = 0;
}

function testsAreDue(state: RunState): void {
  if (state.gate?.status !== 'failed') state.gate = { round: state.round!.number, status: 'due', note: '' };
  state.final_check = null;
}

function setBack(state: RunState, { id, kind, reason, before }: Rejection): void {
  const earlier = state.setbacks[id];
  const files = Object.keys(before);
  // An interruption that adds nothing must not turn what a failed attempt left behind into evidence.
  const stands = earlier && kind === 'interrupted' && files.length === 0;
  state.setbacks[id] = {
    ...(stands ? earlier : { kind, reason }),
    files: [...new Set([...(earlier?.files ?? []), ...files])],
    before: { ...before, ...earlier?.before },
    failures: (earlier?.failures ?? 0) + Number(['failed', 'unchanged', 'misreported'].includes(kind)),
  };
}
