import type { Lane, Problem } from '../../src/solve/problem.ts';

/** The objective's value, the first tie-break (cost or time), launches, and Σ lanes × the longest lane. */
export type Ranking = [number, number, number, number];

interface Totals {
  time: number;
  cost: number;
  launches: number;
  held: number;
  loads: number[];
}

function extended(problem: Problem, totals: Totals, lanes: Lane[]): Totals {
  const loads = [...totals.loads];
  let { cost } = totals;
  let longest = 0;
  for (const { agent, tasks } of lanes) {
    const { durations, pricePer1kTokens } = problem.agents[agent]!;
    const length = tasks.reduce((total, task) => total + durations[task]!, 0);
    for (const task of tasks) cost += (problem.tokens[task]! / 1000) * pricePer1kTokens;
    loads[agent]! += length;
    longest = Math.max(longest, length);
  }
  const time = totals.time + longest + problem.roundOverhead;
  return { time, cost, launches: totals.launches + lanes.length, held: totals.held + lanes.length * longest, loads };
}

function nothing(problem: Problem): Totals {
  return { time: 0, cost: 0, launches: 0, held: 0, loads: problem.agents.map(() => 0) };
}

function rankingOf({ objective }: Problem, { time, cost, launches, held, loads }: Totals): Ranking {
  if (objective.kind === 'weighted')
    return [objective.makespanWeight * time + Math.max(...loads), time, launches, held];
  if (objective.kind === 'lexicographic') return [time, time, launches, held];
  return [time + objective.costWeight * cost, objective.costWeight > 0 ? time : cost, launches, held];
}

export function rankPlan(problem: Problem, rounds: Lane[][]): Ranking {
  return rankingOf(
    problem,
    rounds.reduce((totals, lanes) => extended(problem, totals, lanes), nothing(problem)),
  );
}

export function compareRankings(a: Ranking, b: Ranking): number {
  return a.map((value, level) => value - b[level]!).find((difference) => Math.abs(difference) > 1e-7) ?? 0;
}

/** Every round that can follow the finished tasks: each other task goes to some agent's lane, or waits. */
function everyRound(problem: Problem, finished: number, visit: (lanes: Lane[], finished: number) => void): void {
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
      const { durations, maxTasks, maxTokens } = problem.agents[agent]!;
      const tokens = [...tasks, task].reduce((total, other) => total + problem.tokens[other]!, 0);
      if (durations[task] === null || tasks.length >= maxTasks || tokens > maxTokens) continue;
      if (!problem.predecessors[task]!.every((other) => finished & (1 << other) || tasks.includes(other))) continue;
      tasks.push(task);
      place(task + 1, after | (1 << task));
      tasks.pop();
    }
  };
  place(0, finished);
}

/** The best ranking over all plans, straight from the model: no bounds, no symmetry and no blocks. */
export function bruteForce(problem: Problem): Ranking {
  const all = 2 ** problem.predecessors.length - 1;
  // Of two ways to finish the same tasks the better one stays, unless they load the agents differently and that counts.
  const ways = Array.from({ length: all + 1 }, () => new Map<string, Totals>());
  ways[0]!.set('', nothing(problem));
  for (let finished = 0; finished < all; finished++) {
    if (ways[finished]!.size === 0) continue;
    everyRound(problem, finished, (lanes, after) => {
      for (const before of ways[finished]!.values()) {
        const totals = extended(problem, before, lanes);
        const key = problem.objective.kind === 'weighted' ? totals.loads.join() : '';
        const rival = ways[after]!.get(key);
        if (!rival || compareRankings(rankingOf(problem, totals), rankingOf(problem, rival)) < 0) {
          ways[after]!.set(key, totals);
        }
      }
    });
  }
  return [...ways[all]!.values()].map((totals) => rankingOf(problem, totals)).sort(compareRankings)[0]!;
}
