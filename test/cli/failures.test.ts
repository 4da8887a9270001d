import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { list } from '../support/lists.ts';
import { Project, TASKS } from '../support/project.ts';

/** A project in which the program runs `fault` whenever it makes a folder. */
function faulty(fault: string): Project {
  const p = new Project({ [TASKS]: list('T001 Create src/a.ts') });
  p.write('fault.cjs', `require('fs').mkdirSync = () => { ${fault} };`);
  p.nodeArgs = ['--require', p.path('fault.cjs')];
  mkdirSync(p.path('temp'));
  Object.assign(p.env, { TMPDIR: p.path('temp'), TEMP: p.path('temp') });
  return p;
}

describe('an internal error', () => {
  test('exits with 70 and leaves a trace of real functions, with nothing private in it', () => {
    const p = faulty("throw new TypeError(['odd', process.env.TOKEN, process.argv[5]].join(' '));");
    p.env.TOKEN = 'token-of-the-user';
    const { code, stdout, text } = p.run('mark', 'T001', '--reason', 'a private reason', '--format', 'json');
    const { status, errors } = JSON.parse(stdout);
    expect([code, status, errors[0].code]).toEqual([70, 'error', 'internal']);
    expect(text).not.toMatch(/^ +at /m);

    const trace = readFileSync(/with (.*)$/.exec(errors[0].fix)![1]!, 'utf8');
    expect(trace).toMatch(/^spec-kit-schedule \d.*: mark --reason --format\nTypeError: odd … …\n/);
    for (const secret of [p.env.TOKEN, 'private', p.root, dirname(p.bundle)]) expect(trace).not.toContain(secret);
    const line = Number(/at makeRunsFolder \(program\.cjs\.txt:(\d+)/.exec(trace)![1]);
    const program = readFileSync(`${dirname(p.bundle)}/program.cjs.txt`, 'utf8');
    expect(program.split('\n')[line - 1]).toContain('mkdirSync');
  });

  test.each(["process.nextTick(() => { throw new Error('late'); })", 'Promise.reject(null)', 'throw undefined'])(
    'is caught from %s',
    (fault) => {
      const p = faulty(fault);
      mkdirSync(p.path('.specify/schedule/runs/001-demo'), { recursive: true });
      expect(p.run('mark', 'T001')).toMatchObject({ code: 70, text: expect.stringContaining('trace.txt') });
    },
  );

  test('prints its trace where no file can be written', () => {
    const p = faulty("throw new Error('odd');");
    Object.assign(p.env, { TMPDIR: p.path('absent'), TEMP: p.path('absent') });
    expect(p.run('mark', 'T001')).toMatchObject({ code: 70, text: expect.stringContaining('at makeRunsFolder') });
  });
});

test.each([
  ...['EROFS', 'EACCES', 'EPERM'].map((code) => [code, `${code}: no. A read-only file system, a sandbox or`]),
  ['ENOENT', 'runs could not be made. A read-only file system, a sandbox or'],
  ['ENOSPC', 'ENOSPC: no. Check the path, its permissions and the free space.'],
])('%s on making a folder is no internal error', (code, said) => {
  const p = faulty(
    `throw Object.assign(new Error('${code}: no'), { code: '${code}', syscall: 'mkdir', path: 'runs' });`,
  );
  expect(p.run('mark', 'T001')).toMatchObject({ code: 2, text: expect.stringContaining(said) });
});

test('the loader alone says what is missing', () => {
  const p = new Project();
  p.write('schedule.mjs', readFileSync(p.bundle));
  p.bundle = p.path('schedule.mjs');
  expect(p.run('status')).toMatchObject({ code: 2, text: expect.stringContaining('Copy the whole dist folder') });
});

test('an old Node is named before any verb runs', () => {
  const p = new Project({ 'old.cjs': "Object.defineProperty(process.versions, 'node', { value: '18.19.0' });" });
  p.nodeArgs = ['--require', p.path('old.cjs')];
  expect(p.run('plan')).toMatchObject({ code: 2, text: expect.stringContaining('Node.js 18.19.0 is too old.') });
});
