import type * as Run from './state.ts';
import { freshState, type Lane, laneWith, type RunState } from './state.ts';

/** All that can happen to a run. An event is declared once, by the function that applies it to a copy of the state. */

/** What is to happen outside the state: to tasks.md, the log or the snapshots. */
type Effect =
  | { type: 'boxes'; ids: string[]; done: boolean }
  | { type: 'logged'; event: string; facts: object }
  | { type: 'snapshot'; occasion: 'next' | 'collect' | 'mark' | 'checks' | 'disturbed' }
  /** A past moment, whose files are kept for the user because the run overwrote some of them. */
  | { type: 'kept'; moment: number };

/** Why a task is given back, and what its files were before the attempt changed them. */
type Rejection = Pick<Run.Setback, 'kind' | 'reason' | 'before'> & { id: string };

type Table<Target> = Record<string, (target: Target, facts: never, state: RunState) => void>;
type EventIn<Some extends Table<never>> = { [Type in keyof Some]: { type: Type } & FactsOf<Some[Type]> }[keyof Some];
type FactsOf<Apply> = Apply extends (target: never, facts: infer Facts, state: never) => void ? Facts : never;

/** `lane` is a lane's id. */
export type Event = Effect | EventIn<typeof OF_RUN> | (EventIn<typeof OF_LANE> & { lane: string });

/** The state after some events. Nothing else changes a run's state. */
export function reduce(state: RunState, ...events: Event[]): RunState {
  const appliers: Partial<Table<never>> = { ...OF_LANE, ...OF_RUN };
  const changes = events.filter(({ type }) => type in appliers);
  const next = changes.length > 0 ? structuredClone(state) : state;
  for (const event of structuredClone(changes)) {
    const target = 'lane' in event ? laneWith(next, event.lane) : next;
    appliers[event.type]!(target as never, event as never, next);
  }
  return next;
}

const set = <Target extends object>(target: Target, values: Partial<Target>) => Object.assign(target, values);

const OF_LANE = {
  became: (lane, { status }: { status: 'idle' | 'stopped' }) => set(lane, { status }),
  waited: (lane) => lane.waits++,
  refused: (lane) => lane.refusals++,
  asked_to_check: (lane, _: unknown, { round }) => set(round!, { checker: lane.id }),
  handed(lane, { hand, since, base, absent }: Pick<Lane, 'hand' | 'since' | 'base' | 'absent'>) {
    set(lane, { status: 'working', hand, since, base, absent, claimed: {}, refusals: 0, waits: 0 });
  },
  claimed(lane, { files, moment }: { files: string[]; moment: number }) {
    for (const file of files) lane.claimed[file] = moment;
  },
  mends_taken(lane, { owner, since, base }: Pick<Run.Mend, 'owner' | 'since'> & { base: number }, { mends }) {
    set(lane, { status: 'mending', since, base, claimed: {}, refusals: 0, waits: 0 });
    for (const mend of mends) if (mend.owner === owner) mend.lane ??= lane.id;
  },
  mended(lane, _: unknown, state) {
    state.mends = state.mends.filter((mend) => mend.lane !== lane.id);
    takeFrom(state, lane);
  },
  closed(lane, _: unknown, { mends, round }) {
    for (const mend of mends) if (mend.lane === lane.id) mend.lane = null;
    set(lane, { status: 'closed', hand: [], claimed: {}, disputed: null });
    round!.overlaps = round!.overlaps.filter(({ lanes }) =>
      round!.lanes.some(({ agent_id, hand }) => hand.length > 0 && lanes.includes(agent_id)),
    );
  },
  disputed(lane, { report, overlaps }: { report: Run.Report; overlaps: Run.Overlap[] }, { round }) {
    set(lane, { status: 'disputed', disputed: report });
    const others = round!.overlaps.filter(({ path }) => !overlaps.some((overlap) => overlap.path === path));
    round!.overlaps = [...others, ...overlaps];
  },
  accepted(lane, { id, receipt, awaitsChecks }: { id: string; receipt: Run.Receipt; awaitsChecks: boolean }, state) {
    state.receipts[id] = receipt;
    delete state.setbacks[id];
    lane.done.push(id);
    state.untested.push(id);
    if (awaitsChecks) state.written.push(id);
    takeFrom(state, lane, id);
    testsAreDue(state);
  },
  rejected(lane, { rejection: { id, kind, reason, before } }: { rejection: Rejection }, state) {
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
    lane.rejected.push(id);
    // There is no whole to check while a task is undone.
    state.round!.checker = null;
    takeFrom(state, lane, id);
  },
  /** The lane no longer has the task, which was ticked by hand or left the list. */
  withdrawn(lane, { id }: { id: string }, state) {
    takeFrom(state, lane, id);
    testsAreDue(state);
  },
} satisfies Table<Lane>;

