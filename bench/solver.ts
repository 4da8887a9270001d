// Measures the solver alone, in process:
//   npx tsx bench/solver.ts [--handovers] [--ablate] [--overhead N] [--steps N] [--verbose] [suite or path ...]
// A path is a task list, a JSON list of { name, effort, edges, workers? }, or a folder of those.
// --ablate solves each graph again without GLPK, without the search, and with only the heuristic's first two tries.
import { parseArgs } from 'node:util';
import type { Problem, SolveOptions } from '../src/solve/problem.ts';
import { quickSolve, solve } from '../src/solve/solve.ts';
import { planFaults } from '../test/solve/faults.ts';
import { withHandovers } from './graphs.ts';
import { casesAt, SUITES } from './solver-cases.ts';

const flag = { type: 'boolean' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    handovers: flag,
    ablate: flag,
    verbose: flag,
    overhead: { type: 'string', default: '100' },
    steps: { type: 'string' },
  },
});
const steps = values.steps === undefined ? undefined : Number(values.steps);
const ABLATIONS = values.ablate ? (['glpk', 'search', 'tries'] as const) : [];

async function run(problem: Problem, options: SolveOptions) {
  const start = process.cpuUsage();
  const solution = await solve(problem, options);
  const { user, system } = process.cpuUsage(start);
  const faults = [...planFaults(problem, solution), ...solution.warnings.map(({ message }) => message)];
  if (faults.length > 0) throw new Error(faults.join('; '));
  const { value, lowerBound } = solution.objective ?? { value: solution.time, lowerBound: solution.lowerBound };
  const launches = solution.rounds.flat().length;
  return { ...solution, value, lowerBound, launches, gap: value / lowerBound, ms: (user + system) / 1000 };
}

async function measure(problem: Problem) {
  const result = await run(problem, { steps });
  const ablated = [];
  for (const without of ABLATIONS) ablated.push(await run(problem, { steps, without }));
  return { ...result, ablated, quick: (await quickSolve(problem)).time / result.time };
}

type Row = Awaited<ReturnType<typeof measure>>;

function summary(rows: Row[]): string {
  const at = (figure: (row: Row) => number, share: number, digits = 3) =>
    rows
      .map(figure)
      .sort((a, b) => a - b)
      [Math.min(rows.length - 1, Math.floor(rows.length * share))]!.toFixed(digits);
  const count = (test: (row: Row) => boolean) => `${rows.filter(test).length}/${rows.length}`;
  const total = (figure: (row: Row) => number) => rows.reduce((sum, row) => sum + figure(row), 0).toFixed(0);
  const figures = [
    `proved ${count((row) => row.gap === 1)}`,
    `gap p50 ${at((row) => row.gap, 0.5)} p90 ${at((row) => row.gap, 0.9)} max ${at((row) => row.gap, 1)}`,
    `total value ${total((row) => row.value)} bound ${total((row) => row.lowerBound)} launches ${total((row) => row.launches)}`,
    `quick over final p50 ${at((row) => row.quick, 0.5)} p90 ${at((row) => row.quick, 0.9)}`,
    `CPU ms p50 ${at((row) => row.ms, 0.5, 0)} p90 ${at((row) => row.ms, 0.9, 0)}`,
  ].join(', ');
  const ablations = ABLATIONS.map((method, index) => {
    const other = (row: Row) => row.ablated[index]!;
    const changes = [
      `proved ${count((row) => other(row).gap === 1)}`,
      `plan worse ${count((row) => other(row).value > row.value)}`,
      `by at most ${at((row) => other(row).value / row.value, 1)}`,
      `bound worse ${count((row) => other(row).lowerBound < row.lowerBound)}`,
    ];
    return `\n  without ${method}: ${changes.join(', ')}`;
  });
  return figures + ablations.join('');
}

for (const suite of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
  const rows: Row[] = [];
  for (const [name, given] of SUITES[suite]?.() ?? casesAt(suite)) {
    const plain = { ...given, roundOverhead: Number(values.overhead), handovers: undefined };
    const row = await measure(values.handovers ? withHandovers(plain) : plain);
    rows.push(row);
    if (!values.verbose && suite !== 'large' && suite !== 'portfolio') continue;
    const result = `${+row.value.toFixed(2)}, bound ${+row.lowerBound.toFixed(2)}, ${row.ms.toFixed(0)} ms`;
    console.log(`  ${name}, ${given.tokens.length} tasks: ${result}`);
    if (values.verbose) for (const line of row.log) console.log(`    ${line}`);
  }
  console.log(`${suite}: ${summary(rows)}`);
}
