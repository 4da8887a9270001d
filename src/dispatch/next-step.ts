import { groupBy, perList } from '../collections.ts';
import { criticalPath } from '../order/critical-path.ts';
import { chainsOf } from '../solve/model.ts';
import type { Answer, Board, BoardLane } from './board.ts';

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
  const [needs, efforts] = [tasks.map((task) => task.needs), tasks.map((task) => task.effort)];
  const chains = chainsOf(needs, efforts);
  const isLeft = new Set(left);
  const own = new Set(lane.planned.filter((task) => isLeft.has(task)));
  const wanted = [...own, ...left.filter((task) => !own.has(task)).sort((a, b) => chains[b]! - chains[a]!)];
  const owners = new Map(others.flatMap((other) => other.planned.map((task) => [task, other])));
  // A lane that has not asked by the time that this one has finished something is not counted on.
  const helpers = others.filter(({ state, room }) => room.tasks > 0 && (state !== 'unstarted' || !lane.known.length));
  const nextTasks = helpers.flatMap(({ planned }) => planned.find((task) => isLeft.has(task)) ?? []);
  const awaited = new Set(nextTasks.flatMap((task) => tasks[task]!.needs));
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
    // The tasks of a step are reported together, so it ends once another lane's next task needs one of them.
    if (own.has(task)) return ![...step].some((other) => awaited.has(other));
    // The next link of a chain is of use to nobody else. Of other work, a lane with none of its own takes a share.
    if (tasks[task]!.needs.length > 0) return ready.length === 1;
    const share = effortOf(board, [...step, ...ready]) / (helpers.length + 1);
    return effortOf(board, [...step, task]) <= share && ![...step].some((other) => own.has(other));
  };
  const rewrites = (task: number) =>
    tasks[task]!.files.length > 0 && tasks[task]!.files.every((file) => files.has(file));

  for (;;) {
    const isMet = perList((some: readonly number[]) => some.every((need) => step.has(need)));
    const ready = wanted.filter((task) => !step.has(task) && !tasks[task]!.held && isMet(tasks[task]!.needs));
    // An agent writes a file once, so tasks that only write files of the step always join it.
    const again = ready.find((task) => rewrites(task) && mayTake(task));
    const next = again ?? (step.size < STEP_TASKS ? ready.find(mayTake) : undefined);
    if (next === undefined || (next !== again && !isWorthAdding(next, ready))) return [...step];
    step.add(next);
    for (const file of tasks[next]!.files) files.add(file);
  }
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

/** Whether the lanes that have shown up can do all that is left, and are enough for its widest part. */
function isSpare(board: Board, lane: BoardLane, others: BoardLane[], left: number[]): boolean {
  if (board.keepPlan && lane.planned.some((task) => left.includes(task))) return false;
  const able = others.filter(
    (other) => other.state !== 'unstarted' && (other.speed ?? 1) >= (lane.speed ?? 1) && fits(board, other, left),
  );
  return widthOf(board) <= able.length;
}

/** How many tasks would run at once, if each began as soon as its needs allow and all took the same time. */
function widthOf({ tasks }: Board): number {
  const [all, needs] = [[...tasks.keys()], tasks.map((task) => task.needs)];
  const { endOf } = criticalPath(all, needs, () => 1);
  return Math.max(...[...groupBy(all, (task) => endOf([task])).values()].map((level) => level.length));
}
