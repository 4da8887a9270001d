import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Steps } from '../support/steps.ts';

const FILE = 'src/a.ts';
const extending = (files: Record<string, string> = {}) => new Steps({ T001: { text: `Extend ${FILE}` } }, files);

async function nextLane(run: Steps): Promise<string> {
  const lane = (await run.call('next')).lanes[0].lane_id;
  await run.step(lane);
  return lane;
}

/** A lane leaves `text` in its file and is released. Returns the lane that takes over. */
async function interrupted(run: Steps, text: string): Promise<string> {
  await run.begin();
  run.write(FILE, text);
  await run.call('release');
  return nextLane(run);
}

test.each([
  ['work', 'start\nmore\n', ['T001']],
  ['a change of layout', 'start;\n', []],
  ['an emptied file', '', []],
  ['a conflict', '<<<<<<< ours\nstart\n=======\nother\n>>>>>>> theirs\n', []],
])('what an interrupted attempt left counts only if it is work: %s', async (_, text, ticked) => {
  const run = extending({ [FILE]: 'start\n' });
  const lane = await interrupted(run, text);
  expect((await run.step(lane, '--done', 'T001', '--touched', FILE)).ticked).toEqual(ticked);
});

test('work that a second attempt found done is watched like any other', async () => {
  const run = extending();
  const [first] = await run.begin();
  run.write(FILE, 'work\n');
  await run.step(first, '--done', 'T001');
  await run.call('collect');
  await run.call('mark', '--undo', 'T001');
  await run.step(await nextLane(run), '--no-change', 'T001', '--reason', 'it was there');
  rmSync(run.path(FILE));
  expect((await run.call('next')).lost_tasks).toEqual(['T001']);
});

test("a second attempt that replaces the user's draft keeps it, and says so", async () => {
  const run = extending();
  run.write(FILE, 'my draft\n');
  const lane = await interrupted(run, 'my draft\npartial\n');
  run.write(FILE, 'work\n');
  await run.step(lane, '--done', 'T001');
  await run.call('collect');
  expect((await run.call('next')).text).toContain(`what you had not committed in ${FILE}`);
});

test("the user's draft that went between two attempts can be brought back", async () => {
  const run = extending();
  run.write(FILE, 'my draft\n');
  const [first] = await run.begin();
  run.append(FILE, 'work\n');
  await run.step(first, '--done', 'T001');
  await run.call('collect');
  rmSync(run.path(FILE));
  await run.call('mark', '--undo', 'T001');
  const second = await nextLane(run);
  run.write(FILE, 'work\n');
  await run.step(second, '--done', 'T001');
  await run.call('collect');
  await run.call('restore', '--from', /--from (\S+) src\/a/.exec((await run.call('next')).text)![1]!, FILE);
  expect(run.read(FILE)).toBe('my draft\n');
});

test('a reset to a commit that came in the middle of a step is a loss', async () => {
  const run = extending({ [FILE]: 'start\n' });
  const [lane] = await run.begin();
  run.append(FILE, 'from elsewhere\n');
  run.commit();
  await run.step(lane);
  run.append(FILE, 'work\n');
  await run.step(lane, '--done', 'T001');
  run.git('checkout', FILE);
  expect((await run.call('next')).lost_tasks).toEqual(['T001']);
});
