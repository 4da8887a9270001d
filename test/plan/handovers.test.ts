import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { packed, unpacked } from '../../src/plan/groups.ts';
import { checkSchedule } from '../../src/plan/schedule-check.ts';
import { timingOf } from '../../src/plan/timing.ts';
import { idAt, list, taskLists } from '../support/lists.ts';
import { idsByRound, planWith, run, STORIES, TWO_LAYERS } from './plans.ts';

const ON = 'handovers: true\n';
/** For long lists, where the search is not the point. */
const ALONE = `${ON}workers: 1\nsolver: { time_limit: 0.05 }\n`;

test('with hand-overs a feature is one round, and is promised less than exact estimates would give', async () => {
  const { format, rounds, stats, agents } = await planWith(TWO_LAYERS, ON);
  expect([format, rounds.length, stats.launches, stats.barrier_makespan]).toEqual([2, 1, 3, 240]);
  expect(rounds[0]!.lanes[0]!.steps![1]).toMatchObject({ start: 70, end: 140, waits_for: { length: 2 } });
  expect(stats.expected_speedup).toBeGreaterThan(1.2);
  expect(stats.expected_speedup).toBeLessThan(stats.speedup);
  expect(agents[0]).toMatchObject({ max_tasks: 40, max_tokens: null, skills: ['*'] });
  expect(stats.other_workers!.map((team) => Math.sign(team.expected_speedup - stats.expected_speedup!))).toEqual([
    -1, 0,
  ]);
});

test.each([
  ['', [40, 5]],
  ['max_tasks_per_worker: 0', [45]],
])('the cap of a launch, with %j', async (config, sizes) => {
  const { rounds } = await planWith(list(...run(0, 45)), ALONE + config);
  expect(rounds).toHaveLength(sizes.length);
  expect(Math.max(...rounds.map(({ lanes }) => lanes[0]!.tasks.length))).toBeLessThanOrEqual(sizes[0]!);
});

describe('a team that gains under 1.2×', () => {
  const pair = list('T001 [P] Create docs/a.md', 'T002 [P] Create src/b.ts');

  test('gives way to one lane, with the bound of one lane', async () => {
    const { status, stats } = await planWith(pair, ON);
    expect([status, stats.launches, stats.barrier_makespan, stats.lower_bound]).toEqual(['OPTIMAL', 1, 180, 180]);
    expect(stats.declined_speedup).toBeLessThan(1.2);
  });

  test('is judged against its fastest agent', async () => {
    const { rounds } = await planWith(pair, `${ON}agents: [{ id: a, speed_factor: 1.5 }, { id: b, speed_factor: 2 }]`);
    expect(rounds).toMatchObject([{ lanes: [{ agent_id: 'b' }] }]);
  });

  test.each([
    'agents: [{ id: a, skills: docs }, { id: b, skills: code }]\nskill_rules: [{ pattern: docs/, skill: docs }]\ndefault_skill: code',
    'solver: { objective: weighted }',
    'max_tasks_per_worker: 1',
  ])('stays with %j', async (config) => {
    expect((await planWith(pair, ON + config)).rounds).toMatchObject([{ lanes: { length: 2 } }]);
  });
});

test('a round ends where tasks wait for a person, with all that can be done before', async () => {
  const plan = await planWith(
    list('T001 [P] [MANUAL] Get a key', 'T002 [P] Create a.ts (depends on T001)', 'T003 [P] Create b.ts'),
    ON,
  );
  expect(idsByRound(plan)).toEqual(['T001 T003', 'T002']);
  expect(timingOf(plan, 'T002')).toMatchObject({ round: 2, held_by: 'person', after: 'T001' });
});

test.each([ON, ''])('checkpoints end a round after each story, by priority, with %j', async (config) => {
  const plan = await planWith(STORIES, `${config}checkpoints: true`, { firstRound: 4 });
  expect(idsByRound(plan)).toEqual(['T001 T004 T005', 'T002 T003', 'T006']);
  expect(plan.stories).toMatchObject([
    { id: 'US2', round: 4 },
    { id: 'US1', round: 5 },
  ]);
});

