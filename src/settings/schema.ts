import { posix } from 'node:path';
import * as v from 'valibot';
import { formatOne, isMapping, label, lenient, listOf, mapping, numberFrom, text, yesOrNo } from '../yaml-file.ts';

export const COMPLEXITIES = ['simple', 'medium', 'complex', 'review'] as const;
export type Complexity = (typeof COMPLEXITIES)[number];

export const ORDERINGS = ['cautious', 'loose', 'interfaces'] as const;

export const MAX_WORKERS = 64;
/** With hand-overs a launch may last a whole feature, so it gets a cap that a context holds. */
export const HANDOVER_CAP = 40;

/**
 * Chosen so that plans agree with the races in docs/measurements.md. The step's cost is above a step's own time: it also
 * stands for what sharing costs, such as reading another's code. One context held a feature of 70 tasks.
 */
export const AGENT_DEFAULTS = { handovers: true, handover_cost: 60, max_tasks_per_worker: 80 };

const oneOf = <const Options extends string[]>(...options: Options) =>
  v.pipe(text, v.toLowerCase(), v.picklist(options, `must be one of ${options.join(', ')}`));

const name = v.pipe(label, text);
const splitAtCommas = v.transform((items: string[]) => items.flatMap((item) => item.split(/\s*,\s*/)));

const agent = mapping({
  id: name,
  provider: v.optional(name),
  model: v.optional(name),
  skills: v.optional(v.pipe(listOf(name), splitAtCommas), ['*']),
  kappa: v.optional(numberFrom(1, 1_000_000, true)),
  context_budget: v.optional(numberFrom(0.001, 1_000_000)),
  speed_factor: v.optional(numberFrom(0.01, 100), 1),
  price_per_1k_tokens: v.optional(numberFrom(0, 1_000_000), 0),
});
export type AgentSettings = v.InferOutput<typeof agent>;

const A_COMMAND = 'must be a command, or a list of its words';
const command = v.union([text, v.pipe(v.array(name), v.nonEmpty())], A_COMMAND);

/** A folder or file of the project, with forward slashes. */
export const insideProject = v.pipe(
  text,
  v.transform((path) => posix.normalize(path.replaceAll('\\', '/'))),
  v.check(
    (path) => !/^(?:\/|~|[A-Za-z]:|\.\.(?:\/|$))/.test(path),
    'must be a path inside the project, written from its root',
  ),
);

/** A command that tells whether the project works, and the folder to run it in, from the root. */
export interface Check {
  run: string | string[];
  in?: string;
  /** No later check uses or disturbs what it makes, so none waits for it. */
  beside?: boolean;
}
export const CHECK_KEYS = { run: command, in: v.optional(insideProject), beside: v.optional(yesOrNo) };
export const checksSchema = listOf(
  lenient((input) => (isMapping(input) ? input : { run: input }), mapping(CHECK_KEYS)),
);

// Each setting stands once below, with its default if it has one.
const SCALARS = {
  workers: v.optional(numberFrom(1, MAX_WORKERS, true), 3),
  max_tasks_per_worker: v.optional(numberFrom(0, 1_000_000, true), 0),
  round_overhead: v.optional(numberFrom(0, 1_000_000, true), 100),
  handovers: v.optional(yesOrNo, false),
  handover_cost: v.optional(numberFrom(0, 1_000_000, true), 10),
  checkpoints: v.optional(yesOrNo, false),
  ordering: v.optional(oneOf(...ORDERINGS), 'cautious'),
  test_command: v.optional(v.union([v.pipe(v.string(), v.trim()), v.array(name)], A_COMMAND)),
  check_timeout: v.optional(numberFrom(0.01, 86_400), 900),
  commit_per_round: v.optional(yesOrNo, false),
  seconds_per_unit: v.optional(numberFrom(0.000001, 1_000_000)),
  token_unit: v.optional(numberFrom(1, 1_000_000), 100),
  default_skill: v.optional(name),
};

const agents = v.pipe(
  v.array(agent, 'must be a list of agents'),
  v.maxLength(MAX_WORKERS, `may hold at most ${MAX_WORKERS} agents.`),
  v.checkItems(
    ({ id }, at, all) => all.findIndex((other) => other.id === id) === at,
    'repeats an id. Give each agent its own.',
  ),
);
const LISTS = {
  checks: v.optional(checksSchema, []),
  agents: v.optional(agents, []),
  skill_rules: v.optional(v.array(mapping({ pattern: text, skill: name }), 'must be a list of {pattern, skill}'), []),
};

const estimate = lenient(
  (input) => (typeof input === 'object' ? input : { mean: input }),
  mapping({ mean: numberFrom(1, 10_000_000), std_dev: v.optional(numberFrom(0, 10_000_000), 0) }),
);
const ESTIMATES = {
  simple: v.optional(estimate, 1500),
  medium: v.optional(estimate, 3500),
  complex: v.optional(estimate, 6000),
  review: v.optional(estimate, 2000),
};

const verbs = listOf(v.pipe(text, v.toLowerCase()));
const VERBS = {
  simple: v.optional(verbs, ['add', 'update', 'rename', 'move', 'import', 'export', 'configure']),
  medium: v.optional(verbs, []),
  complex: v.optional(verbs, ['design', 'architect', 'integrate', 'migrate', 'optimize']),
  review: v.optional(verbs, ['review', 'validate', 'verify', 'analyze', 'audit']),
};

const SOLVER = {
  time_limit: v.optional(numberFrom(0.01, 86_400)),
  objective: v.optional(oneOf('lexicographic', 'weighted', 'cost_aware'), 'lexicographic'),
  makespan_weight: v.optional(numberFrom(0, 1_000_000), 100),
  cost_weight: v.optional(numberFrom(0, 1_000_000), 0),
  stochastic_quantile: v.optional(numberFrom(0.0001, 0.9999), 0.5),
};

/** The settings that hold a single value. */
export const SCALAR_KEYS = [
  ...Object.keys(SCALARS),
  ...Object.keys(SOLVER).map((key) => `solver.${key}`),
  ...COMPLEXITIES.map((key) => `token_estimates.${key}`),
];

const defaultsOf = <Entries extends v.ObjectEntries>(entries: Entries) => v.parse(v.object(entries), {});
export const DEFAULTS = {
  ...defaultsOf({ ...SCALARS, ...LISTS }),
  token_estimates: defaultsOf(ESTIMATES),
  complexity_verbs: defaultsOf(VERBS),
  solver: defaultsOf(SOLVER),
};
export type Settings = typeof DEFAULTS;

/** Keys of the Python extension's `solver` that load but mean nothing here, like its `output`. */
export const UNUSED = v.entriesFromList(
  ['num_workers', 'symmetry_breaking', 'warm_start', 'horizon_multiplier', 'anytime', 'random_seed'],
  v.unknown(),
);

/** A mapping in which any key may be left out, and then gets no default. */
const someOf = <Entries extends v.ObjectEntries>(entries: Entries) => mapping(v.partial(v.object(entries)).entries);

/** One source of settings. */
export const layerSchema = someOf({
  format: formatOne,
  ...SCALARS,
  ...LISTS,
  token_estimates: someOf(ESTIMATES),
  complexity_verbs: someOf(VERBS),
  solver: someOf({ ...SOLVER, token_unit: SCALARS.token_unit, ...UNUSED }),
  output: v.unknown(),
});
export type Layer = v.InferOutput<typeof layerSchema>;