const OF_RUN = {
  launched(state, { round }: { round: Run.Round }) {
    const began = { at: round.started_at, moment: round.base ?? 0, over: false, tips: round.tips };
    if (state.began?.over !== false) set(state, { began, edits: [], remarks: [] });
    // A retry may change code, so checks that are running now would be about nothing.
    set(state, { round, serial: state.serial + 1, last_round: round.number, checking: null });
    const ids = round.lanes.flatMap(({ planned }) => planned);
    if (ids.length > 0) state.tries = 0;
    forget(state, ids);
  },
  touched(state, { touches }: Pick<Run.Round, 'touches'>) {
    state.round!.touches.push(...touches);
    noteEdits(state, { edits: touches });
  },
  /** A lane that is given back leaves these changes behind. */
  edited: noteEdits,
  list_edited: ({ round }) => set(round!, { list_edited: true }),
  round_ended(state) {
    state.round = null;
    for (const mend of state.mends) mend.lane = null;
  },
  audited(state, facts: { moment: number; losses: Run.Loss[]; adopted: Record<string, Record<string, Run.Edit>> }) {
    set(state, { audited: facts.moment, losses: facts.losses });
    for (const [id, blobs] of Object.entries(facts.adopted)) {
      state.receipts[id]!.blobs = blobs;
      state.edits.push(...Object.entries(blobs).map(([path, edit]) => ({ path, ...edit })));
    }
  },
  /** The losses are meant: they are no longer asked about, and their tasks get the remark. */
  written_off(state, { losses, remark }: { losses: Run.Loss[]; remark: string }) {
    for (const { task, path } of losses) {
      const receipt = task === null ? undefined : state.receipts[task];
      delete receipt?.blobs?.[path];
      delete state.round?.uncommitted[path];
      receipt?.remarks.push(`${remark}: ${path}`);
      state.losses = state.losses.filter((loss) => loss.task !== task || loss.path !== path);
    }
  },
  doubted: ({ doubted }, { id, reason }: { id: string; reason: string }) => set(doubted, { [id]: reason }),
  marked(state, { id, receipt }: { id: string; receipt: Run.Receipt }) {
    forget(state, [id]);
    delete state.setbacks[id];
    state.receipts[id] = receipt;
  },
  cleared(state, { ids }: { ids: string[] }) {
    forget(state, ids);
    if (!state.round) return;
    state.round.ticked = state.round.ticked.filter((id) => !ids.includes(id));
    for (const lane of state.round.lanes) lane.done = lane.done.filter((id) => !ids.includes(id));
  },
  skips_set: (state, { skipped }: Pick<RunState, 'skipped'>) => set(state, { skipped }),
  gate_required: (state) => set(state, { gated: true }),
  gate_set(state, { failure, vouched }: { failure: string | undefined; vouched?: number }) {
    state.gate = { round: state.last_round, status: failure ? 'failed' : 'passed', note: failure ?? '', vouched };
    state.gated ||= vouched !== undefined;
  },
  gate_due: (state) => testsAreDue(set(state, { gate: null })),
  /** The orchestrator has been told that the gate passed, and of any commit to make. */
  gate_announced: (state) => set(state, { untested: [] }),
  whole_tried: (state, { result }: { result: string }) => set(state, { final_check: result }),
  checks_named: (state, { commands }: { commands: string[] }) => set(state, { named_checks: commands }),
  checks_started: (state, { checking }: Pick<RunState, 'checking'>) => set(state, { checking }),
  checks_ended(state, { checked, made }: Pick<RunState, 'checked'> & { made: string[] }) {
    set(state, { checking: null, checked, check_output: [...new Set([...state.check_output, ...made])] });
    thereIsNews(state);
  },
  checks_outdated: ({ checked, checking }) => [checked, checking].map((run) => run && set(run, { outdated: true })),
  overruled(state, { reason }: { reason: string }) {
    for (const result of state.checked!.results) if (result.outcome === 'failed') result.overruled = reason;
    state.mends = [];
  },
  /** `met` are the tasks that asked for no more than passing checks. */
  checks_passed(state, { met }: { met: Record<string, Run.Receipt> }) {
    set(state, { receipts: { ...state.receipts, ...met }, written: [], tries: 0 });
  },
  mends_sent(state, { mends, isTry }: { mends: Run.Mend[]; isTry: boolean }) {
    state.mends.push(...mends);
    state.tries += Number(isTry);
  },
  remarked(state, { remarks }: { remarks: string[] }) {
    state.remarks = [...new Set([...state.remarks, ...remarks])];
  },
  /** From here on the files are the user's, and later features', to change. */
  finished({ receipts, began }) {
    for (const receipt of Object.values(receipts)) receipt.watched = false;
    if (began) began.over = true;
  },
  aborted(state, { ids }: { ids: string[] }) {
    forget(state, ids);
    const { serial, gated, receipts, audited } = state;
    set(state, { ...freshState(), serial, gated, receipts, audited });
  },
} satisfies Table<RunState>;

function noteEdits(state: RunState, { edits }: Pick<RunState, 'edits'>): void {
  for (const { path, before, after } of edits.filter((edit) => edit.before !== edit.after)) {
    const last = state.edits.findLast((edit) => edit.path === path);
    // A report that is refused and sent again speaks of the same change twice.
    if (last?.before === before) last.after = after;
    else state.edits.push({ path, before, after });
  }
}

function forget(state: RunState, ids: string[]): void {
  for (const record of [state.skipped, state.receipts, state.doubted]) for (const id of ids) delete record[id];
  state.written = state.written.filter((id) => !ids.includes(id));
  state.losses = state.losses.filter(({ task }) => task === null || !ids.includes(task));
}

/** Takes a task, or a mend, from a lane. */
function takeFrom(state: RunState, lane: Lane, id?: string): void {
  lane.hand = lane.hand.filter((task) => task.id !== id);
  if (lane.hand.length === 0) set(lane, { status: 'idle', claimed: {} });
  thereIsNews(state);
}

function thereIsNews({ round }: RunState): void {
  for (const lane of round?.lanes ?? []) lane.waits = 0;
}

function testsAreDue(state: RunState): void {
  if (state.gate?.status !== 'failed') state.gate = { round: state.last_round, status: 'due', note: '' };
  state.final_check = null;
}
