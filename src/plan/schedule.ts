import * as v from 'valibot';

const ids = v.array(v.string());

export const REASONS = [
  'declared',
  'same file',
  'reviewed',
  'safeguard',
  'whole tree',
  'tests first',
  'phase',
  'list order',
] as const;
export type Reason = (typeof REASONS)[number];

/** The edges into a task that share one reason and one source line. */
const wait = v.object({
  tasks: ids,
  reason: v.picklist(REASONS),
  /** A few words, such as "both write src/app.ts". */
  detail: v.string(),
  /** The name of the source file: tasks.md or schedule.deps.yml. */
  file: v.string(),
  line: v.number(),
});

const task = v.object({
  id: v.string(),
  /** The task's opening line, unwrapped, without box, id and tags. */
  description: v.string(),
  /** Its sub-bullets and further paragraphs, as written. */
  details: v.string(),
  line: v.number(),
  phase: v.string(),
  story_id: v.nullable(v.string()),
  parallel_flag: v.boolean(),
  done: v.boolean(),
  file_paths: v.array(v.string()),
  /** Time units: on the agent that is to run it, or at speed 1 if it is done. */
  effort: v.number(),
  tokens: v.number(),
  complexity: v.picklist(['simple', 'medium', 'complex', 'review', 'given']),
  skill: v.nullable(v.string()),
  /** Work for a person, put to the user instead of a subagent. */
  manual: v.boolean(),
  whole_tree: v.boolean(),
  /** It only runs or checks something, so it may end with no file changed. */
  check_only: v.boolean(),
  /** For a test written first, the tasks that must be done before it can pass. */
  fails_until: ids,
  /** Of the task's text, checkbox aside. */
  hash: v.string(),
  waits_for: v.array(wait),
});

const lane = v.object({ agent_id: v.string(), tasks: ids });

const agent = v.object({
  id: v.string(),
  provider: v.nullable(v.string()),
  model: v.nullable(v.string()),
  speed_factor: v.number(),
  launches: v.number(),
  /** Time units over all rounds. */
  load: v.number(),
  tokens: v.number(),
  cost: v.number(),
});

/** schedule.json. Lanes of a round start together; a lane's tasks run back to back for `effort` each. */
export const scheduleSchema = v.object({
  format: v.literal(1),
  feature: v.string(),
  status: v.picklist(['OPTIMAL', 'FEASIBLE']),
  source: v.object({
    /** Relative to schedule.json. */
    tasks_md: v.string(),
    sha256: v.string(),
    task_ids: ids,
    /** Of what the review says, layout and comments aside; null without one. */
    review_sha256: v.nullable(v.string()),
    /** Of what orders the tasks apart from their own text: their sequence, phases and the Dependencies section. */
    order_sha256: v.optional(v.string()),
  }),
  settings: v.object({
    workers: v.number(),
    ordering: v.picklist(['cautious', 'loose']),
    objective: v.picklist(['lexicographic', 'weighted', 'cost_aware']),
    portfolio: v.boolean(),
    /** The flags that the plan was made with, so that `replan` can repeat them. */
    flags: v.record(v.string(), v.string()),
  }),
  /** In document order, ticked ones included. */
  tasks: v.array(task),
  /** Transitively reduced, plus the edges that order pending tasks across ticked ones. */
  edges: v.array(v.tuple([v.string(), v.string()])),
  /** Pending tasks only; empty when everything is ticked. */
  rounds: v.array(v.object({ round: v.number(), duration: v.number(), lanes: v.array(lane) })),
  critical_path: ids,
  agents: v.array(agent),
  review: v.object({
    /** How many pending tasks have reviewed needs. */
    reviewed: v.number(),
    pending: v.number(),
    /** The time of a quick plan without the review, if there is a review. */
    unreviewed_makespan: v.nullable(v.number()),
    /** What a review is likely to reach, judged by a quick plan with loose ordering; absent once all is reviewed. */
    likely_makespan: v.optional(v.number()),
  }),
  stats: v.object({
    sequential_duration: v.number(),
    barrier_makespan: v.number(),
    lower_bound: v.number(),
    round_overhead: v.number(),
    speedup: v.number(),
    /** How far the plan may be above the best, as a fraction; 0 when OPTIMAL. */
    gap: v.number(),
    launches: v.number(),
    total_effort: v.number(),
    critical_path_effort: v.number(),
    /** The time of a quick plan with one more worker; null for a portfolio. */
    one_more_worker_makespan: v.nullable(v.number()),
    /** Null unless an agent has a price. */
    estimated_cost: v.nullable(v.number()),
    /** Null until calibrated. */
    seconds_per_unit: v.nullable(v.number()),
    /** Only for objectives that may trade time away; the status and the gap are then about these. */
    objective_value: v.optional(v.number()),
    objective_bound: v.optional(v.number()),
  }),
  warnings: v.array(
    v.object({
      code: v.string(),
      message: v.string(),
      file: v.optional(v.string()),
      line: v.optional(v.number()),
      fix: v.optional(v.string()),
    }),
  ),
});

export type Schedule = v.InferOutput<typeof scheduleSchema>;
export type PlannedTask = Schedule['tasks'][number];
export type Round = Schedule['rounds'][number];
export type Wait = PlannedTask['waits_for'][number];

export type TaskState = 'done' | 'in_flight' | 'failed' | 'stale' | 'skipped' | 'pending';

/** Where a run stands, for live pages. A task without an entry is done or pending as the plan says. */
export type Progress = Record<string, { state: TaskState; note?: string }>;
