import { perList } from '../collections.ts';
import { chainsOf, joinsOf } from '../solve/model.ts';
import type { Answer, Board, BoardLane } from './board.ts';
import { fitsChains } from './graph.ts';

/** A longer step is more than an agent writes well at once. Tasks on files that the step has already may go beyond. */
const STEP_TASKS = 24;

/** What an idle lane should do now. docs/solver.md gives the rules. */
export function nextStep(board: Board, asking: number): Answer {
  const { tasks, lanes } = board;
  const lane = lanes[asking]!;
  const others = lanes.filter((other) => other !== lane && other.state !== 'gone');
  const taken = new Set(lanes.flatMap(({ hand }) => hand));
  const left = [...tasks.keys()].filter((task) => !taken.has(task));
  const step = stepOf(board, lane, others, left);
  if (step.length > 0) return { status: 'work', tasks: step };

  const isReady = (task: number) => tasks[task]!.needs.length === 0 && !tasks[task]!.held;
  const anyAtWork = others.some(
    (other) =>
      other.hand.length > 0 || (other.listening && left.some((task) => isReady(task) && fits(board, other, [task]))),
  );
  const isNeeded = left.some((task) => fits(board, lane, [task])) && !isSpare(board, lane, others, left);
  return { status: anyAtWork && isNeeded ? 'wait' : 'stop' };
}

/** The tasks to give a lane at once: its own in the plan's order, and else the most urgent of the others'. */
function stepOf(board: Board, lane: BoardLane, others: BoardLane[], left: number[]): number[] {
  const { tasks } = board;
  const efforts = tasks.map((task) => task.effort);
  const chains = chainsOf(joinsOf(tasks.map((task) => task.needs)), efforts);
  const isLeft = new Set(left);
  const own = new Set(lane.planned.filter((task) => isLeft.has(task)));
  const wanted = [...own, ...left.filter((task) => !own.has(task)).sort((a, b) => chains[b]! - chains[a]!)];
  const owners = new Map(others.flatMap((other) => other.planned.map((task) => [task, other])));
  // A lane that has not asked by the time that this one has finished something is not counted on.
  const helpers = others.filter(({ state, room }) => room.tasks > 0 && (state !== 'unstarted' || !lane.known.length));
  const step = new Set<number>();
  const files = new Set<string>();

  const mayTake = (task: number) => {
    if (!fits(board, lane, [...step, task])) return false;
    const owner = owners.get(task);
    if (own.has(task) || !owner || !fits(board, owner, [task])) return true;
    // With no lane at work, there is nobody to leave it to.
    if (step.size === 0 && others.every(({ hand }) => hand.length === 0)) return true;
    const keepsRoom = fits(board, lane, [...new Set([...step, ...own, task])]);
    return !board.keepPlan && keepsRoom && isAsSoon(board, lane, owner, task);
  };
  const isWorthAdding = (task: number, ready: number[]) => {
    if (step.size === 0 || helpers.length === 0) return true;
    const length = effortOf(board, [...step, task]);
    if (!own.has(task)) {
      // The next link of a chain is of use to nobody else. Of other work, a lane with none of its own takes a share.
      if (tasks[task]!.needs.length > 0) return ready.length === 1;
      const share = effortOf(board, [...step, ...ready]) / (helpers.length + 1);
      return length <= share && ![...step].some((other) => own.has(other));
    }
    // The tasks of a step are reported together, so a longer step holds back the lanes that need some of them.
    const waits = helpers.map((helper) => Math.max(0, length - timeUntilNeeded(board, helper, step, isLeft)));
    return waits.reduce((total, wait) => total + wait) <= board.stepCost;
  };
  const rewrites = (task: number) =>
    tasks[task]!.files.length > 0 && tasks[task]!.files.every((file) => files.has(file));

  for (;;) {
    const isMet = perList((needs: readonly number[]) => needs.every((need) => step.has(need)));
    const ready = wanted.filter((task) => !step.has(task) && !tasks[task]!.held && isMet(tasks[task]!.needs));
    // An agent writes a file once, so tasks that only write files of the step always join it.
    const again = ready.find((task) => rewrites(task) && mayTake(task));
    const next = again ?? (step.size < STEP_TASKS ? ready.find(mayTake) : undefined);
    if (next === undefined || (next !== again && !isWorthAdding(next, ready))) return [...step];
    step.add(next);
    for (const file of tasks[next]!.files) files.add(file);
  }
}

/** How long a lane can follow its plan before it waits for a step, and for nothing else that is `left`. */
function timeUntilNeeded(board: Board, lane: BoardLane, step: Set<number>, left: Set<number>): number {
  const done = new Set(lane.hand);
  // On average, half of what it has in hand is still to do.
  let time = effortOf(board, lane.hand) / 2;
  for (const task of lane.planned) {
    if (!left.has(task) || step.has(task)) continue;
    const missing = board.tasks[task]!.needs.filter((need) => !done.has(need));
    if (missing.length > 0) {
      const isHeldBack = missing.some((need) => step.has(need));
      return isHeldBack && missing.every((need) => step.has(need) || !left.has(need)) ? time : Infinity;
    }
    done.add(task);
    time += board.tasks[task]!.effort;
  }
  return Infinity;
}

const effortOf = ({ tasks }: Board, some: readonly number[]) =>
  some.reduce((effort, task) => effort + tasks[task]!.effort, 0);

/** Whether a lane has the skills and the room for all of some tasks. */
function fits({ tasks }: Board, lane: BoardLane, some: readonly number[]): boolean {
  if (some.length > lane.room.tasks || !some.every((task) => lane.canTake(task))) return false;
  return some.reduce((tokens, task) => tokens + tasks[task]!.tokens, 0) <= lane.room.tokens;
}

/** Whether a lane would end a task no later than its owner, who must first finish what it has in hand. */
function isAsSoon(board: Board, lane: BoardLane, owner: BoardLane, task: number): boolean {
  const slowdown = (owner.speed ?? 1) / (lane.speed ?? 1);
  return board.tasks[task]!.effort * slowdown <= effortOf(board, [...owner.hand, task]);
}

/** Whether the lanes that have shown up can do all that is left, and as soon as with this one. */
function isSpare(board: Board, lane: BoardLane, others: BoardLane[], left: number[]): boolean {
  if (board.keepPlan && lane.planned.some((task) => left.includes(task))) return false;
  const able = others.filter(
    (other) => other.state !== 'unstarted' && (other.speed ?? 1) >= (lane.speed ?? 1) && fits(board, other, left),
  );
  return fitsChains(board.tasks, able.length);
}
