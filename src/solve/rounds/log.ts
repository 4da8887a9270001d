import { count, figure } from '../log-words.ts';
import type { Block } from './blocks.ts';
import { bestRoute } from './route.ts';
import type { Method, Subproblem } from './subproblem.ts';

const SOURCES: Record<Method, string> = {
  counting: 'a counting bound',
  neighbour: 'the bound of a related problem',
  search: 'the exact search',
  'load model': "GLPK's load model",
};

/** One line for each block of the best plan that left any choice, and one for all the others. */
export function blockLines(blocks: Block[]): string[] {
  const weakest = bestRoute(blocks, ({ bound, proved }) => [bound, proved ? 0 : 1, 0, 0], true).variants;
  const lines = bestRoute(blocks, ({ best }) => best.score).variants.flatMap(({ subproblem }, index) => {
    const { start, end, serial } = blocks[index]!;
    const open = subproblem.proved && !weakest[index]!.subproblem.proved;
    const doubt = open ? ' A faster plan that joins its neighbours in another way is not ruled out.' : '';
    if (serial && subproblem.settled && !subproblem.pathModel) return [];
    return [`Block ${index + 1} of ${blocks.length}, ${count(end - start, 'task')}: ${findings(subproblem)}${doubt}`];
  });
  const chains = blocks.length - lines.length;
  return chains > 0 ? [...lines, `${count(chains, 'block')} of ${blocks.length}: a chain, best in one lane.`] : lines;
}

/** What is known of one subproblem, and who found it out. */
export function findings(subproblem: Subproblem): string {
  const { model, best, bound, proved, method, settled, pathModel } = subproblem;
  const value = `${model.goal.traded ? 'value' : 'time'} ${figure(best.score[0])}`;
  const solved = pathModel && `${count(pathModel.sets, 'set')} of finished tasks, ${count(pathModel.rounds, 'round')}`;
  const facts = [
    `the search found ${value}`,
    `${SOURCES[method]} proved ${proved ? 'it' : `at least ${figure(bound)}`}`,
  ];
  if (solved) facts.push(`GLPK chose among the plans that tie (${solved})`);
  else if (proved) facts.push(settled ? 'it takes one launch' : 'the tie-breaks are not proved');
  return `${facts.join('; ')}.`;
}
