import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Steps } from '../support/steps.ts';

/** One task, in hand. */
async function holding(text: string, files: Record<string, string> = {}, before?: (run: Steps) => void) {
  const run = new Steps({ T001: { text } }, { '.gitignore': 'node_modules/\n.env\n*.log\n', ...files });
  before?.(run);
  const [lane] = await run.begin();
  return { run, lane };
}

describe('a step is refused', () => {
  test.each<[string, string, string[], string[]]>([
    ['with no change', 'Update src/index.ts', [], []],
    ['for a check of a file that does not exist', 'Verify JWT signatures in src/auth/verify.ts', [], []],
    ['with one of two files missing', 'Create src/a.ts and src/b.ts', ['src/a.ts'], ['src/a.ts']],
    ['for a folder structure that was not made', 'Create project structure per implementation plan', [], []],
    ['with a file without an extension missing', 'Create src/a.ts and docker/Dockerfile', ['src/a.ts'], []],
    ['for the same path in another part of the tree', 'Create src/a.ts', ['demo/src/a.ts'], ['demo/src/a.ts']],
    ['for another file of that name', 'Update README.md', ['docs/README.md'], ['docs/README.md']],
    ['for an ignored file of that name', 'Update README.md', ['node_modules/x/README.md'], ['README.md']],
    ['for a cache in its folder', 'Create the models in src/', ['src/__pycache__/a.pyc'], ['src/']],
    ['for a log in its folder', 'Create the models in src/', ['src/run.log'], ['src/run.log']],
    ['for a file in its folder that it does not list', 'Create the models in src/', ['src/stray.tmp'], []],
    ['for a listed change that does not show', 'Create src/a.ts', ['src/a.ts'], ['src/a.ts', 'src/index.ts']],
  ])('%s', async (_, text, written, touched) => {
    const { run, lane } = await holding(text, { 'README.md': 'hello' });
    for (const file of written) run.write(file, 'work');
    const answer = await run.step(lane, '--done', 'T001', ...touched.flatMap((file) => ['--touched', file]));
    expect([answer.code, answer.status, run.ticked()]).toEqual([3, 'work', []]);
  });

  test('and can be mended', async () => {
    const { run, lane } = await holding('Create src/T001.ts');
    expect((await run.step(lane, '--done', 'T001')).text).toContain('src/T001.ts does not exist. Create it.');
    expect(await run.finish(lane, ['T001'])).toMatchObject({ code: 0, ticked: ['T001'] });
  });

  test('for the same bytes written again, where git changes line ends', async () => {
    const files = Object.fromEntries(Array.from({ length: 80 }, (_, n) => [`lib/${n}.ts`, `line ${n}\r\n`]));
    const { run, lane } = await holding('Add logging', { ...files, '.gitattributes': '*.ts text eol=crlf\n' });
    run.write('lib/1.ts', 'line 1\r\n');
    expect((await run.step(lane, '--done', 'T001', '--touched', 'lib/1.ts')).code).toBe(3);
  });

  test('as needing no change if its file has gone meanwhile', async () => {
    const { run, lane } = await holding('Update src/index.ts');
    rmSync(run.path('src/index.ts'));
    expect((await run.step(lane, '--no-change', 'T001', '--reason', 'it was there')).code).toBe(3);
  });

  test('only so often: then the task goes back', async () => {
    const { run, lane } = await holding('Create src/T001.ts');
    const answers = [];
    for (let n = 0; n < 4; n++) answers.push((await run.step(lane, '--done', 'T001')).status);
    expect(answers).toEqual(['work', 'work', 'work', 'stop']);
  });

  test('for work that was stashed inside a submodule', async () => {
    const { run, lane } = await holding('Extend the library in lib/', { 'lib/a.ts': 'start' }, (each) => {
      each.git('rm', '-rq', '--cached', 'lib');
      for (const args of [
        ['init', '-q'],
        ['add', '-A'],
        ['commit', '-qm', 'lib'],
      ])
        each.git('-C', 'lib', ...args);
      each.commit();
    });
    run.write('lib/a.ts', 'work');
    run.git('-C', 'lib', 'stash');
    const report = ['--done', 'T001', '--touched', 'lib/a.ts'];
    expect((await run.step(lane, ...report)).ticked).toEqual([]);
    run.git('-C', 'lib', 'stash', 'pop');
    expect((await run.step(lane, ...report)).ticked).toEqual(['T001']);
  });
});

