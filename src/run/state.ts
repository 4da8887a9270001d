import * as v from 'valibot';
import { hasText } from '../read/hashes.ts';
import type { Task } from '../read/task-list.ts';

const strings = v.array(v.string());
const byName = <Value extends v.GenericSchema>(value: Value) => v.record(v.string(), value);

/** A file's blob id; null if there is no such file. */
const version = v.nullable(v.string());
const edit = v.object({ before: version, after: version });
/** A point in the history of the working tree. It rises at every look, so that edits can be ordered. */
const moment = v.number();

/** What must be known of a task to judge it, as it was when it was given out. */
const heldTask = v.object({
  id: v.string(),
  hash: v.string(),
  files: strings,
  check_only: v.boolean(),
  /** The unfinished tasks that it needed then. */
  after: strings,
  complexity: v.string(),
  tokens: v.number(),
});

/** What a lane says it did. Nothing in it is believed until it is judged. */
const report = v.object({
  via: v.picklist(['step', 'file']),
  done: strings,
  no_change: byName(v.string()),
  failed: byName(v.string()),
  touched: strings,
  /** All its reasons together. */
  reason: v.string(),
  note: v.string(),
  at: v.string(),
});

/** Why a task came back unticked, for its next brief. */
const setback = v.object({
  kind: v.picklist(['failed', 'unchanged', 'misreported', 'held', 'interrupted', 'overlap']),
  reason: v.string(),
  /** What the attempts so far changed, and what those files were before the first. */
  files: strings,
  before: v.optional(byName(version), {}),
  failures: v.number(),
});

/** One subagent's part in a round. In a plain round its only step is in hand from the start. */
const lane = v.object({
  id: v.string(),
  agent_id: v.string(),
  provider: v.nullable(v.string()),
  model: v.nullable(v.string()),
  brief_path: v.string(),
  report_path: v.string(),
  /** unstarted: it has not asked for a step. disputed: its report awaits a decision. closed: collected or released. */
  status: v.picklist(['unstarted', 'working', 'mending', 'idle', 'disputed', 'stopped', 'closed']),
  planned: strings,
  hand: v.optional(v.array(heldTask), []),
  /** When it was given its hand, by the clock and in the tree's history. */
  since: v.string(),
  base: moment,
  /** Files that it holds from a later moment than `base`. */
  claimed: v.optional(byName(moment), {}),
  /** Named files and folders that did not exist at `base`. */
  absent: v.optional(strings, []),
  done: v.optional(strings, []),
  rejected: v.optional(strings, []),
  /** How often in a row its reports were refused, and its waits ended with no news from any lane. */
  refusals: v.optional(v.number(), 0),
  waits: v.optional(v.number(), 0),
  disputed: v.nullish(report, null),
});

/** A change that a lane has answered for. */
const touch = v.object({ path: v.string(), lane: v.string(), at: moment, ...edit.entries });

/** shared: all the lanes changed the file. trespass: the first changed it, and it belongs to the others. */
const overlap = v.object({ path: v.string(), kind: v.picklist(['shared', 'trespass']), lanes: strings });

const round = v.object({
  number: v.number(),
  total: v.number(),
  /** schedule.json, from the project root; null if it is beside tasks.md. */
  plan: v.nullable(v.string()),
  handovers: v.boolean(),
  started_at: v.string(),
  /** Null outside git. */
  base: v.nullable(moment),
  /** The tasks that were ticked when it began, and the edits that were uncommitted. */
  ticked: strings,
  uncommitted: byName(edit),
  lanes: v.array(lane),
  touches: v.optional(v.array(touch), []),
  overlaps: v.optional(v.array(overlap), []),
  /** Some lane reports that it edited tasks.md. */
  list_edited: v.optional(v.boolean(), false),
  /** Where the script has no checks to run, the lane that was asked to try the whole. */
  checker: v.nullish(v.string(), null),
  /** The commits that branches and tags pointed at when it began. What they hold is no lane's work. */
  tips: v.optional(strings, []),
});

