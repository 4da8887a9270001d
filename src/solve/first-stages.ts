import type { Budget } from './budget.ts';
import type { Model } from './model.ts';

export type Relations = ReturnType<typeof relationsOf>;

export function relationsOf({ tasks, least, predecessors }: Model) {
  const successors = tasks.map((): number[] => []);
  for (const task of tasks) for (const need of predecessors[task]!) successors[need]!.push(task);
  /** Each task with all that waits for it, near and far. */
  const below: number[][] = [];
  for (const task of tasks.toReversed())
    below[task] = [...new Set([task, ...successors[task]!.flatMap((next) => below[next]!)])];
  const shapes = tasks.map((task) => `${least[task]} ${predecessors[task]} ${successors[task]}`);
  /** Each task with those that have the same duration, needs and successors. It makes no difference which is taken. */
  const twins = tasks.map((task) => tasks.filter((other) => shapes[other] === shapes[task]));
  return { successors, below, twins };
}

/** Gets the tasks that a stage leaves, its length and its lanes. True ends the visits. */
type Visit = (rest: number[], length: number, lanes: () => number[][]) => boolean;

/** What has become of a task that is in no lane of the stage. Lanes count from 0. */
const [FINISHED, UNDECIDED, PUT_OFF] = [-1, -2, -3];

/**
 * Visits the stages that can begin a plan for `left` within `limit`: for each length, it gives one task after another to
 * a lane or puts it off. If there is such a plan, then one begins with a stage that is visited. `left` has the longest
 * tails first.
 */
export function firstStages(
  { model, relations, tails, budget }: { model: Model; relations: Relations; tails: number[]; budget: Budget },
  left: number[],
  limit: number,
  visit: Visit,
): boolean {
  const { predecessors, least, stagePrice, grain } = model;
  const { successors, below, twins } = relations;
  const loads = model.agents.map(() => 0);
  const places = least.map(() => FINISHED);
  /** A task's lane must hold all of its unfinished predecessors, near and far. */
  const laneNeeded = least.map(() => 0);
  let allWork = 0;
  for (const task of left) {
    places[task] = UNDECIDED;
    allWork += least[task]!;
    for (const other of below[task]!) laneNeeded[other]! += least[task]!;
  }
  // Each lane of a first stage holds a task that needs nothing, and each lane of a last stage one that nothing needs.
  const lanesFor = (isEnd: (task: number) => boolean) => Math.min(loads.length, left.filter(isEnd).length);
  const firstLanes = lanesFor((task) => predecessors[task]!.every((need) => places[need] === FINISHED));
  const lastLanes = lanesFor((task) => successors[task]!.length === 0);
  budget.spend(100 + left.length * (10 + (left.length >> 2)));

  /** The tasks that were put off, in order, so that it can be undone. */
  const delayed: number[] = [];
  let [length, timeAfter] = [0, 0];

  /** Puts off a task and all that waits for it. Returns their work, or Infinity if one of them cannot wait. */
  function putOff(task: number): number {
    if (places[task] !== UNDECIDED) return 0;
    places[task] = PUT_OFF;
    delayed.push(task);
    let work = tails[task]! > timeAfter ? Infinity : least[task]!;
    for (const next of successors[task]!) work += putOff(next);
    return work;
  }

  /** Decides on the tasks from a turn on. `spare` is how much more work may be put off. */
  function decide(turn: number, spare: number): boolean {
    if (spare < 0) return false;
    if (turn === left.length) return visitStage();
    const task = left[turn]!;
    if (places[task] === PUT_OFF) return decide(turn + 1, spare);
    budget.spend(10);
    // Twins go into lanes in order, and of the empty lanes only the first is tried.
    const firstLane = twins[task]!.reduce((lane, twin) => Math.max(lane, places[twin]!), 0);
    for (let lane = firstLane; lane < loads.length; lane++) {
      const isAfterNeeds = predecessors[task]!.every((need) => places[need] === FINISHED || places[need] === lane);
      if (!isAfterNeeds || loads[lane]! + least[task]! > length) continue;
      places[task] = lane;
      loads[lane]! += least[task]!;
      if (decide(turn + 1, spare)) return true;
      places[task] = UNDECIDED;
      loads[lane]! -= least[task]!;
      if (loads[lane] === 0) break;
    }
    return decideWithout(twins[task]!, turn + 1, spare);
  }

  /** Goes on deciding with some tasks put off. */
  function decideWithout(some: number[], turn: number, spare: number): boolean {
    const kept = delayed.length;
    const found = decide(
      turn,
      some.reduce((rest, task) => rest - putOff(task), spare),
    );
    budget.spend(delayed.length - kept);
    while (delayed.length > kept) places[delayed.pop()!] = UNDECIDED;
    return found;
  }

  function visitStage(): boolean {
    // A stage that turns out shorter has its turn at its own length.
    if (!loads.includes(length) || delayed.length === left.length) return false;
    budget.spend(20 + 2 * left.length);
    const at = (place: number) => left.filter((task) => places[task] === place);
    return visit(at(PUT_OFF), length, () => loads.map((_, lane) => at(lane)));
  }

  for (length = Math.floor(Math.min(allWork, limit - stagePrice) / grain) * grain; length >= 0; length -= grain) {
    timeAfter = limit - stagePrice - length;
    const fitsAfter = Math.max(0, lastLanes * (timeAfter - stagePrice), loads.length * (timeAfter - 2 * stagePrice));
    const spare = Math.min(allWork - length, fitsAfter);
    budget.spend(3);
    if (firstLanes * length + spare < allWork) continue;
    const tooLong = left.filter((task) => laneNeeded[task]! > length);
    if (decideWithout(tooLong, 0, spare)) return true;
  }
  return false;
}
