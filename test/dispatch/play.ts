import { perList } from '../../src/collections.ts';
import type { Board, BoardLane } from '../../src/dispatch/board.ts';
import { nextStep } from '../../src/dispatch/next-step.ts';

const STEP_COST = 10;

export interface Played {
  /** From the launch to the last step's end. */
  time: number;
  steps: { lane: number; tasks: number[]; start: number; end: number }[];
}

/**
 * Plays a round from its launch on a simulated clock, with `nextStep` as the dispatcher. If the lanes stop with work
 * left, as caps and skills can make them, they are launched again at the cost of `overhead`.
 */
export function play(start: Board, overhead: number, timeOf: (task: number, lane: number) => number): Played {
  const { tasks } = start;
  const launch = () => start.lanes.map((lane) => ({ ...lane, room: { ...lane.room }, until: 0 }));
  const steps: Played['steps'] = [];
  let lanes = launch();
  let left = [...tasks.keys()];
  let view = viewOf(start, left);
  let now = overhead;
  let launchedAt = 0;

  const ask = (at: number) => {
    const lane = lanes[at]!;
    lane.state = 'idle';
    const answer = nextStep(view(lanes), at);
    if (answer.status === 'stop') lane.state = 'gone';
    if (answer.status !== 'work') return;
    const hand = answer.tasks.map((task) => left[task]!);
    lane.state = 'working';
    lane.hand = hand;
    lane.until = hand.reduce((time, task) => time + timeOf(task, at), now + STEP_COST);
    lane.room.tasks -= hand.length;
    for (const task of hand) lane.room.tokens -= tasks[task]!.tokens;
    steps.push({ lane: at, tasks: hand, start: now, end: lane.until });
  };

  while (left.length > 0) {
    lanes.forEach(({ state }, at) => {
      if (state === 'idle' || state === 'unstarted') ask(at);
    });
    const [first] = lanes.filter(({ state }) => state === 'working').sort((a, b) => a.until - b.until);
    if (!first) {
      if (steps.length === launchedAt) throw new Error('No lane can take what is left of the round.');
      [lanes, launchedAt, now] = [launch(), steps.length, now + overhead];
      continue;
    }
    const finished = new Set(first.hand);
    now = first.until;
    left = left.filter((task) => !finished.has(task));
    view = viewOf(start, left);
    first.known = [...first.known, ...first.hand.flatMap((task) => tasks[task]!.files)];
    first.hand = [];
    ask(lanes.indexOf(first));
  }
  return { time: now, steps };
}

/** The board with only the tasks that are `left`, numbered anew. */
function viewOf(start: Board, left: number[]): (lanes: BoardLane[]) => Board {
  const numbers = start.tasks.map(() => -1);
  left.forEach((task, number) => {
    numbers[task] = number;
  });
  const renumbered = (some: readonly number[]) => some.map((task) => numbers[task]!).filter((number) => number >= 0);
  const needsOf = perList(renumbered);
  const tasks = left.map((task) => {
    const { needs, effort, tokens, files } = start.tasks[task]!;
    return { needs: needsOf(needs), effort, tokens, files };
  });
  return (lanes) => ({
    ...start,
    tasks,
    lanes: lanes.map(({ state, planned, hand, known, room, speed, canTake }) => ({
      state,
      listening: state !== 'working',
      planned: renumbered(planned),
      hand: renumbered(hand),
      known,
      room,
      speed,
      canTake: (task) => canTake(left[task]!),
    })),
  });
}
