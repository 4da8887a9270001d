/** A set of task numbers, one bit each. */
export type TaskSet = Int32Array;

export function setOf(size: number, tasks: Iterable<number> = []): TaskSet {
  const set = new Int32Array((size + 31) >> 5);
  for (const task of tasks) set[task >> 5]! |= 1 << task;
  return set;
}

export function has(set: TaskSet, task: number): boolean {
  return (set[task >> 5]! & (1 << task)) !== 0;
}

export function remove(set: TaskSet, task: number): void {
  set[task >> 5]! &= ~(1 << task);
}

export function addAll(set: TaskSet, other: TaskSet): void {
  for (let word = 0; word < set.length; word++) set[word]! |= other[word]!;
}

export function isEmpty(set: TaskSet): boolean {
  for (let word = 0; word < set.length; word++) if (set[word] !== 0) return false;
  return true;
}

/** Whether every task of `set` that is also in `within` is in `other`. */
export function isCovered(set: TaskSet, other: TaskSet, within: TaskSet = set): boolean {
  for (let word = 0; word < set.length; word++) if (set[word]! & within[word]! & ~other[word]!) return false;
  return true;
}

export function overlaps(set: TaskSet, other: TaskSet): boolean {
  for (let word = 0; word < set.length; word++) if (set[word]! & other[word]!) return true;
  return false;
}

/** The task of the lowest bit that is set in this word of a set. */
export function lowestTask(word: number, bits: number): number {
  return word * 32 + 31 - Math.clz32(bits & -bits);
}

/** The sum of the weights of the tasks that are in both sets. */
export function sharedWeight(set: TaskSet, other: TaskSet, weights: readonly number[]): number {
  let total = 0;
  for (let word = 0; word < set.length; word++) {
    for (let bits = set[word]! & other[word]!; bits !== 0; bits &= bits - 1) total += weights[lowestTask(word, bits)]!;
  }
  return total;
}

/** Equal exactly for equal sets. A hash would do for speed, but a collision could fake a proof. */
export function keyOf(set: TaskSet): string {
  let key = '';
  for (let word = 0; word < set.length; word++) key += String.fromCharCode(set[word]! & 0xffff, set[word]! >>> 16);
  return key;
}
