import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FEATURE, project, quantile } from './process.ts';

const FILES = 10_000;
const CONFIG = '.specify/schedule/schedule-config.yml';

/** Times the verbs of a whole run of 60 tasks in a repository of 10,000 files, in each mode and with the live page. */
export const loop = () => [
  ...[[], ['--html'], ['--ordering', 'interfaces'], ['--ordering', 'interfaces', '--html']].flatMap(timedRun),
  loudCheck(),
];

/** The memory of the process that runs a check which prints 500 MB and fails. */
function loudCheck() {
  const p = project({
    [`${FEATURE}/tasks.md`]: '- [ ] T001 Build src/a.ts\n',
    [CONFIG]: 'checks: [node loud.cjs]',
    'loud.cjs': `const piece = ('src/a.ts:1 ' + 'x'.repeat(88) + '\\n').repeat(10_000);
for (let at = 0; at < 500; at++) require('fs').writeSync(1, piece);
process.exitCode = 1;`,
    'probe.cjs': `if (process.argv[2] === 'run-checks')
  process.on('exit', () => require('fs').writeFileSync('rss', String(process.resourceUsage().maxRSS)));`,
  });
  p.run('plan', '--handovers');
  const lane = JSON.parse(p.run('next', '--format', 'json').stdout).lanes[0].lane_id;
  p.run('step', lane);
  p.write('src/a.ts', 'a');
  p.run('step', lane, '--done', 'T001', '--touched', 'src/a.ts');
  p.run('collect');
  process.env.NODE_OPTIONS = '--require ./probe.cjs';
  const { ms } = p.run('gate');
  delete process.env.NODE_OPTIONS;
  // That process outlives the answer by a moment.
  p.run('status');
  const megabytes = Math.round(Number(readFileSync(join(p.root, 'rss'), 'utf8')) / 1024);
  return { verb: 'gate, 500 MB of output', seconds: Math.round(ms / 1000), megabytes };
}

function timedRun(flags: string[]) {
  const row = (task: number) =>
    `${task % 6 ? '' : `## Phase ${task / 6 + 1}\n`}- [ ] T${task + 101} [P] Build src/T${task + 101}.ts\n`;
  const p = project({ [`${FEATURE}/tasks.md`]: Array.from({ length: 60 }, (_, task) => row(task)).join('') });
  for (let file = 0; file < FILES; file++)
    p.write(`lib/${file % 100}/file${file}.ts`, `export const value = ${file};\n`);
  const isAgreed = flags.includes('interfaces');
  if (isAgreed) p.write(`${FEATURE}/schedule.interfaces.md`, 'The names.\n');
  if (isAgreed) p.write(CONFIG, 'checks: [node --version]');
  p.run('plan', '--handovers', ...flags);
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'start'],
  ])
    p.git(...args);

  const times = new Map<string, number[]>();
  const call = (verb: string, ...args: string[]) => {
    const { code, stdout, xNode } = p.run(verb, ...args, '--format', 'json');
    if (code !== 0) throw new Error(stdout);
    times.set(verb, [...(times.get(verb) ?? []), xNode]);
    return JSON.parse(stdout);
  };
  const lanes = (call('next').lanes as { lane_id: string }[]).map(({ lane_id }) => ({
    lane_id,
    tasks: [] as string[],
  }));
  for (let lane = lanes.shift(); lane; lane = lanes.shift()) {
    const files = lane.tasks.map((id) => `src/${id}.ts`);
    for (const file of files) p.write(file, `// ${file}\n`);
    const report = files.length > 0 ? ['--done', lane.tasks.join(), '--touched', ...files] : [];
    const { status, tasks } = call('step', lane.lane_id, ...report, '--wait', '0');
    if (status !== 'stop') lanes.push({ ...lane, tasks });
  }
  call('collect');
  const ratio = (taken: number[], q: number) => Number(quantile(taken, q).toFixed(1));
  return [...times].map(([verb, taken]) => ({
    verb,
    interfaces: isAgreed,
    page: flags.includes('--html'),
    calls: taken.length,
    x_node: ratio(taken, 0.5),
    x_node_max: ratio(taken, 1),
  }));
}
