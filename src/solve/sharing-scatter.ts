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
  const held = lanes.map(() => ({ load: 0, tasks: 0, tokens: 0, folders: new Map<string, number>() }));
  /** Adds a group to a lane, or with -1 takes it off. Returns the change in scatter. */
  const put = (group: number, lane: number, sign: 1 | -1) => {
    const [{ durations, tasks, tokens, folders }, own] = [groups[group]!, held[lane]!];
    own.load += sign * durations[lane]!;
    own.tasks += sign * tasks;
    own.tokens += sign * tokens;
    return folders.reduce((change, folder) => {
      const before = own.folders.get(folder) ?? 0;
      own.folders.set(folder, before + sign);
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
    const [own, coming, going] = [held[lane]!, groups[group]!, given === undefined ? undefined : groups[given]];
    return (
      own.load + (coming.durations[lane] ?? Infinity) - (going?.durations[lane] ?? 0) <= length &&
      own.tasks + coming.tasks - (going?.tasks ?? 0) <= lanes[lane]!.maxTasks &&
      own.tokens + coming.tokens - (going?.tokens ?? 0) <= lanes[lane]!.maxTokens
    );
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
