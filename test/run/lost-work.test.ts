import { chmodSync, renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FEATURE, TASKS } from '../support/project.ts';
import { Steps } from '../support/steps.ts';

const WORK = "start\nfirst('one')\nfirst('two')\nfirst('three')\nfirst('four')\n";

/** T001 has extended a committed file and created another. T002 is next, in a round of its own. */
async function afterFirst(second = 'Refactor src/index.ts', files: Record<string, string> = {}) {
  const run = new Steps(
    { T001: { text: 'Create src/T001.ts and extend src/index.ts' }, T002: { text: second, needs: ['T001'] } },
    files,
  );
  const [lane] = await run.begin('--max-tasks-per-worker', '1', '--workers', '1');
  run.write('src/index.ts', WORK);
  await run.finish(lane, ['T001']);
  await run.call('collect');
  return run;
}

async function inSecond(second?: string) {
  const run = await afterFirst(second);
  const lane: string = (await run.call('next')).lanes[0].lane_id;
  await run.step(lane);
  return { run, lane, report: (...files: string[]) => run.step(lane, '--done', 'T002', '--touched', ...files) };
}

describe('a lane that takes earlier work out of its file', () => {
  test.each([
    ['puts it back', 'start\n', 3],
    ['puts it back and edits it again', 'start\nfirst(5)\n', 3],
    ['formats it', WORK.replaceAll("('", '(\n"').replaceAll("')", '");'), 0],
    ['renames a word in every line of it', WORK.replaceAll('first', 'primary'), 0],
    ['reworks it', "begin\n['one', 'two', 'three'].map(first)\n", 0],
    ['writes over it', 'begin\nfirst(2)\n', 3],
  ])('%s: exit %#', async (_, text, code) => {
    const { run, report } = await inSecond();
    run.write('src/index.ts', text);
    expect((await report('src/index.ts')).code).toBe(code);
  });

  test('is told whose work it was, and can bring it back', async () => {
    const { run, report } = await inSecond();
    run.git('checkout', 'src/index.ts');
    expect((await report('src/index.ts')).text).toContain('src/index.ts has lost the work of T001');
    await run.call('restore', 'src/index.ts');
    run.append('src/index.ts', 'second()\n');
    expect([(await report('src/index.ts')).code, run.read('src/index.ts')]).toEqual([0, `${WORK}second()\n`]);
  });

  test('may declare a removal, and the user is told at the end', async () => {
    const { run, report } = await inSecond('Move src/T001.ts to src/moved.ts');
    renameSync(run.path('src/T001.ts'), run.path('src/moved.ts'));
    expect((await report('src/T001.ts', 'src/moved.ts')).code).toBe(0);
    await run.call('collect');
    expect((await run.call('next')).remarks).toEqual(['T001: a later task removed its work from: src/T001.ts']);
  });

  test('does not declare it by listing one of the files that a stash took', async () => {
    const { run, report } = await inSecond('Extend src/T001.ts');
    run.git('stash', '--include-untracked', '--', 'src');
    expect((await report('src/T001.ts')).ticked).toEqual([]);
  });
});

