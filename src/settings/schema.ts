import { posix } from 'node:path';
import * as v from 'valibot';
import { formatOne, listOf, mapping, numberFrom, text, yesOrNo } from '../yaml-file.ts';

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

/** With interfaces, more lanes pay. Some coding agents run fewer at once: Copilot does so on its free plan. */
export const INTERFACE_WORKERS = 6;
export const SUBAGENT_LIMITS = new Map([
  ['codex', 3],
  ['copilot', 2],
]);

const oneOf = <const Options extends string[]>(...options: Options) =>
  v.pipe(text, v.toLowerCase(), v.picklist(options, `must be one of ${options.join(', ')}`));

const perComplexity = <Value extends v.GenericSchema>(value: Value) =>
  mapping({
    simple: v.optional(value),
    medium: v.optional(value),
    complex: v.optional(value),
    review: v.optional(value),
  });

const estimate = v.pipe(
  v.unknown(),
  v.transform((input) => (typeof input === 'object' ? input : { mean: input })),
  mapping({ mean: numberFrom(1, 10_000_000), std_dev: v.optional(numberFrom(0, 10_000_000), 0) }),
);

const label = v.pipe(v.union([v.string(), v.number()], 'must be text'), v.transform(String), text);

const agent = mapping({
  id: label,
  provider: v.optional(label),
  model: v.optional(label),
  skills: v.optional(
    v.pipe(
      listOf(label),
      v.transform((skills) => skills.flatMap((skill) => skill.split(/\s*,\s*/))),
    ),
    ['*'],
  ),
  kappa: v.optional(numberFrom(1, 1_000_000, true)),
  context_budget: v.optional(numberFrom(0.001, 1_000_000)),
  speed_factor: v.optional(numberFrom(0.01, 100), 1),
  price_per_1k_tokens: v.optional(numberFrom(0, 1_000_000), 0),
});

const command = v.union([text, v.pipe(v.array(label), v.nonEmpty())], 'must be a command, or a list of its words');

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
}
export const CHECK_KEYS = { run: command, in: v.optional(insideProject) };
export const checksSchema = listOf(
  v.pipe(
    v.unknown(),
    v.transform((input) => (typeof input !== 'object' || Array.isArray(input) ? { run: input } : input)),
    mapping(CHECK_KEYS),
  ),
);

const tokenUnit = v.optional(numberFrom(1, 1_000_000));
const unused = v.optional(v.unknown());

/** Keys of the Python extension that load but mean nothing here. */
export const UNUSED_SOLVER_KEYS = {
  num_workers: unused,
  symmetry_breaking: unused,
  warm_start: unused,
  horizon_multiplier: unused,
  anytime: unused,
  random_seed: unused,
};

/** One source of settings. Every key is optional. */
export const layerSchema = mapping({
  format: formatOne,
  workers: v.optional(numberFrom(1, MAX_WORKERS, true)),
  max_tasks_per_worker: v.optional(numberFrom(0, 1_000_000, true)),
  round_overhead: v.optional(numberFrom(0, 1_000_000, true)),
  handovers: v.optional(yesOrNo),
  handover_cost: v.optional(numberFrom(0, 1_000_000, true)),
  checkpoints: v.optional(yesOrNo),
  ordering: v.optional(oneOf(...ORDERINGS)),
  test_command: v.optional(
    v.union([v.pipe(v.string(), v.trim()), v.array(label)], 'must be a command, or a list of its words'),
  ),
  checks: v.optional(checksSchema),
  check_timeout: v.optional(numberFrom(0.01, 86_400)),
  commit_per_round: v.optional(yesOrNo),
  seconds_per_unit: v.optional(numberFrom(0.000001, 1_000_000)),
  token_unit: tokenUnit,
  token_estimates: v.optional(perComplexity(estimate)),
  complexity_verbs: v.optional(perComplexity(listOf(v.pipe(text, v.toLowerCase())))),
  agents: v.optional(
    v.pipe(
      v.array(agent, 'must be a list of agents'),
      v.maxLength(MAX_WORKERS, `may hold at most ${MAX_WORKERS} agents.`),
      v.checkItems(
        ({ id }, at, all) => all.findIndex((other) => other.id === id) === at,
        'repeats an id. Give each agent its own.',
      ),
    ),
  ),
  skill_rules: v.optional(v.array(mapping({ pattern: text, skill: label }), 'must be a list of {pattern, skill}')),
  default_skill: v.optional(label),
  solver: v.optional(
    mapping({
      time_limit: v.optional(numberFrom(0.01, 86_400)),
      objective: v.optional(oneOf('lexicographic', 'weighted', 'cost_aware')),
      makespan_weight: v.optional(numberFrom(0, 1_000_000)),
      cost_weight: v.optional(numberFrom(0, 1_000_000)),
      stochastic_quantile: v.optional(numberFrom(0.0001, 0.9999)),
      token_unit: tokenUnit,
      ...UNUSED_SOLVER_KEYS,
    }),
  ),
  output: unused,
});

export type Layer = v.InferOutput<typeof layerSchema>;
export type AgentSettings = v.InferOutput<typeof agent>;

/** The keys of a source, all set but for those that have no default. */
type Filled<Given, Unset extends keyof Given> = Required<Omit<Given, Unset>> & Pick<Given, Unset>;
type Solver = Omit<NonNullable<Layer['solver']>, 'token_unit' | keyof typeof UNUSED_SOLVER_KEYS>;
type Flat = Omit<Layer, 'format' | 'output' | 'solver' | 'token_estimates' | 'complexity_verbs'>;

export interface Settings extends Filled<Flat, 'test_command' | 'seconds_per_unit' | 'default_skill'> {
  token_estimates: Required<NonNullable<Layer['token_estimates']>>;
  complexity_verbs: Required<NonNullable<Layer['complexity_verbs']>>;
  solver: Filled<Solver, 'time_limit'>;
}

export const DEFAULTS: Settings = {
  workers: 3,
  max_tasks_per_worker: 0,
  round_overhead: 100,
  handovers: false,
  handover_cost: 10,
  checkpoints: false,
  ordering: 'cautious',
  checks: [],
  check_timeout: 900,
  commit_per_round: false,
  token_unit: 100,
  token_estimates: {
    simple: { mean: 1500, std_dev: 0 },
    medium: { mean: 3500, std_dev: 0 },
    complex: { mean: 6000, std_dev: 0 },
    review: { mean: 2000, std_dev: 0 },
  },
  complexity_verbs: {
    simple: ['add', 'update', 'rename', 'move', 'import', 'export', 'configure'],
    medium: [],
    complex: ['design', 'architect', 'integrate', 'migrate', 'optimize'],
    review: ['review', 'validate', 'verify', 'analyze', 'audit'],
  },
  agents: [],
  skill_rules: [],
  solver: { objective: 'lexicographic', makespan_weight: 100, cost_weight: 0, stochastic_quantile: 0.5 },
};
