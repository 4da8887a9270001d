import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, inject, test, vi } from 'vitest';
import { programsOf } from '../../src/checks/command.ts';
import { digestOf } from '../../src/checks/output.ts';

const FILES = [
  ...['src/a.ts', 'src/data.ts', 'web/src/a.ts', 'src/my file.ts', 'app/[id]/page.tsx', '../lib/src/b.ts'],
  ...['test/a.test.ts', 'test/b.test.ts', 'tests/test_a.py', 'tests/test_b.py', 'pkg/a/a.go', 'pkg/a/a_test.go'],
  ...['src/lib.rs', 'tests/api.rs'],
];

function digest(output: string, { root = '/home/me/app', folder = '.', hasPassed = false } = {}) {
  const log = join(inject('scratch'), 'output.log');
  writeFileSync(log, output);
  return digestOf(log, hasPassed, FILES, { root, folder });
}

afterEach(() => vi.unstubAllEnvs());

test.each<[string, string, string[], { root?: string; folder?: string }?]>([
  ['tsc', "src/data.ts(3,1): error TS2322: Type '4' is not assignable to type '1 | 2 | 3'.", ['src/data.ts']],
  ['tsc, about a word', `src/data.ts(3,1): error TS2322: '"x"' is not assignable to '"PASSED"'.`, ['src/data.ts']],
  ['tsc, coloured', '\x1b[96msrc/data.ts\x1b[0m:\x1b[93m3\x1b[0m - \x1b[91merror\x1b[0m TS1', ['src/data.ts']],
  ['tsc in a folder', 'src/a.ts(1,1): error TS1', ['web/src/a.ts'], { folder: 'web' }],
  ['tsc at the root', 'src/a.ts(1,1): error TS1', ['src/a.ts']],
  ['tsc on a sibling', '../lib/src/b.ts(1,1): error TS1', ['../lib/src/b.ts']],
  ['tsc above its folder', '../src/a.ts(1,1): error TS1', ['src/a.ts'], { folder: 'web' }],
  ['pnpm', 'web typecheck: src/data.ts(1,1): error TS1', ['src/data.ts']],
  ['eslint', '\n/home/me/app/web/src/a.ts\n  1:7  error  unused  no-unused-vars\n', ['web/src/a.ts']],
  ['eslint, a space', '/home/my home/src/my file.ts\n  1:7  error', ['src/my file.ts'], { root: '/home/my home' }],
  ['eslint on Windows', 'c:\\me\\app\\src\\a.ts\r\n  1:7  error', ['src/a.ts'], { root: 'C:\\me\\app' }],
  ['biome', './app/[id]/page.tsx:3:1 lint/style/useConst ━━━\n  > 3 │ let a', ['app/[id]/page.tsx']],
  [
    'vitest',
    ' ✓ test/a.test.ts (2 tests) 3ms\n ↓ test/a.test.ts\nstdout | test/a.test.ts > x\n FAIL  test/b.test.ts > y\n ❯ f src/data.ts:2:9',
    ['src/data.ts', 'test/b.test.ts'],
  ],
  [
    'jest',
    ' PASS  test/a.test.ts\n FAIL  test/b.test.ts\n  at f (node_modules/x/src/a.ts:1:1)\n  data.ts |   80.5 |  50 | 100 | 80 | 3-4,9',
    ['test/b.test.ts'],
  ],
  [
    'node --test',
    "> node --test test/a.test.ts test/b.test.ts\n# Subtest: test/a.test.ts\nok 1 - test/a.test.ts\nnot ok 2 - y\n  location: '/home/me/app/test/b.test.ts:3:1'\n  f (file:///home/me/app/src/my%20file.ts:1:1)",
    ['src/my file.ts', 'test/b.test.ts'],
  ],
  [
    'pytest',
    'tests/test_a.py ..s.   [ 50%]\ntests/test_a.py::test_x PASSED  [ 60%]\ntests/test_a.py  10  2  80%  4-5\ntests/test_b.py .F   [100%]',
    ['tests/test_b.py'],
  ],
  ['python', '  File "/home/me/app/tests/test_a.py", line 3, in <module>', ['tests/test_a.py']],
  ['go test', '--- FAIL: TestA (0.00s)\n    a_test.go:12: got 1', ['pkg/a/a_test.go']],
  ['go vet', '# example.com/app/pkg/a\nvet: ./a.go:3:2: undefined: x', ['pkg/a/a.go']],
  [
    'cargo',
    "     Running unittests src/lib.rs (target/debug/deps/a)\ntest src/lib.rs - f (line 3) ... ok\nthread 'x' panicked at tests/api.rs:4:5:",
    ['tests/api.rs'],
  ],
  ['rustc', 'error[E0425]: cannot find value\n --> src\\lib.rs:2:5', ['src/lib.rs']],
])('the files that fail in %s', (_, output, files, place) => {
  expect(Object.keys(digest(output, place).named).sort()).toEqual(files);
});

