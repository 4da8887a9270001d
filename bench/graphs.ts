import { type Agent, type Problem, TIME_ALONE, type Weights } from '../src/solve/problem.ts';
import { type Random, seededRandom } from '../src/solve/random.ts';

/** Tasks in a topological order, with transitively reduced edges. */
export interface Graph {
  efforts: number[];
  predecessors: number[][];
}

const EFFORTS = [35, 35, 35, 35, 35, 35, 35, 35, 35, 35, 35, 35, 15, 15, 15, 15, 15, 20, 20, 60];

export function between(random: Random, least: number, most: number): number {
  return least + Math.floor(random() * (most - least + 1));
}

/** Collects tasks, and drops the edges that others imply. */
export class GraphBuilder implements Graph {
  readonly efforts: number[] = [];
  readonly predecessors: number[][] = [];
  private readonly ancestors: bigint[] = [];

  constructor(private readonly random: Random) {}

  add(needs: readonly number[], effort = EFFORTS[between(this.random, 0, EFFORTS.length - 1)]!): number {
    let implied = 0n;
    const direct: number[] = [];
    for (const task of needs.toSorted((a, b) => b - a)) {
      if ((implied >> BigInt(task)) & 1n) continue;
      direct.unshift(task);
      implied |= this.ancestors[task]! | (1n << BigInt(task));
    }
    this.ancestors.push(implied);
    this.predecessors.push(direct);
    return this.efforts.push(effort) - 1;
  }

  /** Adds a phase in list order, with runs of parallel tasks in it. Returns its last tasks. */
  addPhase(size: number, needs: number[], longestRun: number): number[] {
    let last = needs;
    for (let left = size; left > 0; left -= last.length) {
      const run = this.random() < 0.6 ? 1 : between(this.random, 2, longestRun);
      const before = last;
      last = Array.from({ length: Math.min(run, left) }, () => this.add(before));
    }
    return last;
  }

  get graph(): Graph {
    return { efforts: this.efforts, predecessors: this.predecessors };
  }
}

/** Like task lists under cautious ordering: setup, a few stories side by side and polish, over and over. */
export function narrowGraph(size: number, seed: number): Graph {
  const random = seededRandom(seed);
  const builder = new GraphBuilder(random);
  let last: number[] = [];
  while (builder.efforts.length < size) {
    const feature = Math.min(size - builder.efforts.length, between(random, 40, 90));
    const stories = between(random, 2, 4);
    const story = Math.floor((feature * 0.6) / stories);
    const setup = Math.floor(feature * 0.25);
    const foundation = builder.addPhase(setup, last, 5);
    const ends = Array.from({ length: stories }, () => builder.addPhase(story, foundation, 4)).flat();
    last = builder.addPhase(feature - setup - story * stories, ends, 4);
  }
  return builder.graph;
}

/** Like a reviewed task list: a task needs a few recent tasks and perhaps a shared one, and the last needs all. */
export function wideGraph(size: number, seed: number): Graph {
  const random = seededRandom(seed);
  const builder = new GraphBuilder(random);
  for (let task = 0; task < size - 1; task++) {
    const recent = () => between(random, Math.max(0, task - 12), task - 1);
    const shared = () => between(random, 0, Math.floor((task - 1) / 4));
    const needs = task === 0 ? [] : [random() < 0.6 ? shared() : recent()];
    while (task > 0 && needs.length < 4 && random() < 0.5) needs.push(recent());
    builder.add(needs);
  }
  if (size > 0) builder.add([...builder.efforts.keys()]);
  return builder.graph;
}

/** Long parallel runs, each waiting for the whole of the one before, beside one task that keeps them in one block. */
export function denseGraph(size: number, seed: number): Graph {
  const random = seededRandom(seed);
  const run = Math.ceil(size / 10);
  const tasks = Array.from({ length: size }, (_, task) => task);
  const before = (task: number) => tasks.slice(Math.max(0, task - (task % run) - run), task - (task % run));
  return {
    efforts: tasks.map(() => EFFORTS[between(random, 0, EFFORTS.length - 1)]!),
    predecessors: tasks.map((task) => (task === size - 1 ? [] : before(task))),
  };
}

export function workerProblem(graph: Graph, workers = 3, roundOverhead = 10, maxTasks = Infinity): Problem {
  const agent: Agent = { durations: graph.efforts, maxTasks, maxTokens: Infinity, pricePerToken: 0 };
  return {
    predecessors: graph.predecessors,
    tokens: graph.efforts.map((effort) => effort * 100),
    agents: Array.from({ length: workers }, () => agent),
    roundOverhead,
    weights: TIME_ALONE,
  };
}

/** Agents that differ in speed, price, caps and skills. The first can take any task. */
export function portfolioProblem(graph: Graph, agents: number, weights: Weights, seed: number): Problem {
  const random = seededRandom(seed);
  const skills = graph.efforts.map(() => between(random, 0, 3));
  const agent = (_: unknown, index: number): Agent => {
    const speed = between(random, 3, 8) / 5;
    const lacks = index === 0 ? -1 : between(random, 0, 4);
    return {
      durations: graph.efforts.map((effort, task) => (skills[task] === lacks ? Infinity : Math.ceil(effort / speed))),
      maxTasks: between(random, 4, 12),
      maxTokens: between(random, 16, 40) * 1000,
      pricePerToken: between(random, 1, 30) / 1e6,
    };
  };
  return { ...workerProblem(graph), agents: Array.from({ length: agents }, agent), weights };
}

/** The same problem with hand-overs, and with the default cap on a launch where an agent has none. */
export function withHandovers(problem: Problem, cost = 10, cap = 40): Problem {
  const agents = problem.agents.map((agent) => (agent.maxTasks < Infinity ? agent : { ...agent, maxTasks: cap }));
  return { ...problem, agents, handovers: { cost } };
}
