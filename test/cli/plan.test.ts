import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { idAt, list } from '../support/lists.ts';
import { CONFIG, DEPS, FEATURE, PLAN, Project, TASKS } from '../support/project.ts';
import { TWO_ROUNDS } from '../support/rounds.ts';

const project = (tasks = TWO_ROUNDS) => new Project({ [TASKS]: tasks });

test('the summary, in full', () => {
  expect(project().run('plan').text).toBe(`001-demo: OPTIMAL (no plan with these dependencies is faster)
Tasks      6 to do
Rounds     2, with 3 subagents
Speed-up   about 1.12× against one agent, allowing for tasks that run long or short
Time       320 units if every estimate holds; one agent takes 460 units
Launches   6: each spends tokens on reading the documents and some code
Subagents  --workers 2 gives about 0.96×; --workers 4 gives about 1.12×
Review     not reviewed; a review is unlikely to gain much time
Times and speed-ups are estimates from units of effort, not clock time. An ordinary task is 35 units by default.
Parallel work gains little here, and every launch costs tokens: one agent working down the list is about as fast.

Longest chain: 2 tasks, 120 units, 33% of the effort
  T001, T004

Wrote specs/001-demo/schedule.md, specs/001-demo/schedule.json
Next: /speckit-schedule-implement
`);
});

test('the summary says when lanes do not pay, when one more would, and what loose ordering risks', () => {
  expect(project(list('T001 Create a.ts', 'T002 Create b.ts')).run('plan').text).toContain(
    'Parallel work gains little here',
  );
  expect(project().run('plan', '--workers', '2').text).toContain('--workers 3 gives about 1.12×');
  expect(project().run('plan', '--ordering', 'loose').text).toContain(
    'a task may start before code that it needs exists',
  );
  expect(project(list('- [x] T001 Create a.ts')).run('plan').text).toContain('nothing to plan');
});

test('GLPK solves inside the bundle', () => {
  const p = project(list('T001 [P] Design a.ts', 'T002 [P] Create b.ts', 'T003 [P] Create c.ts'));
  expect(p.run('plan', '--verbose', '--workers', '2').text).toContain('170 by the heuristic, bound 170 by GLPK.');
  expect(p.plan().warnings).toEqual([]);
});

test('the same input gives the same bytes from any folder, with no absolute path', () => {
  const p = project(list('T001 [P] Update a.ts (depends on T002)', '- [~] T002 [P] Create a.ts'));
  const outputs = () => [p.read(PLAN), p.read(`${FEATURE}/schedule.md`)];
  p.plan();
  const first = outputs();
  p.runIn({ cwd: FEATURE }, 'plan', p.path(TASKS));
  expect(outputs()).toEqual(first);
  expect(first.join()).not.toContain(p.root);
});

test('settings are layered: files, --config, variables, flags', () => {
  const p = project();
  const steps: [() => void, string[]][] = [
    [() => p.write('.specify/extensions/schedule/schedule-config.yml', 'workers: 1'), []],
    [() => p.write(CONFIG, 'workers: 2'), []],
    [() => p.write('.specify/extensions/schedule/local-config.yml', 'workers: 3'), []],
    [() => p.write('own.yml', 'workers: 4'), ['--config', 'own.yml']],
    [() => Object.assign(p.env, { SPECKIT_SCHEDULE_WORKERS: '5' }), ['--config', 'own.yml']],
    [() => {}, ['--workers=6']],
  ];
  const workers = steps.map(([change, flags]) => {
    change();
    return p.plan(...flags).settings.workers;
  });
  expect(workers).toEqual([1, 2, 3, 4, 5, 6]);
});

test('a plan written elsewhere still finds its tasks', () => {
  const p = project();
  expect(p.json('plan', '--out', 'plans').source.tasks_md).toBe(`../${TASKS}`);
  expect(p.json('next', 'plans/schedule.json').status).toBe('round');
});

