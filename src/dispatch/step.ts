import type { Board, BoardLane } from './board.ts';
import { perList, tailsOf } from './graph.ts';
import { besides, nearnessTo } from './nearness.ts';
import { keepsWaiting } from './patience.ts';
import { fits } from './room.ts';

/** A longer step is more than an agent writes well at once. Tasks on files that the step has already may go beyond. */
export const STEP_TASKS = 24;

/** The tasks to give a lane at once, out of the `open` ones: those that are in no hand, and that it could take. */
export function stepOf(board: Board, lane: BoardLane, others: BoardLane[], open: number[]): number[] {
  const { tasks } = board;
  const tails = tailsOf(tasks);
  const isOpen = new Set(open);
  const own = lane.planned.filter((task) => isOpen.has(task));
  const isOwn = new Set(own);
  const foreign = open.filter((task) => !isOwn.has(task)).sort((a, b) => tails[b]! - tails[a]!);
  // A lane that has not asked by the time that this one has finished something is not counted on.
  const active = others.filter(
    ({ state, room }) => room.tasks > 0 && (state !== 'unstarted' || lane.known.length === 0),
  );
  const owners = new Map<number, BoardLane>();
  for (const other of others) for (const task of other.planned) owners.set(task, other);
  const isBeside = besides([...lane.known, ...own.flatMap((task) => tasks[task]!.files)]);
  const step: number[] = [];
  const chosen = new Uint8Array(tasks.length);
  const files = new Set<string>();
  const rewrites = (task: number) =>
    tasks[task]!.files.length > 0 && tasks[task]!.files.every((file) => files.has(file));

  const mayTake = (task: number) => {
    const owner = owners.get(task);
    // With no lane at work, there is nobody to leave it to.
    if (step.length === 0 && others.every(({ hand }) => hand.length === 0)) return true;
    if (!owner || !fits(board, owner, [task])) return true;
    const kept = [...step, ...own.filter((mine) => !chosen[mine]), task];
    return !board.keepPlan && fits(board, lane, kept) && isAsSoon(board, lane, owner, task);
  };

  /** The ready tasks, the most wanted first. */
  function* wanted(planned: number[], theirs: number[]) {
    if (planned.length > 0) {
      // The clock has overtaken the plan where a busy lane's task is more urgent than any of this lane's.
      const urgency = planned.reduce((most, task) => Math.max(most, tails[task]!), 0);
      const overdue = (task: number) => tails[task]! > urgency && owners.get(task)?.state === 'working';
      yield* theirs.filter((task) => !board.keepPlan && overdue(task) && isBeside(tasks[task]!));
      yield* planned;
    }
    // A lane does not leave its own part of the tree only to fill a step.
    const isBound = step.some((task) => isOwn.has(task)) && own.some((task) => !chosen[task]);
    const rest = isBound || planned.length > 0 ? theirs.filter((task) => isBeside(tasks[task]!)) : theirs;
    if (rest.length > 1) {
      const nearness = nearnessTo([...lane.known, ...files]);
      const near = new Map(rest.map((task) => [task, nearness(tasks[task]!)]));
      rest.sort((a, b) => near.get(b)! - near.get(a)!);
    }
    yield* rest;
  }

  const pick = (): number | undefined => {
    const isMet = perList((needs: readonly number[]) => needs.every((need) => chosen[need]));
    const ready = (task: number) => !chosen[task] && !tasks[task]!.held && isMet(tasks[task]!.needs);
    const allowed = (task: number) => fits(board, lane, [...step, task]) && (isOwn.has(task) || mayTake(task));
    const [planned, theirs] = [own.filter(ready), foreign.filter(ready)];
    // An agent writes a file once.
    const again = [...planned, ...theirs].find((task) => rewrites(task) && allowed(task));
    if (again !== undefined || step.length >= STEP_TASKS || planned.length + theirs.length === 0) return again;
    const tooMuch = step.length > 0 ? keepsWaiting(board, active, tails, step) : () => false;
    if (step.length > 0 && [...planned, ...theirs].every(tooMuch)) return undefined;
    for (const task of wanted(planned, theirs)) if (!tooMuch(task) && allowed(task)) return task;
    return undefined;
  };

  for (let next = pick(); next !== undefined; next = pick()) {
    step.push(next);
    chosen[next] = 1;
    for (const file of tasks[next]!.files) files.add(file);
  }
  return step;
}

/** Whether a lane would end a task no later than its owner, who must first finish what it has in hand. */
function isAsSoon({ tasks }: Board, lane: BoardLane, owner: BoardLane, task: number): boolean {
  const { effort } = tasks[task]!;
  const ownersTime = owner.hand.reduce((sum, held) => sum + tasks[held]!.effort, effort);
  return effort * ((owner.speed ?? 1) / (lane.speed ?? 1)) <= ownersTime;
}
