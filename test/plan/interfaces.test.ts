import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Schedule } from '../../src/plan/schedule.ts';
import { SOLO_SECONDS, soloSeconds, TEAM_SECONDS } from '../../src/plan/team-clock.ts';
import { graphOf, idAt, list, planOf, read, taskLists } from '../support/lists.ts';
import { idsByRound, planWith, run, STORIES } from './plans.ts';

const AGREED = 'ordering: interfaces\n';
const agreed = (rows: string[], deps?: string, config = '') => planOf(list(...rows), AGREED + config, deps);
const lanesOf = ({ rounds }: Schedule) => rounds.flatMap(({ lanes }) => lanes.map((lane) => lane.tasks.join(' ')));
const waitsOf = ({ tasks }: Schedule, id: string) =>
  tasks.find((task) => task.id === id)!.waits_for.flatMap((wait) => wait.tasks);
const THREE = ['T001 Create src/model.ts', 'T002 Create src/store.ts', 'T003 Create src/routes.ts'];

test('phases, list order and prose order nothing', async () => {
  const plan = await agreed([
    '## Phase 1',
    THREE[0]!,
    '## Phase 2',
    ...THREE.slice(1),
    '## Dependencies',
    '- T003 depends on T002',
  ]);
  expect([plan.format, plan.status, plan.edges, lanesOf(plan)]).toEqual([3, 'OPTIMAL', [], ['T001', 'T002', 'T003']]);
  expect(plan.rounds[0]!.lanes.map(({ steps }) => steps!.length)).toEqual([1, 1, 1]);
});

test('a note holds unless not_needs lifts it, and so does a need', () => {
  const tasks = list(THREE[0]!, `${THREE[1]} (depends on T001)`, THREE[2]!);
  expect(graphOf(tasks, undefined, 'interfaces').waits('T002')).toBe('T001');
  const { waits } = graphOf(tasks, 'tasks: { T002: { not_needs: T001 }, T003: { needs: T001 } }', 'interfaces');
  expect([waits('T002'), waits('T003')]).toEqual(['', 'T001']);
});

test.each([
  ['a file', 'T002 Create src/a.ts', 'T003 Extend src/a.ts', undefined],
  ['a review of a file', 'T002 Review the locking in src/a.ts', 'T003 Extend src/a.ts', undefined],
  ['a manifest', 'T002 Run `npm install zod`', 'T003 Add a script to package.json', undefined],
  ['a test and its code', 'T002 Write tests in tests/test_note_store.py', 'T003 Create src/note_store.py', undefined],
  ['a task with no file and the one above', 'T002 Create src/a.ts', 'T003 Handle an empty name', undefined],
  ['`with`', 'T002 Create tests/flow.test.ts', 'T003 Create src/a.ts', 'tasks: { T002: { with: T003 } }'],
])('%s: one lane', async (_, second, third, deps) => {
  expect(lanesOf(await agreed(['T001 Create src/other.ts', second, third], deps)).join()).toMatch(
    /(?:^|,)(?:T001 )?T002 T003/,
  );
  const { ties } = graphOf(list('T001 Create src/other.ts', second, third), deps, 'interfaces');
  expect(ties.map(({ task, other }) => [task, other].sort())).toEqual([[1, 2]]);
});

test('a test goes with the file of its name in its own package, and keeps fails_until', async () => {
  const rows = [
    'T001 Write tests in web/test/auth.test.ts',
    'T002 Create api/src/auth.ts',
    'T003 Create web/src/auth.ts',
  ];
  const plan = await agreed(rows);
  expect([lanesOf(plan), plan.tasks[0]!.fails_until]).toEqual([
    ['T001 T003', 'T002'],
    ['T002', 'T003'],
  ]);
});

test.each([
  ['tests/listing.test.ts', ''],
  ['src/model.ts', 'T001 T002 T003'],
])('a check that the answer gives %s waits for "%s"', (file, waits) => {
  const tasks = list(...THREE, 'T004 Run `npm run build` and verify that the tools are listed');
  const answer = `tasks: { T004: { writes: [${file}], whole_tree: false, met_by_checks: false } }`;
  expect(graphOf(tasks, answer, 'interfaces').waits('T004')).toBe(waits);
});

