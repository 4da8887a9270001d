import { expect, test } from 'vitest';
import { MAX_TRIES } from '../../src/run/mending.ts';
import { inHand } from '../../src/run/state.ts';
import { inRanges } from '../../src/words/step.ts';
import { sceneOf } from '../support/scene.ts';

const [A, B] = ['src/a.ts', 'src/b.ts'];
const ROWS = [`T001 [P] Create ${A}`, `T002 [P] Create ${B}`];

/** Two lanes have each written their file, and wait for the checks. */
async function written() {
  const scene = await sceneOf(ROWS);
  scene.step('T001');
  scene.step('T002');
  scene.write('T001', A);
  scene.write('T002', B);
  return scene;
}

test('a failure goes to the lane that wrote the file, and nothing is ticked until the checks pass', async () => {
  const scene = await written();
  scene.endChecks(B);
  expect([scene.step('T001'), scene.step('T002')]).toEqual(['idle', 'mending']);
  scene.write('T002', B);
  expect(scene.ticked()).toEqual([]);
  scene.endChecks();
  expect(scene.ticked()).toEqual(['T001', 'T002']);
});

test('tries are bounded, and then the user is asked', async () => {
  const scene = await written();
  let mends = 0;
  for (scene.endChecks(A); scene.step('T001') === 'mending' && mends <= MAX_TRIES; mends++) {
    scene.write('T001', A);
    scene.endChecks(A);
  }
  expect(mends).toBe(MAX_TRIES);
  scene.collect();
  expect(scene.next()).toMatchObject({ status: 'blocked', reason: 'checks' });
});

test("a gone lane's mend is taken over, with its files and without its tasks", async () => {
  const scene = await written();
  scene.endChecks(B);
  scene.step('T002');
  scene.release(scene.laneOf('T002').id);
  scene.step('T001');
  expect(scene.laneOf('T001')).toMatchObject({ status: 'mending', hand: [], claimed: { [B]: expect.any(Number) } });
});

test('prose does not hold the checks up, nor make slow ones due again', async () => {
  const scene = await sceneOf([ROWS[0]!, 'T002 [P] Write docs/guide.md']);
  scene.step('T001');
  scene.step('T002');
  scene.write('T001', A);
  expect(scene.state.checking).not.toBeNull();
  scene.endChecks();
  scene.write('T002', 'docs/guide.md');
  expect([scene.state.checking, scene.ticked()]).toEqual([null, ['T001', 'T002']]);
});

test('a pass does not outlive the code', async () => {
  const scene = await written();
  scene.endChecks();
  scene.collect();
  scene.edit(A);
  expect(scene.next().status).toBe('checks');
  scene.endChecks();
  expect(scene.next().status).toBe('done');
});

test('checks that start afresh after their process vanished include those that an edit has made due meanwhile', async () => {
  const scene = await written();
  scene.endChecks();
  scene.collect();
  scene.rules.checks.push({ run: 'npm run lint' });
  scene.next();
  expect(scene.state.checking!.keys).toHaveLength(1);
  scene.edit(A);
  scene.perform('checksVanished', {});
  expect(scene.state.checking!.keys).toHaveLength(2);
});

test('a command that waits for the checks leaves the state as it is, and so does not wake itself', async () => {
  const scene = await written();
  scene.collect();
  scene.next(true);
  const { state } = scene;
  expect(scene.next(true).status).toBe('checks');
  expect(scene.state).toBe(state);
});

test("a task is not ticked on a change that turns out to be another lane's", async () => {
  const scene = await sceneOf(ROWS);
  scene.step('T001');
  scene.step('T002');
  scene.edit(A);
  scene.report('T001', A);
  scene.edit(B);
  expect(scene.report('T002', A, B)).toBe('disputed');
  scene.release();
  expect(scene.next().status).toBe('round');
  expect(scene.state.round!.lanes.flatMap(({ planned }) => planned).sort()).toEqual(['T001', 'T002']);
});

test('a file that appeared while the checks ran makes them due when it is edited later', async () => {
  const scene = await written();
  scene.edit('src/new.ts');
  scene.endChecks();
  scene.collect();
  scene.edit('src/new.ts');
  expect(scene.next().status).toBe('checks');
});

