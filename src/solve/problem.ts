/** One possible lane of a round. Identical workers are identical agents. */
export interface Agent {
  /** Whole time units that each task takes this agent; Infinity where it cannot take the task. */
  durations: readonly number[];
  /** Most tasks in one launch; Infinity for no cap. */
  maxTasks: number;
  /** Most tokens in one launch; Infinity for no cap. */
  maxTokens: number;
  /** 0 where cost does not count, not even to break ties. */
  pricePerToken: number;
}

/** A plan's value is the weighted sum of its time, its cost and the heaviest load of one agent over all rounds. */
export type Weights = { time: number; cost: number; heaviest: number };
export const TIME_ALONE: Weights = { time: 1, cost: 0, heaviest: 0 };

/** Tasks are numbered from 0 in a topological order. Every task fits at least one agent by itself. */
export interface Problem {
  /** The direct predecessors of each task, transitively reduced. Each is smaller than the task. */
  predecessors: readonly (readonly number[])[];
  /** Whole tokens per task. A plan's cost is Σ tokens × the price of the agent that runs the task. */
  tokens: readonly number[];
  agents: readonly Agent[];
  roundOverhead: number;
  weights: Weights;
  /** With this, a round has many stages, each at this cost. Without it, a round is one stage. */
  handovers?: { cost: number };
  /** For each task, its phase and priority as one number. Among equally fast plans, the lower go first. */
  ranks?: readonly number[];
}

/** A lane's part of one stage. It begins when the stage before has ended. */
export interface Step {
  tasks: number[];
  /** From the start of the round's work. `end` is `start` plus the hand-over cost plus the tasks' durations. */
  start: number;
  end: number;
}

export interface Lane {
  /** Index into `Problem.agents`. Of identical agents, a round uses the first ones, unless `weighted` spreads the load. */
  agent: number;
  /** In the order in which they run. */
  tasks: number[];
  /** With hand-overs: `tasks`, cut into steps. */
  steps?: Step[];
}

export interface SolveOptions {
  /** Seconds. Buys search steps in proportion and is a hard stop on the clock. Without it the default budget holds. */
  timeLimit?: number;
  /** Search steps to spend, in place of the default or of what `timeLimit` buys. */
  steps?: number;
  /** Leaves one method out, to measure what it adds. */
  without?: 'glpk' | 'search' | 'tries';
}

export interface Solution {
  rounds: Lane[][];
  /** Σ over rounds of the longest lane, or the last step's end, plus the round overhead. */
  time: number;
  /** No plan, with any number of stages, takes less time. */
  lowerBound: number;
  /**
   * For objectives that may trade time away (`weighted`, and `cost_aware` with a weight): the plan's value and a
   * proven bound on it. They are equal, to the bit, exactly when the plan is proved best.
   */
  objective?: { value: number; lowerBound: number };
  /** What was solved and proved, and by which method, one line each, for `--verbose`. */
  log: string[];
  /** The solver failed, or the clock fired. The plan is valid all the same. */
  warnings: { code: string; message: string }[];
}