describe('a change that shows no work', () => {
  const FORMATTED = WORK.replaceAll("')", '");').replaceAll("('", '( "');

  test.each([
    ['layout alone', 'Extend src/index.ts', FORMATTED, []],
    ['layout, in a task about that', 'Reformat src/index.ts', FORMATTED, ['T002']],
    ['one sign', 'Mend src/index.ts', WORK.replace("('one')", "(-'one')"), ['T002']],
  ])('%s', async (_, task, text, ticked) => {
    const { run, report } = await inSecond(task);
    run.write('src/index.ts', text);
    expect((await report('src/index.ts')).ticked).toEqual(ticked);
  });

  test('counts once the lane vouches for it', async () => {
    const { run, lane, report } = await inSecond('Mend src/index.ts');
    run.write('src/index.ts', FORMATTED);
    expect((await report('src/index.ts')).text).toContain('src/index.ts changed only in layout');
    expect((await run.step(lane, '--done', 'T002', '--reason', 'index.ts had bad quotes')).ticked).toEqual(['T002']);
  });

  test('beside real work, stands in the way only if the lane lists it', async () => {
    const { run, report } = await inSecond('Create src/b.ts and extend src/index.ts');
    run.write('src/index.ts', FORMATTED);
    run.write('src/b.ts', 'b()\n');
    expect((await report('src/b.ts', 'src/index.ts')).ticked).toEqual([]);
    expect((await report('src/b.ts')).ticked).toEqual(['T002']);
  });

  test('is no more believed for having been reported before', async () => {
    const { run, report } = await inSecond('Create src/b.ts and extend src/index.ts');
    run.write('src/b.ts', 'b()\n');
    for (const text of [FORMATTED, WORK]) {
      run.write('src/index.ts', text);
      expect((await report('src/b.ts', 'src/index.ts')).ticked).toEqual([]);
    }
  });

  test.skipIf(process.platform === 'win32')('is not a change of mode', async () => {
    const { run, report } = await inSecond('Make src/index.ts executable');
    chmodSync(run.path('src/index.ts'), 0o755);
    expect((await report('src/index.ts')).ticked).toEqual(['T002']);
  });

  test('a reset is none, also once the loss that it caused is settled', async () => {
    const { run, report } = await inSecond('Extend src/index.ts');
    run.git('checkout', 'src/index.ts');
    await run.call('mark', '--undo', 'T001');
    expect(await report('src/index.ts')).toMatchObject({ ticked: [], text: expect.stringContaining('went back') });
  });

  test('work that was seen and then taken away is not "no change", and may be done again alike', async () => {
    const run = new Steps({ T001: { text: 'Extend src/index.ts' } });
    const [lane] = await run.begin();
    run.write('src/index.ts', WORK);
    await run.step(lane);
    run.git('stash', '--', 'src');
    expect((await run.step(lane, '--no-change', 'T001', '--reason', 'it was there')).ticked).toEqual([]);
    run.write('src/index.ts', WORK);
    expect((await run.step(lane, '--done', 'T001')).ticked).toEqual(['T001']);
  });
});

test('replacing a stub is no loss', async () => {
  const run = new Steps({ T001: { text: 'Outline src/index.ts' }, T002: { text: 'Fill src/index.ts' } });
  const [lane] = await run.begin();
  for (const [id, text] of Object.entries({ T001: 'start\n// TODO stub\n', T002: 'start\nreal()\n' })) {
    run.write('src/index.ts', text);
    expect((await run.step(lane, '--done', id)).ticked).toEqual([id]);
  }
});

describe('work that is lost', () => {
  test('names its task, and offers to do it again, also once that is accepted', async () => {
    const run = await afterFirst();
    rmSync(run.path('src/T001.ts'));
    expect(await run.call('next')).toMatchObject({
      code: 3,
      reason: 'lost',
      lost: ['src/T001.ts'],
      text: expect.stringMatching(/T001 \(src\/T001.ts\)[\s\S]*--undo T001/),
    });
    expect(await run.call('next', '--accept')).toMatchObject({
      status: 'round',
      text: expect.stringMatching(/Still ticked: T001.*--undo T001/),
    });
  });

  test('is not hidden by a later edit, a release or a mark', async () => {
    const { run } = await inSecond('Create src/b.ts');
    run.git('checkout', 'src/index.ts');
    expect((await run.call('next')).reason).toBe('decision');
    run.write('src/index.ts', 'something else');
    await run.call('release');
    await run.call('mark', 'T002');
    expect((await run.call('next')).lost_tasks).toEqual(['T001']);
  });

  test('is no longer asked about once it is back', async () => {
    const run = await afterFirst();
    run.git('stash', '--', 'src/index.ts');
    expect((await run.call('next')).reason).toBe('lost');
    run.git('stash', 'pop');
    expect((await run.call('next')).status).toBe('round');
  });

  test("includes the user's uncommitted edits", async () => {
    const run = new Steps();
    run.append('src/index.ts', 'mine\n');
    await run.begin();
    run.git('reset', '--hard');
    expect((await run.call('collect')).questions).toEqual([
      expect.stringContaining('your uncommitted edits (src/index.ts)'),
    ]);
    await run.call('restore');
    expect(run.read('src/index.ts')).toBe('start\nmine\n');
  });

  test("includes the user's edit that a commit in mid-run swept up", async () => {
    const run = new Steps({ T001: { text: 'Extend src/index.ts' } });
    run.append('src/index.ts', 'mine\n');
    const [lane] = await run.begin();
    run.commit();
    run.write('src/index.ts', WORK);
    await run.step(lane, '--done', 'T001');
    await run.call('collect');
    expect((await run.call('next')).text).toContain('replaced what you had not committed in src/index.ts');
  });

  test('holds up a task that an earlier attempt did in the same file', async () => {
    const run = new Steps({ T001: { text: 'Extend src/index.ts' }, T002: {} });
    run.append('src/index.ts', 'mine\n');
    const [a, b] = await run.begin();
    run.write('src/index.ts', WORK);
    await run.call('release', a);
    expect((await run.finish(b, ['T002'])).tasks).toEqual(['T001']);
    rmSync(run.path('src/index.ts'));
    await run.step(b, '--done', 'T001');
    run.write('src/index.ts', WORK);
    expect((await run.step(b, '--done', 'T001')).text).toContain('src/index.ts has lost an uncommitted edit');
  });

  test('is watched from one part of the list to the next', async () => {
    const run = new Steps();
    await run.runOut((await run.launch('--only', 'T001'))[0]);
    await run.call('collect');
    expect(await run.call('next')).toMatchObject({ code: 0, status: 'done', outside: ['T002', 'T003', 'T004'] });
    await run.call('replan', '--only', 'all');
    rmSync(run.path('src/T001.ts'));
    expect((await run.call('next')).lost_tasks).toEqual(['T001']);
  });

  test("includes the feature's untracked documents", async () => {
    const run = new Steps();
    run.write(`${FEATURE}/spec.md`, 'the spec');
    await run.begin();
    rmSync(run.path(`${FEATURE}/spec.md`));
    expect([(await run.call('next')).lost, (await run.call('restore')).restored]).toEqual([
      [`${FEATURE}/spec.md`],
      [`${FEATURE}/spec.md`],
    ]);
  });

  test('includes work that was marked by hand, and can be restored after the run has ended', async () => {
    const run = await afterFirst('Create src/b.ts');
    run.write('src/b.ts', 'by hand');
    await run.call('mark', 'T002');
    await run.call('next');
    rmSync(run.path('src/b.ts'));
    expect([(await run.call('next')).status, (await run.call('restore')).restored]).toEqual(['done', ['src/b.ts']]);
  });

  test('is not what a task that is marked by hand names and has removed', async () => {
    const run = await afterFirst('Remove src/T001.ts');
    rmSync(run.path('src/T001.ts'));
    await run.call('mark', 'T002');
    expect((await run.call('next')).status).toBe('done');
  });
});

