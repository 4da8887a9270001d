import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { idAt, list } from '../support/lists.ts';
import { CONFIG, DEPS, FEATURE, PLAN, TASKS } from '../support/project.ts';
import { Run, TWO_ROUNDS } from '../support/rounds.ts';

test('clean rounds run to the end, with receipts, and leave git as it was', () => {
  const run = new Run();
  run.write('staged.txt', 'x');
  run.git('add', 'staged.txt');
  const gitState = () =>
    [
      ['diff', '--cached'],
      ['stash', 'list'],
      ['log', '--all', '--oneline'],
      ['branch', '-a'],
    ].map((args) => run.git(...args));
  const before = gitState();
  expect([run.round().code, run.round().code, run.json('next').status, run.ticked().length]).toEqual([0, 0, 'done', 6]);
  expect(gitState()).toEqual(before);
  expect(run.git('status', '--porcelain')).not.toContain('.specify');
  expect(run.json('status').progress.receipts.T001).toMatchObject({
    by: 'collect',
    files: ['src/T001.ts'],
    lane: expect.stringMatching(/^worker/),
    checked: true,
  });
});

test('a brief stands alone', () => {
  const run = new Run(TWO_ROUNDS.replace('src/T004.ts', 'src/T004.ts\n  - Keep ```fences``` whole'), {
    '.specify/memory/constitution.md': '',
  });
  const [first, ...others] = run.claim();
  run.play(first, { notes: 'The store exports openStore.' });
  run.playAll(...others);
  run.run('collect');
  const [{ brief, brief_path, report_path }] = run.claim();
  expect(run.read(brief_path)).toBe(brief);
  for (const part of [
    '````text\nDesign src/T004.ts\n- Keep ```fences``` whole\n````',
    'Files: `src/T004.ts`',
    ': `src/T005.ts`',
    `- \`${FEATURE}/plan.md\`\n- \`.specify/memory/constitution.md\``,
    '- T001: `The store exports openStore.`',
    `Do not edit \`${TASKS}\``,
    'Do not start further subagents',
    report_path,
  ]) {
    expect(brief).toContain(part);
  }
});

test('tasks done by hand, out of order, are left out; deleting the run folder loses nothing', () => {
  const run = new Run();
  run.edit(TASKS, /\[ \] (?=T00[25])/g, '[x] ');
  run.round();
  rmSync(run.path('.specify/schedule/runs'), { recursive: true });
  expect(run.claim().map((lane) => lane.tasks)).toEqual([['T004'], ['T006']]);
});

test.each([
  [TASKS, TWO_ROUNDS.replace('src/T002.ts', 'src/T001.ts'), 'tasks.md changed since the plan was made: T002 edited.'],
  [TASKS, `${TWO_ROUNDS.replace(/.*T006.*\n/, '')}- [ ] T007 More\n`, 'T007 added; T006 removed.'],
  [TASKS, `${TWO_ROUNDS}## Dependencies\n- T001 blocks T002\n`, 'the order, the phases or the dependencies.'],
  [DEPS, 'tasks: { T002: { needs: [T001] } }', 'The review in schedule.deps.yml changed since the plan was made.'],
])('a change to %s stops next until a re-plan', (path, text, message) => {
  const run = new Run();
  run.write(path, text);
  const refused = run.run('next');
  expect(refused).toMatchObject({ code: 2, text: expect.stringContaining(message) });
  expect(refused.text).toContain('schedule replan');
  run.run('replan');
  expect(run.json('next').status).toBe('round');
});

test('prose and line ends do not outdate a plan', () => {
  const run = new Run();
  run.write(TASKS, `# Title\n\nSome words.\n\n${TWO_ROUNDS}`.replaceAll('\n', '\r\n'));
  expect([run.json('replan', '--if-changed').status, run.json('next').status]).toEqual(['unchanged', 'round']);
});

