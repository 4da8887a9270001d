import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Board, BoardLane, BoardTask } from '../../src/dispatch/board.ts';
import { nextStep } from '../../src/dispatch/next-step.ts';
import { play } from './play.ts';

const task = (needs: number[] = [], ...files: string[]): BoardTask => ({ needs, effort: 35, tokens: 3500, files });
const lane = (planned: number[], rest: Partial<BoardLane> = {}): BoardLane => ({
  ...{ state: 'idle', planned, hand: [], known: [], room: { tasks: 40, tokens: Infinity }, canTake: () => true },
  ...rest,
});
const working = (hand: number[], planned: number[] = [], rest: Partial<BoardLane> = {}) =>
  lane([...hand, ...planned], { state: 'working', hand, ...rest });
const board = (tasks: BoardTask[], ...lanes: BoardLane[]): Board => ({ tasks, lanes });
const upTo = (size: number) => [...Array(size).keys()];
const chain = (size: number, file: (at: number) => string) =>
  upTo(size).map((at) => task(at ? [at - 1] : [], file(at)));
const ask = (given: Board) => {
  const answer = nextStep(given, 0);
  return answer.status === 'work' ? answer.tasks : answer.status;
};

describe('a step', () => {
  test('follows a chain, up to 24 tasks', () => {
    expect(
      ask(
        board(
          chain(30, (at) => `${at}.ts`),
          lane(upTo(30)),
          lane([]),
        ),
      ),
    ).toEqual(upTo(24));
  });

  test('has all the tasks in a row on one file, as far as there is room', () => {
    const tasks = [...chain(30, () => 'types.ts'), task([0], 'b.ts')];
    expect(ask(board(tasks, lane(upTo(30)), lane([30])))).toEqual(upTo(30));
    expect(ask(board(tasks, lane(upTo(30), { room: { tasks: 5, tokens: Infinity } }), lane([30])))).toEqual(upTo(5));
    expect(ask(board(tasks, lane(upTo(30), { room: { tasks: 40, tokens: 7000 } }), lane([30])))).toEqual(upTo(2));
  });

  test('ends at a task that an idle lane waits for, unless that lane is gone or never came', () => {
    const tasks = [task(), task([0]), task([0])];
    expect(ask(board(tasks, lane([0, 1]), lane([2])))).toEqual([0]);
    expect(ask(board(tasks, lane([0, 1]), lane([2], { state: 'gone' })))).toEqual([0, 1, 2]);
    expect(ask(board(tasks, lane([0, 1], { known: ['a.ts'] }), lane([2], { state: 'unstarted' })))).toEqual([0, 1, 2]);
  });

  test('goes past a task that another lane needs only later', () => {
    const tasks = [task(), task(), task(), task(), task([0])];
    expect(ask(board(tasks, lane([0, 1]), lane([2, 3, 4])))).toEqual([0, 1]);
    expect(ask(board(tasks, lane([0, 1, 2, 3]), lane([4])))).toEqual([0]);
  });

  test('follows the plan while the others have work of their own', () => {
    const tasks = upTo(16).map((at) => task([], `${at < 4 ? 'web' : 'api'}/${at}.ts`));
    expect(ask(board(tasks, lane(upTo(4)), lane(upTo(16).slice(4))))).toEqual(upTo(4));
  });
});

