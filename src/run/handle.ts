import { isDeepStrictEqual } from 'node:util';
import { onAbort } from './commands/abort.ts';
import { onClaim } from './commands/claim.ts';
import { onCollect } from './commands/collect.ts';
import { onChecksEnded, onChecksFailed, onChecksVanished, onGate } from './commands/gate.ts';
import { onMark } from './commands/mark.ts';
import { onNext } from './commands/next.ts';
import { onAbandon, onRelease } from './commands/release.ts';
import { onRestore, onRestored } from './commands/restore.ts';
import { onStatus } from './commands/status.ts';
import { onStep } from './commands/step.ts';
import type { Event } from './events.ts';
import type { Scene } from './scene.ts';
import { type Given, Turn } from './turn.ts';

const HANDLERS = {
  next: onNext,
  step: onStep,
  claim: onClaim,
  collect: onCollect,
  gate: onGate,
  checksFailed: onChecksFailed,
  checksEnded: onChecksEnded,
  checksVanished: onChecksVanished,
  mark: onMark,
  release: onRelease,
  abandon: onAbandon,
  restore: onRestore,
  restored: onRestored,
  abort: onAbort,
  status: onStatus,
};

export type CommandName = keyof typeof HANDLERS;
export type Command<Name extends CommandName> = Parameters<(typeof HANDLERS)[Name]>[1];
export type Result<Name extends CommandName> = ReturnType<(typeof HANDLERS)[Name]>;

/**
 * Every rule of the loop is behind this function, which reads only what it is given and writes nothing. The caller
 * commits the events, and then words the result with `after`, the scene that they lead to.
 */
export function handle<Name extends CommandName>(
  given: Given,
  name: Name,
  command: Command<Name>,
): { events: Event[]; result: Result<Name>; after: Scene } {
  const turn = new Turn(given);
  const handler = HANDLERS[name] as (turn: Turn, command: Command<Name>) => Result<Name>;
  const result = handler(turn, command);
  // A state that is saved wakes every command that waits, so one that waits must not save the same state again.
  if (isDeepStrictEqual(turn.state, given.state)) turn.state = given.state;
  return { result, events: turn.events, after: turn };
}