describe('the feature', () => {
  test('is the variable, else the active one, else the only one', () => {
    const p = new Project({ [TASKS]: TWO_ROUNDS, 'specs/002-other/tasks.md': TWO_ROUNDS, 'src/a.ts': '' });
    expect(p.runIn({ cwd: 'src' }, 'plan').text).toMatch(/^001-demo:/);
    expect(p.json('plan', '--feature', '002').feature).toBe('002-other');
    p.env.SPECIFY_FEATURE_DIRECTORY = 'specs/002-other';
    expect(p.json('plan').feature).toBe('002-other');
    p.env.SPECIFY_FEATURE_DIRECTORY = '';
    rmSync(p.path('.specify/feature.json'));
    expect(p.run('plan')).toMatchObject({
      code: 2,
      text: expect.stringContaining('001-demo, 002-other. Choose one with --feature NAME.'),
    });
    rmSync(p.path(TASKS));
    expect(p.json('plan').feature).toBe('002-other');
  });

  test("is followed by the next command in the agent's spelling", () => {
    const p = project();
    p.write(
      '.specify/integration.json',
      '{"default_integration":"gemini","integration_settings":{"gemini":{"invoke_separator":"."}}}',
    );
    expect(p.json('plan').next).toBe('/speckit.schedule.implement');
  });
});

describe('bad input exits 2 and leaves the earlier plan whole', () => {
  const many = Array.from({ length: 5001 }, (_, at) => `${idAt(at)} Do it`);
  test.each<[string, Record<string, string | Buffer>, string[], string]>([
    ['a duplicate', { [TASKS]: list('T001 a', 'T001 b') }, [], `${TASKS}:2: Duplicate id`],
    [
      'too many tasks',
      { [TASKS]: list(...many) },
      [],
      `${TASKS}:5001: The file has more than 5,000 tasks. Split the feature.`,
    ],
    ['too many bytes', { [TASKS]: 'x'.repeat(5 * 2 ** 20 + 1) }, [], 'larger than 5 MB'],
    [
      'UTF-16',
      { [TASKS]: Buffer.from(`\uFEFF${TWO_ROUNDS}`, 'utf16le') },
      [],
      'not UTF-8 text. Save it with the UTF-8 encoding.',
    ],
    ['a setting', { [CONFIG]: 'wokers: 2' }, [], `${CONFIG}:1: wokers is not a known key. Did you mean workers?`],
    [
      'a review',
      { [`${FEATURE}/schedule.deps.yml`]: 'tasks:\n  T002: { needs: [T9] }' },
      [],
      'schedule.deps.yml:2: T002 needs T9, which is not a task.',
    ],
    [
      'a template',
      { '.specify/templates/overrides/schedule-template.md': '{{#open}}' },
      ['--workers', '1'],
      'schedule-template.md',
    ],
    ['a misspelt flag', {}, ['--worker', '2'], 'plan has no flag --worker. Did you mean --workers?'],
    ['a wrong value', {}, ['--workers', 'many'], '--workers must be a whole number from 1 to 64, not "many".'],
    ['a missing value', {}, ['--workers'], '--workers needs a value.'],
    ['a missing file', {}, ['nowhere/tasks.md'], 'nowhere/tasks.md: There is no such file.'],
  ])('%s', (_, files, args, message) => {
    const p = project();
    p.plan();
    const before = p.read(PLAN);
    for (const [path, text] of Object.entries(files)) p.write(path, text);
    const { code, text, stdout } = p.run('plan', ...args, '--format', 'json');
    expect([code, JSON.parse(stdout).status, p.read(PLAN)]).toEqual([2, 'error', before]);
    expect(text).toContain(message);
    expect(text).not.toMatch(/^\s+at /m);
  });
});

test('a task that no agent can take exits 1', () => {
  const p = new Project({ [TASKS]: TWO_ROUNDS, [CONFIG]: 'agents: [{ id: a, context_budget: 1 }]' });
  expect([p.run('plan').code, p.json('plan').status, p.has(PLAN)]).toEqual([1, 'INFEASIBLE', false]);
});

