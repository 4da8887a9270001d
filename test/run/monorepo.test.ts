import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { Steps, Team } from '../support/steps.ts';

const SIBLING = '../lib/util.ts';

/** Makes the project a package of a larger repository, beside `lib`. */
function nested<Run extends Steps>(run: Run): Run {
  const top = new Project({ 'lib/util.ts': 'one\n', '.gitattributes': 'lib/* text eol=crlf\n' });
  rmSync(top.path('.specify'), { recursive: true });
  rmSync(run.path('.git'), { recursive: true });
  renameSync(run.root, top.path('app'));
  top.commit();
  return Object.assign(run, { root: top.path('app') });
}

test("a task in a sibling package is judged by that package's file, and undone there", async () => {
  const run = nested(new Steps({ T001: { text: `Extend ${SIBLING}` } }));
  const [lane] = await run.begin();
  const report = () => run.step(lane, '--done', 'T001', '--touched', SIBLING);
  expect((await report()).text).toContain(`${SIBLING} did not change`);
  run.append(SIBLING, 'two\n');
  expect((await report()).ticked).toEqual(['T001']);
  await run.call('abort', '--yes');
  expect(run.read(SIBLING)).toBe('one\n');
});

test.each([SIBLING, 'src/index.ts'])('%s is not done by checking out another branch', async (path) => {
  const run = nested(new Steps({ T001: { text: `Extend ${path}` } }));
  run.git('checkout', '-qb', 'other');
  for (const file of [path, 'later.txt']) {
    run.write(file, 'theirs\r\n');
    run.git('add', file);
    run.git('commit', '-qm', 'more');
  }
  run.git('checkout', '-q', '-');
  const [lane] = await run.begin();
  run.git('checkout', 'other', '--', path);
  expect((await run.step(lane, '--done', 'T001', '--touched', path)).text).toContain('only checked out');
});

test('an edit to a sibling package makes the checks due again', async () => {
  const run = nested(new Team());
  await run.written();
  expect((await run.end()).status).toBe('done');
  run.write('../lib/new.ts', 'new');
  await run.call('gate');
  expect(run.runs()).toBe(2);
});

test('a file beyond the repository is neither copied nor deleted', async () => {
  const outside = new Project({ 'key.txt': 'private\n' });
  const [old, added] = ['key.txt', 'new.txt'].map((name) => `../${basename(outside.root)}/${name}`);
  const run = new Steps({ T001: { text: `Extend ${old} and create ${added} and src/T001.ts` } });
  const [lane] = await run.begin();
  for (const path of [old!, added!]) run.append(path, 'more\n');
  await run.finish(lane, ['T001'], '--touched', old!, added!);
  expect(run.ticked()).toEqual(['T001']);
  expect((await run.call('abort', '--yes')).deleted).toEqual(['src/T001.ts']);
  expect(run.read('.specify/schedule/runs/.snapshots/history.json')).not.toContain('key.txt');
});

test('a folder of more than a thousand untracked files is watched', async () => {
  const run = new Steps({ T001: { text: 'Extend the data' } });
  mkdirSync(run.path('data'));
  for (let at = 0; at < 1100; at++) run.write(`data/${at}.txt`, 'same');
  const [lane] = await run.begin();
  run.write('data/7.txt', 'changed');
  expect((await run.step(lane, '--done', 'T001', '--touched', 'data/7.txt')).ticked).toEqual(['T001']);
});
