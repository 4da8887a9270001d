import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';

function script(name: string, args: string[], options: { cwd?: string; input?: string }) {
  const command = [resolve('node_modules/tsx/dist/cli.mjs'), resolve('scripts', name), ...args];
  const { status, stderr } = spawnSync(process.execPath, command, { ...options, encoding: 'utf8' });
  return { status, stderr };
}

test('the rules on imports refuse a later folder, an effect in a pure folder, and a folder with no place', () => {
  const wrong = {
    'src/run/later.ts': "import type { A } from '../verbs/a.ts';",
    'src/solve/deep/later.ts': "await import('../../plan/a.ts');",
    'src/top.ts': "import './read/a.ts';",
    'src/order/files.ts': "import { readFile } from 'node:fs/promises';",
    'src/words/programs.ts': "import { spawn } from 'node:child_process';",
  };
  const p = new Project({
    ...wrong,
    'src/words/fine.ts': "import '../run/later.ts';\nimport 'node:path';",
    'src/checks/fine.ts': "import '../host/a.ts';\nimport 'node:child_process';",
    'src/utils/a.ts': '',
  });
  const { status, stderr } = script('imports.ts', [], { cwd: p.root });
  const named = stderr.replaceAll('\\', '/').match(/src\/\S+\.ts(?=:\d)/g);
  expect([status, named?.sort()]).toEqual([1, Object.keys(wrong).sort()]);
  expect(stderr).toContain('src/utils has no place');
});

test('a floor fails on a figure that is beyond it, null or absent', () => {
  const input = 'one: 2x\n{"broken":1,"speedup":1.6,"width":3.9,"gap":null}\n';
  expect(script('floors.ts', ['broken<=1', 'speedup>=1.6'], { input })).toEqual({ status: 0, stderr: '' });
  const { status, stderr } = script('floors.ts', ['broken<=0', 'width>=4', 'gap<=1', 'proven>=0'], { input });
  expect([status, stderr.match(/^\w+ is [^,]+/gm)]).toEqual([
    1,
    ['broken is 1', 'width is 3.9', 'gap is null', 'proven is undefined'],
  ]);
});
