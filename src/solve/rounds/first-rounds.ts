import type { Budget } from '../budget.ts';
import type { Model } from './model.ts';
import type { Relations } from './relations.ts';
import type { Tails } from './tails.ts';
import { has, isCovered, lowestTask, overlaps, remove, sharedWeight, type TaskSet } from './task-set.ts';

/** A set of tasks that could be the next round, if it packs into lanes of a length between the two given. */
export interface Candidate {
  shortest: number;
  longest: number;
  /** The tasks left after it. Valid only during the visit. */
  rest: TaskSet;
  /** The tasks that it leaves out although all that they wait for is done or in it. */
  passedOver: readonly number[];
  groups(): number[][];
}

export interface Terrain {
  model: Model;
  relations: Relations;
  tails: Tails;
  budget: Budget;
}

const SLACK = 1e-6;

/**
 * Visits every set of tasks that can open a plan for `left` within `timeLimit`, until a visit returns true. For each
 * length of the round, tasks are taken or passed over in the order of their tails. Of tasks that can stand in for each
 * other, only the first are taken. With `fullOnly`, sets that surely have room for another task are skipped.
 */
export function visitFirstRounds(
  { model, relations, tails, budget }: Terrain,
  left: TaskSet,
  timeLimit: number,
  fullOnly: boolean,
  visit: (candidate: Candidate) => boolean,
): boolean {
  const { least, work, capacity, overhead, laneGrain, workers } = model;
  const tasks = tails.order.filter((task) => has(left, task));
  const { fromEnd } = tails;
  /** A task's round holds all its unfinished predecessors, near and far, in its lane. */
  const laneNeeded = tasks.map((task) => sharedWeight(relations.upTo[task]!, left, least));
  const sinks = tasks.filter((task) => model.successors[task]!.length === 0);
  const sources = tasks.filter((task) => !overlaps(relations.predecessors[task]!, left));
  const lastCapacity = Math.min(capacity, sinks.length);
  const lastIdle = (capacity - lastCapacity) * Math.min(...sinks.map((task) => least[task]!));
  const allWork = sharedWeight(left, left, work);
  const plain = model.uniform && !model.capped;
  budget.spend(150 + tasks.length * (10 + (tasks.length >> 3)));

  /** Tasks that are neither decided nor ruled out, and a trail of those ruled out. */
  const open = left.slice();
  const ruledOut: number[] = [];
  const rest = left.slice();
  const taken: number[] = [];
  const passedOver: number[] = [];
  /** Groups as a union-find forest whose roots are the tasks taken last, and a trail of its links. */
  const parent = new Array<number>(model.size).fill(0);
  const groupLength = new Array<number>(model.size).fill(0);
  const linked: number[] = [];
  let timeAfter = 0;
  let roomInRound = 0;
  let longest = 0;

  const rootOf = (task: number) => {
    let root = task;
    while (parent[root] !== root) root = parent[root]!;
    return root;
  };
  const candidate: Candidate = {
    shortest: 0,
    longest: 0,
    rest,
    passedOver,
    groups() {
      const groups = new Map<number, number[]>();
      for (const task of taken) if (parent[task] === task) groups.set(task, []);
      for (const task of taken) groups.get(rootOf(task))!.push(task);
      return [...groups.values()];
    },
  };

  /** Rules out a task and all that waits for it. Returns the work lost, or Infinity if one of them cannot wait. */
  function ruleOut(task: number): number {
    const from = relations.from[task]!;
    let lost = 0;
    for (let word = 0; word < open.length; word++) {
      let bits = from[word]! & open[word]!;
      open[word]! &= ~bits;
      for (; bits !== 0; bits &= bits - 1) {
        ruledOut.push(lowestTask(word, bits));
        lost += work[lowestTask(word, bits)]!;
      }
    }
    return tails.fromStart[task]! > timeAfter ? Infinity : lost;
  }

  /** `possible` is the work taken or still open, `needed` the least that the round must take. */
  function decide(start: number, takenWork: number, possible: number, needed: number, leftWork: number): boolean {
    if (Math.min(possible, roomInRound) < needed - SLACK) return false;
    let place = start;
    let delayed = leftWork;
    for (; place < tasks.length && !has(open, tasks[place]!); place++) {
      delayed += work[tasks[place]!]!;
      if (delayed > capacity * (timeAfter - fromEnd[tasks[place]!]!) + SLACK) return false;
    }
    budget.spend(12 + place - start);
    if (place === tasks.length) return taken.length > 0 && visit(candidate);
    const task = tasks[place]!;

    const links = linked.length;
    let length = least[task]!;
    parent[task] = task;
    for (const other of model.predecessors[task]!) {
      const root = has(left, other) ? rootOf(other) : task;
      if (root === task) continue;
      length += groupLength[root]!;
      parent[root] = task;
      linked.push(root);
    }
    const free = linked.length === links;
    if (length <= longest && takenWork + work[task]! <= roomInRound + SLACK) {
      groupLength[task] = length;
      taken.push(task);
      remove(open, task);
      remove(rest, task);
      if (decide(place + 1, takenWork + work[task]!, possible, needed, delayed)) return true;
      open[task >> 5]! |= 1 << task;
      rest[task >> 5]! |= 1 << task;
      taken.pop();
    }
    while (linked.length > links) parent[linked.at(-1)!] = linked.pop()!;

    const trail = ruledOut.length;
    let lost = ruleOut(task);
    for (const other of relations.standIns[task]!) {
      // Whatever lane could take the other task could take this one in its place.
      if (!has(open, other) || !isCovered(relations.predecessors[task]!, relations.upTo[other]!, left)) continue;
      lost += ruleOut(other);
    }
    budget.spend(2 * (ruledOut.length - trail) + relations.standIns[task]!.length);
    // A task that any lane could take is passed over only if no lane has room for it.
    const crowded = fullOnly && plain && free ? capacity * (candidate.shortest - least[task]! + laneGrain) : 0;
    passedOver.push(task);
    if (decide(place, takenWork, possible - lost, Math.max(needed, crowded), delayed)) return true;
    passedOver.pop();
    while (ruledOut.length > trail) open[ruledOut.at(-1)! >> 5]! |= 1 << ruledOut.pop()!;
    return false;
  }

  const slowest = (task: number) =>
    workers.reduce((most, { durations }) => (durations[task]! < Infinity ? Math.max(most, durations[task]!) : most), 0);
  const serial = model.uniform ? allWork : tasks.reduce((total, task) => total + slowest(task), 0);
  const top = Math.floor(Math.min(serial, timeLimit - overhead + SLACK) / laneGrain) * laneGrain;
  // Lengths are taken in bands. Where a band rules out little, the same sets turn up in many, so there are fewer.
  const bands = model.goal.traded ? 3 : model.uniform ? 200 : 12;
  const stride = laneGrain * Math.max(1, Math.ceil(top / laneGrain / bands));
  for (longest = top; longest >= 0; longest -= stride) {
    const shortest = Math.max(0, longest - stride + laneGrain);
    Object.assign(candidate, { shortest, longest });
    timeAfter = timeLimit - shortest - overhead + SLACK;
    roomInRound = Math.min(capacity, sources.length) * longest;
    // What is left fits one last round, or several, of which the last has no more lanes than there are sinks.
    const roomAfter = Math.max(
      0,
      lastCapacity * (timeAfter - overhead),
      capacity * (timeAfter - 2 * overhead) - lastIdle,
    );
    const needed = Math.max(allWork - roomAfter, model.uniform ? shortest : 0);
    budget.spend(4);
    if (roomInRound < needed - SLACK) continue;
    open.set(left);
    let possible = allWork;
    for (let place = 0; place < tasks.length; place++) {
      if (laneNeeded[place]! <= longest) continue;
      remove(open, tasks[place]!);
      possible -= tails.fromStart[tasks[place]!]! > timeAfter ? Infinity : work[tasks[place]!]!;
    }
    budget.spend(tasks.length);
    if (decide(0, 0, possible, needed, 0)) return true;
  }
  return false;
}
