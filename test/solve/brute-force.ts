import type { Lane, Problem, Solution } from '../../src/solve/problem.ts';

/** A plan so far. `used` has each agent's tasks and tokens in the last round. */
interface Totals {
  time: number;
  cost: number;
  loads: number[];
  used: [tasks: number, tokens: number][];
}

/** The plan with one more stage; undefined if that breaks a cap. */
function extended(problem: Problem, totals: Totals, lanes: Lane[], opensRound: boolean): Totals | undefined {
  const loads = [...totals.loads];
  const used = totals.used.map((own): [number, number] => (opensRound ? [0, 0] : [...own]));
  let { cost } = totals;
  let longest = 0;
  for (const { agent, tasks } of lanes) {
    const { durations, pricePerToken, maxTasks, maxTokens } = problem.agents[agent]!;
    const length = tasks.reduce((total, task) => total + durations[task]!, 0);
    const tokens = tasks.reduce((total, task) => total + problem.tokens[task]!, 0);
    const own = used[agent]!;
    if (maxTasks < Infinity) own[0] += tasks.length;
    if (maxTokens < Infinity) own[1] += tokens;
    if (own[0] > maxTasks || own[1] > maxTokens) return undefined;
    cost += tokens * pricePerToken;
    loads[agent]! += length;
    longest = Math.max(longest, length);
  }
  const prices = (opensRound ? problem.roundOverhead : 0) + (problem.handovers?.cost ?? 0);
  return { time: totals.time + longest + prices, cost, loads, used };
}

function valueFrom({ weights }: Problem, { time, cost, loads }: Omit<Totals, 'used'>): number {
  return weights.time * time + weights.cost * cost + weights.heaviest * Math.max(...loads);
}

export function valueOfPlan(problem: Problem, { rounds, time }: Solution): number {
  const loads = problem.agents.map(() => 0);
  let cost = 0;
  for (const { agent, tasks } of rounds.flat()) {
    for (const task of tasks) {
      loads[agent]! += problem.agents[agent]!.durations[task]!;
      cost += problem.tokens[task]! * problem.agents[agent]!.pricePerToken;
    }
  }
  return valueFrom(problem, { time, cost, loads });
}

/** Every stage that can follow the finished tasks: each other task goes to some agent's lane, or waits. */
function everyStage(problem: Problem, finished: number, visit: (lanes: Lane[], finished: number) => void): void {
  const lanes: Lane[] = problem.agents.map((_, agent) => ({ agent, tasks: [] }));
  const place = (task: number, after: number): void => {
    if (task === problem.predecessors.length) {
      const used = lanes.filter((lane) => lane.tasks.length > 0);
      if (used.length > 0) visit(used, after);
      return;
    }
    place(task + 1, after);
    if (finished & (1 << task)) return;
    for (const { agent, tasks } of lanes) {
      if (problem.agents[agent]!.durations[task] === Infinity) continue;
      if (!problem.predecessors[task]!.every((other) => finished & (1 << other) || tasks.includes(other))) continue;
      tasks.push(task);
      place(task + 1, after | (1 << task));
      tasks.pop();
    }
  };
  place(0, finished);
}

/** The least value of any plan, straight from the model: no bounds, no symmetry and no blocks. */
export function bruteForce(problem: Problem): number {
  const { agents, handovers, weights } = problem;
  const all = 2 ** problem.predecessors.length - 1;
  // Of two ways to finish the same tasks the better one stays, unless they differ in something that counts later.
  const ways = Array.from({ length: all + 1 }, () => new Map<string, Totals>());
  ways[0]!.set('', { time: 0, cost: 0, loads: agents.map(() => 0), used: agents.map(() => [0, 0]) });
  for (let finished = 0; finished < all; finished++) {
    if (ways[finished]!.size === 0) continue;
    everyStage(problem, finished, (lanes, after) => {
      for (const before of ways[finished]!.values()) {
        for (const opensRound of handovers && finished ? [true, false] : [true]) {
          const totals = extended(problem, before, lanes, opensRound);
          if (!totals) continue;
          const key = `${weights.heaviest > 0 && totals.loads} ${handovers && totals.used}`;
          const rival = ways[after]!.get(key);
          if (!rival || valueFrom(problem, totals) < valueFrom(problem, rival)) ways[after]!.set(key, totals);
        }
      }
    });
  }
  return Math.min(...[...ways[all]!.values()].map((totals) => valueFrom(problem, totals)));
}
