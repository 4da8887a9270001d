import { describe, expect, test } from 'vitest';
import { agentLimits } from '../../src/host/agent-limits.ts';
import { CONFIG, FEATURE, TASKS } from '../support/project.ts';
import { Steps } from '../support/steps.ts';

const ALL = ['T001', 'T002', 'T003', 'T004'];

test('lanes wait for each other, are ticked as they go, and the last checks the whole', async () => {
  const run = new Steps();
  const [a, b] = await run.begin();
  expect(await run.finish(a, ['T001'], '--note', 'exports openStore')).toMatchObject({
    status: 'wait',
    ticked: ['T001'],
  });
  expect(run.ticked()).toEqual(['T001']);
  const second = await run.finish(b, ['T002']);
  expect(second.text).toContain(`Create src/${second.tasks[0]}.ts`);
  expect(second.text).toContain('`src/T001.ts` is now:\n\n```text\nwork_T001\n```');
  expect(second.text).toContain('T001: `exports openStore` in `src/T001.ts`');
  expect(await run.finish(a, (await run.step(a)).tasks)).toMatchObject({ status: 'stop', final_check: false });
  expect(await run.finish(b, second.tasks)).toMatchObject({ status: 'stop', final_check: true });
  await run.step(b, '--checked', '12 tests pass');
  expect(await run.call('collect')).toMatchObject({ code: 0, ticked: expect.arrayContaining(ALL) });
  expect(await run.call('next')).toMatchObject({ status: 'done', final_check: '12 tests pass' });
  const events = run.read('.specify/schedule/runs/001-demo/log.jsonl').match(/(?<="event":")\w+/g);
  expect(events).toEqual(['next', 'launch', 'launch', 'step', 'step', 'step', 'step']);
});

test('a lone agent names the checks with its last step', async () => {
  const run = new Steps({ T001: {} });
  const [lane] = await run.launch();
  expect(await run.step(lane)).toMatchObject({
    status: 'work',
    final_check: true,
    text: expect.stringContaining('--checks'),
  });
  await run.step(lane, '--done', 'T001', '--checked', 'too early');
  expect(await run.finish(lane, ['T001'], '--checked', 'all pass')).toMatchObject({
    status: 'stop',
    final_check: false,
  });
  expect((await run.call('collect')).text).toContain('The whole was checked: all pass');
});

test('if no lane has checked the whole, the orchestrator is told to', async () => {
  const run = new Steps();
  await run.runOut((await run.launch())[0]);
  await run.call('collect');
  expect((await run.call('next')).text).toContain('1. Check the whole');
});

describe('a lane that', () => {
  test('never starts leaves its tasks to the others, and is dismissed if it comes late', async () => {
    const run = new Steps();
    const [a, b] = await run.launch();
    expect((await run.call('collect')).silent).toHaveLength(2);
    await run.runOut(a);
    expect([run.ticked(), (await run.call('collect')).code, (await run.step(b)).status]).toEqual([ALL, 0, 'stop']);
  });

  test('calls twice gets the same step, and nothing is counted for it', async () => {
    const run = new Steps();
    const [a, b] = await run.begin();
    await run.finish(a, ['T001']);
    const { tasks } = await run.finish(b, ['T002']);
    expect(await run.step(b, '--done', 'T002', '--touched', 'src/T002.ts')).toMatchObject({
      code: 0,
      tasks,
      ticked: [],
    });
    expect(await run.step(b)).toMatchObject({ status: 'work', tasks });
  });

  test('dies is not waited for for ever, and keeps its tasks, since it may still be writing', async () => {
    const run = new Steps();
    const [a, b] = await run.begin();
    const answers = [await run.finish(a, ['T001'])];
    while (answers.at(-1)!.status === 'wait') answers.push(await run.step(a));
    expect([answers.length, answers.at(-1)!.text]).toEqual([
      agentLimits(run.root).patience + 1,
      expect.stringContaining('gone silent'),
    ]);
    expect(await run.call('collect')).toMatchObject({
      code: 3,
      silent: [{ lane_id: b }],
      text: expect.stringContaining(`${b}`),
    });
  });

  test('is cut off is resumed with the same command, and its partial work counts', async () => {
    const run = new Steps();
    const [a] = await run.begin();
    run.write('src/T001.ts', 'all of it');
    expect((await run.call('brief', a)).text).toContain('was cut off');
    expect((await run.step(a)).tasks).toEqual(['T001']);
    expect((await run.step(a, '--done', 'T001')).ticked).toEqual(['T001']);
  });

  test('is released is taken over, with word of its partial work', async () => {
    const run = new Steps();
    const [a, b] = await run.begin();
    run.write('src/T002.ts', 'half');
    await run.finish(a, ['T001']);
    await run.call('release', b);
    expect(await run.step(a)).toMatchObject({ text: expect.stringContaining('partial work in `src/T002.ts`') });
    expect(await run.step(b, '--done', 'T002')).toMatchObject({ status: 'stop', ticked: [] });
    await run.runOut(a);
    expect([run.ticked(), (await run.call('collect')).code]).toEqual([ALL, 0]);
  });

  test('takes over a new file and empties it gets no tick for what was there', async () => {
    const run = new Steps();
    const [a, b] = await run.begin();
    run.write('src/T002.ts', 'half');
    await run.finish(a, ['T001']);
    await run.call('release', b);
    await run.step(a);
    run.write('src/T002.ts', '');
    expect(await run.step(a, '--done', 'T002', '--touched', 'src/T002.ts')).toMatchObject({
      code: 3,
      refused: [{ id: 'T002', reason: expect.stringContaining('src/T002.ts is empty') }],
    });
  });

  test('fails a task frees those that waited for it, and the next round retries it', async () => {
    const run = new Steps();
    const [a, b] = await run.begin();
    await run.finish(a, ['T001']);
    expect((await run.step(b, '--failed', 'T002', '--reason', 'no driver')).status).toBe('stop');
    expect((await run.step(a)).status).toBe('stop');
    expect(await run.call('collect')).toMatchObject({ code: 3, not_ticked: [{ id: 'T002', reason: 'no driver' }] });
    const { lanes } = await run.call('next');
    expect((await run.step(lanes[0].lane_id)).text).toContain('Last time: no driver');
  });

  test('reaches its cap stops, and the rest is a further round', async () => {
    const run = new Steps();
    const [a] = await run.launch('--max-tasks-per-worker', '2');
    await run.runOut(a);
    expect(run.ticked()).toHaveLength(2);
  });

  test('reports a task that it was not given is refused', async () => {
    const run = new Steps();
    const [a] = await run.begin();
    expect(await run.finish(a, ['T001', 'T003'])).toMatchObject({
      code: 3,
      ticked: ['T001'],
      refused: [{ id: 'T003' }],
    });
  });

  test('ticks a later box itself does not thereby free what waits for it', async () => {
    const run = new Steps();
    const [a] = await run.begin();
    run.edit(TASKS, '[ ] T002', '[x] T002');
    expect((await run.finish(a, ['T001'])).status).toBe('wait');
  });

  test('answers with a report file is collected all the same', async () => {
    const run = new Steps();
    await run.launch();
    for (const { tasks, report_path } of (await run.call('next')).lanes) {
      for (const id of tasks) run.write(`src/${id}.ts`, id);
      run.write(report_path, `DONE: ${tasks.join(' ')}`);
    }
    expect([(await run.call('collect')).code, run.ticked()]).toEqual([0, ALL]);
  });
});

test('a re-plan in mid-round keeps it going, and a task whose text changed is not given out before that', async () => {
  const run = new Steps({ T001: {}, T002: { needs: ['T001'] }, T003: {} });
  const [a, b] = await run.begin();
  const first = (await run.step(a)).tasks;
  run.edit(TASKS, 'Create src/T003.ts', 'Create src/T003.ts with care');
  expect(await run.finish(b, ['T003'])).toMatchObject({ code: 3, ticked: [] });
  expect((await run.call('replan')).code).toBe(0);
  await run.finish(a, first);
  await run.runOut(a);
  await run.step(b);
  await run.call('collect');
  expect(await run.call('next')).toMatchObject({ status: 'round', lanes: [{ tasks: ['T003'] }] });
});

test('a narrower scope applies at once to what no lane has in hand', async () => {
  const run = new Steps();
  const [a, b] = await run.begin();
  await run.call('replan', '--only', 'T003');
  await run.finish(a, ['T001']);
  await run.runOut(b);
  expect([run.ticked(), (await run.call('collect')).code, (await run.call('next')).outside]).toEqual([
    ['T001', 'T002', 'T003'],
    0,
    ['T004'],
  ]);
});

describe('as a process', () => {
  test('a call blocks until its work is ready, from any folder', async () => {
    const run = new Steps();
    const [a, b] = await run.begin();
    await run.finish(a, ['T001']);
    const waiting = run.start('step', a, '--wait', '60');
    run.write('src/T002.ts', 'work');
    run.write('.specify/feature.json', '{"feature_directory":"specs/elsewhere"}');
    expect(run.runIn({ cwd: 'src' }, 'step', b, '--done', 'T002', '--touched', 'T002.ts').text).toContain(
      'Ticked T002.',
    );
    expect(await waiting).toBe(0);
    expect((await run.call('status')).progress.in_flight).toEqual(['T003', 'T004']);
  });

  test('lanes that call at once get different tasks and lose no tick', async () => {
    const ids = ['T001', 'T002', 'T003', 'T004', 'T005', 'T006'];
    const run = new Steps(Object.fromEntries(ids.map((id) => [id, {}])));
    await run.launch('--workers', '6');
    await Promise.all(run.lanes.map((lane) => run.start('step', lane, '--wait', '0')));
    const hands = await Promise.all(run.lanes.map(async (lane) => (await run.step(lane)).tasks.join()));
    expect(hands.toSorted()).toEqual(ids);
    for (const id of ids) run.write(`src/${id}.ts`, id);
    await Promise.all(run.lanes.map((lane, at) => run.start('step', lane, '--done', hands[at], '--wait', '0')));
    expect(run.ticked()).toEqual(ids);
  });
});

test('a brief names the documents and the step command, and holds back the tasks', async () => {
  const run = new Steps(undefined, { [`${FEATURE}/contracts/api.md`]: '' });
  const [a] = await run.launch();
  const { brief } = await run.call('brief', a);
  expect(brief).toContain(`- \`${FEATURE}/plan.md\`\n- \`${FEATURE}/contracts/api.md\``);
  expect(brief).toMatch(new RegExp(`step .*${a}`));
  expect(brief).not.toContain('T001');
});

test.each([[['worker-1']], [['lane-1-1', '--wait', 'soon']], [[]]])('step %j is bad usage', async (args) => {
  expect((await new Steps().call('step', ...args)).code).toBe(2);
});

describe('a plan of one launch', () => {
  const nextOf = async (files: Record<string, string>, ...flags: string[]) => {
    const run = new Steps(undefined, files);
    await run.call('plan', '--handovers', ...flags);
    return run.call('next');
  };

  test('is left to the orchestrator, with the brief', async () => {
    const { text, lanes } = await nextOf({}, '--workers', '1');
    expect(text).toContain('launch no subagent');
    expect(text).toContain(lanes[0].brief.trimEnd());
  });

  test('leads from STOP to collect', async () => {
    const run = new Steps({ T001: {} });
    const [lane] = await run.begin();
    expect((await run.finish(lane, ['T001'], '--checked', 'fine')).text).toMatch(/go on with: .* collect/);
  });

  test('is launched if it names a model', async () => {
    const { text } = await nextOf({ [CONFIG]: 'agents: [{ id: a, model: small }]' });
    expect(text).toContain('launch 1 subagent');
  });

  test('is not what a cap leaves of a longer plan, which one context may not hold', async () => {
    const { text } = await nextOf({}, '--workers', '1', '--max-tasks-per-worker', '2');
    expect(text).toContain('Round 1 of 2: launch 1 subagent');
  });
});

test.each([
  [
    '--no-change',
    'T001',
    '--reason',
    'one',
    '--no-change',
    'T002',
    '--reason',
    'two',
    '--failed',
    'T003',
    '--reason',
    'three',
  ],
  [
    '--reason',
    'one',
    '--no-change',
    'T001',
    '--reason',
    'two',
    '--no-change',
    'T002',
    '--reason',
    'three',
    '--failed',
    'T003',
  ],
])('each task keeps its own reason: %s %s %s %s …', async (...flags) => {
  const text = 'Update src/index.ts';
  const run = new Steps({ T001: { text }, T002: { text }, T003: { text } });
  const [lane] = await run.begin();
  await run.step(lane, ...flags);
  const { receipts, setbacks } = JSON.parse(run.read('.specify/schedule/runs/001-demo/state.json'));
  expect([receipts.T001.remarks, receipts.T002.remarks, setbacks.T003.reason]).toEqual([
    ['needed no change: one'],
    ['needed no change: two'],
    'three',
  ]);
});
