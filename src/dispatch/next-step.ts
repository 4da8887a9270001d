import type { Answer, Board, BoardLane } from './board.ts';
import { fitsChains } from './graph.ts';
import { fits } from './room.ts';
import { stepOf } from './step.ts';

/** What an idle lane should do now. docs/planning.md gives the rules. */
export function nextStep(board: Board, asking: number): Answer {
  const { tasks, lanes } = board;
  const lane = lanes[asking]!;
  const others = lanes.filter((other) => other !== lane && other.state !== 'gone');
  const taken = new Set(lanes.flatMap(({ hand }) => hand));
  const left = tasks.map((_, task) => task).filter((task) => !taken.has(task));
  const open = left.filter((task) => fits(board, lane, [task]));
  const isReady = (task: number) => tasks[task]!.needs.length === 0 && !tasks[task]!.held;
  if (open.some(isReady)) {
    const step = stepOf(board, lane, others, open);
    if (step.length > 0) return { status: 'work', tasks: step };
  }
  const anyAtWork = others.some(
    (other) =>
      other.hand.length > 0 || (other.listening && left.some((task) => isReady(task) && fits(board, other, [task]))),
  );
  return { status: anyAtWork && open.length > 0 && !isSpare(board, lane, others, left) ? 'wait' : 'stop' };
}

/** Whether the lanes that have shown up can do all that is left, and as soon as with this one. */
function isSpare(board: Board, lane: BoardLane, others: BoardLane[], left: number[]): boolean {
  if (board.keepPlan && lane.planned.some((task) => left.includes(task))) return false;
  const able = others.filter(
    (other) => other.state !== 'unstarted' && (other.speed ?? 1) >= (lane.speed ?? 1) && fits(board, other, left),
  );
  return fitsChains(board.tasks, able.length);
}
