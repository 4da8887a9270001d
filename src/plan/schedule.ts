import * as v from 'valibot';
import { REASONS } from '../order/precedence.ts';
import { ORDERINGS } from '../settings/schema.ts';

/** Below this expected speed-up, several subagents are not worth their tokens. */
export const WORTHWHILE = 1.2;

const ids = v.array(v.string());

/** The edges into a task that share one reason and one source line. */
const wait = v.object({
  tasks: ids,
  /** In the file only: the place in `groups` of a long list that many tasks share. `tasks` is then empty. */
  group: v.optional(v.number()),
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
  /** Only in format 3: it does no more than run the project's checks, so it is done when they pass. */
  met_by_checks: v.optional(v.literal(true)),
  /** For a test written first, the tasks that must be done before it can pass. */
  fails_until: ids,
  /** In the file only: as a wait's `group`, for `fails_until`. */
  fails_until_group: v.optional(v.number()),
  /** Of the task's text, checkbox aside. */
  hash: v.string(),
  /** Its nearest predecessors, with reasons. A list that many tasks share is one array, and may overlap the others. */
  waits_for: v.array(wait),
  /** Every reason that `explain` gives, where those are more than `waits_for`. */
  reasons: v.optional(v.array(wait)),
});

const step = v.object({
  tasks: ids,
  /** From the start of the round's work. */
  start: v.number(),
  end: v.number(),
  /** The tasks of other lanes in this round that it needs directly, and no earlier step of the lane did. */
  waits_for: ids,
});

/** Lanes of format 1 have no steps. */
const lane = v.object({ agent_id: v.string(), tasks: ids, steps: v.optional(v.array(step)) });

const agent = v.object({
  id: v.string(),
  provider: v.nullable(v.string()),
  model: v.nullable(v.string()),
  speed_factor: v.number(),
  /** What one launch may take; null for no cap. */
  max_tasks: v.optional(v.nullable(v.number())),
  max_tokens: v.optional(v.nullable(v.number())),
  skills: v.optional(ids),
  launches: v.number(),
  /** Time units over all rounds. */
  load: v.number(),
  tokens: v.number(),
  cost: v.number(),
});

/** schedule.json. Lanes of a round start together; in format 1 a lane's tasks run back to back. */
export const scheduleSchema = v.object({
  format: v.picklist([1, 2, 3]),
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
    ordering: v.picklist(ORDERINGS),
    objective: v.picklist(['lexicographic', 'weighted', 'cost_aware']),
    portfolio: v.boolean(),
    /** The flags that the plan was made with, so that `replan` can repeat them. */
    flags: v.record(v.string(), v.string()),
    checkpoints: v.optional(v.boolean()),
    /** Each setting that shapes a plan, as its value or a hash of it. */
    shaping: v.optional(v.record(v.string(), v.string())),
  }),
  /** In document order, ticked ones included. */
  tasks: v.array(task),
  /** Transitively reduced, plus the edges that order pending tasks across ticked ones. Those in `groups` are left out. */
  edges: v.array(v.tuple([v.string(), v.string()])),
  /** In the file only: see `group`. */
  groups: v.optional(v.array(ids)),
  /** Pending tasks only; empty when everything is ticked. */
  rounds: v.array(v.object({ round: v.number(), duration: v.number(), lanes: v.array(lane) })),
  /** Only in format 3: the script that tries the spec's main scenarios, and who writes it in the last round. */
  walkthrough: v.optional(v.object({ file: v.string(), agent_id: v.string() })),
  /** With `--only`: the words given, the pending tasks planned, and those of them that were added as needed. */
  scope: v.optional(v.object({ only: v.string(), tasks: ids, added: ids })),
  /** When each story that the plan finishes is complete: in which round, and after how many time units. */
  stories: v.optional(v.array(v.object({ id: v.string(), round: v.number(), time: v.number() }))),
  critical_path: ids,
  agents: v.array(agent),
  review: v.object({
    /** How many pending tasks have reviewed needs. */
    reviewed: v.number(),
    pending: v.number(),
    /** The time and the expected speed-up of the plan that `--no-review` gives, if there is a review. */
    unreviewed_makespan: v.nullable(v.number()),
    unreviewed_speedup: v.optional(v.number()),
    /** What a review is likely to reach, judged by a quick plan with loose ordering; absent once all is reviewed. */
    likely_makespan: v.optional(v.number()),
    likely_speedup: v.optional(v.number()),
  }),
  stats: v.object({
    sequential_duration: v.number(),
    barrier_makespan: v.number(),
    lower_bound: v.number(),
    round_overhead: v.number(),
    /** From format 2. */
    handover_cost: v.optional(v.number()),
    speedup: v.number(),
    /** The median speed-up when estimates are off as real ones are. It is the figure that people are shown. */
    expected_speedup: v.optional(v.number()),
    /** Only where the plan has one lane because several gain too little: their expected speed-up. */
    declined_speedup: v.optional(v.number()),
    /** How far the plan may be above the best, as a fraction; 0 when OPTIMAL. */
    gap: v.number(),
    launches: v.number(),
    total_effort: v.number(),
    critical_path_effort: v.number(),
    /** The time of a quick plan with one more worker; null for a portfolio. */
    one_more_worker_makespan: v.nullable(v.number()),
    /** Quick plans with one worker fewer and one more. */
    other_workers: v.optional(
      v.array(v.object({ workers: v.number(), expected_speedup: v.number(), launches: v.number() })),
    ),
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