test('an agent that works alone gets all its tasks in one step', async () => {
  const rows = ['T001 Write docs/guide.md', `T002 Create ${A}`, `T003 Create ${B} (depends on T002)`];
  const scene = await sceneOf(rows, 'handovers: true\nworkers: 1', ({ graph }) => {
    graph.schedule.settings.flags['agent-defaults'] = 'true';
  });
  scene.step('T001');
  expect(inHand(scene.laneOf('T001')).sort()).toEqual(['T001', 'T002', 'T003']);
});

test('the walk-through goes to one other lane if its own is not launched', async () => {
  const scene = await sceneOf(ROWS, undefined, ({ graph }) => {
    graph.schedule.walkthrough = { file: 'walk.mjs', agent_id: 'worker-9' };
  });
  scene.step('T001');
  scene.step('T002');
  expect(scene.state.round!.lanes.flatMap(({ claimed }) => Object.keys(claimed))).toEqual(['walk.mjs']);
});

test('alone, a task that only runs the tests is ticked once the checks pass', async () => {
  const scene = await sceneOf([ROWS[0]!, 'T002 Run the tests'], 'handovers: true\nworkers: 1', ({ graph }) => {
    graph.schedule.settings.flags['agent-defaults'] = 'true';
  });
  scene.step('T001');
  scene.write('T001', A);
  expect(scene.ticked()).toEqual(['T001']);
  scene.endChecks();
  expect(scene.ticked()).toEqual(['T001', 'T002']);
});

const withDraft = () => sceneOf([ROWS[0]!], undefined, ({ tree }) => tree.write(A, 'my draft\n'));

test('a draft that is cleaned away before its task begins is kept, and the user is told', async () => {
  const scene = await withDraft();
  scene.tree.write(A, null);
  scene.step('T001');
  scene.write('T001', A);
  scene.endChecks();
  scene.collect();
  expect(scene.next()).toMatchObject({ remarks: [expect.stringMatching(/restore --from kept-\w+ src\/a.ts$/)] });
});

test('so is a draft that a lane overwrites before it dies', async () => {
  const scene = await withDraft();
  scene.step('T001');
  scene.tree.write(A, 'half of the work\n');
  scene.release();
  expect(scene.state.remarks).toEqual([expect.stringMatching(/restore --from kept-\w+ src\/a.ts$/)]);
});

test('a box that a reset cleared is not ticked again while its file is disputed', async () => {
  const scene = await sceneOf(ROWS, undefined, ({ rules }) => rules.checks.pop());
  scene.step('T001');
  scene.step('T002');
  scene.write('T001', A);
  scene.edit(B);
  scene.report('T002', A, B);
  expect(scene.ticked()).toEqual(['T001']);
  scene.live = new Map([...scene.live].map(([id, task]) => [id, { ...task, done: false }]));
  scene.perform('restored', { tickAgain: true, facts: undefined });
  expect(scene.ticked()).toEqual([]);
});

test('lines that go from a file which no lane has are kept, and the user is told', async () => {
  const scene = await sceneOf([ROWS[0]!], undefined, ({ tree }) => tree.write('NOTES', 'old\nmine\n'));
  scene.step('T001');
  scene.tree.write('NOTES', 'old\n');
  scene.write('T001', A);
  scene.endChecks();
  scene.collect();
  expect(scene.next()).toMatchObject({ remarks: [expect.stringMatching(/^Lines went from NOTES, .* restore --from/)] });
});

test("deleting a file that a task is to write does not write off an earlier task's work in it", async () => {
  const scene = await sceneOf([ROWS[0]!, `T002 Extend ${A}`]);
  scene.step('T001');
  scene.edit(A);
  scene.step('T001', { report: scene.reportOf(['T001'], [A]) });
  scene.tree.write(A, null);
  scene.report('T002', A);
  expect(scene.state.losses).toMatchObject([{ task: 'T001', path: A }]);
});

test.each([
  ['T003 T001 T002 T005 T006', 'T001 T002 T003 T004 T005 T006', 'T001-T003,T005,T006'],
  ['T001 T002 T003', 'T001 T002 T003 T004 T002a', 'T001,T002,T003'],
  ['T009 T002 T003', 'T009 T002 T003', 'T009,T002,T003'],
])('a lane with %s of %s is told to report %s', (hand, all, told) => {
  expect(inRanges(hand.split(' '), all.split(' '))).toBe(told);
});
