import { expect, test } from 'vitest';
import { type Problem, type Solution, TIME_ALONE } from '../../src/solve/problem.ts';
import { planFaults } from './faults.ts';

/** Task 1 waits for task 0. Agent 1 cannot take task 0, and takes one task of at most 2,000 tokens at a time. */
const problem: Problem = {
  predecessors: [[], [0], []],
  tokens: [1000, 1000, 3000],
  agents: [
    { durations: [10, 10, 30], maxTasks: Infinity, maxTokens: Infinity, pricePerToken: 0 },
    { durations: [Infinity, 10, 30], maxTasks: 1, maxTokens: 2000, pricePerToken: 0 },
  ],
  roundOverhead: 5,
  weights: TIME_ALONE,
};

/** Rounds are split by `|` and lanes by spaces. A lane is its agent, a colon and one digit per task. */
function faults(plan: string, time: number, more: Partial<Solution> = {}): string[] {
  const laneOf = (text: string) => ({ agent: Number(text[0]), tasks: [...text.slice(2)].map(Number) });
  const rounds = plan.split('|').map((round) => round.split(' ').filter(Boolean).map(laneOf));
  return planFaults(problem, { rounds, time, lowerBound: 0, log: [], warnings: [], ...more });
}

test('sound plans have no faults', () => {
  expect(faults('0:012', 55)).toEqual([]);
  expect(faults('0:0 | 0:2 1:1', 50)).toEqual([]);
});

test.each([
  ['0:01', 25, ['T2 is in no round']],
  ['0:012 | 0:2', 90, ['T2 is planned twice, done or unknown']],
  ['0:102', 55, ['T1 does not wait for T0']],
  ['0:02 1:1', 45, ['T1 does not wait for T0']],
  ['0:12 | 0:0', 60, ['T1 does not wait for T0']],
  ['0:01 0:2', 35, ['an agent has two lanes in round 1']],
  ['1:0 | 0:12', 50, ['A1 cannot take its tasks in round 1']],
  ['0:0 | 1:12', 60, ['A1 has too many tasks in round 2', 'A1 has too many tokens in round 2']],
  ['0:01 2:2', 25, ['A2 cannot take its tasks in round 1']],
  ['0:0127', 55, ['T7 is planned twice, done or unknown']],
  ['0:012 1:', 55, ['A1 has no task in round 1']],
  ['0:012', 50, ['the rounds take 55, not 50']],
])('%s in %i', (plan, time, expected) => {
  expect(faults(plan, time)).toEqual(expected);
});

test('a bound above the plan is a fault', () => {
  for (const wrong of [{ lowerBound: 56 }, { objective: { value: 1, lowerBound: 2 } }])
    expect(faults('0:012', 55, wrong)).toEqual(['a bound is above the plan']);
});

/** Each lane is its agent and its steps, and each step its tasks, start and end. A step costs 2. */
function stepFaults(time: number, ...lanes: [agent: number, ...steps: [number[], number, number][]][]): string[] {
  const round = lanes.map(([agent, ...steps]) => ({
    agent,
    tasks: steps.flatMap(([tasks]) => tasks),
    steps: steps.map(([tasks, start, end]) => ({ tasks, start, end })),
  }));
  const solution = { rounds: [round], time, lowerBound: 0, log: [], warnings: [] };
  return planFaults({ ...problem, handovers: { cost: 2 } }, solution);
}

test('with hand-overs, a lane may wait for another, but only for the end of its step', () => {
  expect(stepFaults(49, [0, [[0], 0, 12], [[2], 12, 44]], [1, [[1], 12, 24]])).toEqual([]);
  expect(stepFaults(47, [0, [[0, 2], 0, 42]], [1, [[1], 12, 24]])).toEqual(['T1 does not wait for T0']);
});

test('the times of steps must add up', () => {
  expect(stepFaults(55, [0, [[0, 1, 2], 0, 50]])).toEqual(['A0 has a step of the wrong length in round 1']);
  expect(stepFaults(58, [0, [[0], 0, 12], [[1, 2], 11, 53]])).toEqual([
    'the steps of A0 in round 1 are not its tasks in turn',
  ]);
  expect(stepFaults(50, [0, [[0, 1, 2], 0, 52]])).toEqual(['the rounds take 57, not 50']);
});