test.each([
  ['No test files found, exiting with code 0', true],
  ['ℹ tests 0\nℹ pass 0', true],
  ['Ran 0 tests in 0.000s\n\nOK', true],
  ['?   \tapp\t[no test files]\nok  \tapp/a\t0.1s [no tests to run]', true],
  ['running 0 tests\ntest result: ok. 0 passed; 0 failed', true],
  ['0 examples, 0 failures', true],
  ['?   \tapp\t[no test files]\nok  \tapp/a\t0.1s', false],
  ['running 0 tests\nrunning 2 tests\ntest result: ok. 2 passed', false],
  ['', false],
])('whether %j found no tests', (output, isEmpty) => {
  expect(digest(output, { hasPassed: true }).found_no_tests).toBe(isEmpty);
});

test('a failure in the middle of long output is shown, with the end', () => {
  const noise = 'noise noise noise\n'.repeat(70_000);
  const { output } = digest(`${noise}src/data.ts:1 is wrong\n${noise}1 failed`);
  expect(output).toMatch(/src\/data\.ts:1 is wrong.*1 failed$/s);
  expect(output.length).toBeLessThan(6100);
});

test.each([
  [
    'vitest',
    ' ✓ test/a.test.ts (2 tests) 3ms\n ↓ test/b.test.ts (1 test | 1 skipped)',
    ['test/a.test.ts', 'test/b.test.ts'],
  ],
  ['jest', 'PASS test/a.test.ts\nTests: 2 passed', ['test/a.test.ts']],
  ['pytest', 'tests/test_a.py ..s   [100%]', ['tests/test_a.py']],
  ['pytest -v', 'tests/test_b.py::test_one PASSED [100%]', ['tests/test_b.py']],
  ['a reporter of dots', 'stdout | test/a.test.ts > logs\n····\nTests 4 passed', undefined],
  ['a linter', 'test/a.test.ts:1 warning\n✔ src/a.ts', undefined],
])('the test files that %s has run', (_, output, ran) => {
  expect(digest(output, { hasPassed: true }).ran).toEqual(ran);
});

test('passwords from the environment and in addresses are not shown', () => {
  vi.stubEnv('DB_PASSWORD', 'hunter2!');
  const shown = digest('src/a.ts:1 login hunter2! failed at postgres://me:sw0rd@db/app');
  expect([shown.output, shown.named['src/a.ts']!.trim()]).toEqual(
    Array(2).fill('src/a.ts:1 login … failed at postgres://me:…@db/app'),
  );
});

test('a check may change folder and set variables, but gets no shell', () => {
  expect(programsOf({ run: `cd web && A=b=c npm test -- 'a $b'`, in: 'apps' })).toEqual([
    { words: ['npm', 'test', '--', 'a $b'], folder: 'apps/web', env: { A: 'b=c' } },
  ]);
  for (const run of ['a | b', 'a; b', 'a || true', 'a $(b)', 'a > f', 'a &&', ''])
    expect(programsOf({ run }), run).toBeUndefined();
});