const receipt = v.object({
  hash: v.string(),
  by: v.picklist(['collect', 'mark']),
  lane: v.nullable(v.string()),
  files: strings,
  /** Null in a receipt of format 1, until the tree is next looked at. */
  blobs: v.nullable(byName(edit)),
  /** Its files are checked for loss. That ends with the run. */
  watched: v.boolean(),
  started_at: v.nullable(v.string()),
  finished_at: v.string(),
  /** False if the changes could not be compared with the tree. */
  checked: v.boolean(),
  notes: v.string(),
  /** What the user is told at the end, such as that the task needed no change. */
  remarks: v.optional(strings, []),
});

/** Work that has left a file. `task` is null for an edit that was uncommitted when the round began. */
const loss = v.object({
  task: v.nullable(v.string()),
  path: v.string(),
  seen: moment,
  sound: version,
  ...edit.entries,
});

/** How one check ended. cut: it was ended or left out, because another had failed. */
const checkResult = v.object({
  /** A hash of its command, which may hold a password and so is not stored. */
  key: v.string(),
  outcome: v.picklist(['passed', 'failed', 'cut']),
  seconds: v.number(),
  /** The file with all of its output, from the project root. */
  log: v.string(),
  /** Of a failure: the part of its output that matters, and the lines around each of the run's files that it names. */
  output: v.string(),
  named: byName(v.string()),
  found_no_tests: v.boolean(),
  /** The run's test files that it names, if it is a runner that lists them. */
  ran: v.optional(strings),
  /** Why the user lets this failure stand. */
  overruled: v.optional(v.string()),
});

/** The latest results, and the moment at which they were found. */
const checked = v.object({
  to: moment,
  results: v.array(checkResult),
  /** Files that changed while they ran, perhaps by another hand, so that the results may not be about them. */
  unsettled: strings,
  /** Files that changed while the checks ran on this same code before. If they change again, a check writes them. */
  rewritten: strings,
  /** Something changed that the tree does not show. */
  outdated: v.boolean(),
});

/** The checks that are running now, in a process of their own. */
const checking = v.object({
  id: v.string(),
  from: moment,
  keys: strings,
  /** Failures go to the lanes, so a first one is worth more than a full account. */
  hasty: v.boolean(),
  /** How often such a process has vanished in a row. */
  vanished: v.number(),
  /** The keys of those whose failures have gone to the lanes. */
  sent: v.optional(strings, []),
  /** A mend has changed something since they began. */
  outdated: v.optional(v.boolean(), false),
});

/** Something to put right: a failed check, or another lane's word that the interfaces have changed. */
const mend = v.object({
  /** The agent that wrote the files concerned; null if any lane will do. */
  owner: v.nullable(v.string()),
  text: v.string(),
  since: v.string(),
  /** The lane that is on it. */
  lane: v.nullable(v.string()),
});

/** A default is what a field holds before anything has happened, and so also in a state of a format that lacks it. */
export const stateSchema = v.object({
  format: v.literal(3),
  /** Counts launches, so that no two share a report file. */
  serial: v.number(),
  /** Skipped tasks, and whether the tasks that wait for each may go ahead. */
  skipped: v.optional(byName(v.object({ unblock: v.boolean() })), {}),
  /** Ticked boxes whose work may not hold, with the reason. */
  doubted: v.optional(byName(v.string()), {}),
  /** Whether the work so far may be built on. `vouched` is the moment at which an agent said so, in place of the checks. */
  gate: v.nullable(
    v.object({
      round: v.number(),
      status: v.picklist(['due', 'passed', 'failed']),
      note: v.string(),
      vouched: v.optional(moment),
    }),
  ),
  /** Every round must pass the gate. Set once a run has used it. */
  gated: v.optional(v.boolean(), false),
  round: v.nullable(round),
  /** The number of the latest round that was launched. */
  last_round: v.optional(v.number(), 0),
  /** The tasks that were accepted since the tests last passed. */
  untested: v.optional(strings, []),
  setbacks: byName(setback),
  receipts: byName(receipt),
  losses: v.optional(v.array(loss), []),
  /** When the receipts were last compared with the tree. */
  audited: v.optional(moment, 0),
  /** What the check of the whole found, if it came after the latest tick. */
  final_check: v.nullish(v.string(), null),
  /** When the run's first round began, and that round's `tips`. Null before that. */
  began: v.nullish(v.object({ at: v.string(), moment, over: v.boolean(), tips: v.optional(strings) }), null),
  /** Every change that the run's lanes have answered for, oldest first. `abort` undoes them. */
  edits: v.optional(v.array(v.object({ path: v.string(), ...edit.entries })), []),
  /** Tasks that are written, and are ticked once the checks pass. */
  written: v.optional(strings, []),
  /** Checks that an agent working alone has named. They join those of the settings. */
  named_checks: v.optional(strings, []),
  checking: v.nullish(checking, null),
  checked: v.nullish(checked, null),
  /** Files that the checks made, such as a coverage report. */
  check_output: v.optional(strings, []),
  mends: v.optional(v.array(mend), []),
  /** How often failed checks have been sent to the lanes since they last passed. */
  tries: v.optional(v.number(), 0),
  /** What the user is told at the end, beyond the remarks on single tasks. */
  remarks: v.optional(strings, []),
});

