import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { installedFiles } from '../../scripts/installed-files.ts';
import { releaseZip } from '../../scripts/release-zip.ts';
import { slashed } from '../../src/host/files.ts';
import { EXTENSION } from '../../src/host/project.ts';
import { specifyIn } from '../host/specify.ts';
import { Project, TASKS } from '../support/project.ts';
import { TWO_ROUNDS } from '../support/rounds.ts';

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
  ['claude', '.claude/skills/speckit-schedule-implement/SKILL.md'],
  ['codex', '.agents/skills/speckit-schedule-implement/SKILL.md'],
  ['copilot', '.github/skills/speckit-schedule-implement/SKILL.md'],
  ['cursor-agent', '.cursor/skills/speckit-schedule-implement/SKILL.md'],
  ['gemini', '.gemini/commands/speckit.schedule.implement.toml'],
  ['opencode', '.opencode/commands/speckit.schedule.implement.md'],
] as const)('Spec Kit installs it from a clone for %s', async ([agent, command], context) => {
  const p = new Project({ [TASKS]: TWO_ROUNDS });
  const specify = specifyIn(p, context);
  await specify.init(agent);
  await specify.must('extension', 'add', '--dev', process.cwd());
  await specify.must('integration', 'use', agent);
  rmSync(p.path(`${EXTENSION}/.specify-dev`), { recursive: true, force: true });
  expectFitForATeam(p, command);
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
  expectFitForATeam(p, '.claude/skills/speckit-schedule-implement/SKILL.md');
});
