import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export const BUNDLE = resolve('dist/schedule.mjs');
export const FEATURE = 'specs/001-bench';

const scratch = mkdtempSync(join(tmpdir(), 'schedule-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** Loaded into the measured process, to learn its CPU time and peak memory. */
const PROBE = join(scratch, 'probe.cjs');
writeFileSync(
  PROBE,
  "process.on('exit', () => require('fs').writeSync(2, '\\nusage ' + JSON.stringify(process.resourceUsage())));",
);

export const quantile = (values: number[], q: number) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * q))]!;

function timed(args: string[], cwd: string) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 });
  const ms = performance.now() - start;
  const usage: NodeJS.ResourceUsage = JSON.parse(/\nusage (.+)$/.exec(stderr)?.[1] ?? '{}');
  return {
    ms,
    code: status,
    stdout,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    megabytes: usage.maxRSS / 1024,
  };
}

const RECENT = 5;
const empties: number[] = [];

/** Times a process in units of the last few empty Node processes, because a shared machine's speed drifts. */
function compared(args: string[], cwd: string) {
  do empties.push(timed(['-e', '0'], scratch).ms);
  while (empties.length < RECENT);
  const result = timed(args, cwd);
  return { ...result, xNode: result.ms / quantile(empties.slice(-RECENT), 0.5) };
}

/** A scratch project in which a bundle is timed as a whole process. */
export function project(files: Record<string, string>, bundle = BUNDLE) {
  const root = mkdtempSync(join(scratch, 'p'));
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  write('.specify/feature.json', JSON.stringify({ feature_directory: FEATURE }));
  for (const [path, text] of Object.entries(files)) write(path, text);
  return {
    root,
    write,
    run: (...args: string[]) => compared(['--require', PROBE, bundle, ...args], root),
    git: (...args: string[]) =>
      spawnSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd: root }),
  };
}
