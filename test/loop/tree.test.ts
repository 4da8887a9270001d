import { renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { KEPT_SNAPSHOTS } from '../../src/host/snapshots.ts';
import { idAt, list } from '../support/lists.ts';
import { Project, TASKS } from '../support/project.ts';
import { Run, TWO_ROUNDS } from '../support/rounds.ts';

describe('a stash or reset', () => {
  test.each([
    [[['stash', '--include-untracked']]],
    [
      [
        ['reset', '--hard'],
        ['clean', '-fd'],
      ],
    ],
    [
      [
        ['checkout', '.'],
        ['clean', '-fd'],
      ],
    ],
  ])('%j is noticed, and restore brings the work back', (commands) => {
    const run = new Run();
    run.round();
    const work = run.read('src/T001.ts');
    const lanes = run.claim();
    for (const args of commands) run.git(...args);
    run.playAll(...lanes);
    expect(run.run('collect')).toMatchObject({
      code: 3,
      text: expect.stringMatching(/stashed or reset[\s\S]*src\/T001.ts[\s\S]*schedule restore/),
    });
    expect(run.json('restore').restored).toEqual([TASKS, 'src/T001.ts', 'src/T002.ts', 'src/T003.ts']);
    expect([run.read('src/T001.ts'), run.run('collect').code, run.ticked().length]).toEqual([work, 0, 6]);
  });

  test("that takes part of this round's work leaves that task unticked", () => {
    const run = new Run(list('T001 Create src/a.ts and export it in src/index.ts'));
    run.play(run.claim()[0], { files: ['src/a.ts', 'src/index.ts'] });
    run.git('reset', '--hard');
    expect(run.json('collect').questions).toEqual(['The tree was stashed or reset during the round: git reset ran.']);
    expect(run.json('collect', '--accept').not_ticked).toMatchObject([
      { reason: 'its changes to src/index.ts were lost in a stash or reset' },
    ]);
  });

  test('between rounds is noticed too, and a deletion is restored as one', () => {
    const run = new Run(TWO_ROUNDS.replace('Design src/T001.ts', 'Design away src/index.ts'));
    const [first, ...others] = run.claim();
    rmSync(run.path('src/index.ts'));
    run.write(first.report_path, 'DONE: T001\nTOUCHED: src/index.ts');
    run.playAll(...others);
    run.run('collect');
    run.git('stash', '--include-untracked');
    expect(run.json('next')).toMatchObject({ reason: 'lost', lost: ['src/T002.ts', 'src/T003.ts', 'src/index.ts'] });
    run.run('restore');
    expect([run.has('src/index.ts'), run.has('src/T002.ts'), run.json('next').round]).toEqual([false, true, 2]);
  });

  test('between rounds may be accepted, and a commit there is no loss', () => {
    const run = new Run();
    run.round();
    run.commit();
    run.round();
    rmSync(run.path('src/T004.ts'));
    expect([run.json('next').status, run.json('next', '--accept').status]).toEqual(['blocked', 'done']);
  });

  test('a commit is only mentioned', () => {
    const run = new Run();
    run.playAll(...run.claim());
    run.commit();
    expect(run.run('collect')).toMatchObject({ code: 0, text: expect.stringContaining('Someone committed') });
  });
});

test('restore saves what it overwrites, and spares later edits unless they are named', () => {
  const run = new Run();
  run.round();
  const work = run.read('src/T001.ts');
  run.write('src/T001.ts', 'later');
  expect(run.json('restore')).toMatchObject({ restored: [], differing: expect.arrayContaining(['src/T001.ts']) });
  const { saved } = run.json('restore', 'src/T001.ts');
  expect(run.read('src/T001.ts')).toBe(work);
  run.run('restore', '--from', saved, '--all');
  expect(run.read('src/T001.ts')).toBe('later');
});

test('restore after a collect brings back its ticks too', () => {
  const run = new Run();
  run.round();
  run.git('stash', '--include-untracked');
  run.run('restore');
  expect([run.ticked(), run.has('src/T001.ts')]).toEqual([['T001', 'T002', 'T003'], true]);
});

test('old snapshots are pruned', () => {
  const run = new Run();
  for (let n = 1; n <= 40; n++) run.git('update-ref', `refs/worktree/speckit-schedule/${n}-next`, 'HEAD^{tree}');
  run.claim();
  const names = run.json('restore', '--list').snapshots.map(({ name }: { name: string }) => name);
  expect([names.length, names.at(-1)]).toEqual([KEPT_SNAPSHOTS, '41-next']);
});

test('the loop works in a project below the top of a repository that has no commit', () => {
  const outer = new Project();
  const run = new Run(TWO_ROUNDS, {}, false);
  renameSync(run.root, outer.path('service'));
  Object.assign(run, { root: outer.path('service') });
  outer.git('init', '-q');
  run.playAll(...run.claim());
  expect(run.json('collect')).toMatchObject({ status: 'collected', checked: true, unreported: [] });
});

describe('writing', () => {
  test('writers at once lose no tick', async () => {
    const ids = Array.from({ length: 10 }, (_, at) => idAt(at));
    const p = new Project({ [TASKS]: list(...ids.map((id) => `${id} Do it`)) });
    expect(await Promise.all(ids.map((id) => p.start('mark', id)))).toEqual(ids.map(() => 0));
    expect(p.ticked()).toEqual(ids);
  });

  test('two orchestrators at once get one claim', async () => {
    const run = new Run();
    await Promise.all([run.start('next'), run.start('next')]);
    expect(run.read('.specify/schedule/runs/001-demo/log.jsonl').match(/"next"/g)).toHaveLength(1);
  });

  /** Runs `fault` in the product's process whenever it renames a file onto one of the given name. */
  const onRename = (run: Run, name: string, fault: string) => {
    const patch = `const fs = require('fs'); const rename = fs.renameSync; let calls = 0;
      fs.renameSync = (from, to) => { if (to.endsWith('${name}')) { ${fault} } rename(from, to); };`;
    run.write('.git/fault.cjs', patch);
    run.nodeArgs = ['--require', run.path('.git/fault.cjs')];
  };

  test('a rename that fails briefly is waited out', () => {
    const run = new Run();
    onRename(run, 'tasks.md', "if (calls++ < 3) throw Object.assign(new Error('busy'), { code: 'EPERM' });");
    expect([run.run('mark', 'T002').code, run.read(TASKS)]).toEqual([0, TWO_ROUNDS.replace('[ ] T002', '[X] T002')]);
  });

  test.each([
    ['tasks.md', 0],
    ['state.json', 3],
  ])('a kill while writing %s tears nothing, and collect can be run again', (name, ticked) => {
    const run = new Run();
    run.playAll(...run.claim());
    onRename(run, name, "process.kill(process.pid, 'SIGKILL');");
    expect(run.run('collect').code).not.toBe(0);
    expect([run.ticked().length, run.read(TASKS).replaceAll('[X]', '[ ]')]).toEqual([ticked, TWO_ROUNDS]);
    run.nodeArgs = [];
    expect([run.run('collect').code, run.ticked().length, run.json('next').round]).toEqual([0, 3, 2]);
  });
});
