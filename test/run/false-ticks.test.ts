import { chmodSync, copyFileSync, renameSync, rmSync, truncateSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Steps } from '../support/steps.ts';

const FILE = 'lib/a.ts';
const OLD = 'export const a = 1\nexport const b = 2\n';

/** The answer to a report of one task, after `change`. */
async function reported(text: string, change: (run: Steps) => void, prepare = (_: Steps) => {}, touched = [FILE]) {
  const run = new Steps({ T001: { text } }, { [FILE]: OLD });
  prepare(run);
  const [lane] = await run.begin();
  change(run);
  const { ticked, text: said } = await run.step(lane, '--done', 'T001', '--touched', ...touched);
  return ticked.length > 0 ? 'ticked' : said;
}

function branch(run: Steps) {
  run.git('checkout', '-qb', 'other');
  run.write(FILE, 'export const other = 3\n');
  run.commit().git('checkout', '-q', '-');
}

const touch = (run: Steps) => utimesSync(run.path(FILE), new Date(), new Date(Date.now() + 5000));

describe.each([`Add a date format to ${FILE}`, 'Add a date format in lib/', 'Add a date format'])('%s', (text) => {
  test.each<[string, (run: Steps) => void, ((run: Steps) => void)?]>([
    ['deleted', (run) => rmSync(run.path(FILE))],
    ['emptied', (run) => run.write(FILE, '\n')],
    ['conflict', (run) => run.write(FILE, `<<<<<<< HEAD\n${OLD}=======\nx\n>>>>>>> other\n`)],
    ['layout', (run) => run.edit(FILE, '1', '1;')],
    ['checked out', (run) => run.git('checkout', '-q', 'other'), branch],
  ])('is not done by a file that shows: %s', async (why, change, prepare) => {
    expect(await reported(text, change, prepare)).toContain(why);
  });
});

test.skipIf(process.platform === 'win32')(
  'a change of permissions is work only where the task asks for it',
  async () => {
    const chmod = (run: Steps) => chmodSync(run.path(FILE), 0o755);
    expect(await reported(`Extend ${FILE}`, chmod)).toContain('permissions');
    expect(await reported(`Make ${FILE} executable`, chmod)).toBe('ticked');
  },
);

test('a checkout is no work even once it is unstaged, but the same contents written by hand are', async () => {
  const unstaged = (run: Steps) => {
    run.git('checkout', '-q', 'other', '--', FILE);
    run.git('reset', '-q');
  };
  const byHand = (run: Steps) => {
    run.write(FILE, 'export const other = 3\n');
    touch(run);
  };
  expect(await reported(`Extend ${FILE}`, unstaged, branch)).toContain('checked out');
  expect(await reported(`Extend ${FILE}`, byHand, branch)).toBe('ticked');
});

test('a checkout is no work once a formatter has been over it, but is a base for work', async () => {
  const checkedOutAnd = (text: string) => (run: Steps) => {
    run.git('checkout', '-q', 'other', '--', FILE);
    run.git('reset', '-q');
    utimesSync(run.path('.git/index'), new Date(), new Date(Date.now() + 1000));
    run.write(FILE, text);
    touch(run);
  };
  expect(await reported(`Extend ${FILE}`, checkedOutAnd('export const other = 3;\n'), branch)).toContain('checked out');
  expect(await reported(`Extend ${FILE}`, checkedOutAnd('export const other = 4;\n'), branch)).toBe('ticked');
});