test('replan keeps the round in flight and the flags, and says what moved', () => {
  const run = new Run();
  run.plan('--round-overhead', '5');
  const lanes = run.claim();
  run.edit(TASKS, '## Phase 2', '- [ ] T003a Design src/T003a.ts\n## Phase 2');
  const { text } = run.run('replan');
  expect(text).toContain('Since the last plan: T003a added.\nKept in flight as round 1:');
  expect(text).toContain('T004: round 2 → round 3');
  expect(JSON.parse(run.read(PLAN)).stats).toMatchObject({ round_overhead: 5, barrier_makespan: 195 });
  run.playAll(...lanes);
  expect([run.run('collect').code, run.claim()[0].tasks]).toEqual([0, ['T003a']]);
});

test('work for a person is put to the user once nothing else can run', () => {
  const run = new Run(
    list('T001 [P] Test the upload by hand on a phone', 'T002 [P] Design src/T002.ts', 'T003 Design src/T003.ts'),
  );
  run.round();
  expect(run.run('next')).toMatchObject({
    code: 3,
    text: expect.stringMatching(/BLOCKED[\s\S]*T001 is work for a person: Test the upload.*\(Waiting for it: T003/),
  });
  run.run('mark', 'T001');
  expect(run.claim()[0].tasks).toEqual(['T003']);
});

test('a ticked task whose text changes is stale, with what built on it, and stays ticked', () => {
  const run = new Run();
  run.round();
  run.round();
  run.edit(TASKS, 'Design src/T001.ts', 'Rewrite src/T001.ts');
  expect(run.json('status').progress.stale).toEqual([{ id: 'T001', built_on_it: ['T004', 'T005', 'T006'] }]);
  expect(run.ticked()).toHaveLength(6);
  run.run('mark', 'T001');
  expect(run.json('status').progress.stale).toEqual([]);
});

test('mark takes ids or a report, all or nothing, and can undo', () => {
  const run = new Run();
  expect([run.run('mark', 'T001', 'T099').code, run.ticked()]).toEqual([2, []]);
  run.runIn({ input: 'DONE: T001 T002 T003\nFAILED: T003 no' }, 'mark', TASKS, '--report', '-');
  expect(run.ticked()).toEqual(['T001', 'T002']);
  run.run('mark', '--undo', 'T001,T002');
  expect(run.read(TASKS)).toBe(TWO_ROUNDS);
});

test("next names each lane's model, and stays short with 64 lanes", () => {
  expect(new Run(TWO_ROUNDS, { [CONFIG]: 'agents: [{ id: deep, model: opus }]' }).run('next').text).toContain(
    'deep [model: opus]',
  );
  const wide = list(...Array.from({ length: 640 }, (_, at) => `${idAt(at)} [P] Design src/part${at}.ts`));
  expect(new Run(wide, { [CONFIG]: 'workers: 64' }).run('next').text.length).toBeLessThan(8000);
});

test('the loop keeps schedule.html current', () => {
  const run = new Run();
  run.plan('--html', '--round-overhead', '10');
  const pages = [run.read(`${FEATURE}/schedule.html`)];
  const lanes = run.claim();
  pages.push(run.read(`${FEATURE}/schedule.html`));
  run.playAll(...lanes);
  expect(run.json('collect').unreported).toEqual([]);
  expect(new Set([...pages, run.read(`${FEATURE}/schedule.html`)]).size).toBe(3);
});

describe('the gate', () => {
  test('once required, holds the next round until the tests are recorded, and after they fail', () => {
    const run = new Run(TWO_ROUNDS, { [CONFIG]: 'commit_per_round: true' });
    run.playAll(...run.claim('--require-gate'));
    expect(run.run('gate', '--pass').code).toBe(3);
    run.run('collect');
    expect(run.json('next')).toMatchObject({ status: 'blocked', reason: 'gate' });
    run.run('gate', '--fail', 'two tests fail');
    expect(run.run('next')).toMatchObject({
      code: 3,
      text: expect.stringContaining('The tests failed after round 1: two tests fail.'),
    });
    expect(run.json('gate', '--pass').commit_message).toBe('001-demo: round 1 (T001, T002, T003)');
    expect(run.json('next').status).toBe('round');
  });

  test('runs test_command once per round, without a shell', () => {
    const script =
      "const fs = require('fs'); fs.appendFileSync('runs.txt', process.argv[2]); process.exit(fs.existsSync('broken') ? 1 : 0)";
    const run = new Run(TWO_ROUNDS, {
      [CONFIG]: `test_command: node check.cjs "a; b"`,
      'check.cjs': script,
      broken: '',
    });
    run.round();
    expect([run.run('next').code, run.run('next').code]).toEqual([3, 3]);
    rmSync(run.path('broken'));
    expect([run.run('gate').code, run.json('next').status, run.read('runs.txt')]).toEqual([0, 'round', 'a; ba; b']);
  });

  test('leaves a command that needs a shell to the agent', () => {
    const run = new Run(TWO_ROUNDS, { [CONFIG]: 'test_command: make test | tee log' });
    run.round();
    expect(run.run('next')).toMatchObject({
      code: 3,
      text: expect.stringContaining('run it yourself: make test | tee log'),
    });
  });

  test('says which tests are expected to fail', () => {
    const run = new Run(list('## Phase 1: User Story 1', 'T001 Write tests/a.test.ts', 'T002 Design src/T002.ts'), {
      [CONFIG]: 'max_tasks_per_worker: 1',
    });
    run.play(run.claim()[0], { files: ['tests/a.test.ts'] });
    expect(run.run('collect').text).toContain('expected to fail:\n  T001 tests/a.test.ts: until T002');
    expect(run.round().text).toContain('No test is expected to fail.');
  });
});

test('prepare and the last next do what core implement does around the work', () => {
  const hooks = `hooks:
  before_implement:
    - { extension: git, command: speckit.git.commit, optional: false }
    - { extension: off, command: speckit.off.run, enabled: false }
    - { extension: maybe, command: speckit.maybe.run, condition: env.CI }
  after_implement:
    - { extension: docs, command: speckit.docs.sync, prompt: Sync the docs? }`;
  const run = new Run(list('T001 Design src/T001.ts'), {
    '.specify/extensions.yml': hooks,
    [`${FEATURE}/checklists/ux.md`]: '- [X] a\n- [ ] b\n',
  });
  const { code, text } = run.run('prepare');
  expect(code).toBe(3);
  expect(text).toMatch(
    /ux\.md: 1 of 2 checked, OPEN[\s\S]*EXECUTE_COMMAND: speckit\.git\.commit[\s\S]*ask whether to go on[\s\S]*ignore files[\s\S]*schedule start/,
  );
  expect(text).not.toMatch(/speckit.(?:off|maybe)/);
  run.round();
  expect(run.run('next').text).toContain('/speckit-docs-sync, without waiting for an answer: Sync the docs?');
  rmSync(run.path(PLAN));
  expect(run.json('prepare').plan).toBe('missing');
});

test('when next runs the tests, it stops for the commit before it launches lanes', () => {
  const settings = { commit_per_round: true, test_command: [process.execPath, '-e', '0'] };
  const run = new Run(TWO_ROUNDS, { [CONFIG]: JSON.stringify(settings) });
  run.round();
  expect(run.json('next')).toMatchObject({
    status: 'blocked',
    reason: 'commit',
    commit_message: '001-demo: round 1 (T001, T002, T003)',
  });
  expect(run.json('next')).toMatchObject({ status: 'round', round: 2 });
});

test('a hook registry that cannot be read is named', () => {
  const run = new Run(TWO_ROUNDS, { '.specify/extensions.yml': 'installed: []\nhooks: [: bad' });
  expect(run.run('prepare').text).toContain('.specify/extensions.yml:2 is not valid YAML, so no hook can run');
});
