import { chmodSync, readdirSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { installationChecks } from '../../src/host/health.ts';
import { Project } from '../support/project.ts';

afterEach(() => vi.unstubAllEnvs());

async function checksOf(p: Project) {
  return Object.fromEntries((await installationChecks(p.root)).map((check) => [check.name, check]));
}

test('trying the run folder and git leaves nothing behind', async () => {
  const p = new Project().commit();
  const before = readdirSync(p.root, { recursive: true });
  expect(await checksOf(p)).toMatchObject({ runs: { state: 'ok' }, git: { detail: 'snapshots are available' } });
  expect(readdirSync(p.root, { recursive: true })).toEqual(before);
});

test.each(['.specify/schedule', '.specify/schedule/runs', '.specify/schedule/runs/.snapshots'])(
  'no snapshots are promised when nothing can be written in %s',
  async (path) => {
    const { runs, git } = await checksOf(new Project({ [path]: 'a file in the way' }).commit());
    expect(runs).toMatchObject({ state: 'problem', detail: expect.stringContaining(`${path} (ENOTDIR`) });
    expect(git!.detail).toBe('reads the repository, but snapshots cannot be stored');
  },
);

test('a damaged index is named', async () => {
  const p = new Project().commit();
  p.write('.git/index', 'damaged');
  expect((await checksOf(p)).git).toMatchObject({ state: 'problem', detail: expect.stringContaining('index') });
});

test('a repository that git distrusts is not taken for no repository', async () => {
  const p = new Project().commit();
  p.write('empty', '');
  vi.stubEnv('GIT_CONFIG_GLOBAL', p.path('empty'));
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  vi.stubEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1');
  const { git } = await checksOf(p);
  expect(git).toMatchObject({ state: 'problem', detail: expect.stringContaining('dubious ownership') });
});

test.skipIf(process.platform === 'win32')("Spec Kit's scripts without their run bit are found", async () => {
  const [plan, tasks] = ['.specify/scripts/bash/setup-plan.sh', '.specify/scripts/bash/setup-tasks.sh'];
  const p = new Project({ [plan]: '#!/bin/sh', [tasks]: '#!/bin/sh', '.specify/scripts/bash/notes.md': '' });
  chmodSync(p.path(plan), 0o755);
  expect((await checksOf(p)).scripts).toEqual({
    name: 'scripts',
    state: 'problem',
    detail: "no run bit on 1 script in .specify/scripts/bash, so Spec Kit's own commands fail",
    fix: '`specify integration use` takes it off. Run `chmod +x .specify/scripts/bash/*.sh`, and commit that.',
  });
  chmodSync(p.path(tasks), 0o700);
  expect((await checksOf(p)).scripts!.state).toBe('ok');
});
