import { covers } from '../order/overlap.ts';
import { some } from '../wording.ts';
import { owns } from './attribution.ts';
import type { Evidence, Live } from './evidence.ts';
import { idsOf, openLanes, type RunState } from './state.ts';
import { isMarked } from './verdicts.ts';

/** Ticked boxes that may not be true. The loop never unticks one; it stops and asks. */

/** The tasks that were ticked during the round although no lane has them, other than with `mark`. */
export function tickedOutside(state: RunState, live: Live): string[] {
  const known = new Set([...state.claim!.ticked, ...state.claim!.lanes.flatMap(idsOf)]);
  return [...live.keys()].filter((id) => live.get(id)!.done && !known.has(id) && !isMarked(state, live, id));
}

export function doubtTick(state: RunState, id: string, reason: string): void {
  state.doubted[id] = `was ticked in tasks.md during the round, but ${reason}`;
}

/** A file that was reset and then edited again cannot be restored without losing one edit or the other. */
export function doubtRewritten(state: RunState, { rewritten }: Evidence): void {
  if (openLanes(state).length > 0) return;
  for (const id of state.claim!.ticked) {
    const files = state.receipts[id]?.files.filter((file) => rewritten.includes(file)) ?? [];
    if (files.length > 0)
      state.doubted[id] =
        `is ticked, but a stash, reset or checkout seems to have taken its work out of ${some(files, 5)}. Snapshot ${state.claim!.snapshot!.name} has it`;
  }
}

/** Such a tick may be the user's. It is doubted if a lane admits to editing the list, or if no work shows for it. */
export function doubtOutside(state: RunState, { editedTaskList, changed }: Evidence, live: Live): void {
  const claimed = state.claim!.lanes;
  for (const id of tickedOutside(state, live)) {
    const { writes, manual } = live.get(id)!;
    const worked =
      changed?.some((file) => writes.some((path) => covers(path, file)) && !claimed.some((lane) => owns(lane, file))) ??
      true;
    if (editedTaskList || !(worked || manual))
      doubtTick(state, id, 'no lane had it, and nothing shows that it was done');
  }
}

export interface Doubt {
  id: string;
  message: string;
}

/** The doubted boxes that are still ticked. */
export function doubts(state: RunState, live: Live): Doubt[] {
  const isTicked = (id: string) => live.get(id)?.done === true;
  // A box with a receipt may only have been cleared by a reset, and `restore` would tick it again.
  for (const id of Object.keys(state.doubted)) if (!isTicked(id) && !state.receipts[id]) delete state.doubted[id];
  return Object.entries(state.doubted).flatMap(([id, reason]) =>
    isTicked(id) ? [{ id, message: `${id} ${reason}.` }] : [],
  );
}
