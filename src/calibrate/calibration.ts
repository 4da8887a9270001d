import * as v from 'valibot';
import { COMPLEXITIES, type Settings } from '../settings/schema.ts';
import { fit, type Sample } from './fit.ts';

export const MIN_LANES = 12;
/** A class of task or an agent gets a value of its own once it is in this many lanes. */
export const MIN_EACH = 5;
const MAX_LANES = 1000;

const laneEvent = v.object({
  event: v.literal('lane'),
  at: v.string(),
  whole: v.literal(true),
  agent_id: v.string(),
  seconds: v.pipe(v.number(), v.gtValue(0)),
  tasks: v.pipe(
    v.array(v.object({ complexity: v.picklist([...COMPLEXITIES, 'given']), tokens: v.number() })),
    v.nonEmpty(),
  ),
});

export interface Change {
  /** The setting, as its steps in a settings file; an agent is given by id. */
  path: string[];
  old: number | null;
  new: number;
  lanes: number;
}

/** The latest lanes that finished all their tasks at the first attempt. */
export function samplesOf(events: unknown[]): Sample[] {
  const lanes = events.filter((event) => v.is(laneEvent, event)).sort((a, b) => (a.at < b.at ? -1 : 1));
  return lanes.slice(-MAX_LANES).map(({ agent_id, seconds, tasks }) => {
    const amounts = new Map<string, number>();
    // Tasks of a class are counted, so that old logs stay valid when its estimate changes. Given efforts are summed.
    for (const { complexity, tokens } of tasks)
      amounts.set(complexity, (amounts.get(complexity) ?? 0) + (complexity === 'given' ? tokens : 1));
    return { agent: agent_id, seconds, amounts };
  });
}

/**
 * New settings from timed lanes. Time alone cannot tell more tokens from slower tokens, so two scales are kept as they
 * are: the logged tasks' total of tokens, and the geometric mean of the agents' speeds.
 */
export function calibrationOf(
  samples: Sample[],
  settings: Settings,
): { changes: Change[]; outliers: number; spread: number } {
  const { token_unit, token_estimates, round_overhead, agents } = settings;
  const lanesWith = (kind: string) => samples.filter(({ amounts }) => amounts.has(kind)).length;
  const lanesOf = (id: string) => samples.filter(({ agent }) => agent === id).length;
  const tokens = new Map<string, number>([
    ...COMPLEXITIES.map((kind) => [kind, token_estimates[kind].mean] as const),
    ['given', 1],
  ]);
  const speeds = new Map(agents.map((agent) => [agent.id, agent.speed_factor]));
  const kinds = COMPLEXITIES.filter((kind) => lanesWith(kind) >= MIN_EACH);
  const seasoned = agents.map(({ id }) => id).filter((id) => lanesOf(id) >= MIN_EACH);
  const timed = seasoned.length > 1 ? seasoned : [];
  const { model, outliers, spread } = fit(
    samples,
    { launch: Math.max(1, round_overhead) * token_unit, rates: tokens, speeds },
    kinds,
    timed,
  );

  const drift = Math.exp(
    timed.reduce((sum, id) => sum + Math.log(model.speeds.get(id)! / speeds.get(id)!), 0) / (timed.length || 1),
  );
  const total = (values: Map<string, number>) =>
    samples.reduce(
      (sum, { amounts }) => [...amounts].reduce((inner, [kind, amount]) => inner + amount * values.get(kind)!, sum),
      0,
    );
  const secondsPerToken = total(model.rates) / total(tokens);
  const secondsPerUnit = (secondsPerToken * token_unit) / drift;
  const digits = (value: number, precision: number) => Number(value.toPrecision(precision));
  const changes: Change[] = [
    ...kinds.map((kind) => ({
      path: ['token_estimates', kind],
      old: token_estimates[kind].mean,
      new: Math.max(1, Math.round(model.rates.get(kind)! / secondsPerToken / token_unit)) * token_unit,
      lanes: lanesWith(kind),
    })),
    ...timed.map((id) => ({
      path: ['agents', id, 'speed_factor'],
      old: speeds.get(id)!,
      new: Math.min(100, Math.max(0.01, digits(model.speeds.get(id)! / drift, 3))),
      lanes: lanesOf(id),
    })),
    {
      path: ['round_overhead'],
      old: round_overhead,
      new: Math.round(model.launch / secondsPerUnit),
      lanes: samples.length,
    },
    {
      path: ['seconds_per_unit'],
      old: settings.seconds_per_unit ?? null,
      new: digits(secondsPerUnit, 3),
      lanes: samples.length,
    },
  ];
  return { changes, outliers, spread };
}
