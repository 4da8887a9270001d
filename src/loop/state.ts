import * as v from 'valibot';

const strings = v.array(v.string());

/** What `collect` must know of a task, as it was when it was claimed. */
const claimedTask = v.object({
  id: v.string(),
  hash: v.string(),
  files: strings,
  check_only: v.boolean(),
  /** It may take earlier work away. */
  removes: v.boolean(),
  /** The earlier tasks of its lane that it waits for. */
  after: strings,
  retry: v.boolean(),
  complexity: v.string(),
  tokens: v.number(),
});

const claimedLane = v.object({
  agent_id: v.string(),
  provider: v.nullable(v.string()),
  model: v.nullable(v.string()),
  tasks: v.array(claimedTask),
  brief_path: v.string(),
  report_path: v.string(),
  /** Its tasks are ticked or given back. It stays so that a late lane is still checked against its files. */
  settled: v.boolean(),
});

/** Where git stood, to notice a stash or a reset. */
const gitMarks = v.object({ head: v.nullable(v.string()), stash: v.nullable(v.string()), reflog_bytes: v.number() });

const snapshot = v.object({ name: v.string(), tree: v.string(), marks: gitMarks });

const claim = v.object({
  round: v.number(),
  total_rounds: v.number(),
  started_at: v.string(),
  lanes: v.array(claimedLane),
  /** Null outside git. */
  snapshot: v.nullable(snapshot),
  /** Named files and folders that did not exist yet. */
  absent: strings,
  /** The tasks that were ticked when the round began. */
  ticked: strings,
  /** What `collect` found that a person must decide on. */
  questions: strings,
  /** The tree was stashed or reset during this round, so any lane's work may be partly gone. */
  disturbed: v.boolean(),
  /** Files that `restore` brought back as they were while a lane was still writing. */
  rewound: strings,
});

/** Why a task came back unticked, for its next brief. */
const setback = v.object({
  kind: v.picklist(['failed', 'unchanged', 'misreported', 'held', 'interrupted', 'overlap']),
  reason: v.string(),
  /** What the attempts so far changed. */
  files: strings,
  failures: v.number(),
});

const receipt = v.object({
  hash: v.string(),
  by: v.picklist(['collect', 'mark']),
  lane: v.nullable(v.string()),
  files: strings,
  started_at: v.nullable(v.string()),
  finished_at: v.string(),
  /** False if the changes could not be compared with the tree. */
  checked: v.boolean(),
  notes: v.string(),
});

export const stateSchema = v.object({
  format: v.literal(1),
  /** Counts claims, so that no two share a report file. */
  serial: v.number(),
  claim: v.nullable(claim),
  /** The newest snapshot that is known to hold all accepted work, and the tasks that were ticked then. */
  sound: v.optional(v.object({ ...snapshot.entries, ticked: strings })),
  setbacks: v.record(v.string(), setback),
  /** Skipped tasks, and whether the tasks that wait for each may go ahead. */
  skipped: v.record(v.string(), v.object({ unblock: v.boolean() })),
  /** Ticked boxes whose work may not hold, with the reason. */
  doubted: v.record(v.string(), v.string()),
  gate: v.nullable(v.object({ round: v.number(), status: v.picklist(['due', 'passed', 'failed']), note: v.string() })),
  /** Every round must pass the gate. Set once a run has used it. */
  gated: v.boolean(),
  receipts: v.record(v.string(), receipt),
});

export type RunState = v.InferOutput<typeof stateSchema>;
export type Claim = NonNullable<RunState['claim']>;
export type ClaimedLane = Claim['lanes'][number];
export type ClaimedTask = ClaimedLane['tasks'][number];
export type Setback = RunState['setbacks'][string];
export type Baseline = v.InferOutput<typeof snapshot>;
export type GitMarks = v.InferOutput<typeof gitMarks>;

export const freshState = (): RunState => ({
  format: 1,
  serial: 0,
  claim: null,
  setbacks: {},
  skipped: {},
  doubted: {},
  gate: null,
  gated: false,
  receipts: {},
});

export const openLanes = (state: RunState) => state.claim?.lanes.filter((lane) => !lane.settled) ?? [];
export const idsOf = (lane: ClaimedLane) => lane.tasks.map((task) => task.id);
