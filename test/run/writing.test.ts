import { describe, expect, test } from 'vitest';
import { idAt, list } from '../support/lists.ts';
import { Project, TASKS } from '../support/project.ts';
import { Run, TWO_ROUNDS } from '../support/rounds.ts';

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

  test('a rename that keeps failing is named, and the file is as it was', () => {
    const run = new Run();
    onRename(run, 'tasks.md', "throw Object.assign(new Error('busy'), { code: 'EXDEV' });");
    expect(run.run('mark', 'T002')).toMatchObject({
      code: 2,
      text: expect.stringContaining('tasks.md: The file could not be written'),
    });
    expect(run.read(TASKS)).toBe(TWO_ROUNDS);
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
