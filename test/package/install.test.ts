import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, relative, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { installedFiles } from '../../scripts/installed-files.ts';
import { releaseZip } from '../../scripts/release-zip.ts';
import { slashed } from '../../src/host/files.ts';
import { EXTENSION } from '../../src/host/project.ts';
import { specifyIn } from '../host/specify.ts';
import { CONFIG, Project, TASKS } from '../support/project.ts';
import { TWO_ROUNDS } from '../support/rounds.ts';

const CLAUDE_COMMAND = '.claude/skills/speckit-schedule-implement/SKILL.md';

/** What a teammate who clones the project needs: plain files, the commands, and a script that runs. */
function expectFitForATeam(p: Project, command: string) {
  const folder = p.path(EXTENSION);
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => slashed(relative(folder, join(entry.parentPath, entry.name))));
  expect(files.sort()).toEqual([...installedFiles(), 'schedule-config.yml'].sort());
  expect(p.commit().git('ls-files', '--stage')).not.toMatch(/^120000/m);
  expect(p.read(command)).toContain(`node ${EXTENSION}/dist/schedule.mjs`);
  p.bundle = p.path(`${EXTENSION}/dist/schedule.mjs`);
  expect(p.json('status').status).toBe('healthy');
}

test.for([
  ['claude', CLAUDE_COMMAND],
  ['codex', '.agents/skills/speckit-schedule-implement/SKILL.md'],
  ['copilot', '.github/skills/speckit-schedule-implement/SKILL.md'],
  ['cursor-agent', '.cursor/skills/speckit-schedule-implement/SKILL.md'],
  ['gemini', '.gemini/commands/speckit.schedule.implement.toml'],
  ['opencode', '.opencode/commands/speckit.schedule.implement.md'],
] as const)('Spec Kit installs it from a clone for %s', async ([agent, command], context) => {
  const p = new Project({ [TASKS]: TWO_ROUNDS });
  const specify = specifyIn(p, context);
  await specify.init(agent);
  p.commit();
  await specify.install();
  expect(p.git('status', '--porcelain', '--untracked-files=no')).toBe('');
  expectFitForATeam(p, command);
});

test('status finds what `specify integration use` breaks, and installing again mends it', async (context) => {
  const p = new Project({ [TASKS]: TWO_ROUNDS });
  const specify = specifyIn(p, context);
  await specify.init('claude');
  p.commit();
  await specify.must('extension', 'add', '--dev', process.cwd());
  await specify.must('integration', 'use', 'claude');
  expect(p.run('status')).toMatchObject({ code: 3, text: expect.stringContaining('chmod +x .specify/scripts/bash') });
  p.write(`${EXTENSION}/schedule-config.yml`, 'workers: 5\n');
  await specify.install('--force');
  expect(p.git('status', '--porcelain', '--untracked-files=no')).toBe('');
  expect(p.read(`${EXTENSION}/schedule-config.yml`)).toBe('workers: 5\n');
  expectFitForATeam(p, CLAUDE_COMMAND);
});

test('installing again replaces the links of a --dev install', async (context) => {
  const p = new Project({ [TASKS]: TWO_ROUNDS });
  const specify = specifyIn(p, context);
  await specify.init('claude');
  await specify.must('extension', 'add', '--dev', process.cwd());
  await specify.install('--force');
  expectFitForATeam(p, CLAUDE_COMMAND);
});

test('uninstalling leaves what the manual lists', async (context) => {
  const p = new Project({ [TASKS]: TWO_ROUNDS, [CONFIG]: 'workers: 2\n' });
  const specify = specifyIn(p, context);
  await specify.init('claude');
  p.commit();
  await specify.install();
  await specify.must('extension', 'remove', 'schedule');
  expect(p.git('status', '--porcelain', '--untracked-files=all').trimEnd().split('\n')).toEqual([
    '?? .specify/extensions.yml',
    '?? .specify/extensions/.backup/schedule/schedule-config.yml',
    '?? .specify/extensions/.registry',
  ]);
});

test('the installer says so when Spec Kit is missing', () => {
  const { root: cwd, env } = new Project();
  const options = { cwd, env: { ...env, SPECIFY: 'no-such-specify' }, encoding: 'utf8' } as const;
  expect(spawnSync(process.execPath, [resolve('scripts/install.mjs')], options)).toMatchObject({
    status: 1,
    stderr: "Cannot run no-such-specify (ENOENT). Put Spec Kit's command on PATH, or its path in SPECIFY.\n",
  });
});

test('Spec Kit installs it from the zip, and leaves the manual out', async (context) => {
  const p = new Project({ [TASKS]: TWO_ROUNDS });
  const specify = specifyIn(p, context);
  await specify.init('claude');
  const server = createServer((_, response) => response.end(releaseZip())).listen(0, '127.0.0.1');
  context.onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await specify.must('extension', 'add', 'schedule', '--from', `http://127.0.0.1:${port}/spec-kit-schedule.zip`);
  expectFitForATeam(p, CLAUDE_COMMAND);
});