test('installs and generators come first in their lane', async () => {
  const plan = await agreed(
    [...THREE, 'T004 Run `npm install zod`', 'T005 Run `npx api generate`'],
    undefined,
    'workers: 1',
  );
  expect(lanesOf(plan)).toEqual(['T004 T005 T001 T002 T003']);
});

test('a task on the files of several large groups waits for them, and does not join them', async () => {
  const rows = [...THREE, 'T004 Add logging to src/model.ts, src/store.ts and src/routes.ts'];
  const plan = await agreed(rows, 'tasks: { T001: { lines: 900 }, T002: { lines: 900 }, T003: { lines: 900 } }');
  expect([lanesOf(plan), waitsOf(plan, 'T004')]).toEqual([
    ['T001 T004', 'T002', 'T003'],
    ['T001', 'T002', 'T003'],
  ]);
});

describe('what ranges over the work of others follows it', () => {
  test.each([
    ['Rename the logger across the codebase', ['T001', 'T003']],
    ['Manually test the login on a real phone', ['T001', 'T003']],
    ['Review the error messages', ['T001', 'T003']],
    ['Add comments to the functions in src/', ['T001']],
    ['Create the pages in web/pages/', []],
  ])('%s', async (text, waits) => {
    const plan = await agreed([THREE[0]!, `T002 ${text}`, 'T003 Create lib/b.ts']);
    expect([plan.rounds.length, waitsOf(plan, 'T002').sort()]).toEqual([1, waits]);
  });

  test('unless a task needs it first', async () => {
    const plan = await agreed([
      'T001 Rename the logger across the codebase',
      `${THREE[1]} (depends on T001)`,
      THREE[2]!,
    ]);
    expect([waitsOf(plan, 'T001'), waitsOf(plan, 'T002')]).toEqual([['T003'], ['T001']]);
  });
});

test.each([
  ['Run `npm test` and `npm run lint`', true],
  ['Verify that the tests in tests/model.test.ts fail', true],
  ['Run the coverage report', true],
  ['Run the quickstart and see that the tests pass', undefined],
  ['Run `npm run format`', undefined],
  ['Run the build that generates the client', undefined],
  ['Review the whole codebase for leaks', undefined],
])('"%s" is met by the checks: %s', async (text, met) => {
  const plan = await agreed([THREE[0]!, `T002 ${text}`, `${THREE[2]} (depends on T002)`]);
  expect([plan.tasks[1]!.met_by_checks, waitsOf(plan, 'T003')]).toEqual([met, met ? [] : ['T002']]);
});

test('the answer has the last word on what the checks meet', async () => {
  const deps = 'tasks: { T001: { met_by_checks: false }, T002: { met_by_checks: true } }';
  const { tasks } = await agreed(['T001 Run `npm test`', 'T002 Make sure that nothing broke'], deps);
  expect(tasks.map((task) => task.met_by_checks)).toEqual([undefined, true]);
});

test('effort follows the files, and a team pays its fixed cost', async () => {
  const oneFile = run(0, 10, (at) => `${at === 0 ? 'Create' : 'Add a field to'} src/a.ts`);
  const tenFiles = run(0, 10);
  const writing = (rows: string[]) => soloSeconds(read(...rows).tasks) - SOLO_SECONDS;
  expect(writing(oneFile) * 4).toBeLessThan(writing(tenFiles));
  const { stats } = await agreed(tenFiles);
  expect(stats.round_overhead * stats.seconds_per_unit!).toBeCloseTo(TEAM_SECONDS, -1);
  expect(stats.expected_speedup).toBeLessThan(soloSeconds(read(...tenFiles).tasks) / TEAM_SECONDS);
  expect((await agreed(oneFile)).stats).toMatchObject({ launches: 1, expected_speedup: 1 });
});

