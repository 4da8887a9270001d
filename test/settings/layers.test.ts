import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { combine, fromEnvironment, fromFile } from '../../src/settings/layers.ts';
import { DEFAULTS } from '../../src/settings/schema.ts';

const load = (text: string) => combine([fromFile(text, 'config.yml')]);

test('later sources win key by key, and each value knows its source', () => {
  const { settings, sources } = combine([
    fromFile('workers: 2\nsolver: { time_limit: 5, objective: weighted }', 'a.yml'),
    fromFile('\uFEFFworkers: "4"\r\nordering: Loose\r\nagents:\r\n', 'b.yml'),
    ...fromEnvironment({
      SPECKIT_SCHEDULE_SOLVER_TIME_LIMIT: '9',
      SPECKIT_SCHEDULE_MAX_TASKS_PER_WORKER: '2',
      PATH: '/bin',
    }),
  ]);
  expect(settings).toMatchObject({
    workers: 4,
    ordering: 'loose',
    max_tasks_per_worker: 2,
    agents: [],
    solver: { time_limit: 9, objective: 'weighted' },
  });
  expect(sources).toMatchObject({
    workers: 'b.yml',
    'solver.objective': 'a.yml',
    'solver.time_limit': 'SPECKIT_SCHEDULE_SOLVER_TIME_LIMIT',
  });
});

test('the scaffolded file changes nothing, and all its samples are valid', () => {
  const text = readFileSync('templates/schedule-config.yml', 'utf8');
  expect(load(text).settings).toEqual(DEFAULTS);
  const { settings } = load(text.replace(/^# (?=[a-z_]+:| {2})/gm, ''));
  expect(settings).toMatchObject({
    workers: 3,
    round_overhead: 100,
    test_command: 'npm test',
    agents: [{ id: 'strong' }, { id: 'quick' }],
  });
});

test("the Python extension's unused keys get one note", () => {
  const { notes } = load(
    'solver: { num_workers: 8, symmetry_breaking: true, warm_start: true, horizon_multiplier: 1.5, anytime: false, random_seed: 42 }\noutput: { gantt: true }',
  );
  expect(notes).toMatchObject([
    {
      code: 'unused-settings',
      message: expect.stringContaining('output, solver.num_workers, solver.symmetry_breaking'),
    },
  ]);
});

test.each([
  ['# note\nworkrs: 2', 'config.yml:2: workrs is not a known key. Did you mean workers?'],
  ['workers: 0', 'config.yml:1: workers must be a whole number from 1 to 64, not 0.'],
  ['workers: 2,5', 'config.yml:1: workers must be a whole number from 1 to 64, not "2,5".'],
  [
    'solver:\n  objective: fast',
    'config.yml:2: solver.objective must be one of lexicographic, weighted, cost_aware, not "fast".',
  ],
  ['agents:\n  - id: a\n  - model: b', 'config.yml:3: agents.1.id is missing. Add it.'],
  ['agents:\n  - id: a\n  - id: a', 'config.yml:3: agents.1 repeats an id.'],
  ['workers: 2\nworkers: 3', 'config.yml:2: workers is also given on line 1. Keep one of them.'],
  ['workers=2', 'config.yml:1: The file must be lines of "key: value", not "workers=2".'],
  ['solver:\n\ttime_limit: 2', 'config.yml:2: Tabs are not allowed as indentation'],
  ['format: 2', 'needs a newer release'],
])('%j is refused', (text, message) => {
  expect(() => load(text)).toThrow(message);
});

test('a misspelt variable is refused', () => {
  expect(() => fromEnvironment({ SPECKIT_SCHEDULE_WORKER: '2' })).toThrow('Did you mean SPECKIT_SCHEDULE_WORKERS?');
});

test.each([
  ['solver.time_limit: 3', 'Write "solver:" with "time_limit:" indented below it.'],
  ['agents:\n  - id: a\n    skills: *', 'Quote values that start with * or &.'],
  ['workers: 2\n---\nworkers: 4', 'config.yml:2: A second YAML document starts here. Delete this line.'],
])('%j is refused with a fix', (text, fix) => {
  expect(() => load(text)).toThrow(fix);
});