export type RunState = v.InferOutput<typeof stateSchema>;
export type Round = v.InferOutput<typeof round>;
export type Lane = v.InferOutput<typeof lane>;
export type HeldTask = v.InferOutput<typeof heldTask>;
export type Report = v.InferOutput<typeof report>;
export type Setback = v.InferOutput<typeof setback>;
export type Receipt = v.InferOutput<typeof receipt>;
export type Overlap = v.InferOutput<typeof overlap>;
export type Loss = v.InferOutput<typeof loss>;
export type CheckResult = v.InferOutput<typeof checkResult>;
export type Mend = v.InferOutput<typeof mend>;
export type Edit = v.InferOutput<typeof edit>;
export type Version = Edit['after'];

export const freshState = (): RunState =>
  v.parse(stateSchema, { format: 3, serial: 0, gate: null, round: null, setbacks: {}, receipts: {} });
export const freshRound = (known: v.InferInput<typeof round>): Round => v.parse(round, known);

export const openLanes = (state: RunState) => state.round?.lanes.filter(({ status }) => status !== 'closed') ?? [];
export const isAtWork = ({ status }: Lane) => status === 'working' || status === 'mending';
export const hasLeft = ({ status }: Lane) => status === 'stopped' || status === 'closed';
export const inHand = (lane: Lane) => lane.hand.map((task) => task.id);
export const everHad = (lane: Lane) => [...lane.done, ...lane.rejected, ...inHand(lane)];
/** The tasks that a report gives as done, with or without a change. */
export const saidDone = ({ done, no_change }: Pick<Report, 'done' | 'no_change'>) => [
  ...done,
  ...Object.keys(no_change),
];
export const laneId = (serial: number, at: number, salt: string) => `lane-${serial}-${at + 1}-${salt}`;
export const laneWith = (state: RunState, id: string) => state.round?.lanes.find((lane) => lane.id === id);

/** Files that are lost or disputed are granted to no lane, so the round, its mends and its checks wait for a person. */
export const awaitsDecision = ({ losses, round }: RunState) => losses.length > 0 || round!.overlaps.length > 0;

/** What each open lane has in hand or is still to get, if no lane takes over from another. */
export function outstanding(state: RunState): Map<Lane, string[]> {
  const given = new Set(state.round?.lanes.flatMap(everHad));
  return new Map(
    openLanes(state).map((lane) => [lane, [...inHand(lane), ...lane.planned.filter((id) => !given.has(id))]]),
  );
}

/** The tasks as tasks.md has them now. */
export type Live = ReadonlyMap<
  string,
  Pick<Task, 'hash' | 'textHash' | 'done' | 'description' | 'writes' | 'manual' | 'installs'>
>;

/** Whether a task is in the list with the text that a stored hash stands for. */
export const readsAs = (live: Live, id: string, hash: string | undefined) =>
  live.has(id) && hasText(live.get(id)!, hash);

/** A person has ticked it with `mark`, which outranks any report. */
export const isMarked = (state: RunState, live: Live, id: string) =>
  live.get(id)?.done === true && state.receipts[id]?.by === 'mark';
