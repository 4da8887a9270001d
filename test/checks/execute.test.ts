import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { execute } from '../../src/checks/execute.ts';

test.each([
  ['error in src/a.ts', true],
  ['the coverage provider is missing', false],
])('after a failure that prints "%s", the other checks are cut short: %s', async (output, isCut) => {
  const root = mkdtempSync(join(tmpdir(), 'checks-'));
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => {
    vi.useRealTimers();
    rmSync(root, { recursive: true });
  });
  const check = { run: [process.execPath, '-e', `console.log('${output}'); process.exitCode = 1`] };
  const stopper = new AbortController();
  const conditions = { root, timeoutSeconds: 60, files: ['src/a.ts'], hasty: true, stopper };
  const [result] = await execute([{ check, key: 'a', log: 'a.log', failedBefore: false }], conditions);
  vi.runAllTimers();
  expect([result!.outcome, stopper.signal.aborted]).toEqual(['failed', isCut]);
});