describe('a step holds', () => {
  test.each<[string, string, (run: Steps) => void, string]>([
    ['in an ignored file', 'Create .env', () => {}, '.env'],
    ['under a longer path', 'Create models/user.py', () => {}, 'backend/models/user.py'],
    [
      'in a file that git is told to overlook',
      'Update src/index.ts',
      (run) => run.git('update-index', '--assume-unchanged', 'src/index.ts'),
      'src/index.ts',
    ],
    ['through a link', 'Update src/link.ts', (run) => symlinkSync('index.ts', run.path('src/link.ts')), 'src/link.ts'],
  ])('%s', async (_, text, before, file) => {
    const { run, lane } = await holding(text, {}, before);
    run.write(file, 'work');
    expect(await run.step(lane, '--done', 'T001', '--touched', file)).toMatchObject({ code: 0, ticked: ['T001'] });
  });

  test('for a new empty folder', async () => {
    const { run, lane } = await holding('Create the folder assets/icons/');
    mkdirSync(run.path('assets/icons'), { recursive: true });
    expect((await run.step(lane, '--done', 'T001')).ticked).toEqual(['T001']);
  });

  test('for empty folders that it lists', async () => {
    const { run, lane } = await holding('Create project structure per implementation plan');
    mkdirSync(run.path('app/models'), { recursive: true });
    expect((await run.step(lane, '--done', 'T001', '--touched', 'app/')).ticked).toEqual(['T001']);
  });

  test('for a removal that it lists', async () => {
    const { run, lane } = await holding('Delete src/index.ts');
    rmSync(run.path('src/index.ts'));
    expect((await run.step(lane, '--done', 'T001', '--touched', 'src/index.ts')).ticked).toEqual(['T001']);
  });

  test('with no change, given a reason and existing files, and the user is told at the end', async () => {
    const noChange = ['--no-change', 'T001', '--reason', 'it was there'];
    const absent = await holding('Update src/other.ts');
    expect((await absent.run.step(absent.lane, ...noChange)).code).toBe(3);
    const { run, lane } = await holding('Update src/index.ts');
    expect((await run.step(lane, '--no-change', 'T001')).code).toBe(2);
    await run.step(lane, ...noChange);
    await run.call('collect');
    expect((await run.call('next')).remarks).toEqual(['T001: needed no change: it was there']);
  });

  test('in another file than it names, if the lane names that one and says why', async () => {
    const { run, lane } = await holding('Create config/app.ts');
    run.write('config/app.mts', 'work');
    const report = ['--done', 'T001', '--touched', 'config/app.mts', '--reason'];
    expect((await run.step(lane, ...report, 'it is better so')).code).toBe(3);
    await run.step(lane, ...report, 'app.ts must be a module');
    await run.call('collect');
    expect((await run.call('next')).text).toContain(
      'T001: was not done in the files that it names: app.ts must be a module',
    );
  });
});

test('a change that ticked one task does not tick the next on that file', async () => {
  const run = new Steps({ T001: { text: 'Add one to src/index.ts' }, T002: { text: 'Add two to src/index.ts' } });
  const [lane] = await run.begin();
  run.append('src/index.ts', 'one\n');
  expect(await run.step(lane, '--done', 'T001')).toMatchObject({ code: 0, tasks: ['T002'] });
  expect([(await run.step(lane, '--done', 'T002')).code, run.ticked()]).toEqual([3, ['T001']]);
});

describe('two lanes on a file that no task names', () => {
  const both = async (second: (run: Steps) => void, file = 'src/index.ts') => {
    const run = new Steps(undefined, { '.gitignore': '*.log\n' });
    const [a, b] = await run.begin();
    run.append(file, 'by_a\n');
    await run.finish(a, ['T001'], file);
    second(run);
    return { run, a, b, answer: await run.finish(b, ['T002'], file) };
  };

  test('are put to the user if one may have overwritten the other', async () => {
    const { run, a, answer } = await both((each) => each.write('src/index.ts', 'by_b\n'));
    expect([answer.code, answer.status, run.ticked(), (await run.step(a)).status]).toEqual([
      3,
      'stop',
      ['T001'],
      'stop',
    ]);
    expect(await run.call('collect')).toMatchObject({ code: 3, overlaps: [{ path: 'src/index.ts', kind: 'shared' }] });
    await run.call('release');
    expect((await run.call('next')).text).toContain('T001 is ticked, but');
  });

  test('go on once the user accepts', async () => {
    const { run, a } = await both(() => {});
    await run.step(a);
    expect([(await run.call('collect', '--accept')).code, run.ticked()]).toEqual([0, ['T001', 'T002']]);
  });

  test("go on if the second came later and kept the first's work", async () => {
    expect((await both((run) => run.append('src/index.ts', 'by_b\n'))).answer.code).toBe(0);
  });

  test('go on if git ignores it', async () => {
    expect((await both((run) => run.write('build.log', 'by_b'), 'build.log')).answer.code).toBe(0);
  });

  test('take turns by claiming it', async () => {
    const run = new Steps();
    const [a, b] = await run.begin();
    const claim = async (lane: string, file: string) => (await run.step(lane, '--claim', file)).granted;
    expect([await claim(a, 'src/index.ts'), await claim(b, 'src/index.ts'), await claim(b, 'src/T001.ts')]).toEqual([
      true,
      false,
      false,
    ]);
    run.append('src/index.ts', 'by_a\n');
    await run.finish(a, ['T001'], 'src/index.ts');
    expect(await claim(b, 'src/index.ts')).toBe(true);
    run.write('src/index.ts', 'rewritten by_b\n');
    expect((await run.finish(b, ['T002'], 'src/index.ts')).code).toBe(0);
  });
});

test('a task is not given out while a lane at work is changing its file unasked', async () => {
  const run = new Steps({ T001: {}, T002: {}, T003: { needs: ['T001'] }, T004: { needs: ['T001', 'T002'] } });
  const [a, b] = await run.launch();
  await run.step(b);
  run.write('src/T003.ts', 'running ahead');
  expect((await run.step(a)).tasks).toEqual(['T001']);
  expect((await run.finish(a, ['T001'])).status).toBe('wait');
  await run.finish(b, ['T002'], 'src/T003.ts');
  expect((await run.call('status')).progress.notices).toEqual([]);
});
