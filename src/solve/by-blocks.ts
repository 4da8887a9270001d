import { type Block, blockModel, blocksOf } from './blocks.ts';
import { countingBound } from './bounds.ts';
import type { Budget } from './budget.ts';
import { type Glpk, MARGIN } from './glpk.ts';
import { beamPlan } from './heuristic.ts';
import type { Model } from './model.ts';
import { roundUp } from './numbers.ts';
import type { SolveOptions } from './problem.ts';
import { exactStages } from './program.ts';
import { MOST_SEARCHED, Search } from './search.ts';
import { better, type Plan, planOf, type Stage } from './stages.ts';

export interface Tools extends Pick<SolveOptions, 'without'> {
  budget: Budget;
  glpk: Glpk;
}

const FIRST_PASS = 50_000;
/** Each call of GLPK has a fixed cost, which a list of more blocks cannot afford. */
const MOST_GLPK_BLOCKS = 40;

/**
 * One way to solve a block. A stage that spans two blocks has a single lane, and its price is paid once. So a block is
 * also solved with a single lane at its `head` or `tail` (1, or else 0), where a neighbour could share it.
 */
class Variant {
  readonly model: Model;
  plan: Plan;
  bound: number;
  planBy = 'the heuristic';
  boundBy = 'counting';
  private search: Search | undefined;
  private passes = 0;
  private attempts = 0;

  constructor(
    whole: Model,
    readonly block: Block,
    readonly head: number,
    readonly tail: number,
    private readonly tools: Tools,
  ) {
    this.model = blockModel(whole, block, head, tail);
    this.bound = countingBound(this.model);
    this.plan = beamPlan(this.model, tools.budget, this.attempts++);
    if (this.isOpen) this.tryAgain();
  }

  get isOpen(): boolean {
    return this.bound < this.plan.time;
  }

  /** Works on plan and bound, for twice as long as the last time, and at most until the budget reaches `lastStep`. */
  improve(lastStep: number, withGlpk: boolean): void {
    const { model } = this;
    const { budget, glpk, without } = this.tools;
    const steps = Math.min(lastStep - budget.spent, FIRST_PASS * 2 ** this.passes);
    if (this.passes++ === 0 && withGlpk) {
      const exact = exactStages(glpk, model, this.plan, this.bound);
      if (exact) this.learn('GLPK', exact.stages, roundUp(exact.value * (1 - MARGIN), model.grain));
    }
    if (this.isOpen && model.tasks.length <= MOST_SEARCHED && without !== 'search') {
      this.search ??= new Search(model, budget);
      const { best, bound } = this.search.run(steps, this.plan.time);
      this.learn('the search', best?.stages, bound);
    }
    const end = Math.min(lastStep, budget.spent + steps / 2);
    while (this.isOpen && budget.spent < end && !budget.timedOut) {
      if (without === 'beam') budget.count(steps);
      else this.tryAgain();
    }
  }

  private tryAgain(): void {
    this.learn('the heuristic', beamPlan(this.model, this.tools.budget, this.attempts++, this.plan).stages);
  }

  private learn(method: string, stages: Stage[] | undefined, bound = 0): void {
    const plan = better(this.plan, stages && planOf(this.model, stages));
    if (plan.time < this.plan.time) this.planBy = method;
    if (bound > this.bound) [this.bound, this.boundBy] = [bound, method];
    this.plan = plan;
  }
}

/**
 * The shortest stages for like agents without caps, and a bound on their time, which holds for any agents and caps.
 * Spends up to so many steps after the first plan.
 */
export function solveByBlocks(
  model: Model,
  tools: Tools,
  steps: number,
  onPass?: (time: number, bound: number) => void,
) {
  const blocks = blocksOf(model);
  // A chain's stage has one lane anyway, so sharing it with the next block costs nothing, and only that is tried.
  const ways = (before?: Block, after?: Block) =>
    !before || !after || model.stagePrice === 0 ? [0] : before.chain || after.chain ? [1] : [0, 1];
  const variants = blocks.map((block, at) =>
    ways(blocks[at - 1], block).flatMap((head) =>
      ways(block, blocks[at + 1]).map((tail) => new Variant(model, block, head, tail, tools)),
    ),
  );
  const { budget } = tools;
  const end = budget.spent + steps;
  for (;;) {
    const best = shortest(variants, ({ plan }) => plan.time);
    const hoped = shortest(variants, ({ bound }) => bound);
    onPass?.(best.time, hoped.time);
    if (best.time === hoped.time || budget.spent >= end || budget.timedOut)
      return { stages: joined(model, best.path), bound: hoped.time, log: best.path.flatMap(describe) };
    for (const variant of hoped.path)
      if (variant.isOpen && budget.spent < end && !budget.timedOut)
        variant.improve(end, blocks.length <= MOST_GLPK_BLOCKS);
  }
}

/** One variant of each block, such that tails and heads match and their times add up to the least. */
function shortest(variants: Variant[][], timeOf: (variant: Variant) => number) {
  type Way = { time: number; variant?: Variant; before?: Way };
  let byTail: Way[] = [{ time: 0 }];
  for (const choices of variants) {
    const next: Way[] = [];
    for (const variant of choices) {
      const before = byTail[variant.head]!;
      const time = before.time + timeOf(variant) - variant.head * variant.model.stagePrice;
      if (time <= (next[variant.tail]?.time ?? Infinity)) next[variant.tail] = { time, variant, before };
    }
    byTail = next;
  }
  const path: Variant[] = [];
  for (let way = byTail[0]!; way.variant; way = way.before!) path.push(way.variant);
  return { time: byTail[0]!.time, path: path.reverse() };
}

/** The blocks' stages in a row. Stages of one lane that follow each other become one. */
function joined({ workers }: Model, path: Variant[]): Stage[] {
  const stages: number[][][] = [];
  for (const { block, head, plan } of path) {
    const renumbered = (tasks: number[]) =>
      tasks.map((task) => task - head + block.start).filter((task) => task >= block.start && task < block.end);
    for (const stage of plan.stages) {
      const lanes = stage.lanes.map(renumbered).filter((tasks) => tasks.length > 0);
      if (lanes.length === 1 && stages.at(-1)?.length === 1) stages.at(-1)![0]!.push(...lanes[0]!);
      else if (lanes.length > 0) stages.push(lanes);
    }
  }
  return stages.map((lanes) => ({ lanes: workers.map((_, agent) => lanes[agent] ?? []), opensRound: true }));
}

function describe({ block, plan, bound, planBy, boundBy }: Variant): string[] {
  if (block.chain) return [];
  const size = block.end - block.start;
  return [`A block of ${size} tasks: ${plan.time} by ${planBy}, bound ${bound} by ${boundBy}.`];
}
