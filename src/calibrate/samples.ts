import * as v from 'valibot';
import { COMPLEXITIES } from '../settings/schema.ts';

const MAX_SAMPLES = 1000;

/** One timed stretch of a lane's life: its launch, one of its steps, or all of it if it answered with a report file. */
export interface Sample {
  event: 'launch' | 'step' | 'lane';
  agent: string;
  seconds: number;
  /** By class of task. */
  amounts: Map<string, number>;
}

const timed = { at: v.string(), agent_id: v.string(), seconds: v.pipe(v.number(), v.finite(), v.gtValue(0)) };
const task = v.object({
  complexity: v.picklist([...COMPLEXITIES, 'given']),
  tokens: v.pipe(v.number(), v.finite(), v.minValue(0)),
});
const timedEvent = v.union([
  v.object({ event: v.literal('launch'), ...timed }),
  v.object({
    event: v.picklist(['step', 'lane']),
    ...timed,
    whole: v.literal(true),
    tasks: v.pipe(v.array(task), v.nonEmpty()),
  }),
]);

/** The latest launches, and the latest steps and lanes that finished all their tasks at the first attempt. */
export function samplesOf(events: unknown[]): Sample[] {
  const usable = events.filter((event) => v.is(timedEvent, event)).sort((a, b) => (a.at < b.at ? -1 : 1));
  return usable.slice(-MAX_SAMPLES).map((each) => {
    const amounts = new Map<string, number>();
    // Tasks of a class are counted, so that old logs stay valid when its estimate changes. Given efforts are summed.
    for (const { complexity, tokens } of each.event === 'launch' ? [] : each.tasks)
      amounts.set(complexity, (amounts.get(complexity) ?? 0) + (complexity === 'given' ? tokens : 1));
    return { event: each.event, agent: each.agent_id, seconds: each.seconds, amounts };
  });
}
