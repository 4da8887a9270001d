import { between, GraphBuilder, workerProblem } from '../../bench/graphs.ts';
import { type Agent, type Problem, TIME_ALONE, type Weights } from '../../src/solve/problem.ts';
import { type Random, seededRandom } from '../../src/solve/random.ts';

function pick<T>(random: Random, choices: readonly T[]): T {
  return choices[between(random, 0, choices.length - 1)]!;
}

/** Random edges, or layers that make cuts and interchangeable tasks, or a blend. */
function smallGraph(random: Random, size: number) {
  const builder = new GraphBuilder(random);
  const efforts = pick(random, [[15, 20, 35, 35, 60], [35], [15, 35], [1, 2, 3], [1, 4, 7, 9, 13, 22, 40, 997]]);
  const density = pick(random, [0.05, 0.15, 0.3, 0.5]);
  const layered = pick(random, [0, 0, 0.8, 1]);
  let layerStart = 0;
  for (let task = 0; task < size; task++) {
    if (random() < 0.4) layerStart = task;
    const chance = (other: number) => (layered === 0 ? density : other < layerStart ? layered : density / 2);
    const needs = [...builder.efforts.keys()].filter((other) => random() < chance(other));
    builder.add(needs, pick(random, efforts));
  }
  return builder.graph;
}

/** One to five identical workers, with or without an overhead and a cap. */
export function smallWorkerProblem(seed: number, maxSize: number): Problem {
  const random = seededRandom(seed);
  const workers = pick(random, [1, 2, 2, 3, 3, 3, 4, 5]);
  const graph = smallGraph(random, between(random, Math.ceil(maxSize / 3), maxSize - Math.max(0, workers - 3)));
  const cap = pick(random, [Infinity, Infinity, Infinity, Infinity, 1, 2, 3, 4]);
  return workerProblem(graph, workers, pick(random, [0, 0, 1, 7, 10, 10, 10, 50]), cap);
}

export const OBJECTIVES: Weights[] = [
  TIME_ALONE,
  { time: 1, cost: 2.5, heaviest: 0 },
  { time: 1, cost: 40, heaviest: 0 },
  { time: 100, cost: 0, heaviest: 1 },
  { time: 1, cost: 0, heaviest: 1 },
  { time: 0.3, cost: 0, heaviest: 1 },
  { time: 0, cost: 0, heaviest: 1 },
];

/** Up to four agents, some perhaps alike, with skills, speeds, prices and both caps. */
export function smallPortfolio(seed: number, maxSize: number, weights: Weights): Problem {
  const random = seededRandom(seed);
  const count = pick(random, [1, 2, 2, 3, 3, 4]);
  const graph = smallGraph(random, between(random, 2, maxSize - (weights.heaviest > 0 ? count - 1 : 0)));
  const agents: Agent[] = [];
  for (let index = 0; index < count; index++) {
    const speed = pick(random, [0.5, 1, 1, 1.3, 2]);
    const skilled = index === 0 ? 1 : pick(random, [1, 0.7, 0.4]);
    const agent = {
      durations: graph.efforts.map((effort) => (random() < skilled ? Math.ceil(effort / speed) : Infinity)),
      maxTasks: pick(random, [Infinity, Infinity, 1, 2, 3]),
      maxTokens: pick(random, [Infinity, Infinity, 100 * Math.max(...graph.efforts) * (index === 0 ? 1.5 : 0.8)]),
      pricePerToken: pick(random, [0, 0.003, 0.25, 1, 3]) / 1000,
    };
    agent.durations = agent.durations.map((time, task) =>
      100 * graph.efforts[task]! > agent.maxTokens ? Infinity : time,
    );
    agents.push(index > 0 && random() < 0.25 ? pick(random, agents) : agent);
  }
  return { ...workerProblem(graph, 1, pick(random, [0, 3, 10, 50])), agents, weights };
}

/** Workers or a portfolio under some objective, half of them with hand-overs. */
export function smallProblem(seed: number, maxSize: number): Problem {
  const random = seededRandom(-seed);
  const handovers = pick(random, [undefined, { cost: pick(random, [0, 3, 10, 60]) }]);
  const size = handovers ? maxSize - 1 : maxSize;
  const isPortfolio = random() < 0.5;
  const problem = isPortfolio
    ? smallPortfolio(seed, size - 2, pick(random, OBJECTIVES))
    : smallWorkerProblem(seed, size);
  return { ...problem, handovers };
}
