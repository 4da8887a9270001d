import type { Event, Rejection } from './events.ts';
import { inHand, type Lane, laneWith, type RunState, sinceFormatThree } from './state.ts';

/** The state after some events. Nothing else changes a run's state. */
export function reduce(state: RunState, ...events: Event[]): RunState {
  if (events.every(({ type }) => ['boxes', 'logged', 'snapshot', 'kept'].includes(type))) return state;
  const next = structuredClone(state);
  for (const event of structuredClone(events)) {
    if ('lane' in event) applyToLane(next, laneWith(next, event.lane)!, event);
    else apply(next, event);
  }
  return next;
}

function applyToLane(state: RunState, lane: Lane, event: Extract<Event, { lane: string }>): void {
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
      for (const file of event.files) lane.claimed[file] = event.moment;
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
    case 'mends_taken': {
      const claimed = Object.fromEntries(event.files.map((file) => [file, event.base]));
      Object.assign(lane, { status: 'mending', since: event.at, base: event.base, claimed, refusals: 0, waits: 0 });
      for (const mend of state.mends) if (event.owners.includes(mend.owner)) mend.lane ??= lane.id;
      return;
    }
    case 'mended':
      state.mends = state.mends.filter((mend) => mend.lane !== lane.id);
      Object.assign(lane, { status: 'idle', claimed: {} });
      thereIsNews(state);
      return;
    case 'closed':
      for (const mend of state.mends) if (mend.lane === lane.id) mend.lane = null;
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
      if (event.awaitsChecks) state.written.push(event.id);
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
      if (state.began?.over !== false) {
        const began = { at: event.round.started_at, moment: event.round.base ?? 0, over: false };
        Object.assign(state, { began, edits: [], remarks: [] });
      }
      // A retry may change code, so checks that are running now would be about nothing.
      state.checking = null;
      if (event.round.lanes.some(({ planned }) => planned.length > 0)) state.tries = 0;
      state.round = event.round;
      state.last_round = event.round.number;
      for (const id of event.round.lanes.flatMap(({ planned }) => planned)) forget(state, id);
      return;
    case 'touched':
      state.round!.touches.push(...event.touches);
      noteEdits(state, event.touches);
      state.round!.list_edited ||= event.listEdited;
      return;
    case 'edited':
      noteEdits(state, event.edits);
      return;
    case 'round_ended':
      state.round = null;
      for (const mend of state.mends) mend.lane = null;
      return;
    case 'audited':
      state.audited = event.moment;
      state.losses = event.losses;
      for (const [id, blobs] of Object.entries(event.adopted)) {
        state.receipts[id]!.blobs = blobs;
        state.edits.push(...Object.entries(blobs).map(([path, edit]) => ({ path, ...edit })));
      }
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
    case 'gate_set': {
      const { failure, vouched } = event;
      state.gate = { round: state.last_round, status: failure ? 'failed' : 'passed', note: failure ?? '', vouched };
      state.gated ||= vouched !== undefined;
      return;
    }
    case 'gate_due':
      state.gate = null;
      testsAreDue(state);
      return;
    case 'gate_announced':
      state.untested = [];
      return;
    case 'whole_tried':
      state.final_check = event.result;
      return;
    case 'checks_named':
      state.named_checks = event.commands;
      return;
    case 'checks_started':
      state.checking = event.checking;
      return;
    case 'checks_ended':
      state.checking = null;
      state.checked = event.checked;
      state.check_output = [...new Set([...state.check_output, ...event.made])];
      thereIsNews(state);
      return;
    case 'checks_outdated':
      if (state.checked) state.checked.outdated = true;
      return;
    case 'overruled':
      for (const result of state.checked!.results) if (result.outcome === 'failed') result.overruled = event.reason;
      state.mends = [];
      return;
    case 'checks_passed':
      Object.assign(state.receipts, event.met);
      Object.assign(state, { written: [], tries: 0 });
      return;
    case 'mends_sent':
      state.mends.push(...event.mends);
      state.tries += Number(event.isTry);
      return;
    case 'remarked':
      state.remarks = [...new Set([...state.remarks, ...event.remarks])];
      return;
    case 'finished':
      // From here on the files are the user's, and later features', to change.
      for (const receipt of Object.values(state.receipts)) receipt.watched = false;
      if (state.began) state.began.over = true;
      return;
    case 'aborted':
      for (const id of event.ids) forget(state, id);
      Object.assign(state, sinceFormatThree(), { round: null, gate: null, final_check: null, last_round: 0 });
      Object.assign(state, { setbacks: {}, skipped: {}, doubted: {}, losses: [], untested: [] });
      return;
  }
}

function noteEdits(state: RunState, edits: RunState['edits']): void {
  for (const { path, before, after } of edits.filter((edit) => edit.before !== edit.after)) {
    const last = state.edits.findLast((edit) => edit.path === path);
    // A report that is refused and sent again speaks of the same change twice.
    if (last?.before === before) last.after = after;
    else state.edits.push({ path, before, after });
  }
}

function forget(state: RunState, id: string): void {
  delete state.skipped[id];
  delete state.receipts[id];
  delete state.doubted[id];
  state.written = state.written.filter((other) => other !== id);
  state.losses = state.losses.filter(({ task }) => task !== id);
}

function takeFrom(state: RunState, lane: Lane, id: string): void {
  lane.hand = lane.hand.filter((task) => task.id !== id);
  if (inHand(lane).length === 0) Object.assign(lane, { status: 'idle', claimed: {} });
  thereIsNews(state);
}

function thereIsNews({ round }: RunState): void {
  for (const lane of round?.lanes ?? []) lane.waits = 0;
}

function testsAreDue(state: RunState): void {
  if (state.gate?.status !== 'failed') state.gate = { round: state.last_round, status: 'due', note: '' };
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
