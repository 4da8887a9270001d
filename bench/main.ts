// Times the built bundle as a whole process: npm run bench -- [sizes | portfolio | loop | FOLDER of task lists]...
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Schedule } from '../src/plan/schedule.ts';
import { type Graph, narrowGraph, wideGraph } from './graphs.ts';
import { emptyNodeMs, FEATURE, project, quantile } from './process.ts';

const TASKS = `${FEATURE}/tasks.md`;
const unit = emptyNodeMs();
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

function planned(files: Record<string, string>) {
  const p = project(files);
  const { code, ms, megabytes } = p.run('plan');
  if (code !== 0) return undefined;
  const { status, stats }: Schedule = JSON.parse(readFileSync(join(p.root, FEATURE, 'schedule.json'), 'utf8'));
  return {
    status,
    gap: stats.gap,
    speedup: stats.speedup,
    seconds: fixed(ms / 1000, 2),
    x_node: fixed(ms / unit),
    megabytes: fixed(megabytes, 0),
  };
}

function sizes() {
  const shapes = {
    narrow: (size: number) => filesOf(narrowGraph(size, 1)),
    wide: (size: number) => filesOf(wideGraph(size, 1)),
    'ten runs': (size: number) => runsOf(size, size / 10),
  };
  return Object.entries(shapes).flatMap(([shape, make]) =>
    [40, 400, 4000].map((tasks) => ({ shape, tasks, ...planned(make(tasks)) })),
  );
}

function portfolio() {
  const team = `agents:
  - { id: a, price_per_1k_tokens: 5 }
  - { id: b, skills: [api, tests], speed_factor: 1.2, price_per_1k_tokens: 3, kappa: 6 }
  - { id: c, skills: [web, docs], price_per_1k_tokens: 3, context_budget: 20 }
  - { id: d, skills: [tests, docs], speed_factor: 1.6, price_per_1k_tokens: 1, kappa: 4 }
  - { id: e, skills: [api, web], speed_factor: 0.8, price_per_1k_tokens: 2 }
skill_rules: [${['api', 'web', 'tests', 'docs'].map((skill) => `{ pattern: ${skill}/, skill: ${skill} }`)}]`;
  return Object.entries({ narrow: narrowGraph, wide: wideGraph }).flatMap(([shape, make]) =>
    ['lexicographic', 'weighted', 'cost_aware'].map((objective) => {
      const settings = { '.specify/schedule/schedule-config.yml': `${team}\nsolver: { objective: ${objective} }` };
      return { shape, objective, ...planned({ ...filesOf(make(100, 1)), ...settings }) };
    }),
  );
}

function loop() {
  const p = project(runsOf(60, 3));
  for (let file = 0; file < 10_000; file++)
    p.write(`lib/${file % 100}/file${file}.ts`, `export const value = ${file};\n`);
  p.run('plan', '--html');
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'start'],
  ])
    p.git(...args);
  const times = { next: [] as number[], collect: [] as number[] };
  for (let round = 0; round < 9; round++) {
    const next = p.run('next', '--format', 'json');
    for (const { tasks, report_path } of JSON.parse(next.stdout).lanes as { tasks: string[]; report_path: string }[]) {
      const files = tasks.map((id) => `src/part${Number(id.slice(1)) - 1}.ts`);
      for (const file of files) p.write(file, '// done\n');
      p.write(report_path, `DONE: ${tasks.join(' ')}\nTOUCHED: ${files.join(' ')}\n`);
    }
    const collect = p.run('collect');
    if (collect.code !== 0) throw new Error(collect.stdout);
    times.next.push(next.ms);
    times.collect.push(collect.ms);
  }
  return Object.entries(times).map(([verb, ms]) => ({
    verb,
    files: 10_000,
    x_node: fixed(quantile(ms, 0.5) / unit),
    x_node_max: fixed(quantile(ms, 1) / unit),
  }));
}

/** Plans every Markdown file below a folder, with its boxes cleared. */
function folder(path: string) {
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md'));
  const plans = names.flatMap(
    (name) => planned({ [TASKS]: readFileSync(join(path, name), 'utf8').replace(/\[[xX]\]/g, '[ ]') }) ?? [],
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
      speedup: at('speedup', 0.5),
      x_node: at('x_node', 0.5),
      x_node_p90: at('x_node', 0.9),
    },
  ];
}

const SUITES: Record<string, () => object[]> = { sizes, portfolio, loop };
console.log(`An empty Node process takes ${fixed(unit, 0)} ms.`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES)) {
  console.log(name);
  console.table(SUITES[name]?.() ?? folder(name));
}
