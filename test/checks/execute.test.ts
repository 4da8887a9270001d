import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { execute } from '../../src/checks/execute.ts';

test.each([
  ['build', true, 'passed'],
  ['build', undefined, 'failed'],
  ['lint', undefined, 'passed'],
  ['lint', false, 'failed'],
])('a %s with beside: %s, which only ends once the next check has begun, has %s', async (name, beside, outcome) => {
  const root = mkdtempSync(join(tmpdir(), 'checks-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const first = { run: [process.execPath, '-e', `while (!fs.existsSync('begun')); // ${name}`], beside };
  const second = { run: [process.execPath, '-e', "fs.writeFileSync('begun', '')"] };
  const jobs = [first, second].map((check, at) => ({ check, key: `${at}`, log: `${at}.log`, failedBefore: false }));
  const timeoutSeconds = outcome === 'passed' ? 60 : 0.5;
  const conditions = {
    root,
    timeoutSeconds,
    files: [],
    hasty: false,
    onFailure: vi.fn(),
    stopper: new AbortController(),
  };
  expect((await execute(jobs, conditions))[0]!.outcome).toBe(outcome);
});
