import { spawnSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { install } from './installed.ts';

/** A project that each tool finds clean, and then the extension in it. */
function host(files: Record<string, string>): Project {
  const p = new Project({ 'src/one.js': 'export const one = 1;\n', ...files });
  rmSync(p.path('.specify'), { recursive: true });
  symlinkSync(resolve('node_modules'), p.path('node_modules'), 'junction');
  p.env.NO_COLOR = '1';
  return install(p);
}

const ESLINT = 'import js from "@eslint/js";\nexport default [js.configs.recommended];\n';
const suite = (runner: string) => ({ 'one.test.mjs': `import { test } from '${runner}';\ntest('one', () => {});\n` });

test.each([
  ['ESLint', 'node_modules/eslint/bin/eslint.js .', { 'eslint.config.mjs': ESLINT }, /^$/],
  ['Prettier', 'node_modules/prettier/bin/prettier.cjs --check .', {}, /^Checking.*\nAll matched files.*\n$/],
  ['Biome', 'node_modules/@biomejs/biome/bin/biome check', {}, /^Checked \d+ files? .*\n$/],
  [
    'tsc',
    'node_modules/typescript/bin/tsc',
    { 'tsconfig.json': '{ "compilerOptions": { "checkJs": true, "strict": true, "noEmit": true, "types": [] } }' },
    /^$/,
  ],
  ['Vitest', 'node_modules/vitest/vitest.mjs run --no-cache', suite('vitest'), /Test Files +1 passed \(1\)/],
  ["Node's test runner", '--test --test-reporter=tap', suite('node:test'), /# tests 1\n/],
])('a default run of %s does not notice the installed files', (_, command, files, quiet) => {
  const p = host(files);
  const { status, stdout, stderr } = spawnSync(process.execPath, command.split(' '), {
    cwd: p.root,
    env: p.env,
    encoding: 'utf8',
  });
  expect((stdout + stderr).slice(0, 3000)).toMatch(quiet);
  expect(status).toBe(0);
});
