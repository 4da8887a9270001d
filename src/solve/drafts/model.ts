import { gcd } from '../numbers.ts';
import type { Problem } from '../problem.ts';
import { mapDurations, type Workforce, workforceOf } from '../workforce.ts';

/** Every task of `after` waits for every task of `before`. Two parallel runs so cost their sum, not their product. */
export interface Gate {
  before: readonly number[];
  after: number[];
}

/** A problem, or a block of one, with everything that the work on drafts derives from it once. */
export interface Model extends Workforce {
  /** Plain rounds: no lane waits for another, and steps cost nothing. */
  plain: boolean;
  stepCost: number;
  /** Every step starts and ends at a multiple of this. */
  grain: number;
  gates: Gate[];
  /** The gate that each task waits at. */
  gateOf: number[];
  /** The gates that wait for each task. */
  opens: number[][];
  /** The longest chain before each task and after it, the task itself aside. */
  chainBefore: number[];
  chainAfter: number[];
}

export function buildModel(source: Problem): Model {
  const workforce = workforceOf(source);
  const { least, size } = workforce;
  const gates: Gate[] = [];
  const opens: number[][] = least.map(() => []);
  const known = new Map<readonly number[] | string, number>();
  const gateOf = source.predecessors.map((before, task) => {
    let gate = known.get(before) ?? known.get(before.join());
    if (gate === undefined) {
      gate = gates.push({ before, after: [] }) - 1;
      known.set(before.join(), gate);
      for (const other of before) opens[other]!.push(gate);
    }
    known.set(before, gate);
    gates[gate]!.after.push(task);
    return gate;
  });

  const above: number[] = [];
  const chainBefore: number[] = [];
  for (const gate of gateOf) {
    above[gate] ??= gates[gate]!.before.reduce((most, other) => Math.max(most, chainBefore[other]! + least[other]!), 0);
    chainBefore.push(above[gate]);
  }
  const below = gates.map(() => 0);
  const chainAfter = least.map(() => 0);
  for (let task = size - 1; task >= 0; task--) {
    chainAfter[task] = opens[task]!.reduce((most, gate) => Math.max(most, below[gate]!), 0);
    below[gateOf[task]!] = Math.max(below[gateOf[task]!]!, least[task]! + chainAfter[task]!);
  }
  const stepCost = source.handovers?.cost ?? 0;
  const grain = gcd(workforce.laneGrain, stepCost);
  return { ...workforce, plain: !source.handovers, stepCost, grain, gates, gateOf, opens, chainBefore, chainAfter };
}

export function predecessorsOf({ gates, gateOf }: Model, task: number): readonly number[] {
  return gates[gateOf[task]!]!.before;
}

export function successorsOf({ gates, opens }: Model, task: number): number[] {
  return opens[task]!.flatMap((gate) => gates[gate]!.after);
}

/** The same problem with every edge turned round and task t renamed size - 1 - t. Its plans are ours, backwards. */
export function mirrorModel(model: Model): Model {
  const { source, size } = model;
  const successors = model.least.map((_, task) => successorsOf(model, task).map((other) => size - 1 - other));
  return buildModel({
    ...source,
    predecessors: successors.map((tasks) => tasks.sort((a, b) => a - b)).reverse(),
    tokens: source.tokens.toReversed(),
    agents: mapDurations(source.agents, (durations) => durations.toReversed()),
  });
}
