import type { Budget } from './budget.ts';
import type { Model } from './model.ts';

export interface Relations {
  successors: number[][];
  /** Each task with all that waits for it, near and far. */
  below: number[][];
  /** The other tasks with the same duration, needs and successors. It makes no difference which of them is taken. */
  twins: number[][];
}

export function relationsOf({ tasks, least, problem: { predecessors } }: Model): Relations {
  const successors = tasks.map((): number[] => []);
  for (const task of tasks) for (const need of predecessors[task]!) successors[need]!.push(task);
  const below: number[][] = [];
  for (const task of tasks.toReversed())
    below[task] = [...new Set([task, ...successors[task]!.flatMap((next) => below[next]!)])];
  const shapes = tasks.map((task) => `${least[task]} ${predecessors[task]} ${successors[task]}`);
  const twins = tasks.map((task) => tasks.filter((other) => other !== task && shapes[other] === shapes[task]));
  return { successors, below, twins };
}

/**
 * Gets the tasks that a stage leaves, and its length. `pack` gives its lanes, or undefined if there are none or another
 * stage is at least as good. True ends the visits.
 */
type Visit = (rest: number[], length: number, pack: () => number[][] | undefined) => boolean;

const [FINISHED, UNDECIDED, TAKEN, PUT_OFF] = [0, 1, 2, 3];

/**
 * Visits the stages that can begin a plan for `left` within `limit`: for each length, it takes or puts off one task after
 * another. If there is such a plan, then one begins with a stage that is visited. `left` has the longest tails first.
 */
