import { mkdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { list } from '../support/lists.ts';
import { TASKS } from '../support/project.ts';
import { Run } from '../support/rounds.ts';

describe('the orchestrator', () => {
  test('loses its context: the claim is on disk, with what to do now', () => {
    const run = new Run();
    run.claim();
    expect(run.json('next')).toMatchObject({ status: 'in_flight', round: 1, lanes: [{}, {}, {}] });
    expect(run.run('next').text).toMatch(/Launch nothing now[\s\S]*schedule collect[\s\S]*schedule release/);
  });

  test("dies mid-round: each lane's state is shown, and the retry names the partial work", () => {
    const run = new Run();
    run.play(run.claim()[0]);
    run.write('src/T002.ts', '// half');
    const { text } = run.run('next');
    expect(text).toContain('(T001): reported DONE T001; changed src/T001.ts');
    expect(text).toContain('(T002): no report; changed src/T002.ts');
    expect(text).toContain('(T003): no report; changed nothing');
    expect([run.run('collect').code, run.ticked(), run.json('release').released.sort()]).toEqual([
      3,
      ['T001'],
      ['T002', 'T003'],
    ]);
    const [second, third] = run.claim();
    expect(second.brief).toContain(
      'Last time: its subagent stopped without a report. It left partial work in `src/T002.ts`',
    );
    // The retry may find the work complete; a lane that never wrote anything has no such excuse.
    for (const lane of [second, third]) run.play(lane, { files: [] });
    expect([run.run('collect').code, run.ticked()]).toEqual([3, ['T001', 'T002']]);
  });
});

describe('a lane', () => {
  const withFailure = () => {
    const run = new Run();
    const [first, ...others] = run.claim();
    run.play(first, { says: 'FAILED: T001 no driver' });
    run.playAll(...others);
    return { run, collected: run.run('collect') };
  };

  test('fails: sound lanes are ticked, and the round is retried, but not for ever', () => {
    const { run, collected } = withFailure();
    expect(collected).toMatchObject({
      code: 3,
      text: expect.stringMatching(/FAILED: no driver[\s\S]*try it again:[\s\S]*by hand[\s\S]*skip it:/),
    });
    expect(run.ticked()).toEqual(['T002', 'T003']);
    for (const reason of ['no driver', 'it was reported DONE, but src/T001.ts did not change']) {
      const lanes = run.claim();
      expect(lanes).toMatchObject([{ tasks: ['T001'], brief: expect.stringContaining(`Last time: ${reason}.`) }]);
      run.play(lanes[0], { files: [] });
      run.run('collect');
    }
    expect(run.json('next')).toMatchObject({ status: 'blocked', blocked: [{ id: 'T001', why: 'failed' }] });
    expect(run.claim('--launch', 'T001')).toMatchObject([{ tasks: ['T001'] }]);
  });

  test('fails and is skipped: what waits for it waits, unless the user says otherwise', () => {
    const { run } = withFailure();
    run.run('release', '--skip', 'T001');
    expect(run.json('next').blocked[0].waiting.sort()).toEqual(['T004', 'T005', 'T006']);
    run.run('release', '--skip', '--unblock', 'T001');
    run.round();
    expect([run.json('next').status, run.ticked().includes('T001')]).toEqual(['blocked', false]);
  });

  test('has not reported yet: it keeps its claim, and is collected late', () => {
    const run = new Run();
    const [late, ...others] = run.claim();
    run.playAll(...others);
    expect([run.run('collect').code, run.json('next').status]).toEqual([3, 'in_flight']);
    run.play(late);
    expect([run.run('collect').code, run.ticked().length]).toEqual([0, 3]);
  });

  test('fails a task: what it built on that task is not ticked either', () => {
    const run = new Run(list('T001 Design src/T001.ts', 'T002 Design src/T002.ts'));
    run.play(run.claim()[0], { says: 'DONE: T002\nFAILED: T001 no' });
    expect(run.json('collect')).toMatchObject({
      ticked: [],
      not_ticked: [{ id: 'T001' }, { id: 'T002', kind: 'held' }],
    });
  });

  test("reports another lane's task: it is not ticked", () => {
    const run = new Run();
    run.play(run.claim()[0], { says: 'DONE: T001 T002 T004' });
    expect(run.json('collect').ticked).toEqual(['T001']);
  });

  test('ticks its own box for work that does not hold: nothing goes on until the user decides', () => {
    const run = new Run(list('T001 Design src/T001.ts'));
    run.play(run.claim()[0], { files: [] });
    run.edit(TASKS, '[ ]', '[x]');
    expect([run.run('collect').code, run.json('next').reason]).toEqual([3, 'doubted']);
    run.run('mark', '--undo', 'T001');
    expect(run.json('next').status).toBe('round');
  });

  test('ticks the boxes of later tasks: they are doubted', () => {
    const run = new Run();
    run.playAll(...run.claim());
    run.edit(TASKS, /\[ \]/g, '[x]');
    expect([run.run('collect').code, run.run('next').text]).toEqual([
      3,
      expect.stringContaining('mark --undo T004 T005 T006'),
    ]);
  });

  test('admits a failure without naming the task: it is not ticked, even by way of a release', () => {
    const run = new Run(list('T001 Design src/T001.ts'));
    run.play(run.claim()[0], { says: 'DONE: T001\nFAILED: it does not compile' });
    run.run('release');
    const [retry] = run.claim();
    expect(retry.brief).toContain('Last time: it does not compile.');
    run.play(retry, { files: [] });
    expect(run.json('collect').ticked).toEqual([]);
  });

  test('writes a report that cannot be read: that is said', () => {
    const run = new Run();
    run.write(run.claim()[0].report_path, 'All went well.');
    expect(run.run('collect').text).toContain('has no "DONE:" or "FAILED:" line');
  });

  test('is overruled by mark, and gets its task back when that is undone', () => {
    const run = new Run();
    const lanes = run.claim();
    expect(run.run('mark', 'T001').text).toContain('If it is still running, stop it');
    run.run('mark', '--undo', 'T001');
    run.playAll(...lanes);
    expect(run.json('collect').ticked).toHaveLength(3);
  });

  test('of another feature is in flight: nothing is launched beside it', () => {
    const run = new Run(undefined, { 'specs/002-other/tasks.md': list('T001 Design src/T001.ts') });
    run.run('plan', '--feature', '002');
    run.claim();
    expect(run.json('next', '--feature', '002').reason).toBe('other_feature');
  });

  test('works on a task whose text changes meanwhile: it is not ticked', () => {
    const run = new Run(list('T001 Design src/T001.ts'));
    run.play(run.claim()[0]);
    run.edit(TASKS, 'Design', 'Rewrite');
    expect(run.json('collect').not_ticked).toMatchObject([
      { reason: 'its text changed while its subagent was running' },
    ]);
  });
});

describe('DONE', () => {
  test('without a change is not ticked; mark overrides, on record', () => {
    const run = new Run(list('T001 Update src/index.ts'));
    run.write(run.claim()[0].report_path, 'DONE: T001\nTOUCHED: src/index.ts\nNOTES: It was there already.');
    expect(run.run('collect')).toMatchObject({
      code: 3,
      text: expect.stringMatching(/src\/index.ts did not change\n.* noted: It was there already/),
    });
    run.run('mark', 'T001', '--reason', 'checked by eye');
    expect(run.json('next').status).toBe('done');
    expect(run.json('status').progress.receipts.T001.by).toBe('mark');
    expect(run.read('.specify/schedule/runs/001-demo/log.jsonl')).toContain('"reason":"checked by eye"');
  });

  test.each<[string, string[], boolean]>([
    ['Run the linter', [], true],
    ['Add logging', [], false],
    ['Add logging', ['src/index.ts'], true],
    ['Create src/a.ts', ['src/other.ts'], false],
    ['Create models/user.py', ['backend/models/user.py'], true],
    ['Write docs/*.md', ['docs/a.md'], true],
    ['Create .env', ['.env'], true],
  ])('"%s", having changed %j: ticked is %s', (text, files, ticked) => {
    const run = new Run(list(`T001 ${text}`), { '.gitignore': '.env\n' });
    run.play(run.claim()[0], { files });
    expect(run.json('collect').ticked).toEqual(ticked ? ['T001'] : []);
  });

  test('holds for new empty folders, which git cannot see', () => {
    const run = new Run(list('T001 Create the folder assets/icons/'));
    run.play(run.claim()[0], { files: [] });
    mkdirSync(run.path('assets/icons'), { recursive: true });
    expect(run.json('collect').ticked).toEqual(['T001']);
  });

  test("does not hold on another task's change while its own file is missing", () => {
    const run = new Run(list('T001 Update src/index.ts', 'T002 Create src/b.ts and export it in src/index.ts'));
    run.play(run.claim()[0], { files: ['src/index.ts'] });
    expect(run.json('collect')).toMatchObject({
      ticked: ['T001'],
      not_ticked: [{ reason: 'it was reported DONE, but src/b.ts does not exist' }],
    });
  });

  test('is taken on trust outside git, which is said', () => {
    const run = new Run(undefined, {}, false);
    expect(run.round()).toMatchObject({ code: 0, text: expect.stringContaining('the changes could not be checked') });
    expect(run.ticked()).toHaveLength(3);
  });
});

describe('files', () => {
  const meeting = (first: string[], second: string[]) => {
    const run = new Run();
    const [a, b, c] = run.claim();
    run.play(a, { files: ['src/T001.ts', ...first] });
    run.play(b, { files: second });
    run.play(c);
    return { run, a, b, collected: run.run('collect') };
  };

  test('two lanes touch one: neither is ticked until the user accepts', () => {
    const { run, a, b, collected } = meeting(['src/index.ts'], ['src/T002.ts', 'src/index.ts']);
    expect(collected).toMatchObject({
      code: 3,
      text: expect.stringContaining(`${[a.agent_id, b.agent_id].sort().join(' and ')} each changed src/index.ts`),
    });
    expect([run.ticked(), run.json('next').reason]).toEqual([['T003'], 'decision']);
    expect([run.run('collect', '--accept').code, run.ticked().length]).toEqual([0, 3]);
  });

  test("a lane touches another's: once released, they are retried one at a time", () => {
    const { run, a, b, collected } = meeting(['src/T002.ts'], []);
    expect(collected).toMatchObject({
      code: 3,
      text: expect.stringContaining(`${a.agent_id} changed src/T002.ts, which belongs to ${b.agent_id}`),
    });
    run.run('release');
    expect(run.claim()).toHaveLength(1);
  });

  test('a change in no report is named, and needs no decision', () => {
    const run = new Run();
    run.playAll(...run.claim());
    run.write('stray.txt', 'x');
    expect(run.run('collect')).toMatchObject({
      code: 0,
      text: expect.stringContaining('Changed, but in no report: stray.txt'),
    });
  });
});

describe('a report that the tree contradicts', () => {
  const collectAfter = (run: Run, written: string[], touched: string) => {
    const [lane] = run.claim();
    for (const file of written) run.write(file, `// ${lane.report_path}`);
    run.write(lane.report_path, `DONE: ${lane.tasks.join(' ')}\nTOUCHED: ${touched}`);
    return run.json('collect');
  };

  test("about one of a task's files holds it back, and the retry needs only the rest", () => {
    const run = new Run(list('T001 Create src/a.ts and export it in src/index.ts'));
    expect(collectAfter(run, ['src/a.ts'], 'src/a.ts src/index.ts').not_ticked).toMatchObject([
      { reason: 'its report lists src/index.ts as touched, but no such change shows' },
    ]);
    expect(collectAfter(run, [], 'src/a.ts src/index.ts').ticked).toEqual([]);
    expect(collectAfter(run, ['src/index.ts'], 'src/a.ts src/index.ts').ticked).toEqual(['T001']);
  });

  test("does not tick a task that names no file on another task's change", () => {
    const run = new Run(list('T001 Create src/a.ts', 'T002 Add logging'));
    expect(collectAfter(run, ['src/a.ts'], 'src/a.ts src/log.ts').ticked).toEqual(['T001']);
    expect(collectAfter(run, [], '-').ticked).toEqual([]);
  });

  test('does not tick a check that claims an edit', () => {
    const run = new Run(list('T001 Verify the signatures in src/index.ts'));
    expect([collectAfter(run, [], 'src/index.ts').ticked, collectAfter(run, [], '-').ticked]).toEqual([[], ['T001']]);
  });

  test('about a scratch file or a folder does no harm', () => {
    const run = new Run(list('T001 Create src/a.ts'));
    expect(collectAfter(run, ['src/a.ts'], 'src/a.ts scratch.txt docs/').ticked).toEqual(['T001']);
  });
});

test('an overlap is named even if one lane gives only the bare name', () => {
  const run = new Run();
  const [first, second] = run.claim();
  run.play(first, { files: ['src/T001.ts', 'src/index.ts'] });
  run.write('src/T002.ts', '// work');
  run.write(second.report_path, 'DONE: T002\nTOUCHED: T002.ts index.ts');
  expect(run.json('collect')).toMatchObject({ ticked: [], overlaps: [{ path: 'src/index.ts', kind: 'shared' }] });
});

test('a run with nothing but skipped tasks left ends without another question', () => {
  const run = new Run(list('T001 Create src/T001.ts', 'T002 Create src/T002.ts'));
  run.run('release', '--skip', '--unblock', 'T001');
  run.round();
  expect(run.json('next')).toMatchObject({
    status: 'blocked',
    reason: 'skipped',
    message: expect.stringContaining('not complete without T001'),
  });
});
