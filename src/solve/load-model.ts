import type { Glpk, Row } from './glpk.ts';
import type { Model } from './model.ts';

const MAX_COLUMNS = 1500;
const [TIME, ROUNDS, HEAVIEST] = [0, 1, 2];

/**
 * A bound on the value by GLPK, for agents that differ. Edges are forgotten and tasks may be shared out in fractions,
 * but each agent's load, with the overhead of the rounds that its caps force, fits in a time of at least `leastTime`.
 */
export function loadBound(glpk: Glpk, model: Model, leastTime: number): number | undefined {
  const { workers, weights } = model;
  const { tokens } = model.problem;
  const overhead = model.roundPrice + model.stagePrice;
  const shapes = new Map<string, { task: number; count: number }>();
  for (const task of model.tasks) {
    const key = `${tokens[task]} ${workers.map((worker) => worker.durations[task])}`;
    shapes.set(key, { task, count: (shapes.get(key)?.count ?? 0) + 1 });
  }
  if (shapes.size * workers.length > MAX_COLUMNS) return undefined;

  const atLeast = (value: number, ...terms: Row['terms']): Row => ({ terms, relation: '>=', value });
  const costs = [weights.time, 0, weights.heaviest];
  const limits = workers.map(() => ({
    time: atLeast(0, [TIME, 1], [ROUNDS, -overhead]),
    load: atLeast(0, [HEAVIEST, 1]),
    tasks: atLeast(0, [ROUNDS, 1]),
    tokens: atLeast(0, [ROUNDS, 1]),
  }));
  const rows = [atLeast(leastTime, [TIME, 1]), atLeast(1, [ROUNDS, 1]), ...limits.flatMap(Object.values<Row>)];
  for (const { task, count } of shapes.values()) {
    const shared: Row = { terms: [], relation: '=', value: count };
    rows.push(shared);
    workers.forEach(({ durations, maxTasks, maxTokens, pricePerToken }, agent) => {
      if (durations[task] === Infinity) return;
      const column = costs.push(weights.cost * tokens[task]! * pricePerToken) - 1;
      const limit = limits[agent]!;
      shared.terms.push([column, 1]);
      limit.time.terms.push([column, -durations[task]!]);
      limit.load.terms.push([column, -durations[task]!]);
      limit.tasks.terms.push([column, -1 / maxTasks]);
      limit.tokens.terms.push([column, -tokens[task]! / (maxTokens || 1)]);
    });
  }
  return glpk.minimise({ costs, rows })?.value;
}
