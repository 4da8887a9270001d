// Times the built bundle as a whole process:
//   npm run bench -- [--rounds] [--against BUNDLE] [long | sizes | portfolio | loop | FOLDER of task lists]...
// --against also makes each plan with another schedule.mjs, and shows its figures in the next row.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Schedule } from '../src/plan/schedule.ts';
import { type Graph, narrowGraph, wideGraph } from './graphs.ts';
import { loop } from './loop.ts';
import { BUNDLE, FEATURE, project, quantile } from './process.ts';

const TASKS = `${FEATURE}/tasks.md`;
const { values, positionals } = parseArgs({
  options: { rounds: { type: 'boolean' }, against: { type: 'string' } },
  allowPositionals: true,
});
const flags = values.rounds ? [] : ['--handovers'];
const BUNDLES = Object.entries({ built: BUNDLE, ...(values.against && { against: resolve(values.against) }) });
const idOf = (task: number) => `T${String(task + 1).padStart(4, '0')}`;
const fixed = (value: number, digits = 1) => Number(value.toFixed(digits));

function filesOf({ efforts, predecessors }: Graph): Record<string, string> {
  const folders = ['api', 'web', 'tests', 'docs'];
  const entries = efforts.map(
    (effort, task) => `  ${idOf(task)}: { needs: [${predecessors[task]!.map(idOf)}], effort: ${effort} }\n`,
  );
  return {
    [TASKS]: efforts.map((_, task) => `- [ ] ${idOf(task)} Build ${folders[task % 4]}/part${task}.ts\n`).join(''),
    [`${FEATURE}/schedule.deps.yml`]: `tasks:\n${entries.join('')}`,
  };
}

/** An unreviewed list of parallel runs of `run` tasks, each run waiting for the whole of the one before. */
function runsOf(size: number, run: number): Record<string, string> {
  const row = (task: number) =>
    `${task % run ? '' : `## Phase ${task / run + 1}\n`}- [ ] ${idOf(task)} [P] ${task % 3 ? 'Build' : 'Add'} src/part${task}.ts\n`;
  return { [TASKS]: Array.from({ length: size }, (_, task) => row(task)).join('') };
}

function planned(files: Record<string, string>, bundle: string) {
  const p = project(files, bundle);
  const { code, ms, xNode, cpuSeconds, megabytes } = p.run('plan', ...flags);
  if (code !== 0) return undefined;
  const { status, stats }: Schedule = JSON.parse(readFileSync(join(p.root, FEATURE, 'schedule.json'), 'utf8'));
  return {
    status,
    time: stats.barrier_makespan,
    gap: stats.gap,
    alone: stats.declined_speedup !== undefined,
    speedup: stats.expected_speedup ?? stats.speedup,
    seconds: fixed(ms / 1000, 2),
    cpu_seconds: fixed(cpuSeconds, 2),
    x_node: fixed(xNode),
    megabytes: fixed(megabytes, 0),
  };
}

const sideBySide = (label: object, files: Record<string, string>) =>
  BUNDLES.map(([bundle, path]) => ({ ...label, bundle, ...planned(files, path) }));

const SHAPES = {
  narrow: (size: number) => filesOf(narrowGraph(size, 1)),
  wide: (size: number) => filesOf(wideGraph(size, 1)),
  'two runs': (size: number) => runsOf(size, size / 2),
  globs: (size: number) => ({ [TASKS]: runsOf(size, size / 10)[TASKS]!.replace(/part(\d+)\.ts/g, 'part$1/*.ts') }),
  'ten runs': (size: number) => runsOf(size, size / 10),
};

const sizes = () =>
  Object.entries(SHAPES).flatMap(([shape, make]) =>
    [40, 400, 4000].flatMap((tasks) => sideBySide({ shape, tasks }, make(tasks))),
  );

/** The longest lists that `plan` takes. */
const long = () =>
  (['wide', 'narrow', 'ten runs'] as const).flatMap((shape) => sideBySide({ shape }, SHAPES[shape](5000)));

function portfolio() {
  const team = `agents:
  - { id: a, price_per_1k_tokens: 5 }
  - { id: b, skills: [api, tests], speed_factor: 1.2, price_per_1k_tokens: 3, kappa: 6 }
  - { id: c, skills: [web, docs], price_per_1k_tokens: 3, context_budget: 20 }
  - { id: d, skills: [tests, docs], speed_factor: 1.6, price_per_1k_tokens: 1, kappa: 4 }
  - { id: e, skills: [api, web], speed_factor: 0.8, price_per_1k_tokens: 2 }
skill_rules: [${['api', 'web', 'tests', 'docs'].map((skill) => `{ pattern: ${skill}/, skill: ${skill} }`)}]`;
  return Object.entries({ narrow: narrowGraph, wide: wideGraph }).flatMap(([shape, make]) =>
    ['lexicographic', 'weighted', 'cost_aware'].flatMap((objective) => {
      const settings = { '.specify/schedule/schedule-config.yml': `${team}\nsolver: { objective: ${objective} }` };
      return sideBySide({ shape, objective }, { ...filesOf(make(100, 1)), ...settings });
    }),
  );
}

/** Plans every Markdown file below a folder, with its boxes cleared. */
function folder(path: string, bundle: string) {
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md'));
  const plans = names.flatMap(
    (name) => planned({ [TASKS]: readFileSync(join(path, name), 'utf8').replace(/\[[xX]\]/g, '[ ]') }, bundle) ?? [],
  );
  const at = (key: 'gap' | 'speedup' | 'x_node', q: number) =>
    quantile(
      plans.map((plan) => plan[key]),
      q,
    );
  const proven = fixed(plans.filter((plan) => plan.status === 'OPTIMAL').length / plans.length, 3);
  return [
    {
      files: names.length,
      planned: plans.length,
      proven,
      gap_p90: at('gap', 0.9),
      alone: plans.filter((plan) => plan.alone).length,
      speedup: at('speedup', 0.5),
      x_node: at('x_node', 0.5),
      x_node_p90: at('x_node', 0.9),
    },
  ];
}

const SUITES: Record<string, () => object[]> = { long, sizes, portfolio, loop };
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
  console.log(name);
  console.table(SUITES[name]?.() ?? BUNDLES.flatMap(([, bundle]) => folder(name, bundle)));
}
