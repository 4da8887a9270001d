import type { Turn } from '../turn.ts';

/** Between rounds, looks whether the work and the checks' results still hold. While lanes work, a file may be away for a moment. */
export function onStatus(turn: Turn, _: object): void {
  const { round, receipts, checked } = turn.state;
  if (!round && (checked || Object.values(receipts).some(({ watched }) => watched))) turn.look();
}