describe('a lane with nothing ready', () => {
  const tasks = [task([], 'api/a.ts'), task([], 'api/b.ts'), task([], 'web/ui/c.ts')];
  const owner = working([0], [1, 2]);

  test('takes the task of another that has the longest chain after it', () => {
    expect(ask(board([...tasks, task([2]), task([2])], lane([]), working([0], [1, 2, 3, 4])))[0]).toBe(2);
  });

  test('takes no more than its share', () => {
    const many = upTo(9).map(() => task());
    expect(ask(board(many, lane([]), working([0], upTo(9).slice(1))))).toEqual([1, 2, 3, 4]);
  });

  test('leaves what is held, beyond its skills, quicker with its owner, or planned by price', () => {
    expect(
      ask(
        board(
          tasks.map((one) => ({ ...one, held: true })),
          lane([]),
          owner,
        ),
      ),
    ).toBe('wait');
    expect(ask(board(tasks, lane([], { canTake: () => false }), owner))).toBe('stop');
    expect(ask(board(tasks, lane([], { speed: 0.25 }), owner))).toBe('wait');
    expect(ask({ ...board(tasks, lane([]), owner), keepPlan: true })).toBe('wait');
  });

  test('waits for a fork, and stops where a chain is left that another can finish', () => {
    expect(ask(board([task(), task([0]), task([0])], lane([2]), working([0], [1])))).toBe('wait');
    const rest = chain(3, String);
    expect(ask(board(rest, lane([2]), working([0], [1])))).toBe('stop');
    expect(ask(board(rest, lane([2]), working([0], [1], { room: { tasks: 1, tokens: Infinity } })))).toBe('wait');
  });

  test('waits for a lane without work only if that one is listening', () => {
    const asker = lane([1], { canTake: (at) => at === 1 });
    const other = (listening: boolean) => lane([0], { canTake: (at) => at === 0, listening });
    expect([true, false].map((listening) => ask(board(chain(2, String), asker, other(listening))))).toEqual([
      'wait',
      'stop',
    ]);
  });
});

test('whatever the graph, the caps and the clock, each task is given once, after its needs and within the rules', () => {
  const row = fc.record({
    needs: fc.array(fc.nat(), { maxLength: 3 }),
    takes: fc.integer({ min: 1, max: 200 }),
    owner: fc.nat(),
    file: fc.nat(20),
    special: fc.constantFrom(false, false, true),
  });
  const property = fc.property(
    fc.array(row, { minLength: 1, maxLength: 30, size: 'max' }),
    fc.integer({ min: 1, max: 4 }),
    fc.nat(3),
    fc.boolean(),
    (rows, width, slack, keepPlan) => {
      const tasks = rows.map(({ needs, file }, at) =>
        task(at ? [...new Set(needs.map((need) => need % at))] : [], `${file % 3}/${file}`),
      );
      const lanes = upTo(width).map((at) => {
        const planned = upTo(rows.length).filter((own) => rows[own]!.owner % width === at);
        return lane(planned, {
          state: 'unstarted',
          room: { tasks: planned.length + slack, tokens: Infinity },
          canTake: (own) => !rows[own]!.special || planned.includes(own),
        });
      });
      const { steps } = play({ ...board(tasks, ...lanes), keepPlan }, 100, (at) => rows[at]!.takes);
      expect(steps.flatMap((step) => step.tasks).sort((a, b) => a - b)).toEqual(upTo(rows.length));
      for (const step of steps) {
        const ended = steps.filter(({ end }) => end <= step.start).flatMap((other) => other.tasks);
        step.tasks.forEach((own, place) => {
          expect(lanes[step.lane]!.canTake(own)).toBe(true);
          expect([...ended, ...step.tasks.slice(0, place)]).toEqual(expect.arrayContaining([...tasks[own]!.needs]));
        });
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test('lanes that can do anything finish in one launch, also if only one of them comes', () => {
  const tasks = upTo(24).map((at) => task(at < 3 ? [] : [at - 3, at - 2], `${at}.ts`));
  const planned = (at: number) => upTo(24).filter((own) => own % 3 === at);
  for (const state of ['unstarted', 'gone'] as const) {
    const lanes = [lane(planned(0)), lane(planned(1), { state }), lane(planned(2), { state })];
    const { time, steps } = play(board(tasks, ...lanes), 10_000, () => 35);
    expect(time).toBeLessThan(11_000);
    expect(new Set(steps.map((step) => step.lane)).size > 1).toBe(state === 'unstarted');
  }
});
