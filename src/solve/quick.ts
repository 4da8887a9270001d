import { quickHandovers } from './handovers/solve.ts';
import type { Problem, Solution } from './problem.ts';
import { quickRounds } from './rounds/quick.ts';

/** A good plan for "what if" figures, from a short search: no GLPK, no clock, and only a rough bound. */
export function quickSolve(problem: Problem): Solution {
  if (problem.predecessors.length === 0) return { rounds: [], time: 0, lowerBound: 0, log: [], warnings: [] };
  return { ...(problem.handovers ? quickHandovers : quickRounds)(problem), warnings: [] };
}

export function quickTime(problem: Problem): number {
  return quickSolve(problem).time;
}
