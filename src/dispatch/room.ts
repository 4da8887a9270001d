import type { Board, BoardLane } from './board.ts';

/** Whether a lane has the skills and the room for all of some tasks. */
export function fits({ tasks }: Board, lane: BoardLane, some: readonly number[]): boolean {
  if (some.length > lane.room.tasks) return false;
  let tokens = 0;
  for (const task of some) {
    if (!lane.canTake(task)) return false;
    tokens += tasks[task]!.tokens;
  }
  return tokens <= lane.room.tokens;
}
