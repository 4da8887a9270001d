import type { GLPK } from 'glpk.js/node';
import { afterEach, expect, test, vi } from 'vitest';
import { workerProblem } from '../../bench/graphs.ts';
import { Budget } from '../../src/solve/budget.ts';
import { glpkVersion } from '../../src/solve/glpk.ts';
import type { SolveOptions } from '../../src/solve/problem.ts';
import { planFaults } from './faults.ts';

const sabotage = vi.hoisted(() => ({ alter: undefined as ((real: GLPK) => GLPK) | undefined }));
vi.mock('glpk.js/node', async (original) => {
  const { default: load } = await original<typeof import('glpk.js/node')>();
  return { default: () => load().then((real) => sabotage.alter?.(real) ?? real) };
});
afterEach(() => {
  sabotage.alter = undefined;
  vi.restoreAllMocks();
});

const problem = workerProblem({ efforts: [15, 35, 20, 35, 15], predecessors: [[], [], [0], [0, 1], [1]] });

/** The solver keeps a sound GLPK, so each solve gets the modules afresh. */
async function solveAfresh(options?: SolveOptions) {
  vi.resetModules();
  const { solve } = await import('../../src/solve/solve.ts');
  return solve(problem, options);
}

function crash(): never {
  throw new Error('out of memory');
}

function answering(change: object): (real: GLPK) => GLPK {
  return (real) => ({
    ...real,
    solve(...parameters) {
      const answer = real.solve(...parameters);
      return { ...answer, result: { ...answer.result, ...change } };
    },
  });
}

test('the health check gives the version', async () => {
  expect(await glpkVersion()).toBe('5.0');
});

test('the health check rejects a wrong answer', async () => {
  sabotage.alter = answering({ z: 0 });
  await expect(glpkVersion()).rejects.toThrow('GLPK gave a wrong answer to a trivial model.');
});

test.each([
  ['does not load', crash, 'out of memory'],
  ['throws', (real: GLPK) => ({ ...real, solve: crash }), 'out of memory'],
  ['finds nothing', answering({ status: 1 }), 'it ended with status 1'],
])('when GLPK %s, the search still plans and proves', async (_, alter, reason) => {
  const { time } = await solveAfresh();
  sabotage.alter = alter;
  const solution = await solveAfresh();
  expect(planFaults(problem, solution)).toEqual([]);
  expect(solution).toMatchObject({ time, lowerBound: time });
  expect(solution.log.join('\n')).not.toContain('GLPK');
  const message = `GLPK failed (${reason}). The search went on without it; the plan and its bound are valid.`;
  expect(solution.warnings).toEqual([{ code: 'solver-failed', message }]);
});

test('the time limit holds when GLPK never returns', async () => {
  sabotage.alter = (real) => ({
    ...real,
    solve() {
      for (;;);
    },
  });
  const solution = await solveAfresh({ timeLimit: 0.5 });
  expect(planFaults(problem, solution)).toEqual([]);
  expect(solution.warnings.map(({ code }) => code)).toEqual(['time-limit']);
});

test('GLPK prints nothing, even about a model that it rejects', async () => {
  vi.resetModules();
  const { Glpk } = await import('../../src/solve/glpk.ts');
  const printers = [vi.spyOn(console, 'log'), vi.spyOn(console, 'error')];
  const glpk = await Glpk.load(new Budget(Infinity));
  const sameColumnTwice = [1, 2].map((coefficient): [number, number] => [0, coefficient]);
  expect(glpk.minimise({ costs: [1], rows: [{ terms: sameColumnTwice, relation: '=', value: 1 }] })).toBeUndefined();
  expect(glpk.failure).toBeDefined();
  for (const printer of printers) expect(printer).not.toHaveBeenCalled();
  expect([console.log, console.error]).toEqual(printers);
});
