import { FEATURE, project, quantile } from './process.ts';

const FILES = 10_000;

/** Times the verbs of a whole run of 60 tasks in a repository of 10,000 files, with and without the live page. */
export const loop = () => [[], ['--html']].flatMap(timedRun);

function timedRun(flags: string[]) {
  const row = (task: number) =>
    `${task % 6 ? '' : `## Phase ${task / 6 + 1}\n`}- [ ] T${task + 101} [P] Build src/T${task + 101}.ts\n`;
  const p = project({ [`${FEATURE}/tasks.md`]: Array.from({ length: 60 }, (_, task) => row(task)).join('') });
  for (let file = 0; file < FILES; file++)
    p.write(`lib/${file % 100}/file${file}.ts`, `export const value = ${file};\n`);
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
    page: flags.length > 0,
    calls: taken.length,
    x_node: ratio(taken, 0.5),
    x_node_max: ratio(taken, 1),
  }));
}