describe('what a lane that was released has left', () => {
  async function retried(leave: (run: Steps) => void, meanwhile: (run: Steps) => void) {
    const run = new Steps({ T001: { text: `Extend ${FILE}` } }, { [FILE]: OLD });
    branch(run);
    await run.begin();
    leave(run);
    await run.call('release');
    meanwhile(run);
    const lane = (await run.call('next')).lanes[0].lane_id;
    await run.step(lane);
    return run.step(lane, '--no-change', 'T001', '--reason', 'it was there');
  }

  test('counts although it was committed since', async () => {
    const work = (run: Steps) => run.append(FILE, 'export const c = 3\n');
    expect((await retried(work, (run) => run.commit())).ticked).toEqual(['T001']);
  });

  test('does not count if it is a checkout, even once the index no longer shows that', async () => {
    const checkOut = (run: Steps) => run.git('checkout', '-q', 'other', '--', FILE);
    const hide = (run: Steps) => {
      run.git('reset', '-q');
      touch(run);
    };
    expect((await retried(checkOut, hide)).text).toContain('checked out');
  });
});

test('widening a sparse checkout is no work', async () => {
  const sparse =
    (...folders: string[]) =>
    (run: Steps) =>
      run.git('sparse-checkout', 'set', 'specs', '.specify', ...folders);
  expect(await reported(`Extend ${FILE}`, sparse('lib'), sparse())).toContain('checked out');
});

test('touching a file that git stores through a filter, or a very large one, is no work', async () => {
  const filtered = (run: Steps) => {
    for (const way of ['clean', 'smudge']) run.git('config', `filter.rot.${way}`, 'tr a-zA-Z n-za-mN-ZA-M');
    run.write('.gitattributes', 'lib/* filter=rot\n');
    // With many files, the first look takes git's word for their contents.
    for (let at = 0; at < 70; at++) run.write(`docs/${at}.md`, 'x');
    run.git('add', '--renormalize', '.');
    run.commit();
  };
  const large = (run: Steps) => truncateSync(run.path(FILE), 21 * 2 ** 20);
  for (const text of [`Extend ${FILE}`, 'Extend the library'])
    expect(await reported(text, touch, filtered)).toContain('NOT TICKED');
  expect(await reported(`Extend ${FILE}`, touch, large)).toContain('did not change');
  expect(await reported(`Extend ${FILE}`, (run) => truncateSync(run.path(FILE), 22 * 2 ** 20), large)).toBe('ticked');
});

test.each([
  `Move ${FILE} to lib/b.ts`,
  `Rename \`${FILE}\` → \`lib/b.ts\``,
  `Move the constants from ${FILE} to lib/b.ts`,
])('a copy does not do: %s', async (text) => {
  const by = (way: typeof renameSync, ...touched: string[]) =>
    reported(text, (run) => way(run.path(FILE), run.path('lib/b.ts')), undefined, [...touched, 'lib/b.ts']);
  expect(await by(copyFileSync)).toContain('NOT TICKED');
  expect(await by(renameSync, FILE)).toBe('ticked');
});

test.each([`Delete ${FILE}`, `Remove the obsolete ${FILE}`, 'Remove dead code'])(
  '%s is done by deleting',
  async (text) => {
    expect(await reported(text, (run) => rmSync(run.path(FILE)))).toBe('ticked');
  },
);

test('a file that a task removes may be absent already', async () => {
  const run = new Steps({ T001: { text: 'Remove src/legacy.ts if it is still there' } });
  const [lane] = await run.begin();
  const answer = await run.step(lane, '--reason', 'other', '--no-change', 'T001', '--reason', 'gone', '--note', '--ok');
  await run.call('collect');
  expect([answer.ticked, (await run.call('next')).remarks]).toEqual([['T001'], ['T001: needed no change: gone']]);
});

test('the last words say that one line cannot show twelve tasks', async () => {
  const ids = Array.from({ length: 12 }, (_, at) => `T${101 + at}`);
  const run = new Steps(Object.fromEntries(ids.map((id) => [id, { text: `Add rule ${id.slice(1)} to ${FILE}` }])), {
    [FILE]: OLD,
  });
  const [lane] = await run.begin();
  run.append(FILE, 'export const c = 3\n');
  await run.step(lane, '--done', 'T101-T112', '--touched', FILE, '--note', '');
  await run.call('collect');
  expect((await run.call('next')).text).toContain('share one change of 1 line');
});