describe('a round in flight whose lanes wait for each other', () => {
  const rows = ['T001 [P] Create a.ts', 'T002 [P] Create b.ts (depends on T001)', 'T003 [P] Create c.ts'];
  const inFlight = [
    { agent_id: 'worker-1', tasks: ['T001'] },
    { agent_id: 'worker-3', tasks: ['T002', 'T003'] },
  ];
  const flight = { inFlight, handingOver: true };

  test('stays, with its waits, also for a smaller team', async () => {
    const { rounds, warnings } = await planWith(list(...rows, 'T004 [P] Create d.ts'), `${ON}workers: 1`, flight);
    expect(rounds.map(({ lanes }) => lanes.map((lane) => lane.agent_id))).toEqual([
      ['worker-1', 'worker-3'],
      ['worker-1'],
    ]);
    expect(rounds[0]!.lanes[1]!.steps).toEqual([
      { tasks: ['T003'], start: 0, end: 45, waits_for: [] },
      { tasks: ['T002'], start: 45, end: 90, waits_for: ['T001'] },
    ]);
    expect(warnings).toEqual([]);
  });

  test('gives up a task that now needs a new one', async () => {
    const plan = await planWith(
      list(...rows.slice(0, 2), `${rows[2]} (depends on T004)`, 'T004 [P] Create d.ts'),
      ON,
      flight,
    );
    expect(idsByRound(plan)).toEqual(['T001 T002', 'T003 T004']);
    expect(plan.warnings).toMatchObject([{ message: 'T003 should wait for T004, so it leaves the round in flight.' }]);
  });

  test('does not fit a plain plan', async () => {
    await expect(planWith(list(...rows), '', flight)).rejects.toMatchObject({ exitCode: 3 });
  });
});

test('the check catches a step that starts before what it needs has ended', async () => {
  const plan = await planWith(TWO_LAYERS, ON);
  const [first, second] = plan.rounds[0]!.lanes[0]!.steps!;
  first!.end = second!.start = 60;
  expect(checkSchedule(plan)[0]).toMatch(/^T\d+ does not wait for T\d+$/);
});

test.each<[string, (at: number) => string, (at: number) => string]>([
  ['new files', (at) => `Create src/a${at}.ts`, (at) => `Create src/b${at}.ts`],
  ['the same files', (at) => `Create src/a${at}.ts`, (at) => `Update src/a${at}.ts`],
  ['tests first', (at) => `Write failing tests/a${at}.test.ts`, (at) => `Create src/b${at}.ts`],
])('two [P] runs on %s are stored in linear space, and come back whole', async (_, first, second) => {
  const planOf = (size: number) =>
    planWith(list('## Phase 1: Setup', ...run(0, size, first), '## Phase 2: Core', ...run(size, size, second)), ALONE);
  const [small, large] = [await planOf(60), await planOf(180)];
  const text = JSON.stringify(packed(large));
  expect(text.length).toBeLessThan(JSON.stringify(packed(small)).length * 3.2);
  const loaded = unpacked(JSON.parse(text))!;
  expect(loaded.tasks).toEqual(large.tasks);
  const [one, other] = loaded.tasks.slice(-2).map((task) => task.waits_for.at(-1)!.tasks);
  expect([one!.length, one === other]).toEqual([180, true]);
  expect(unpacked({ ...JSON.parse(text), groups: [] })).toBeUndefined();
});

test('whatever is ticked, asked for, capped or in flight, every task starts after all that it waits for', async () => {
  const options = fc.record({
    ticks: fc.array(fc.nat(13), { maxLength: 4 }),
    only: fc.option(fc.nat(13)),
    cap: fc.nat(4),
    overhead: fc.constantFrom(0, 100),
    checkpoints: fc.boolean(),
  });
  const property = fc.asyncProperty(taskLists, options, async (rows, { ticks, only, cap, overhead, checkpoints }) => {
    const markdown = ticks.reduce((text, at) => text.replace(`[ ] ${idAt(at)}`, `[x] ${idAt(at)}`), rows);
    const config = `${ON}max_tasks_per_worker: ${cap}\nround_overhead: ${overhead}\ncheckpoints: ${checkpoints}`;
    const flags: Record<string, string> = only === null ? {} : { only: idAt(only % markdown.match(/^- /gm)!.length) };
    const first = await planWith(markdown, config, { flags });
    const again = await planWith(markdown, config, { inFlight: first.rounds[0]?.lanes, handingOver: true });
    if (first.rounds[0]) expect(idsByRound(again)[0]).toBe(idsByRound(first)[0]);
    for (const { tasks, rounds, edges, stats } of [first, again]) {
      const steps = rounds.flatMap(({ lanes }, at) =>
        lanes.flatMap((lane) =>
          lane.steps!.map((step) => ({ ...step, start: at * 1e6 + step.start, end: at * 1e6 + step.end })),
        ),
      );
      for (const step of steps) {
        const before = [
          ...tasks.filter((task) => task.done).map((task) => task.id),
          ...steps.flatMap((other) => (other.end <= step.start ? other.tasks : [])),
        ];
        step.tasks.forEach((id, place) => {
          const needs = edges.filter(([, to]) => to === id).map(([from]) => from);
          expect([...before, ...step.tasks.slice(0, place)]).toEqual(expect.arrayContaining(needs));
        });
      }
      expect(rounds.reduce((time, round) => time + round.duration + overhead, 0)).toBe(stats.barrier_makespan);
      expect(stats.lower_bound).toBeLessThanOrEqual(stats.barrier_makespan);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
