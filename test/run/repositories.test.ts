import { readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { History, KEPT_SNAPSHOTS } from '../../src/workspace/history.ts';
import { BULK } from '../../src/workspace/listing.ts';
import { Project } from '../support/project.ts';
import { Steps } from '../support/steps.ts';

const OBJECTS = '.specify/schedule/runs/.snapshots/objects';

/** Runs the whole feature, with `meanwhile` after the first tick. Returns the exit codes. */
async function through(run: Steps, meanwhile: () => void) {
  const [a, b] = await run.begin();
  const first = await run.finish(a, ['T001']);
  meanwhile();
  const second = await run.finish(b, ['T002']);
  await run.runOut(b);
  await run.step(a);
  return [first.code, second.code, (await run.call('collect')).code, (await run.call('next')).status];
}
const SMOOTH = [0, 0, 0, 'done'];

describe('no stop for', () => {
  test.each<[string, (run: Steps) => void]>([
    ['a new branch', (run) => run.git('switch', '-c', 'feature')],
    ['a plain reset', (run) => [run.git('add', '-A'), run.git('reset')]],
    ['a commit', (run) => run.commit()],
    ['a stash that is popped', (run) => [run.git('stash'), run.git('stash', 'pop')]],
    ['a swap file that goes away', (run) => rmSync(run.path('.index.ts.swp'))],
    [
      'a stash in another work tree',
      (run) => {
        const other = new Project();
        run.git('worktree', 'add', other.path('tree'));
        other.write('tree/src/index.ts', 'other');
        other.git('-C', 'tree', 'stash');
      },
    ],
  ])('%s', async (_, meanwhile) => {
    const run = new Steps();
    run.write('.index.ts.swp', 'swap');
    expect(await through(run, () => meanwhile(run))).toEqual(SMOOTH);
  });

  test('a change outside the project in a monorepo, which has no commit', async () => {
    const [outer, run] = [new Project({ 'other/a.ts': 'x' }), new Steps()];
    rmSync(run.path('.git'), { recursive: true });
    renameSync(run.root, outer.path('service'));
    Object.assign(run, { root: outer.path('service') });
    outer.git('init', '-q');
    expect(await through(run, () => rmSync(outer.path('other/a.ts')))).toEqual(SMOOTH);
  });

  test('having no repository', async () => {
    const run = new Steps();
    rmSync(run.path('.git'), { recursive: true });
    expect(await through(run, () => {})).toEqual(SMOOTH);
  });
});

test('a run writes nothing into .git', async () => {
  const run = new Steps();
  const stamps = () =>
    readdirSync(run.path('.git'), { recursive: true }).map((name) => [
      name,
      statSync(run.path(`.git/${name}`)).mtimeMs,
    ]);
  const before = stamps();
  await through(run, () => {});
  expect(stamps()).toEqual(before);
});

test('neither committed files nor a huge folder that is not yet ignored are copied', async () => {
  const run = new Steps(
    undefined,
    Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`lib/${n}.ts`, `lib ${n}`])),
  );
  for (let n = 0; n <= BULK; n++) run.write(`packages/app/node_modules/p${n % 50}/${n}.js`, `module ${n}`);
  run.write('packages/app/main.ts', 'mine');
  await run.begin();
  const copies = readdirSync(run.path(OBJECTS)).map((name) => run.read(`${OBJECTS}/${name}`));
  expect([copies.includes('mine'), copies.filter((text) => /^(?:module|lib) /.test(text))]).toEqual([true, []]);
});

test('a failure of git is named, and nothing is taken on trust', async () => {
  const run = new Steps();
  const [a] = await run.begin();
  run.append('.git/config', '[broken\n');
  expect(await run.finish(a, ['T001'])).toMatchObject({
    code: 2,
    text: expect.stringMatching(/^git .* failed: .*bad config/),
  });
  await run.call('release').then(({ code }) => expect([code, run.ticked()]).toEqual([2, []]));
});

test('old snapshots go, but not what a round in flight needs', () => {
  const history = new History();
  for (let mark = 1; mark <= 40; mark++) {
    history.moment = mark;
    history.record('a.ts', `v${mark}`, '', mark);
    history.keep('next', 5);
  }
  expect([history.snapshots.length, history.snapshots.at(-1)!.name]).toEqual([KEPT_SNAPSHOTS, '40-next']);
  expect([history.at('a.ts', 5), history.allVersions().includes('v4')]).toEqual(['v5', false]);
});