export function firstStages(
  { model, relations, tails, budget }: { model: Model; relations: Relations; tails: number[]; budget: Budget },
  left: number[],
  limit: number,
  visit: Visit,
): boolean {
  const { least, capacity, stagePrice, grain } = model;
  const { predecessors } = model.problem;
  const { successors, below, twins } = relations;
  const states = new Uint8Array(least.length);
  /** A task's lane must hold all of its unfinished predecessors, near and far. */
  const laneNeeded = least.map(() => 0);
  /** For each place in `left`, the time that must follow whichever task up to there ends last. */
  const follows: number[] = [];
  let [allWork, firsts, lasts] = [0, 0, 0];
  for (const task of left) {
    states[task] = UNDECIDED;
    allWork += least[task]!;
    if (predecessors[task]!.every((need) => states[need] === FINISHED)) firsts++;
    if (successors[task]!.length === 0) lasts++;
    for (const other of below[task]!) laneNeeded[other]! += least[task]!;
    follows.push(Math.min(follows.at(-1) ?? Infinity, tails[task]! - least[task]!));
  }
  budget.spend(100 + left.length * (10 + (left.length >> 2)));

  // Tasks that edges connect form a group, which is a tree whose root is the task taken last.
  const parents = least.map(() => 0);
  const sizes = least.map(() => 0);
  // What was changed, in order, so that it can be undone.
  const [joined, delayed, passedOver]: [number[], number[], number[]] = [[], [], []];
  let [length, timeAfter, room] = [0, 0, 0];

  const rootOf = (task: number): number => (parents[task] === task ? task : rootOf(parents[task]!));

  /** Puts off a task and all that waits for it. Returns their work, or Infinity if one of them cannot wait. */
  function putOff(task: number): number {
    if (states[task] !== UNDECIDED) return 0;
    states[task] = PUT_OFF;
    delayed.push(task);
    let work = tails[task]! > timeAfter ? Infinity : least[task]!;
    for (const next of successors[task]!) work += putOff(next);
    return work;
  }

  function undoDelays(kept: number): void {
    budget.spend(delayed.length - kept);
    while (delayed.length > kept) states[delayed.pop()!] = UNDECIDED;
  }

  /** Decides on the tasks from a place on. `spare` is how much more work may be put off. */
  function decide(from: number, workTaken: number, workPutOff: number, spare: number): boolean {
    const [delays, passes] = [delayed.length, passedOver.length];
    for (let place = from; spare >= 0; place++) {
      if (place === left.length) {
        if (workTaken >= length && visitStage()) return true;
        break;
      }
      const task = left[place]!;
      budget.spend(states[task] === UNDECIDED ? 10 : 1);
      if (states[task] === UNDECIDED) {
        const [joins, work] = [joined.length, workTaken + least[task]!];
        if (take(task) <= length && work <= room && decide(place + 1, work, workPutOff, spare)) return true;
        states[task] = UNDECIDED;
        while (joined.length > joins) parents[joined.at(-1)!] = joined.pop()!;
        passedOver.push(task);
        spare -= putOff(task);
        for (const twin of twins[task]!) spare -= putOff(twin);
      }
      workPutOff += least[task]!;
      if (workPutOff > capacity * (timeAfter - follows[place]!)) break;
    }
    undoDelays(delays);
    passedOver.length = passes;
    return false;
  }

  /** Returns the length of the task's group. */
  function take(task: number): number {
    states[task] = TAKEN;
    parents[task] = task;
    sizes[task] = least[task]!;
    for (const need of predecessors[task]!) {
      const root = states[need] === TAKEN ? rootOf(need) : task;
      if (root === task) continue;
      sizes[task] += sizes[root]!;
      parents[root] = task;
      joined.push(root);
    }
    return sizes[task];
  }

  function visitStage(): boolean {
    budget.spend(20 + 2 * left.length);
    const rest = left.filter((task) => states[task] === PUT_OFF);
    return rest.length < left.length && visit(rest, length, pack);
  }

  function pack(): number[][] | undefined {
    const taken = left.filter((task) => states[task] === TAKEN);
    const roots = taken.filter((task) => parents[task] === task).sort((a, b) => sizes[b]! - sizes[a]!);
    const lengths = roots.map((root) => sizes[root]!);
    const packing = packGroups(lengths, capacity, length, budget);
    // A stage that turns out shorter has its turn at its own length.
    if (!packing || Math.max(...packing.loads) < length) return undefined;
    const laneOf = (task: number) => packing.lanes[roots.indexOf(rootOf(task))];
    // Doing a task sooner never costs time, so a stage with room for another is no better than the one that has it.
    const hasRoomFor = (task: number) =>
      packing.loads.some(
        (load, lane) =>
          load + least[task]! <= length &&
          predecessors[task]!.every((need) => states[need] === FINISHED || laneOf(need) === lane),
      );
    if (passedOver.some(hasRoomFor)) return undefined;
    return packing.loads.map((_, lane) => taken.filter((task) => laneOf(task) === lane));
  }

  for (length = Math.floor(Math.min(allWork, limit - stagePrice) / grain) * grain; length >= 0; length -= grain) {
    timeAfter = limit - stagePrice - length;
    // Each lane of a first stage holds a task that needs nothing, and each lane of a last stage one that nothing needs.
    room = Math.min(capacity, firsts) * length;
    const inOneStage = Math.min(capacity, lasts) * (timeAfter - stagePrice);
    let spare = Math.min(allWork - length, Math.max(0, inOneStage, capacity * (timeAfter - 2 * stagePrice)));
    budget.spend(3);
    if (room + spare < allWork) continue;
    for (const task of left) if (laneNeeded[task]! > length) spare -= putOff(task);
    if (decide(0, 0, 0, spare)) return true;
    undoDelays(0);
  }
  return false;
}

/** Finds a lane for each of some lengths, the longest first, so that no lane passes `limit`. */
function packGroups(lengths: number[], count: number, limit: number, budget: Budget) {
  const loads = new Array<number>(count).fill(0);
  const lanes: number[] = [];
  const place = (group: number, slack: number): boolean => {
    if (group === lengths.length) return true;
    const length = lengths[group]!;
    // Groups of one length go into lanes in order, and of the empty lanes only the first is tried.
    for (let lane = length === lengths[group - 1] ? lanes[group - 1]! : 0; lane < count; lane++) {
      budget.spend(2);
      const gap = limit - loads[lane]! - length;
      const wasted = gap < lengths.at(-1)! ? gap : 0;
      if (gap < 0 || wasted > slack) continue;
      loads[lane]! += length;
      lanes[group] = lane;
      if (place(group + 1, slack - wasted)) return true;
      loads[lane]! -= length;
      if (loads[lane] === 0) break;
    }
    return false;
  };
  const slack = lengths.reduce((slack, length) => slack - length, count * limit);
  return place(0, slack) ? { lanes, loads } : undefined;
}
