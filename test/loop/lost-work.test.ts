import { renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { list } from '../support/lists.ts';
import { FEATURE, TASKS } from '../support/project.ts';
import { Run } from '../support/rounds.ts';

describe('accepted work that a lane wipes', () => {
  test('is not forgotten when the round is released', () => {
    const run = new Run();
    run.round();
    run.claim();
    run.git('clean', '-fd', 'src');
    expect(run.run('next').text).toMatch(/stashed or reset.*schedule restore/);
    run.run('release');
    expect(run.json('next')).toMatchObject({ reason: 'lost', lost: ['src/T001.ts', 'src/T002.ts', 'src/T003.ts'] });
    run.run('restore');
    expect([run.has('src/T001.ts'), run.json('next').round]).toEqual([true, 2]);
  });

  test('is missed also if it was ticked in this round, and half-done work that comes back with it is not ticked', () => {
    const run = new Run();
    const [first, second, third] = run.claim();
    run.play(first);
    run.write('src/T002.ts', '// half');
    run.run('collect');
    run.play(second);
    run.git('clean', '-fd', 'src');
    run.play(third);
    expect(run.json('collect').questions).toEqual([expect.stringContaining('gone from 1 file (src/T001.ts)')]);
    expect(run.json('restore').restored).toEqual(['src/T001.ts', 'src/T002.ts']);
    expect([run.json('collect').not_ticked, run.ticked()]).toMatchObject([
      [{ id: 'T002', reason: 'its changes to src/T002.ts were lost in a stash or reset' }],
      ['T001', 'T003'],
    ]);
  });

  describe('from a file that is then edited again', () => {
    const afterward = (disturb: string[][], ...verbs: string[]) => {
      const run = new Run(list('T001 Add the first to src/index.ts', 'T002 Add the second to src/index.ts'));
      run.plan('--max-tasks-per-worker', '1');
      run.commit();
      for (const id of ['T001', 'T002']) {
        const [lane] = run.claim();
        if (id === 'T002') for (const args of disturb) run.git(...args);
        run.write('src/index.ts', `${run.read('src/index.ts')}// ${id}\n`);
        run.write(lane.report_path, `DONE: ${id}\nTOUCHED: src/index.ts`);
        run.run('collect');
      }
      for (const verb of verbs) run.run(verb);
      return run;
    };

    test.each([
      ['restore', 'collect'],
      ['release', 'restore'],
    ])('is put to the user, after %s and %s', (...verbs) => {
      const run = afterward([['reset', '--hard']], ...verbs);
      expect(run.json('next')).toMatchObject({
        reason: 'doubted',
        message: expect.stringMatching(/T001 is ticked, but .* out of src\/index.ts. Snapshot 3-next has it/),
      });
      run.run('mark', '--undo', 'T001');
      expect(run.claim()[0].tasks).toEqual(['T001']);
    });

    test('is not doubted if it was brought back first', () => {
      const run = afterward([['stash'], ['stash', 'pop']], 'restore', 'collect');
      expect(run.json('next').status).toBe('done');
    });
  });
});

describe("a feature's folder", () => {
  test('that a stash takes can be restored, with no active feature on record', () => {
    const run = new Run();
    rmSync(run.path('.specify/feature.json'));
    run.commit();
    run.git('rm', '-rq', '--cached', FEATURE);
    run.git('commit', '-qm', 'untracked');
    run.round();
    run.claim();
    run.git('stash', '--include-untracked');
    for (const verb of ['prepare', 'next', 'collect'])
      expect(run.run(verb)).toMatchObject({ code: 2, text: expect.stringContaining('`restore`') });
    expect([run.json('restore').restored, run.ticked()]).toEqual([
      expect.arrayContaining([TASKS, 'src/T001.ts']),
      ['T001', 'T002', 'T003'],
    ]);
  });

  test('that is renamed mid-round leaves a claim that can be released', () => {
    const run = new Run();
    run.claim();
    renameSync(run.path(FEATURE), run.path('specs/001-login'));
    rmSync(run.path('.specify/feature.json'));
    expect(run.run('next').text).toContain('release --feature 001-demo');
    expect([run.run('release', '--feature', '001-demo').code, run.json('next').status]).toEqual([0, 'round']);
  });
});

describe('with no trace in git', () => {
  const WORK = '// index\none\ntwo\nthree\nfour\n';
  /** T001 has extended a committed file and created another. T002 is next. */
  const before = (second: string) => {
    const run = new Run(list('T001 Create src/a.ts and extend src/index.ts', `T002 ${second}`));
    run.plan('--max-tasks-per-worker', '1');
    run.commit();
    run.play(run.claim()[0], { files: ['src/a.ts', 'src/index.ts'] });
    run.write('src/index.ts', WORK);
    run.run('collect');
    return run;
  };
  const lane = (second: string, text: string) => {
    const run = before(second);
    run.play(run.claim()[0], { files: ['src/index.ts'] });
    run.write('src/index.ts', text);
    run.run('collect');
    return [run.ticked().length, run.json('next').reason ?? 'done'];
  };

  test.each([
    ['Extend src/index.ts', '// index\n', [1, 'decision']],
    ['Extend src/index.ts', '// index\nfive\n', [2, 'doubted']],
    ['Extend src/index.ts', '// changed\none\ntwo\nfive\n', [2, 'done']],
    ['Revert the extension of src/index.ts', '// index\n', [2, 'done']],
    ['Rewrite src/index.ts', '// index\nfive\n', [2, 'done']],
  ])('"%s" leaves %j', (task, text, outcome) => {
    expect(lane(task, text)).toEqual(outcome);
  });

  test('work that was marked by hand is missed, and restored', () => {
    const run = before('Create src/b.ts');
    run.write('src/b.ts', 'by hand');
    run.run('mark', 'T002');
    rmSync(run.path('src/b.ts'));
    expect([run.json('next').lost, run.json('restore').restored]).toEqual([['src/b.ts'], ['src/b.ts']]);
  });

  test('work that was marked by hand can be restored after the run has ended', () => {
    const run = before('Create src/b.ts');
    run.write('src/b.ts', 'by hand');
    run.run('mark', 'T002');
    run.run('next');
    rmSync(run.path('src/b.ts'));
    expect(run.json('restore').restored).toEqual(['src/b.ts']);
  });

  test('a mark does not hide a loss', () => {
    const run = before('Create src/b.ts');
    rmSync(run.path('src/a.ts'));
    run.run('mark', 'T002');
    expect(run.json('next').lost).toEqual(['src/a.ts']);
  });

  test.each([
    ['marked', (run: Run) => run.run('mark', 'T002'), 'done'],
    ['ticked by hand', (run: Run) => run.edit(TASKS, '[ ] T002', '[x] T002'), 'done'],
    ['interrupted', (run: Run) => run.run('release'), 'round'],
  ])('a removal that was asked for and %s is no loss', (how, end, status) => {
    const run = before('Remove src/a.ts');
    if (how === 'interrupted') run.claim();
    rmSync(run.path('src/a.ts'));
    end(run);
    expect(run.json('next').status).toBe(status);
  });
});
