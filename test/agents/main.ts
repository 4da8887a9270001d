// `npm run test:agents [-- AGENT SCENARIO]`: installs the agents' own command lines, then tries them where they can reach
// nothing but the scripted model: in a network namespace of their own, which has only loopback.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AGENTS } from './agents.ts';

const isRoot = process.getuid?.() === 0;
const run = (program: string, ...args: string[]) => execFileSync(program, args, { stdio: 'inherit' });

if (process.platform !== 'linux') throw new Error("These tests need Linux's network namespaces.");

if (spawnSync('ip', ['-V']).error) {
  if (!isRoot) throw new Error('These tests need `ip`, of the package iproute2, on PATH.');
  run('apt-get', 'update', '-qq');
  run('apt-get', 'install', '-y', '-qq', 'iproute2');
}

const cache = join(tmpdir(), `spec-kit-schedule-agents-${process.getuid!()}`, AGENTS.map((a) => a.version).join('-'));
if (!existsSync(join(cache, 'complete'))) {
  mkdirSync(cache, { recursive: true, mode: 0o700 });
  const pinned = AGENTS.map((agent) => `${agent.package}@${agent.version}`);
  run('npm', 'install', '--prefix', cache, '--ignore-scripts', '--no-audit', '--no-fund', ...pinned);
  writeFileSync(join(cache, 'complete'), '');
}

// The namespace for processes ends whatever an agent leaves running.
const namespaces = [...(isRoot ? [] : ['--map-root-user']), '--net', '--pid', '--mount-proc', '--kill-child'];
const scenarios = [
  '--import',
  'tsx',
  'test/agents/scenarios.ts',
  join(cache, 'node_modules'),
  ...process.argv.slice(2),
];
process.exitCode =
  spawnSync('unshare', [...namespaces, process.execPath, ...scenarios], { stdio: 'inherit' }).status ?? 1;
