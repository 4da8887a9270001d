import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { drift, settingsDrift } from '../../src/plan/changes.ts';
import { scheduleSchema } from '../../src/plan/schedule.ts';
import { readTaskList } from '../../src/read/task-list.ts';
import { duration, figures } from '../../src/render/figures.ts';
import { planWith, STORIES, settingsOf, TWO_LAYERS } from './plans.ts';

test('every field of schedule.json is documented', () => {
  const namesIn = (schema: object): string[] =>
    Object.entries(schema).flatMap(([key, part]) => {
      if (key === 'entries') return [...Object.keys(part), ...Object.values<object>(part).flatMap(namesIn)];
      return key === 'item' || key === 'wrapped' ? namesIn(part) : [];
    });
  const manual = readFileSync('docs/plan-format.md', 'utf8');
  expect(namesIn(scheduleSchema)).toContain('agent_id');
  expect(namesIn(scheduleSchema).filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

describe('a plan is out of date', () => {
  test.each([
    ['workers: 1', 'workers'],
    ['token_estimates: { simple: 9 }\ncheckpoints: true', 'checkpoints, token_estimates'],
    ['test_command: make\ncommit_per_round: true\nseconds_per_unit: 2\nsolver: { time_limit: 9 }', undefined],
    ['workers: 3\nhandover_cost: 50\ndefault_skill: docs', undefined],
  ])('after %j: %s', async (config, keys) => {
    const said = settingsDrift(await planWith(STORIES, ''), settingsOf(config));
    expect(said).toBe(keys && `The settings changed since the plan was made: ${keys}.`);
  });

  test('not because an earlier release had other defaults, or read the list otherwise', async () => {
    const plan = await planWith(STORIES, 'round_overhead: 10');
    plan.settings.shaping = undefined;
    plan.source.order_sha256 = 'as read then';
    expect(settingsDrift(plan, settingsOf(''))).toBeUndefined();
    const driftAfter = (from: string, to: string) =>
      drift(plan, readTaskList(STORIES.replace(from, to), 'tasks.md'), null);
    expect(driftAfter('[ ]', '[X]')).toBeUndefined();
    expect(driftAfter('## Phase 4: Polish', '')).toContain('the phases');
  });
});

test('figures round neither a gap nor a price to nothing, and give minutes once calibrated', async () => {
  const plan = await planWith(TWO_LAYERS, 'seconds_per_unit: 2');
  const stats = { ...plan.stats, gap: 0.0001, estimated_cost: 0.00123 };
  const shown = figures({ ...plan, status: 'FEASIBLE', stats });
  expect(shown.status.note).toMatch(/^gap 0.1%/);
  expect([shown.speedup.value, shown.cost?.value]).toEqual([`${stats.expected_speedup!.toFixed(2)}×`, '0.0012']);
  expect([1, 35, 900].map((units) => duration(units, plan))).toEqual(['2 s', '1.2 min', '30 min']);
});
