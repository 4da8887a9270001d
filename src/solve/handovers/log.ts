import { count, figure } from '../log-words.ts';
import type { Part } from './part.ts';
import type { Search } from './search.ts';

/** For each block and for the whole: the best plan, the bound, and which method was the last to improve each. */
export function searchLines({ blocks, parts, whole }: Search): string[] {
  const lines = blocks.map(({ start, end, model }, index) => {
    return `Block ${index + 1} of ${blocks.length}, ${count(end - start, 'task')}: ${findings(parts.get(model)!, 'span')}`;
  });
  return [...lines, `All tasks together: ${findings(whole, whole.model.goal.traded ? 'value' : 'time')}`];
}

function findings({ foundBy, value, provedBy, proved, bound }: Part, noun: string): string {
  return `${foundBy} found ${noun} ${figure(value)}; ${provedBy} proved ${proved ? 'it' : `at least ${figure(bound)}`}.`;
}
