import { expect, test } from 'vitest';
import { summaryOf } from '../../src/render/summary.ts';
import { idsByRound, planWith, STORIES } from './plans.ts';

const only = (words: string, markdown = STORIES) => planWith(markdown, 'handovers: true', { flags: { only: words } });

test.each([
  ['us2', 'T001 T004 T005', 'T001'],
  ['User Story 1', 'T001 T002 T003', 'T001'],
  ['US1-US2', 'T001 T002 T003 T004 T005', 'T001'],
  ['MVP', 'T001 T004 T005', ''],
  ['Phase 1, 3', 'T001 T004 T005', ''],
  ['phases 1-2', 'T001 T002 T003', ''],
  ['t002-t004', 'T001 T002 T003 T004', 'T001'],
  ['T3 T4,', 'T001 T002 T003 T004', 'T001 T002'],
  ['phase1 and T002', 'T001 T002', ''],
])('%j is %s', async (words, tasks, added) => {
  const plan = await only(words);
  expect([idsByRound(plan).join(' '), plan.scope!.tasks.join(' '), plan.scope!.added.join(' ')]).toEqual([
    tasks,
    tasks,
    added,
  ]);
});

test('a phase that is marked MVP outranks priority, and one that is Post-MVP does not', async () => {
  const marked = STORIES.replace('P2)', 'P2) 🎯 MVP').replace('P1)', 'P1) Post-MVP');
  expect((await only('mvp', marked)).scope!.tasks).toEqual(['T001', 'T002', 'T003']);
});

test('all leaves no scope behind', async () => {
  const { scope, settings } = await only('US1, ALL');
  expect([scope, settings.flags]).toEqual([undefined, {}]);
});

test.each([
  ['US7', '--only: there is no US7. The list has US1, US2.'],
  ['phase 9', 'The list has phase 1, phase 2, phase 3, phase 4.'],
  ['T002-T099', '--only: there is no task T099.'],
  ['T002 except T003', '--only does not understand "T002 except T003". Give ids,'],
  ['US1 US2', '--only does not understand'],
  [' , ', '--only names nothing.'],
])('%j is refused', async (words, message) => {
  await expect(only(words)).rejects.toMatchObject({ exitCode: 2, message: expect.stringContaining(message) });
});

test('the summary says what was added, what is left, and when the part is finished', async () => {
  expect(summaryOf(await only('US2'), false)).toEqual(
    expect.arrayContaining([
      'Tasks      3 to do',
      'Only       US2: 3 tasks left for later; --only all plans the rest',
      'Added      T001, needed by what you asked for',
    ]),
  );
  expect(summaryOf(await only('T001', STORIES.replace('[ ]', '[x]')), false)).toEqual([
    'demo: all of T001 is ticked, so there is nothing to plan.',
    '5 tasks left for later; --only all plans the rest.',
  ]);
});