test('the walk-through is work for a lane that has tasks, and its command is not stored', async () => {
  const plan = await agreed(THREE, 'walkthrough: { file: walk.mjs, run: node walk.mjs secret }');
  const ends = plan.rounds[0]!.lanes.map(({ agent_id, steps }) => [
    agent_id === plan.walkthrough!.agent_id,
    steps![0]!.end,
  ]);
  expect(ends).toContainEqual([true, 3 * plan.tasks[0]!.effort]);
  expect(JSON.stringify(plan)).not.toContain('secret');
});

test('a part includes what it may import, and checkpoints give a round to each story', async () => {
  const tasks = STORIES.replace('## Phase 4', '- [ ] T009 [US2] Review the tags\n## Phase 4');
  expect(idsByRound(await planWith(tasks, AGREED, { flags: { only: 'US2' } }))).toEqual(['T001 T004 T005 T009']);
  expect(idsByRound(await planWith(tasks, `${AGREED}checkpoints: true`))).toEqual([
    'T001 T004 T005 T009',
    'T002 T003',
    'T006',
  ]);
});

test('a portfolio keeps to skills, and gives more to the faster agent', async () => {
  const config =
    'agents: [{ id: quick, speed_factor: 2, skills: code }, { id: writer }]\ndefault_skill: code\nskill_rules: [{ pattern: docs/, skill: docs }]';
  const { rounds } = await agreed([...run(0, 2), 'T003 Write docs/a.md'], undefined, config);
  expect(rounds[0]!.lanes).toMatchObject([
    { agent_id: 'quick', tasks: ['T001', 'T002'] },
    { agent_id: 'writer', tasks: ['T003'] },
  ]);
});

test('a round in flight stays as it is', async () => {
  const inFlight = [{ agent_id: 'worker-2', tasks: ['T001', 'T003'] }];
  expect(lanesOf(await planWith(list(...THREE), AGREED, { inFlight, handingOver: true }))).toEqual([
    'T001 T003',
    'T002',
  ]);
});

test('whatever is capped, ticked or in flight, no file has two writers at once and nothing runs beside the whole tree', async () => {
  const configs = fc.constantFrom(
    '',
    'workers: 2',
    'max_tasks_per_worker: 2',
    'checkpoints: true',
    'agents: [{ id: a, kappa: 3 }, { id: b, speed_factor: 2, context_budget: 2 }]',
  );
  await fc.assert(
    fc.asyncProperty(taskLists, configs, fc.nat(20), fc.nat(3), async (tasks, config, ticked, flying) => {
      const text = tasks
        .replace('Run the full test suite', 'Rename it across the codebase')
        .replace(`[ ] ${idAt(ticked)}`, `[x] ${idAt(ticked)}`);
      const inFlight = [{ agent_id: 'a', tasks: Array.from({ length: flying }, (_, at) => idAt(at)) }];
      // A plan checks its own edges before it is returned.
      const plan = await planWith(text, AGREED + config, { inFlight, handingOver: true });
      const byId = new Map(plan.tasks.map((task) => [task.id, task]));
      const working = (ids: string[]) => ids.map((id) => byId.get(id)!).filter((task) => !task.met_by_checks);
      for (const { lanes } of plan.rounds) {
        const steps = lanes.flatMap((lane) => lane.steps!.map((step) => ({ ...step, work: working(step.tasks) })));
        for (const [a, b] of steps.flatMap((one, at) => steps.slice(0, at).map((other) => [one, other] as const))) {
          if (a.start >= b.end || b.start >= a.end || a.work.length === 0 || b.work.length === 0) continue;
          const files = [a, b].flatMap(({ work }) => [...new Set(work.flatMap((task) => task.file_paths))]);
          expect([new Set(files).size, [...a.work, ...b.work].some((task) => task.whole_tree)]).toEqual([
            files.length,
            false,
          ]);
        }
        for (const { agent_id, tasks: ids } of lanes) {
          const cap = plan.agents.find(({ id }) => id === agent_id)?.max_tasks;
          expect(working(ids).length).toBeLessThanOrEqual(cap ?? Infinity);
        }
      }
    }),
    { seed: 16, numRuns: 100 },
  );
});
