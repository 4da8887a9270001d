import { expect, test } from 'vitest';
import { idAt, list } from '../support/lists.ts';
import { FEATURE, TASKS } from '../support/project.ts';
import { RUNS, Steps } from '../support/steps.ts';

const ANSWER = `${RUNS}/review-answer.yml`;
const rows = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, at) => `${idAt(from + at)} Implement the service in src/${idAt(from + at)}.ts`);

/** A committed feature that has no review. */
function feature(...lines: string[]): Steps {
  const run = new Steps({});
  run.git('rm', '-q', `${FEATURE}/schedule.deps.yml`);
  run.write(TASKS, list(...lines));
  return run.commit();
}

const large = () => feature('## Phase 1: Core', ...rows(0, 20), '## Phase 2: More', ...rows(20, 40));
const asked = async (run: Steps, ...flags: string[]) =>
  (await run.call('prepare', ...flags)).review?.tasks.map(({ id }: { id: string }) => id) ?? [];

function start(run: Steps, ...flags: string[]) {
  run.write(`${FEATURE}/schedule.interfaces.md`, 'The agreed names.\n');
  run.write(ANSWER, 'checks: [node --version]\n');
  return run.call('start', '--answer', run.path(ANSWER), ...flags);
}

test('a small feature goes to one agent with no worksheet, under the checks that it names', async () => {
  const run = feature(...rows(0, 2));
  expect(await run.call('prepare')).toMatchObject({ approach: 'alone', review: null });
  const [{ lane_id }, ...others] = (await run.call('start', '--workers', '1')).lanes;
  const { tasks } = await run.step(lane_id);
  expect([others, tasks]).toEqual([[], ['T001', 'T002']]);
  // The check outlives the call that starts it.
  expect((await run.finish(lane_id, tasks, '--checks', 'node missing.js')).status).toBe('wait');
  const answer = await run.call('step', lane_id, '--wait', '60');
  expect(answer).toMatchObject({ status: 'mend', text: expect.stringContaining('missing.js') });
});

test('one agent is given its tasks as a list, and is told why one comes back', async () => {
  const run = feature('## Phase 1: Core', ...rows(0, 2), '## Phase 2: More', ...rows(2, 3));
  const [{ lane_id }] = (await run.call('start', '--workers', '1')).lanes;
  const listed = ['# Core', ...rows(0, 2), '# More', ...rows(2, 3)].join('\n');
  expect((await run.step(lane_id)).text).toContain(listed);
  await run.finish(lane_id, ['T001', 'T002'], '--failed', 'T003', '--reason', 'no database');
  await run.call('collect');
  const [again] = (await run.call('next')).lanes;
  expect((await run.step(again.lane_id)).text).toContain('T003: This is a retry. Last time: no database.');
});

test('a large one gets a team, and a resume asks nothing and repeats nothing', async () => {
  const run = large();
  expect(await asked(run)).toHaveLength(40);
  const { lanes } = await start(run);
  expect(lanes.length).toBeGreaterThan(2);
  const { lane_id } = lanes[0];
  expect((await run.call('brief', lane_id)).text).toContain('The agreed names.');
  const { tasks } = await run.step(lane_id);
  await run.finish(lane_id, tasks);
  expect(await run.call('prepare')).toMatchObject({ approach: 'kept', review: null });
  await run.call('release');
  const again = (await run.call('next')).lanes.flatMap((lane: { tasks: string[] }) => lane.tasks);
  expect(new Set([...again, ...tasks]).size).toBe(40);
  expect(again).toHaveLength(40 - tasks.length);
});

test('after a new scope or a changed list, only what is new is asked for', async () => {
  const run = large();
  expect((await start(run, '--plan-only', '--only', 'T001-T020')).status).toBe('planned');
  expect(await asked(run, '--only', 'all')).toEqual([]);
  run.edit(TASKS, 'service in src/T003', 'cache in src/T003');
  run.append(TASKS, '- [ ] T041 Create src/new.ts\n');
  expect(await asked(run, '--only', 'all')).toEqual(['T003', 'T041']);
  const { lanes } = await start(run, '--only', 'all');
  expect(lanes.flatMap((lane: { tasks: string[] }) => lane.tasks)).toHaveLength(41);
});