describe('restore', () => {
  test('leaves later commits and new tasks alone, and ticks again what a reset cleared', async () => {
    const run = await afterFirst();
    run.git('stash', '--', 'src/index.ts', TASKS);
    run.append(TASKS, '- [ ] T003 Create src/c.ts\n');
    run.append('src/T001.ts', 'fix\n');
    run.commit();
    expect((await run.call('restore')).restored).toEqual(['src/index.ts']);
    expect([run.read('src/T001.ts'), run.ticked(), run.read(TASKS).includes('T003')]).toEqual([
      'work_T001\nfix\n',
      ['T001'],
      true,
    ]);
  });

  test('leaves a file as a later commit has it, replaced or moved, unless it is named', async () => {
    const run = await afterFirst();
    run.commit();
    run.write('src/index.ts', 'start\nbetter\n');
    run.git('mv', 'src/T001.ts', 'src/moved.ts');
    run.commit();
    expect(await run.call('restore')).toMatchObject({ restored: [], text: expect.stringContaining('Still lost') });
    expect((await run.call('restore', 'src/index.ts')).restored).toEqual(['src/index.ts']);
  });

  test('prefers a later commit of the lost file', async () => {
    const run = await afterFirst();
    run.append('src/T001.ts', 'fix\n');
    run.commit();
    rmSync(run.path('src/T001.ts'));
    await run.call('restore');
    expect(run.read('src/T001.ts')).toBe('work_T001\nfix\n');
  });

  test('spares a file that has become ignored and, if that is named, saves what it replaces', async () => {
    const run = new Steps();
    run.write('.env', 'OLD');
    await run.begin();
    run.write('.gitignore', '.env\n');
    run.write('.env', 'NEW');
    expect((await run.call('restore')).restored).toEqual([]);
    const { saved } = await run.call('restore', '.env');
    expect(run.read('.env')).toBe('OLD');
    await run.call('restore', '--from', saved, '.env');
    expect(run.read('.env')).toBe('NEW');
  });

  test('does not depend on what the repository may prune', async () => {
    const run = await afterFirst();
    run.commit();
    await run.call('status');
    run.git('reset', '--hard', 'HEAD~');
    run.git('reflog', 'expire', '--expire=now', '--all');
    run.git('gc', '--prune=now');
    await run.call('restore');
    expect([run.read('src/index.ts'), run.read('src/T001.ts')]).toEqual([WORK, 'work_T001\n']);
  });

  test("brings back a feature's folder that is gone", async () => {
    const run = await afterFirst();
    rmSync(run.path(FEATURE), { recursive: true });
    expect([(await run.call('restore')).restored, run.ticked()]).toEqual([expect.arrayContaining([TASKS]), ['T001']]);
  });
});
