import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkSchedule } from '../../src/plan/schedule-check.ts';
import { idAt, list, planOf, taskLists } from '../support/lists.ts';

const needs = fc.array(fc.option(fc.array(fc.nat(13), { maxLength: 3 })), { minLength: 14, maxLength: 14 });

test('whatever is ticked and whatever a review says, no two lanes meet and every edge holds', async () => {
  const property = fc.asyncProperty(
    taskLists,
    needs,
    fc.array(fc.nat(13)),
    fc.integer({ min: 1, max: 4 }),
    fc.nat(3),
    async (rows, review, ticks, workers, cap) => {
      const markdown = ticks.reduce((text, at) => text.replace(`[ ] ${idAt(at)}`, `[x] ${idAt(at)}`), rows);
      const size = markdown.match(/^- /gm)!.length;
      const entries = review
        .slice(0, size)
        .flatMap((own, at) => (own ? [[idAt(at), { needs: own.map((other) => idAt(other % size)) }]] : []));
      const plan = await planOf(
        markdown,
        `{ workers: ${workers}, max_tasks_per_worker: ${cap} }`,
        JSON.stringify({ tasks: Object.fromEntries(entries) }),
      );

      const byId = new Map(plan.tasks.map((task) => [task.id, task]));
      const finished = new Set(plan.tasks.filter((task) => task.done).map((task) => task.id));
      let time = 0;
      for (const { lanes } of plan.rounds) {
        expect(lanes.length).toBeLessThanOrEqual(workers);
        const work = lanes.map((lane) => lane.tasks.map((id) => byId.get(id)!));
        const files = work.flatMap((tasks) => [...new Set(tasks.flatMap((task) => task.file_paths))]);
        expect(new Set(files).size).toBe(files.length);
        if (work.flat().some((task) => task.whole_tree)) expect(lanes).toHaveLength(1);
        for (const { tasks } of lanes) {
          expect(tasks.length).toBeLessThanOrEqual(cap || size);
          tasks.forEach((id, step) => {
            const noted = /depends on (T\d+)/.exec(byId.get(id)!.description)?.slice(1) ?? [];
            const waits = [...noted, ...plan.edges.filter(([, to]) => to === id).map(([from]) => from)];
            expect(waits.filter((other) => !finished.has(other) && !tasks.slice(0, step).includes(other))).toEqual([]);
            expect(finished.has(id)).toBe(false);
          });
        }
        for (const task of work.flat()) finished.add(task.id);
        time += Math.max(...work.map((tasks) => tasks.reduce((sum, task) => sum + task.effort, 0))) + 100;
      }
      expect([finished.size, time]).toEqual([size, plan.stats.barrier_makespan]);
      expect(plan.status === 'OPTIMAL').toBe(plan.stats.lower_bound === time);
      expect(plan.tasks.flatMap((task) => task.waits_for.flatMap((wait) => wait.tasks))).toHaveLength(
        plan.edges.length,
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('tasks on one file stay in order across a ticked one', async () => {
  const plan = await planOf(list('T001 [P] Design a.ts', '- [x] T002 [P] Update a.ts', 'T003 [P] Design a.ts'));
  expect(plan.rounds).toMatchObject([{ lanes: [{ tasks: ['T001', 'T003'] }] }]);
});

test('the check catches a plan that was tampered with', async () => {
  const plan = await planOf(list('T001 Create a.ts', 'T002 Create b.ts', 'T003 Create c.ts'));
  plan.rounds[0]!.lanes[0]!.tasks = ['T002', 'T001'];
  expect(checkSchedule(plan)).toEqual(['T003 is in no round', 'T002 does not wait for T001']);
});

test('a test that is written first fails until its implementation is done', async () => {
  const plan = await planOf(
    list(
      '## Phase 1: User Story 1',
      'T001 Write tests/a.test.ts',
      'T002 Create a.ts',
      'T003 Write tests/more.test.ts',
      'T004 Create b.ts',
    ),
  );
  expect(plan.tasks.map((task) => task.fails_until)).toEqual([['T002', 'T004'], [], [], []]);
});
