import { COMPLEXITIES, DEFAULTS, type Settings } from '../settings/schema.ts';
import { sum } from '../solve/numbers.ts';
import { fit, type Knob, type Model, OVERHEADS, type Overhead, overheadOf, predict, workOf } from './fit.ts';
import { median } from './least-squares.ts';
import type { Sample } from './samples.ts';

export const MIN_SAMPLES = 12;
/** A class of task or an agent gets a value of its own once it is in this many samples. */
const MIN_EACH = 5;
/** Typical times below this come from scripts, or from reports written after the work. */
export const MIN_SECONDS = 10;
/** If the tasks explain less of the time than this, a unit comes out near 0 s, and overheads in units become huge. */
const MIN_WORK_SHARE = 0.15;
export const MAX_OVERHEAD = 2000;

export interface Change {
  /** The setting, as its steps in a settings file; an agent is given by id. */
  path: string[];
  old: number | null;
  new: number;
  /** The samples that it rests on. */
  lanes: number;
}

export interface Calibration {
  changes: Change[];
  outliers: number;
  spread: number;
}

export type Declined = 'too-few' | 'too-quick' | 'unrelated' | 'too-long';

const digits = (value: number) => Number(value.toPrecision(3));

/** The settings as a model in tokens. Overheads to be learnt start from the defaults, so an old guess has no say. */
function modelOf(settings: Settings, learnt: readonly Overhead[]): Model {
  const units = (key: Overhead) => Math.max(0.1, (learnt.includes(key) ? DEFAULTS : settings)[key]);
  return {
    overheads: new Map(OVERHEADS.map((key) => [key, units(key) * settings.token_unit])),
    rates: new Map([...COMPLEXITIES.map((kind) => [kind, settings.token_estimates[kind].mean] as const), ['given', 1]]),
    speeds: new Map(settings.agents.map((agent) => [agent.id, agent.speed_factor])),
  };
}

/**
 * New settings from timed samples, or why there are none. Time alone cannot tell more tokens from slower tokens, so two
 * scales are kept as they are: the logged tasks' total of tokens, and the geometric mean of the agents' speeds.
 */
export function calibrationOf(samples: Sample[], settings: Settings): Calibration | Declined {
  const worked = samples.filter(({ event }) => event !== 'launch');
  if (worked.length < MIN_SAMPLES) return 'too-few';
  if (median(worked.map(({ seconds }) => seconds)) < MIN_SECONDS) return 'too-quick';

  const withKind = (kind: string) => worked.filter(({ amounts }) => amounts.has(kind)).length;
  const byAgent = (id: string) => worked.filter(({ agent }) => agent === id).length;
  const kinds = COMPLEXITIES.filter((kind) => withKind(kind) >= MIN_EACH);
  const seasoned = settings.agents.map(({ id }) => id).filter((id) => byAgent(id) >= MIN_EACH);
  const timed = seasoned.length > 1 ? seasoned : [];
  const fitWith = (learnt: readonly Overhead[]) =>
    fit(samples, modelOf(settings, learnt), [
      ...learnt.map((key): Knob => ['overheads', key]),
      ...kinds.map((kind): Knob => ['rates', kind]),
      ...timed.map((id): Knob => ['speeds', id]),
    ]);
  const first = fitWith(OVERHEADS);
  const share = median(worked.map((sample) => workOf(first.model, sample) / predict(first.model, sample)));
  if (share < MIN_WORK_SHARE) return 'unrelated';
  const overheads = OVERHEADS.filter(
    (key) => !first.untold.some(([part, name]) => part === 'overheads' && name === key),
  );
  const { model, outliers, spread } = fitWith(overheads);

  const { token_unit } = settings;
  const now = modelOf(settings, []);
  const drift = Math.exp(
    sum(timed.map((id) => Math.log(model.speeds.get(id)! / now.speeds.get(id)!))) / (timed.length || 1),
  );
  const total = ({ rates }: Model) => sum(worked.map((each) => workOf({ ...now, rates, speeds: new Map() }, each)));
  const secondsPerToken = total(model) / total(now);
  const secondsPerUnit = (secondsPerToken * token_unit) / drift;
  const inUnits = (key: Overhead) => Math.round(model.overheads.get(key)! / secondsPerUnit);
  if (overheads.some((key) => inUnits(key) > MAX_OVERHEAD)) return 'too-long';

  const changes: Change[] = [
    ...kinds.map((kind) => ({
      path: ['token_estimates', kind],
      old: now.rates.get(kind)!,
      new: Math.max(1, Math.round(model.rates.get(kind)! / secondsPerToken / token_unit)) * token_unit,
      lanes: withKind(kind),
    })),
    ...timed.map((id) => ({
      path: ['agents', id, 'speed_factor'],
      old: now.speeds.get(id)!,
      new: Math.min(100, Math.max(0.01, digits(model.speeds.get(id)! / drift))),
      lanes: byAgent(id),
    })),
    ...overheads.map((key) => ({
      path: [key],
      old: settings[key],
      new: inUnits(key),
      lanes: samples.filter((sample) => overheadOf(sample) === key).length,
    })),
    {
      path: ['seconds_per_unit'],
      old: settings.seconds_per_unit ?? null,
      new: digits(secondsPerUnit),
      lanes: worked.length,
    },
  ];
  return { changes, outliers, spread };
}
