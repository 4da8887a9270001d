// Times the solver alone, in process: npx tsx bench/solver.ts [--verbose] [suite or problems.json ...]
// A JSON file holds a list of { name, efforts, predecessors, workers?, overhead?, maxTasks? }.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { planFaults } from '../src/solve/check.ts';
import type { Objective, Problem } from '../src/solve/problem.ts';
import { quickTime } from '../src/solve/quick.ts';
import { solve } from '../src/solve/solve.ts';
import { denseGraph, type Graph, narrowGraph, portfolioProblem, wideGraph, workerProblem } from './graphs.ts';

type Case = [name: string, problem: Problem];

const OBJECTIVES: Objective[] = [
  { kind: 'lexicographic' },
  { kind: 'weighted', makespanWeight: 100 },
  { kind: 'cost_aware', costWeight: 0 },
  { kind: 'cost_aware', costWeight: 50 },
];

/** Thirty graphs of 20 to 78 tasks. */
function ordinary(generate: typeof narrowGraph, workers = 3, maxTasks = Infinity): Case[] {
  return Array.from({ length: 30 }, (_, seed) => [
    `seed ${seed}`,
    workerProblem(generate(20 + 2 * seed, seed), workers, 10, maxTasks),
  ]);
}

const SUITES: Record<string, () => Case[]> = {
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

function casesIn(file: string): Case[] {
  type Stored = Graph & { name: string; workers?: number; overhead?: number; maxTasks?: number };
  const stored: Stored[] = JSON.parse(readFileSync(file, 'utf8'));
  return stored.map((one) => [one.name, workerProblem(one, one.workers, one.overhead, one.maxTasks)]);
}

async function measure(problem: Problem, steps: number | undefined) {
  const start = process.cpuUsage();
  const solution = await solve(problem, { steps });
  const { user, system } = process.cpuUsage(start);
  const faults = [...planFaults(problem, solution), ...solution.warnings.map(({ message }) => message)];
  if (faults.length > 0) throw new Error(faults.join('; '));
  const { value, lowerBound } = solution.objective ?? { value: solution.time, lowerBound: solution.lowerBound };
  const quick = quickTime(problem) / solution.time;
  return {
    value,
    lowerBound,
    gap: value / lowerBound,
    ms: (user + system) / 1000,
    quick,
    launches: solution.rounds.flat().length,
    log: solution.log,
  };
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { verbose: { type: 'boolean' }, steps: { type: 'string' } },
});
for (const suite of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
  const rows: Awaited<ReturnType<typeof measure>>[] = [];
  for (const [name, problem] of SUITES[suite]?.() ?? casesIn(suite)) {
    const row = await measure(problem, values.steps === undefined ? undefined : Number(values.steps));
    rows.push(row);
    if (!values.verbose && suite !== 'large' && suite !== 'portfolio') continue;
    const result = `${+row.value.toFixed(2)}, bound ${+row.lowerBound.toFixed(2)}, ${row.ms.toFixed(0)} ms`;
    console.log(`  ${name}, ${problem.tokens.length} tasks: ${result}${values.verbose ? `. ${row.log.at(-1)}` : ''}`);
  }
  const at = (key: 'gap' | 'ms' | 'quick', share: number) =>
    rows.map((row) => row[key]).sort((a, b) => a - b)[Math.min(rows.length - 1, Math.floor(rows.length * share))]!;
  const share = (test: (row: (typeof rows)[number]) => boolean) => `${rows.filter(test).length}/${rows.length}`;
  console.log(
    [
      `${suite}: proved ${share((row) => row.gap === 1)}`,
      `ties proved ${share((row) => row.log.at(-1)!.includes('tie-breaks proved'))}`,
      `GLPK used ${share((row) => row.log.some((line) => line.includes('GLPK')))}`,
      `gap p90 ${at('gap', 0.9).toFixed(3)} max ${at('gap', 1).toFixed(3)}`,
      `total value ${rows.reduce((total, row) => total + row.value, 0).toFixed(0)}`,
      `total launches ${rows.reduce((total, row) => total + row.launches, 0)}`,
      `quick over final p50 ${at('quick', 0.5).toFixed(3)} p90 ${at('quick', 0.9).toFixed(3)}`,
      `CPU ms p50 ${at('ms', 0.5).toFixed(0)} p90 ${at('ms', 0.9).toFixed(0)}`,
    ].join(', '),
  );
}
