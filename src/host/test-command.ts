import { closeSync, openSync, readFileSync } from 'node:fs';
import spawn from 'cross-spawn';
import { parse } from 'shell-quote';

/** The program and arguments of `test_command`; none if only a shell could run it. */
export function argumentsOf(command: string | string[]): string[] | undefined {
  if (Array.isArray(command)) return command;
  const words = parse(command);
  const plain = words.every((word): word is string => typeof word === 'string');
  return plain && !/[$`\\\n]|^\s*\w+=/.test(command) ? words : undefined;
}

/** Runs the tests with their output in a file. Returns whether they passed, and how the output ends. */
export async function runTests(
  [program, ...args]: string[],
  cwd: string,
  logPath: string,
): Promise<{ passed: boolean; tail: string }> {
  const log = openSync(logPath, 'w');
  const outcome = await new Promise<number | null | Error>((done) => {
    spawn(program!, args, { cwd, stdio: ['ignore', log, log], windowsHide: true })
      .on('error', done)
      .on('close', done);
  });
  closeSync(log);
  const output =
    outcome instanceof Error
      ? `${program} could not be started: ${outcome.message}`
      : readFileSync(logPath).subarray(-3000).toString();
  return { passed: outcome === 0, tail: output.trimEnd() };
}
