import { chmodSync, readdirSync, rmSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Steps, Team } from '../support/steps.ts';

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\n';
const OBJECTS = '.specify/schedule/runs/.snapshots/objects';

test("abort shows first, and then undoes the run but none of the user's edits, before it or since", async () => {
  const run = new Team({ 'src/T001.ts': LINES });
  run.edit('src/T001.ts', 'three', 'mine before');
  await run.written();
  await run.end();
  run.edit('src/T001.ts', 'one', 'mine since');
  run.write('notes.txt', 'mine');
  const expected = {
    restored: ['src/T001.ts'],
    deleted: ['src/T002.ts'],
    boxes: ['T001', 'T002'],
    others: ['notes.txt'],
  };
  expect(await run.call('abort')).toMatchObject(expected);
  expect([run.has('src/T002.ts'), run.ticked().length]).toEqual([true, 2]);
  const { saved } = await run.call('abort', '--yes');
  expect(run.read('src/T001.ts')).toBe(LINES.replace('one', 'mine since').replace('three', 'mine before'));
  expect([run.has('src/T002.ts'), run.has('notes.txt'), run.ticked()]).toEqual([false, true, []]);
  await run.call('restore', '--from', saved, 'src/T002.ts');
  expect(run.read('src/T002.ts')).toBe('work_T002\n');
});

test('in mid-round it takes unreported work too, stops the lanes, and lets a new run begin', async () => {
  const run = new Team();
  const [a, b] = await run.begin();
  await run.finish(a, ['T001']);
  run.write('src/T002.ts', 'half');
  expect((await run.call('abort', '--yes')).deleted).toEqual(['src/T001.ts', 'src/T002.ts']);
  expect((await run.step(b)).status).toBe('stop');
  expect((await run.call('next')).lanes.flatMap(({ tasks }: { tasks: string[] }) => tasks).sort()).toEqual([
    'T001',
    'T002',
  ]);
});

test('a new file that the user has built on is left', async () => {
  const run = new Team();
  const [a] = await run.begin();
  await run.finish(a, ['T001']);
  run.append('src/T001.ts', 'mine\n');
  expect(await run.call('abort', '--yes')).toMatchObject({ mixed: ['src/T001.ts'], deleted: [] });
});

test.skipIf(process.platform === 'win32').each([
  [0o600, 0o644],
  [0o644, 0o755],
  [0o700, 0o644],
])('permissions %d come back after a lane has replaced the file', async (before, after) => {
  const run = new Steps({ T001: {} }, { 'src/T001.ts': LINES });
  const path = run.path('src/T001.ts');
  chmodSync(path, before);
  const [lane] = await run.begin();
  chmodSync(path, after);
  await run.finish(lane, ['T001']);
  await run.call('abort', '--yes');
  expect([run.read('src/T001.ts'), statSync(path).mode & 0o777]).toEqual([LINES, before]);
});

test('a file that git stores through a filter comes back as it was', async () => {
  const run = new Steps({ T001: {} }, { 'src/T001.ts': LINES, '.gitattributes': 'src/* filter=rot\n' });
  for (const way of ['clean', 'smudge']) run.git('config', `filter.rot.${way}`, 'tr a-zA-Z n-za-mN-ZA-M');
  for (let at = 0; at < 70; at++) run.write(`docs/${at}.md`, 'x');
  run.git('add', '--renormalize', '.');
  const [lane] = await run.commit().begin();
  await run.finish(lane, ['T001']);
  expect([(await run.call('abort', '--yes')).unable, run.read('src/T001.ts')]).toEqual([[], LINES]);
});

test('a damaged copy is never brought back', async () => {
  const run = new Steps({ T001: {}, T002: {} });
  const [lane] = await run.begin();
  await run.finish(lane, ['T001']);
  for (const name of readdirSync(run.path(OBJECTS))) run.write(`${OBJECTS}/${name}`, 'damaged');
  rmSync(run.path('src/T001.ts'));
  expect([(await run.call('restore')).unable, run.has('src/T001.ts')]).toEqual([['src/T001.ts'], false]);
});

test('a damaged copy is made anew before its file is replaced', async () => {
  const run = new Steps({ T001: {}, T002: {} });
  const [lane] = await run.begin();
  await run.finish(lane, ['T001']);
  for (const name of readdirSync(run.path(OBJECTS))) run.write(`${OBJECTS}/${name}`, 'damaged');
  const { saved } = await run.call('abort', '--yes');
  await run.call('restore', '--from', saved, 'src/T001.ts');
  expect(run.read('src/T001.ts')).toBe('work_T001\n');
});

test.each([
  ['an untracked draft', {}, 'my draft\n'],
  ['an edit of one line', { 'src/T001.ts': LINES }, `${LINES}mine\n`],
  ['an edit of one sign', { 'src/T001.ts': `${LINES}a < b\n` }, `${LINES}a <= b\n`],
])('%s that a task overwrites is kept, and told', async (_, files, mine) => {
  const run = new Steps({ T001: {} }, files);
  run.write('src/T001.ts', mine);
  const [lane] = await run.begin();
  run.write('src/T001.ts', `${LINES}a < b\nthe work\n`);
  await run.step(lane, '--done', 'T001', '--touched', 'src/T001.ts');
  await run.call('collect');
  const { text } = await run.call('next');
  expect(text).toContain('what you had not committed');
  await run.call('restore', '--from', /--from (\S+)/.exec(text)![1]!, 'src/T001.ts');
  expect(run.read('src/T001.ts')).toBe(mine);
});
