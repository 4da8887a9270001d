import { spawnSync } from 'node:child_process';
import { closeSync, openSync, rmSync, writeSync } from 'node:fs';
import { resolve } from 'node:path';
import spawn from 'cross-spawn';
import { attempt } from '../host/files.ts';
import type { CheckResult } from '../run/state.ts';
import type { Check } from '../settings/schema.ts';
import { builds, onlyReads, type Program, programsOf } from './command.ts';
import { digestOf } from './output.ts';

const IS_WINDOWS = process.platform === 'win32';

export interface Job {
  check: Check;
  key: string;
  /** From the root. */
  log: string;
  failedBefore: boolean;
}

export interface Conditions {
  root: string;
  /** For one check. */
  timeoutSeconds: number;
  /** The files that the run has written. */
  files: string[];
  /** A first failure is worth more than a full account. */
  hasty: boolean;
  onFailure(result: CheckResult): void;
  /** Ends all that is running. */
  stopper: AbortController;
}

/** Runs checks in their order, side by side where the earlier one allows it. In haste, what failed last time goes first. */
export async function execute(jobs: Job[], conditions: Conditions): Promise<CheckResult[]> {
  const { hasty, onFailure } = conditions;
  const lastFailed = jobs.findLastIndex(({ failedBefore }) => failedBefore);
  const isEarly = ({ check, failedBefore }: Job, at: number) =>
    !hasty || failedBefore || onlyReads(check) || (builds(check) && at < lastFailed);
  const running: Promise<CheckResult>[] = [];
  let failsAgain = false;
  for (const job of [...jobs.filter(isEarly), ...jobs.filter((each, at) => !isEarly(each, at))]) {
    const result = runCheck(job, conditions, failsAgain).then((ended) => {
      if (ended.outcome === 'failed') onFailure(ended);
      failsAgain ||= hasty && job.failedBefore && ended.outcome === 'failed';
      return ended;
    });
    running.push(result);
    if (!(job.check.beside ?? onlyReads(job.check))) await result;
  }
  return Promise.all(running);
}

async function runCheck({ check, key, log }: Job, conditions: Conditions, isLeftOut: boolean): Promise<CheckResult> {
  const { root, timeoutSeconds, files, stopper } = conditions;
  const cut: CheckResult = { key, outcome: 'cut', seconds: 0, log, output: '', named: {}, found_no_tests: false };
  if (isLeftOut || stopper.signal.aborted) return cut;
  const [started, path, programs] = [Date.now(), resolve(root, log), programsOf(check)!];
  const timeout = AbortSignal.timeout(timeoutSeconds * 1000);
  rmSync(path, { force: true });
  const output = openSync(path, 'a', 0o600);
  let hasPassed = true;
  for (const program of programs) hasPassed &&= await runProgram(program, root, output, [timeout, stopper.signal]);
  if (timeout.aborted && !hasPassed)
    writeSync(output, `\nThe check was ended after ${timeoutSeconds} s, the check_timeout.\n`);
  closeSync(output);
  if (!hasPassed && stopper.signal.aborted) return cut;
  const digest = digestOf(path, hasPassed, files, { root, folder: programs.at(-1)!.folder });
  return { key, outcome: hasPassed ? 'passed' : 'failed', seconds: (Date.now() - started) / 1000, log, ...digest };
}

function runProgram(
  { words: [name, ...args], folder, env }: Program,
  root: string,
  output: number,
  stops: AbortSignal[],
) {
  return new Promise<boolean>((done) => {
    const child = spawn(name!, args, {
      cwd: resolve(root, folder),
      // Test runners watch for changes, for ever, unless they are told that nobody is there.
      env: { ...process.env, CI: process.env.CI || 'true', ...env },
      stdio: ['ignore', output, output],
      detached: !IS_WINDOWS,
      windowsHide: true,
    });
    const end = () => endWithChildren(child.pid);
    for (const stop of stops) stop.addEventListener('abort', end);
    child.on('error', ({ message }) => writeSync(output, `${name} could not be started in ${folder}: ${message}\n`));
    child.on('close', (code) => {
      for (const stop of stops) stop.removeEventListener('abort', end);
      if (!IS_WINDOWS) end();
      done(code === 0);
    });
  });
}

function endWithChildren(pid: number | undefined): void {
  if (pid === undefined) return;
  if (IS_WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  // All of them may have ended already.
  else attempt(() => process.kill(-pid, 'SIGKILL'));
}
