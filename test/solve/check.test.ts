import { expect, test } from 'vitest';
import { planFaults } from '../../src/solve/check.ts';
import type { Problem, Solution } from '../../src/solve/problem.ts';

/** Task 1 waits for task 0. Agent 1 cannot take task 0, and takes one task of at most 2,000 tokens at a time. */
const problem: Problem = {
  predecessors: [[], [0], []],
  tokens: [1000, 1000, 3000],
  agents: [
    { durations: [10, 10, 30], maxTasks: Infinity, maxTokens: Infinity, pricePer1kTokens: 0 },
    { durations: [null, 10, 30], maxTasks: 1, maxTokens: 2000, pricePer1kTokens: 0 },
  ],
  roundOverhead: 5,
  objective: { kind: 'lexicographic' },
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
  ['0:01', 25, ['task 2 is in no round']],
  ['0:012 | 0:2', 90, ['round 2: task 2 is planned twice']],
  ['0:102', 55, ['task 1 does not wait for task 0']],
  ['0:02 1:1', 45, ['task 1 does not wait for task 0']],
  ['0:12 | 0:0', 60, ['task 1 does not wait for task 0']],
  ['0:01 0:2', 35, ['round 1: agent 0 has two lanes']],
  ['1:0 | 0:12', 50, ['round 1: agent 1 cannot take task 0']],
  ['0:0 | 1:12', 60, ['round 2: agent 1 has more than 1 tasks', 'round 2: agent 1 has more than 2000 tokens']],
  ['0:01 2:2', 25, ['round 1: there is no agent 2']],
  ['0:0127', 55, ['round 1: there is no task 7']],
  ['0:012 1:', 55, ['round 1: agent 1 has an empty lane']],
  ['0:012 |', 60, ['round 2: there is no lane']],
  ['0:012', 50, ['the rounds take 55, not 50']],
])('%s in %i', (plan, time, expected) => {
  expect(faults(plan, time)).toEqual(expected);
});

test('a bound above the plan is a fault', () => {
  expect(faults('0:012', 55, { lowerBound: 56, objective: { value: 1, lowerBound: 2 } })).toEqual([
    'the lower bound 56 is above the time 55',
    "the objective's bound 2 is above its value 1",
  ]);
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
  expect(stepFaults(47, [0, [[0, 2], 0, 42]], [1, [[1], 12, 24]])).toEqual(['task 1 does not wait for task 0']);
});

test('the times of steps must add up', () => {
  expect(stepFaults(55, [0, [[0, 1, 2], 0, 50]])).toEqual(['round 1: step 1 of agent 0 takes 52, not 50']);
  expect(stepFaults(58, [0, [[0], 0, 12], [[1, 2], 11, 53]])).toEqual([
    'round 1: step 2 of agent 0 starts at 11, before 12',
  ]);
  expect(stepFaults(59, [0, [[0, 1, 2], 0, 52], [[], 52, 54]])).toEqual(['round 1: step 2 of agent 0 is empty']);
  expect(stepFaults(50, [0, [[0, 1, 2], 0, 52]])).toEqual(['the rounds take 57, not 50']);
});
