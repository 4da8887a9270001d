import { fewest, leastSpan, valueBound } from './bounds.ts';
import type { Glpk, Row } from './glpk.ts';
import type { Model } from './model.ts';
import type { Plan, Stage } from './stages.ts';

/** GLPK's branching cannot be counted in steps, so it gets only programs with at most so many ways to place the tasks. */
const MOST_WAYS = 50_000;
/** A larger relaxation takes GLPK seconds. */
const MOST_COLUMNS = 3000;

/**
 * The best stages and their value, by an integer program. With hand-overs the caps are only kept over all rounds
 * together, so the stages may still have to be cut to fit. A program that is too large is relaxed, and gives only a
 * bound: edges are forgotten, tasks are shared out in fractions, and a single stage, used many times, stands for all.
 */
export function solveProgram(glpk: Glpk, model: Model, toBeat: Plan, timeBound: number) {
  const { tasks, agents, weights, stagePrice, roundPrice } = model;
  const most = mostStages(model, toBeat);
  const isExact = (most * agents.length) ** tasks.length <= MOST_WAYS;
  // For like agents, counting gives all that the relaxation would.
  if (!isExact && (model.alike || tasks.length * agents.length > MOST_COLUMNS)) return undefined;

  const costs: number[] = [];
  const integers: number[] = [];
  const rows: Row[] = [];
  const column = (cost = 0) => costs.push(cost) - 1;
  const whole = (cost = 0) => integers[integers.push(column(cost)) - 1]!;
  const atLeast = (value: number, ...terms: Row['terms']) => rows.push({ terms, relation: '>=', value });
  const [time, heaviest, rounds] = [column(weights.time), column(weights.heaviest), whole()];
  const stages = Array.from({ length: isExact ? most : 1 }, () => ({ used: whole(), length: column() }));
  /** Each is 1 if the agent does the task in the stage. */
  const choices = tasks.flatMap((task) =>
    stages.flatMap((_, stage) =>
      agents.flatMap(({ durations, pricePerToken }, agent) => {
        const [duration, tokens] = [durations[task]!, model.tokens[task]!];
        if (duration === Infinity) return [];
        return { task, stage, agent, duration, tokens, column: whole(weights.cost * tokens * pricePerToken) };
      }),
    ),
  );
  type Choice = (typeof choices)[number];
  const total = (some: Choice[], amount: (choice: Choice) => number) =>
    some.map((choice): Row['terms'][number] => [choice.column, amount(choice)]);
  const keepCaps = (some: Choice[], agent: number, launches: number) => {
    const { maxTasks, maxTokens } = agents[agent]!;
    if (maxTasks < Infinity) atLeast(0, [launches, maxTasks], ...total(some, () => -1));
    if (maxTokens < Infinity) atLeast(0, [launches, maxTokens], ...total(some, ({ tokens }) => -tokens));
  };

  const parts = stages.flatMap(({ used, length }): Row['terms'] => [
    [used, -stagePrice],
    [length, -1],
  ]);
  atLeast(0, [time, 1], [rounds, -roundPrice], ...parts);
  atLeast(timeBound, [time, 1]);
  const forced = fewest(model);
  atLeast(forced.rounds, [rounds, 1]);
  atLeast(forced.stages, ...stages.map(({ used }): Row['terms'][number] => [used, 1]));
  stages.forEach(({ used }, stage) => {
    if (isExact) atLeast(-1, [used, -1]);
    if (stage > 0) atLeast(0, [stages[stage - 1]!.used, 1], [used, -1]);
  });
  for (const task of tasks) {
    const own = choices.filter((choice) => choice.task === task);
    rows.push({ terms: total(own, () => 1), relation: '=', value: 1 });
    for (const { stage, agent, column } of isExact ? own : []) {
      atLeast(0, [stages[stage]!.used, 1], [column, -1]);
      // If the task is in an earlier stage or in this lane, so is each of its needs.
      const inTime = choices.filter((other) => other.stage < stage || (other.stage === stage && other.agent === agent));
      for (const need of model.predecessors[task]!) {
        const both = inTime.filter((other) => other.task === task || other.task === need);
        atLeast(0, ...total(both, (other) => (other.task === need ? 1 : -1)));
      }
    }
  }
  for (const agent of agents.keys()) {
    const own = choices.filter((choice) => choice.agent === agent);
    atLeast(0, [heaviest, 1], ...total(own, ({ duration }) => -duration));
    if (model.handovers) keepCaps(own, agent, rounds);
    stages.forEach(({ used, length }, stage) => {
      const lane = own.filter((choice) => choice.stage === stage);
      atLeast(0, [length, 1], ...total(lane, ({ duration }) => -duration));
      keepCaps(lane, agent, used);
    });
  }

  const solution = glpk.minimise({ costs, rows, integers: isExact ? integers : undefined });
  if (!solution || !isExact) return solution && { value: solution.value };
  const found = stages.map((): Stage => ({ lanes: agents.map(() => []), opensRound: true }));
  for (const { task, stage, agent, column } of choices)
    if (solution.columns[column]! > 0.5) found[stage]!.lanes[agent]!.push(task);
  return { value: solution.value, stages: found.filter(({ lanes }) => lanes.flat().length > 0) };
}

/** A plan with more stages would pay more for them than it can save. */
function mostStages(model: Model, { value, stages }: Plan): number {
  const { tasks, weights, stagePrice, roundPrice } = model;
  const price = weights.time * stagePrice;
  const affordable = price > 0 ? (value - valueBound(model, leastSpan(model) + roundPrice)) / price : Infinity;
  return Math.min(tasks.length, Math.max(stages.length, Math.floor(affordable + 1e-6)));
}
