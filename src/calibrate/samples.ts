import * as v from 'valibot';
import { COMPLEXITIES } from '../settings/schema.ts';

const MAX_SAMPLES = 1000;

const timed = { at: v.string(), agent_id: v.string(), seconds: v.pipe(v.number(), v.finite(), v.gtValue(0)) };
const task = v.object({
  complexity: v.picklist([...COMPLEXITIES, 'given']),
  tokens: v.pipe(v.number(), v.finite(), v.minValue(0)),
});
const sample = v.union([
  v.object({ event: v.literal('launch'), ...timed }),
  v.object({
    event: v.picklist(['step', 'lane']),
    ...timed,
    whole: v.literal(true),
    tasks: v.pipe(v.array(task), v.nonEmpty()),
  }),
]);

/** One timed stretch of a lane's life: its launch, one of its steps, or all of it if it answered with a report file. */
export type Sample = v.InferOutput<typeof sample>;

/** The latest launches, and the latest steps and lanes that finished all their tasks at the first attempt. */
export function samplesOf(events: unknown[]): Sample[] {
  const usable = events.filter((event) => v.is(sample, event));
  return usable.sort((a, b) => (a.at < b.at ? -1 : 1)).slice(-MAX_SAMPLES);
}
