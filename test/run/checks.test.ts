import { rmSync, symlinkSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { identityOf, isRunning } from '../../src/host/process.ts';
import { CONFIG, FEATURE } from '../support/project.ts';
import { RUNS, Steps, Team } from '../support/steps.ts';

test('boxes wait for the checks, which run once, and again only after a change', async () => {
  const run = new Team();
  const [a, b] = await run.begin();
  expect(await run.finish(a, ['T001'])).toMatchObject({ written: ['T001'], ticked: [], status: 'wait' });
  await run.finish(b, ['T002']);
  await run.settled();
  expect([(await run.end()).status, run.ticked(), run.runs()]).toEqual(['done', ['T001', 'T002'], 1]);
  run.append('src/index.ts', 'BUG');
  expect((await run.call('next')).status).not.toBe('done');
  await run.settled();
  expect((await run.call('gate', '--pass')).code).not.toBe(0);
  expect([(await run.call('next')).status, run.runs()]).toEqual(['blocked', 2]);
  await run.call('gate', '--pass', '--reason', 'red before');
  for (const verb of ['next', 'status']) expect((await run.call(verb)).text).toMatch(/overruled.*red before/);
});

test('a failure goes to the lane that owns the file, which needs a grant for any other', async () => {
  const run = new Team();
  const [a, b] = await run.written('BUG\n');
  expect([(await run.step(b)).status, run.ticked()]).toEqual(['wait', []]);
  expect(await run.step(a)).toMatchObject({ status: 'mend', text: expect.stringContaining('src/T001.ts:1: error') });
  expect((await run.call('status')).text).toMatch(/mending.*src\/T001\.ts:1: error/s);
  run.edit('src/T001.ts', 'BUG', 'mended');
  run.append('src/T002.ts', 'more\n');
  const report = () => run.step(a, '--mended', '--touched', 'src/T001.ts', 'src/T002.ts');
  expect((await report()).text).toContain('was not granted');
  expect((await run.step(a, '--claim', 'src/T002.ts')).granted).toBe(true);
  expect((await report()).code).toBe(0);
  await run.settled();
  expect([(await run.end()).status, run.runs()]).toEqual(['done', 2]);
});

/** The first check needs something that git ignores, and names no file. The second goes on until it is let go. */
async function withEarlyFailure() {
  const run = new Team({
    [CONFIG]: 'checks: [node tool.cjs, node slow.cjs]\n',
    'tool.cjs': "process.exitCode = Number(!require('fs').existsSync('out/tool'))",
    'slow.cjs': "const timer = setInterval(() => require('fs').existsSync('out/go') && clearInterval(timer), 20)",
  });
  const [a, b] = await run.begin();
  await run.finish(a, ['T001']);
  await run.finish(b, ['T002']);
  expect(await run.call('step', a, '--wait', '60')).toMatchObject({ status: 'mend' });
  expect((await run.call('status')).text).toMatch(/are mending: try 1.*Check 1 \(node tool\.cjs\) failed/s);
  return [run, a] as const;
}
const stateOf = (run: Team) => JSON.parse(run.read(`${RUNS}/state.json`));

test('a failure is mended while the other checks run, and they then run again', async () => {
  const [run, a] = await withEarlyFailure();
  run.write('out/tool', '');
  await run.step(a, '--mended', '--touched', 'out');
  run.write('out/go', '');
  await run.settled();
  expect([(await run.end()).status, run.ticked()]).toEqual(['done', ['T001', 'T002']]);
});

test('if its lane finds nothing to mend, the other checks finish, and nobody is asked twice', async () => {
  const [run, a] = await withEarlyFailure();
  await run.step(a, '--mended', '--reason', 'it was broken before');
  run.write('out/go', '');
  await run.settled();
  expect(stateOf(run)).toMatchObject({ mends: [], tries: 1, checked: { results: [{}, { outcome: 'passed' }] } });
  const { status, text } = await run.end();
  expect([status, run.ticked()]).toEqual(['blocked', []]);
  expect(text).toMatch(/Passed: node slow\.cjs\n.*it was broken before/);
});

test.each([true, false])(
  'tests that the runner never finds go back to their author, once; mended: %s',
  async (mends) => {
    const files = ['tests/a.test.ts', 'test/b.test.ts'];
    const run = new Team(
      {
        folders: 'tests',
        'check.cjs': `const fs = require('fs');
        for (const folder of fs.readFileSync('folders', 'utf8').split(' '))
          for (const name of fs.readdirSync(folder)) console.log(' ✓ ' + folder + '/' + name + ' (1 test) 2ms');`,
      },
      { T001: { text: `Write ${files[0]}` }, T002: { text: `Write ${files[1]} and test/helpers.ts` } },
    );
    const [a, b] = await run.begin();
    for (const file of [...files, 'test/helpers.ts']) run.write(file, `// ${file}\n`);
    await run.step(a, '--done', 'T001', '--touched', files[0]!);
    await run.step(b, '--done', 'T002', '--touched', 'test');
    await run.settled();
    expect([(await run.step(a)).status, run.ticked()]).toEqual(['wait', []]);
    expect((await run.step(b)).text).toContain('but not these: test/b.test.ts\n');
    if (mends) run.write('folders', 'tests test');
    await run.step(b, '--mended', ...(mends ? ['--touched', 'folders'] : []));
    await run.settled();
    const { status, text } = await run.end();
    expect([status, text.includes('but not these: test/b.test.ts')]).toEqual(['done', !mends]);
  },
);

test('a lane that is gone is replaced, and nothing is written twice', async () => {
  const run = new Team();
  await run.written('BUG\n');
  await run.call('release');
  const { lanes } = await run.call('next');
  expect(lanes).toHaveLength(1);
  expect(await run.step(lanes[0].lane_id)).toMatchObject({ status: 'mend', tasks: [] });
});

test('tries are bounded, and then the user gets one question', async () => {
  const run = new Team();
  const [a] = await run.written('BUG\n');
  for (let tries = 0; tries < 20 && (await run.step(a)).status === 'mend'; tries++) {
    run.append('src/T001.ts', `try_${tries}\n`);
    await run.step(a, '--mended', '--touched', 'src/T001.ts');
    await run.settled();
  }
  const { status, text } = await run.end();
  expect([status, text.match(/--reason/g).length, run.runs(), run.ticked()]).toEqual(['blocked', 1, 6, []]);
});

test('news about the interfaces reaches a lane that has written already', async () => {
  const run = new Team();
  const [a, b] = await run.begin();
  await run.finish(a, ['T001']);
  await run.finish(b, ['T002'], '--tell', 'T001 must export load');
  expect(await run.step(a)).toMatchObject({ status: 'mend', text: expect.stringContaining('must export load') });
});

test('nobody is asked to mend while a dispute keeps the files from every lane', async () => {
  const run = new Team({}, { T001: {}, T002: {}, T003: {} });
  const [a, b] = await run.begin('--workers', '3');
  const c = run.lanes[2]!;
  await run.finish(c, ['T003']);
  run.write('src/T002.ts', 'stray\n');
  await run.finish(a, ['T001'], '--touched', 'src/T002.ts');
  await run.finish(b, ['T002'], '--tell', 'T003 must export load');
  expect((await run.step(c)).status).toBe('stop');
  await run.call('release');
  expect((await run.call('next')).status).toBe('round');
  expect(JSON.parse(run.read(`${RUNS}/state.json`)).mends).toHaveLength(1);
});

test('steps that write to interfaces are no samples for calibrate', async () => {
  for (const run of [new Team(), new Steps()]) {
    await run.finish((await run.begin())[0], ['T001']);
    expect(run.read(`${RUNS}/log.jsonl`).match(/"whole":\w+/g)).toEqual([`"whole":${!(run instanceof Team)}`]);
  }
});

test('a check is told that nobody watches, and is ended with its children when its time is up', async () => {
  const child = `require('child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 6e4)'])`;
  const run = new Team({
    [CONFIG]: 'checks: [node check.cjs]\ncheck_timeout: 2\n',
    'check.cjs': `console.log('CI', process.env.CI, 'child', ${child}.pid)`,
  });
  const [a, b] = await run.written();
  const text = (await run.step(a)).text + (await run.step(b)).text;
  expect(text).toMatch(/CI (?:true|1).*ended after 2 s/s);
  await vi.waitFor(() => expect(isRunning(identityOf(Number(/child (\d+)/.exec(text)![1])))).toBe(false), 5000);
});

test('the last words own up to what a check overwrote, to missing tests, and to deleted files', async () => {
  const run = new Team({
    'check.cjs': `require('fs').writeFileSync('src/index.ts', 'generated'); console.log('No tests found')`,
    'test/a.test.ts': "test('a', f);\n",
    'test/b.test.ts': "test('b', f);\n",
  });
  run.write('src/index.ts', 'my draft\n');
  const [a, b] = await run.begin();
  run.edit('test/a.test.ts', 'test(', 'test.skip(');
  rmSync(run.path('test/b.test.ts'));
  await run.finish(a, ['T001']);
  await run.finish(b, ['T002']);
  await run.settled();
  const { text } = await run.end();
  for (const words of [/found no tests/, /switched off in: test\/a/, /Deleted.*test\/b/]) expect(text).toMatch(words);
  await run.call('restore', '--from', /--from (\S+) src\/index/.exec(text)![1]!, 'src/index.ts');
  expect(run.read('src/index.ts')).toBe('my draft\n');
});

test('a file that was restored between two runs of the checks is not taken for their output', async () => {
  // The check stands in for a person, who wipes a file during its first run and breaks it during its second.
  const run = new Team({
    'check.cjs': `const fs = require('fs');
      fs.mkdirSync('out', { recursive: true });
      fs.appendFileSync('out/runs', 'x');
      const runs = fs.readFileSync('out/runs').length;
      process.exitCode = Number(fs.readFileSync('src/T001.ts').includes('BUG'));
      if (runs === 1) fs.rmSync('src/T001.ts');
      if (runs === 2) fs.appendFileSync('src/T001.ts', 'BUG');`,
  });
  await run.written();
  await run.call('restore');
  await run.call('collect');
  await run.call('release');
  await run.call('gate');
  await run.settled();
  expect([run.runs(), run.ticked()]).toEqual([3, []]);
});

test('a file that changes at every run is put to the user after two, and no subagent is sent to mend it', async () => {
  const run = new Team({
    'check.cjs': `const fs = require('fs');
      fs.mkdirSync('out', { recursive: true });
      for (const file of ['out/runs', 'src/index.ts']) fs.appendFileSync(file, 'x');`,
  });
  await run.written();
  const { status, text } = await run.end();
  expect([status, run.runs(), run.ticked()]).toEqual(['blocked', 2, []]);
  expect(text).toContain('src/index.ts changed during two runs in a row');
  await run.call('gate', '--pass', '--reason', 'a build stamp');
  const last = (await run.call('next')).text;
  expect(last).toMatch(/^DONE.*\nPassed only while files changed, and was overruled.*a build stamp/);
  expect(run.runs()).toBe(2);
});

test('a source file that comes back while the checks run is not their output', async () => {
  const run = new Team({
    'check.cjs': `const fs = require('fs');
      fs.mkdirSync('out', { recursive: true });
      fs.appendFileSync('out/runs', 'x');
      fs.writeFileSync('src/index.ts', 'start');`,
  });
  const [a, b] = await run.begin();
  rmSync(run.path('src/index.ts'));
  await run.finish(a, ['T001']);
  await run.finish(b, ['T002']);
  await run.settled();
  expect([(await run.end()).status, run.runs()]).toEqual(['done', 2]);
});

test("a mend that replaces the user's draft keeps it, and says so", async () => {
  const run = new Team();
  run.write('notes.txt', 'my draft\n');
  const [a] = await run.written('BUG\n');
  await run.step(a);
  run.edit('src/T001.ts', 'BUG', 'mended');
  run.write('notes.txt', 'something else\n');
  await run.step(a, '--mended', '--touched', 'src/T001.ts', 'notes.txt');
  await run.settled();
  expect((await run.end()).text).toContain('what you had not committed in notes.txt');
});

test('no password in a check reaches the files that get committed', async () => {
  const run = new Team({
    [CONFIG]: 'test_command: PW=hunter2 node check.cjs --password sw0rdfish --url=pg://me:t0psecret@db\n',
    'check.cjs': 'console.log(process.env.PW, process.argv.slice(2).join("\\n"), "went wrong"); process.exit(1)',
  });
  await run.written('', '--html');
  await run.call('status');
  expect(run.read(`${FEATURE}/schedule.html`)).toContain('went wrong');
  for (const kind of ['html', 'md', 'json'])
    expect(run.read(`${FEATURE}/schedule.${kind}`).match(/hunter2|sw0rdfish|t0psecret/g), kind).toBeNull();
});

test.skipIf(process.platform === 'win32')('a step shows no ignored file, not even through a link', async () => {
  const run = new Steps(
    { T001: { text: 'Extend conf/secrets.json and conf/link.json' } },
    { '.gitignore': 'secrets.json\n', 'conf/secrets.json': 'hunter2' },
  );
  symlinkSync('secrets.json', run.path('conf/link.json'));
  const [lane] = await run.launch();
  expect((await run.call('brief', lane)).text + (await run.step(lane)).text).not.toContain('hunter2');
});