test('explain gives reasons with their lines', () => {
  const p = project(
    list(
      '## Phase 1: Core',
      'T001 [P] Create a.ts',
      'T002 [P] Update a.ts',
      'T003 [P] Create c.ts',
      '## Phase 2: Polish',
      'T004 Write d.md',
    ),
  );
  expect(p.run('explain', 'T002').text).toBe(`T002 Update a.ts
Writes: a.ts
Waits for:
  T001 (same file: both write a.ts, ${TASKS}:3)
Holds up: T004
There is no plan yet to say when it runs. Make one: schedule plan
`);
  expect(p.run('explain', 'T004', 'T003').text).toBe(
    'T004 runs after T003:\n  T004 waits for T003 (phase: Polish waits for earlier phases, tasks.md:5)\n',
  );
  expect(p.json('explain', 'T001', 'T003')).toEqual({ ordered: false, chain: [] });
  expect(p.run('explain', 'T009').code).toBe(2);
});

test('explain and schedule.md say what kind of task it is, and a note is given once', () => {
  const p = project(list('T001 Create a.ts', 'T002 Run the full test suite (depends on T001)'));
  expect(p.run('explain', 'T002').text).toBe(`T002 Run the full test suite (depends on T001)
Writes: no file that it names
It works on the whole tree, so nothing runs beside it.
It only runs or checks something, so it may be ticked with no file changed.
Waits for:
  T001 (declared: a note on the task, ${TASKS}:2)
There is no plan yet to say when it runs. Make one: schedule plan
`);
  p.plan();
  expect(p.read(`${FEATURE}/schedule.md`)).toContain('_(runs alone)_ Run the full test suite');
});

test('render redraws from the plan, and refuses one from a newer release', () => {
  const p = project();
  p.plan();
  const markdown = p.read(`${FEATURE}/schedule.md`);
  rmSync(p.path(`${FEATURE}/schedule.md`));
  p.run('render', '--html');
  expect([p.read(`${FEATURE}/schedule.md`), p.has(`${FEATURE}/schedule.html`)]).toEqual([markdown, true]);
  p.edit(PLAN, '"format": 1', '"format": 4');
  expect(p.run('render')).toMatchObject({ code: 2, text: expect.stringContaining('from a newer release') });
});

test('render warns of an outdated plan and refuses a damaged one', () => {
  const p = new Project({ [TASKS]: list('T001 Create a.ts') });
  p.plan();
  p.write(TASKS, list('T001 Create a.ts', 'T002 Create b.ts'));
  expect(p.json('render').warnings).toMatchObject([{ code: 'stale-plan', fix: expect.stringContaining('replan') }]);
  p.edit(PLAN, '"tasks":["T001"]', '"tasks":["T001","T999"]');
  expect(p.run('render')).toMatchObject({ code: 2, text: expect.stringContaining('T999') });
});

test('a folder in the place of one output leaves the others whole', () => {
  const p = new Project({ [TASKS]: list('T001 Create a.ts') });
  const before = p.plan();
  p.write(`${FEATURE}/schedule.html/kept.txt`, '');
  expect([p.run('plan', '--workers', '2').code, JSON.parse(p.read(PLAN))]).toEqual([2, before]);
});

test('agents that are slower than one of normal speed are told so', () => {
  const p = new Project({ [TASKS]: list('T001 Create a.ts'), [CONFIG]: 'agents: [{ id: a, speed_factor: 0.5 }]' });
  expect(p.run('plan').text).toContain('one agent of normal speed would be faster');
});

test.each<[string, string[], number]>([
  ['', [], 1],
  ['', ['--agent-defaults'], 2],
  ['handovers: false', ['--agent-defaults'], 1],
  ['handovers: false', ['--handovers'], 2],
  ['handovers: true', [], 2],
  ['handovers: true', ['--agent-defaults', '--no-handovers'], 1],
])('with %j and %j the plan has format %i, and replan keeps it', (config, flags, format) => {
  const p = new Project({ [TASKS]: TWO_ROUNDS, [CONFIG]: config });
  expect([p.plan(...flags).format, p.json('replan').format]).toEqual([format, format]);
});

