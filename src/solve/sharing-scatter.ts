import { TOLERANCE } from './numbers.ts';
import type { SharingProblem } from './sharing-model.ts';

/** Exchanges to try. An ordinary list needs a few thousand. */
const MOST_TRIES = 100_000;

/**
 * Moves and swaps groups so that each lane's files lie in few folders, with no lane longer than `length` and no new
 * lane. A folder costs a lane the square root of its groups there, which rewards each step towards emptying it.
 */
export function gather({ groups, lanes }: SharingProblem, start: number[], length: number): number[] {
  const laneOf = [...start];
  /** What is left of each lane's time, tasks and tokens. */
  const rooms = lanes.map(({ maxTasks, maxTokens }) => [length, maxTasks, maxTokens]);
  const sizes = groups.map(({ durations, tasks, tokens }) => durations.map((duration) => [duration, tasks, tokens]));
  const counts = lanes.map(() => new Map<string, number>());
  /** Adds a group to a lane, or with -1 takes it off. Returns the change in scatter. */
  const put = (group: number, lane: number, sign: 1 | -1) => {
    rooms[lane] = rooms[lane]!.map((amount, at) => amount - sign * sizes[group]![lane]![at]!);
    return groups[group]!.folders.reduce((change, folder) => {
      const before = counts[lane]!.get(folder) ?? 0;
      counts[lane]!.set(folder, before + sign);
      return change + Math.sqrt(before + sign) - Math.sqrt(before);
    }, 0);
  };
  const move = (group: number, lane: number) => {
    const change = put(group, laneOf[group]!, -1) + put(group, lane, 1);
    laneOf[group] = lane;
    return change;
  };
  /** Whether the lane has room for one group once it has given up another. */
  const takes = (lane: number, group: number, given?: number) => {
    const freed = given === undefined ? [0, 0, 0] : sizes[given]![lane]!;
    return sizes[group]![lane]!.every((amount, at) => amount <= rooms[lane]![at]! + freed[at]!);
  };
  /** Gives `group` to the lane of `other`, in exchange for it or not, and keeps that if it lowers the scatter. */
  const improves = (group: number, other: number, swap: boolean) => {
    const [from, to] = [laneOf[group]!, laneOf[other]!];
    if (from === to || !(swap ? takes(to, group, other) && takes(from, other, group) : takes(to, group))) return false;
    if (move(group, to) + (swap ? move(other, from) : 0) < -TOLERANCE) return true;
    move(group, from);
    move(other, to);
    return false;
  };

  for (const [group, lane] of laneOf.entries()) put(group, lane, 1);
  for (let tries = 0, improved = true; improved; ) {
    improved = false;
    for (const group of groups.keys()) {
      for (const other of groups.keys()) {
        if (++tries > MOST_TRIES) return laneOf;
        if (improves(group, other, false) || (other > group && improves(group, other, true))) improved = true;
      }
    }
  }
  return laneOf;
}
