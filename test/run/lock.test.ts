import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { identityOf } from '../../src/host/process.ts';
import { Steps } from '../support/steps.ts';

const LOCK = '.specify/schedule/runs/.lock';

function holdFor(run: Steps, identity: string): void {
  run.write(`${LOCK}/${identity}.x`, '');
  for (const path of [LOCK, `${LOCK}/${identity}.x`]) utimesSync(run.path(path), 1, 1);
}

test('a lock holds for as long as its silent holder lives, and no longer', async () => {
  const run = new Steps();
  const [lane] = await run.begin();
  const holder = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 6e4)']);
  holdFor(run, identityOf(holder.pid!));
  const report = run.finish(lane, ['T001']);
  const early = await Promise.race([report, sleep(400, 'waiting')]);
  holder.kill();
  await once(holder, 'exit');
  expect([early, (await report).ticked]).toEqual(['waiting', ['T001']]);
});

test('an old lock from another machine is taken over', async () => {
  const run = new Steps();
  const [lane] = await run.begin();
  holdFor(run, '1-1-elsewhere');
  expect((await run.finish(lane, ['T001'])).ticked).toEqual(['T001']);
});

test.each([
  ['Generate the client in src/api/', 'src/api/client.ts'],
  ['Install zod with npm install', 'package.json'],
])('while a lane has "%s", no other is granted %s', async (text, file) => {
  const run = new Steps({ T001: {}, T002: { text } }, { 'package.json': '{}' });
  const [lane] = await run.begin();
  expect(await run.step(lane, '--claim', file)).toMatchObject({ granted: false, taken: [file] });
});