test.each<[string, string[], object]>([
  ['', ['--handovers'], { handover_cost: '10', max_tasks_per_worker: '40' }],
  ['', ['--agent-defaults'], { handover_cost: '60', max_tasks_per_worker: '80' }],
  ['handover_cost: 25', ['--agent-defaults'], { handover_cost: '25', max_tasks_per_worker: '80' }],
])('with %j and %j the settings are %j', (config, flags, expected) => {
  expect(new Project({ [TASKS]: TWO_ROUNDS, [CONFIG]: config }).plan(...flags).settings.shaping).toMatchObject(
    expected,
  );
});

test('prepare plans with the defaults for agents, also where the settings ask for hand-overs', () => {
  const p = new Project({ [TASKS]: TWO_ROUNDS, [`${FEATURE}/plan.md`]: '# Plan', [CONFIG]: 'handovers: true' });
  expect(p.run('prepare').text).toContain('Run: schedule start');
  p.run('start', '--plan-only');
  expect(JSON.parse(p.read(PLAN)).settings.flags).toHaveProperty('agent-defaults');
});

test('other settings or another part call for a new plan, but not where a flag overrides them', () => {
  const p = project();
  p.plan('--workers', '2');
  p.write(CONFIG, 'workers: 1');
  expect(p.json('replan', '--if-changed').status).toBe('unchanged');
  expect(p.json('replan', '--if-changed', '--only', 'T001').scope.tasks).toEqual(['T001']);
  expect(p.run('explain', 'T002').text).toContain('It is outside the planned part (T001).');
  p.write(CONFIG, 'round_overhead: 5');
  expect(p.run('next').text).toContain('The settings changed since the plan was made: round_overhead.');
  expect(p.json('replan', '--if-changed')).toMatchObject({ stats: { round_overhead: 5 }, scope: { only: 'T001' } });
});

test('the figure without the review is the one that --no-review gives, and the plan has the reasons of explain', () => {
  const example = (name: string) => readFileSync(`examples/team-notes/${name}`);
  const p = new Project({ [TASKS]: example('tasks.md'), [DEPS]: example('schedule.deps.yml') });
  const without = /Speed-up +about (\S+)/.exec(p.run('plan', '--handovers', '--no-review').text)![1];
  expect(p.run('plan', '--handovers').text).toContain(`reviewed; ${without} without it`);
  const { id, reasons } = p.plan().tasks.find((task) => task.reasons)!;
  expect(p.json('explain', id).waits_for).toMatchObject(reasons!.map(({ file: _, ...wait }) => wait));
});

test('explain says when a task runs, and why no sooner', () => {
  const p = project(
    list(
      'T001 [P] Create a.ts',
      'T002 [P] Create b.ts (depends on T001)',
      'T003 [P] Create c.ts (depends on T002)',
      'T004 [P] Create d.ts (depends on T002)',
    ),
  );
  const [, , third, fourth] = p.plan('--workers', '1').rounds[0]!.lanes[0]!.tasks;
  expect(['T001', 'T002', fourth!].map((id) => p.run('explain', id).text.split('\n').at(-2))).toEqual([
    'Runs in round 1, on worker-1, about 100 units into the plan. Nothing comes before it.',
    'Runs in round 1, on worker-1, about 135 units into the plan. No sooner, because it waits for T001.',
    `Runs in round 1, on worker-1, about 205 units into the plan. No sooner, because its subagent does ${third} first.`,
  ]);
});

test('the summary for one subagent has no team in it, and a replan in mid-run starts no other run', () => {
  const p = new Project({ [TASKS]: list('T001 Create src/a.ts', 'T002 Create src/b.ts') }).commit();
  const { text } = p.run('plan', '--agent-defaults', '--workers', '1');
  expect(text).toContain('Next: /speckit-schedule-implement');
  expect(text).not.toMatch(/Speed-up|Launches|Subagents|Parallel work/);
  p.run('next');
  expect(p.run('replan').text).toMatch(/schedule\.json\nThe run that is under way goes on with this plan\.\n$/);
});
