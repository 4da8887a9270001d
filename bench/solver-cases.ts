import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Refusal } from '../src/diagnostic.ts';
import { problemOf, workloadOf } from '../src/plan/workload.ts';
import { readTaskList } from '../src/read/task-list.ts';
import { noReview } from '../src/review/review.ts';
import { combine } from '../src/settings/layers.ts';
import { type Problem, TIME_ALONE, type Weights } from '../src/solve/problem.ts';
import { denseGraph, GraphBuilder, narrowGraph, portfolioProblem, wideGraph, workerProblem } from './graphs.ts';

export type Case = [name: string, problem: Problem];

const OBJECTIVES: Weights[] = [
  TIME_ALONE,
  { time: 100, cost: 0, heaviest: 1 },
  TIME_ALONE,
  { time: 1, cost: 50, heaviest: 0 },
];

/** Thirty graphs of 20 to 78 tasks. */
function ordinary(generate: typeof narrowGraph, workers = 3, maxTasks = Infinity): Case[] {
  return Array.from({ length: 30 }, (_, seed) => [
    `seed ${seed}`,
    workerProblem(generate(20 + 2 * seed, seed), workers, 10, maxTasks),
  ]);
}

export const SUITES: Record<string, () => Case[]> = {
  narrow: () => ordinary(narrowGraph),
  wide: () => ordinary(wideGraph),
  capped: () => ordinary(narrowGraph, 3, 4),
  crowd: () => ordinary(wideGraph, 8),
  large: () =>
    [narrowGraph, wideGraph, denseGraph].flatMap((generate) =>
      [400, 4000].map((size): Case => [generate.name, workerProblem(generate(size, 1))]),
    ),
  portfolio: () =>
    [narrowGraph, wideGraph].flatMap((generate) =>
      OBJECTIVES.map(
        (objective): Case => [
          `${generate.name} ${Object.values(objective).join(' ')}`,
          portfolioProblem(generate(100, 1), 5, objective, 1),
        ],
      ),
    ),
};

/** The graphs of a JSON file, a task list, or a folder of those. */
export function casesAt(path: string): Case[] {
  if (statSync(path).isDirectory())
    return readdirSync(path)
      .sort()
      .flatMap((name) => casesAt(join(path, name)));
  if (path.endsWith('.md')) return listCase(path);
  return path.endsWith('.json') ? JSON.parse(readFileSync(path, 'utf8')).map(storedCase) : [];
}

/** Each edge is a pair of positions in `effort`, the earlier task first. */
function storedCase(stored: { name: string; workers?: number; effort: number[]; edges: [number, number][] }): Case {
  const builder = new GraphBuilder(() => 0);
  const numbers = new Map<number, number>();
  const add = (task: number): number => {
    if (!numbers.has(task)) {
      const needs = stored.edges.filter(([, to]) => to === task).map(([from]) => add(from));
      numbers.set(task, builder.add(needs, stored.effort[task]));
    }
    return numbers.get(task)!;
  };
  for (const task of stored.effort.keys()) add(task);
  return [stored.name, workerProblem(builder.graph, stored.workers)];
}

/** The list with its boxes cleared and no review. One that `plan` refuses is left out. */
function listCase(file: string): Case[] {
  try {
    const list = readTaskList(readFileSync(file, 'utf8').replace(/\[x\]/gi, '[ ]'), file);
    const workload = workloadOf({ list, review: noReview(), settings: combine([]).settings });
    return workload.open.length > 0 ? [[basename(file), problemOf(workload, workload.open)]] : [];
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}
