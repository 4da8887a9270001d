import { groupBy } from '../collections.ts';
import { COMPLEXITIES, type Complexity, DEFAULTS, type Settings } from '../settings/schema.ts';
import { sum } from '../solve/numbers.ts';
import { fit, median, type Part } from './fit.ts';
import type { Sample } from './samples.ts';

export const MIN_SAMPLES = 12;
/** A class of task or an agent gets a value of its own once it is in this many samples. */
const MIN_EACH = 5;
/** Typical times below this come from scripts, or from reports written after the work. */
const MIN_SECONDS = 10;
/** If the tasks explain less of the time than this, a unit comes out near 0 s, and overheads in units become huge. */
const MIN_WORK_SHARE = 0.15;
const MAX_OVERHEAD = 2000;

export const WHY_NOT = {
  'too-few': `Too little data: calibration needs ${MIN_SAMPLES} timings of tasks that were finished at the first attempt.`,
  'too-quick': `Most of the timings are under ${MIN_SECONDS} seconds, too short to be a subagent's real work.`,
  unrelated: 'The times hardly depend on the tasks, so they cannot show how long a task takes.',
  'too-long': `The times give a launch or a step a cost of over ${MAX_OVERHEAD} units, so subagents were probably kept waiting.`,
};

/** `path` is the setting, as its steps in a settings file; an agent is given by id. The new value rests on `samples`. */
function change(path: string[], old: number | null, value: number, samples: Sample[]) {
  return { path, old, new: value, lanes: samples.length };
}

export type Change = ReturnType<typeof change>;

const OVERHEADS = ['round_overhead', 'handover_cost'] as const;
const overheadOf = ({ event }: Sample) => (event === 'step' ? 'handover_cost' : 'round_overhead');
const tasksOf = (sample: Sample) => (sample.event === 'launch' ? [] : sample.tasks);
const digits = (value: number) => Number(value.toPrecision(3));

/**
 * New settings from timed samples, or why there are none. Time alone cannot tell more tokens from slower tokens, so two
 * scales are kept as they are: the logged tasks' total of tokens, and the geometric mean of the agents' speeds.
 */
export function calibrationOf(samples: Sample[], settings: Settings) {
  const { token_estimates: estimates, token_unit: unit } = settings;
  const worked = samples.filter(({ event }) => event !== 'launch');
  if (worked.length < MIN_SAMPLES) return 'too-few';
  if (median(worked.map(({ seconds }) => seconds)) < MIN_SECONDS) return 'too-quick';

  const withKind = (kind: string) => worked.filter((each) => tasksOf(each).some((task) => task.complexity === kind));
  const byAgent = (id: string) => worked.filter(({ agent_id }) => agent_id === id);
  const withOverhead = (key: string) => samples.filter((sample) => overheadOf(sample) === key);
  // A task of a class counts as today's estimate, so that old logs stay valid when that changes.
  const unitsOf = (tasks: ReturnType<typeof tasksOf>) =>
    sum(tasks.map(({ complexity, tokens }) => (complexity === 'given' ? tokens : estimates[complexity].mean))) / unit;
  const kinds = COMPLEXITIES.filter((kind) => withKind(kind).length >= MIN_EACH);
  const seasoned = settings.agents.filter(({ id }) => byAgent(id).length >= MIN_EACH);
  const agents = seasoned.length > 1 ? seasoned : [];
  // An overhead shows only where it is timed alone, or with different amounts of work.
  const overheads = OVERHEADS.filter((key) => {
    const amounts = withOverhead(key).map((sample) => unitsOf(tasksOf(sample)));
    return Math.max(...amounts) >= 1.5 * Math.min(...amounts);
  });

  const partsOf = (sample: Sample): Part[] => {
    const key = overheadOf(sample);
    const speed = settings.agents.find(({ id }) => id === sample.agent_id)?.speed_factor ?? 1;
    const work = [...groupBy(tasksOf(sample), (task) => task.complexity)].map(([kind, tasks]) => ({
      size: unitsOf(tasks) / speed,
      factors: ['all', 'work', kind, `agent ${sample.agent_id}`],
    }));
    // An overhead to be learnt starts from its default, so that an old guess has no say.
    const size = Math.max(0.1, (overheads.includes(key) ? DEFAULTS : settings)[key]);
    return [{ size, factors: ['all', key] }, ...work];
  };
  const { factorOf, shareOf, outliers, spread } = fit(
    samples.map((sample) => ({ seconds: sample.seconds, parts: partsOf(sample) })),
    [
      ['all', 100],
      ...overheads.map((key): [string, number] => [key, 1]),
      ...[...kinds, ...agents.map(({ id }) => `agent ${id}`)].map((name): [string, number] => [name, 0.5]),
    ],
  );
  if (median(worked.map((sample) => shareOf('work', partsOf(sample)))) < MIN_WORK_SHARE) return 'unrelated';

  const tasks = worked.flatMap(tasksOf);
  const meanGrowth = sum(tasks.map((task) => unitsOf([task]) * factorOf(task.complexity))) / unitsOf(tasks);
  const meanDelay = Math.exp(sum(agents.map(({ id }) => Math.log(factorOf(`agent ${id}`)) / agents.length)));
  const inUnits = (key: (typeof OVERHEADS)[number]) =>
    Math.round((DEFAULTS[key] * factorOf(key)) / meanGrowth / meanDelay);
  if (overheads.some((key) => inUnits(key) > MAX_OVERHEAD)) return 'too-long';

  const tokensFor = (kind: Complexity) =>
    Math.max(1, Math.round((estimates[kind].mean * factorOf(kind)) / meanGrowth / unit)) * unit;
  const speedFor = (id: string, old: number) =>
    Math.min(100, Math.max(0.01, digits((old * meanDelay) / factorOf(`agent ${id}`))));
  const seconds = digits(factorOf('all') * meanGrowth * meanDelay);
  const changes = [
    ...kinds.map((kind) => change(['token_estimates', kind], estimates[kind].mean, tokensFor(kind), withKind(kind))),
    ...agents.map(({ id, speed_factor: old }) =>
      change(['agents', id, 'speed_factor'], old, speedFor(id, old), byAgent(id)),
    ),
    ...overheads.map((key) => change([key], settings[key], inUnits(key), withOverhead(key))),
    change(['seconds_per_unit'], settings.seconds_per_unit ?? null, seconds, worked),
  ];
  return { changes, outliers, spread };
}
