import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { attempt, statOf } from './files.ts';

/** Whether a process is still there, asked by another that may be in a different sandbox or on a different machine. */

/** The fields after the program's name: the first is its state, and the twentieth when it started. Only Linux has them. */
const fieldsOf = (pid: number) =>
  attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))
    ?.replace(/.*\) /s, '')
    .split(' ');

/** Process ids mean something only within one of these. */
const space = () => `${hostname()}${attempt(() => readlinkSync('/proc/self/ns/pid')) ?? ''}`.replace(/\W/g, '');

/** A name for a process that can be a file's name, and that a later process with the same id does not share. */
export const identityOf = (pid: number) => [pid, fieldsOf(pid)?.[19] ?? '', space()].join('-');

/** True also of a process that is busy or suspended. Undefined if it is not in this process's space. */
export function isRunning(identity: string): boolean | undefined {
  const [id, started, where] = identity.split('-');
  if (where !== space()) return undefined;
  const stat = fieldsOf(Number(id));
  if (started) return stat?.[19] === started && stat[0] !== 'Z';
  try {
    return process.kill(Number(id), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Of a process in another sandbox, only the age of its file is known. */
export const isAlive = (identity: string, file: string) =>
  isRunning(identity) ?? Date.now() - (statOf(file)?.mtimeMs ?? 0) < 20_000;
