import type { Problem } from '../problem.ts';
import { mapDurations, type Workforce, workforceOf } from '../workforce.ts';

/** A problem of plain rounds, or a block of one, with everything that the search derives from it once. */
export interface Model extends Workforce {
  predecessors: Problem['predecessors'];
  successors: number[][];
}

export function buildModel(source: Problem): Model {
  const { predecessors } = source;
  const successors: number[][] = predecessors.map(() => []);
  predecessors.forEach((list, task) => {
    for (const predecessor of list) successors[predecessor]!.push(task);
  });
  return { ...workforceOf(source), predecessors, successors };
}

/** The same problem with every edge turned round and task t renamed size - 1 - t. Its plans are ours, backwards. */
export function mirrorModel(model: Model): Model {
  const last = model.size - 1;
  return buildModel({
    ...model.source,
    predecessors: model.successors.map((tasks) => tasks.map((task) => last - task)).reverse(),
    tokens: model.source.tokens.toReversed(),
    agents: mapDurations(model.source.agents, (durations) => durations.toReversed()),
  });
}
