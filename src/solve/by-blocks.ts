import { Best, type Tools } from './best.ts';
import { type Block, blockModel, blocksOf } from './blocks.ts';
import { Glpk } from './glpk.ts';
import type { Model } from './model.ts';
import type { Stage } from './stages.ts';

/**
 * One way to solve a block. A stage that spans two blocks has a single lane, and its price is paid once. So a block is
 * also solved with a single lane at its `head` or `tail` (1, or else 0), where a neighbour could share it.
 */
interface Variant {
  block: Block;
  head: number;
  tail: number;
  best: Best;
}

/** Each open block gets so many steps at first, and twice as many each time after that. */
const FIRST_PASS = 50_000;
/** Each call of GLPK has a fixed cost, which a list of more blocks cannot afford. */
const MOST_GLPK_BLOCKS = 40;

/**
 * The shortest stages for like agents without caps, and a bound on their time, which holds for any agents and caps.
 * Spends up to so many steps after the first plan.
 */
export function solveByBlocks(model: Model, tools: Tools, steps: number) {
  const { budget } = tools;
  const blocks = blocksOf(model);
  const glpk = blocks.length > MOST_GLPK_BLOCKS ? new Glpk(budget) : tools.glpk;
  // A chain's stage has one lane anyway, so sharing it with the next block costs nothing, and only that is tried.
  const ways = (before?: Block, after?: Block) =>
    !before || !after || model.stagePrice === 0 ? [0] : before.chain || after.chain ? [1] : [0, 1];
  const variants = blocks.map((block, at) =>
    ways(blocks[at - 1], block).flatMap((head) =>
      ways(block, blocks[at + 1]).map((tail) => ({
        block,
        head,
        tail,
        best: new Best(blockModel(model, block, head, tail), { ...tools, glpk }),
      })),
    ),
  );
  const end = budget.spent + steps;
  for (let lastSpent = -1; ; ) {
    const found = shortest(variants, ({ plan }) => plan.time);
    const hoped = shortest(variants, ({ bound }) => bound);
    // A pass that spent nothing had no method left to try.
    if (found.time === hoped.time || budget.spent === lastSpent || budget.timedOut) {
      const log = found.path.flatMap(({ block, best }) =>
        block.chain ? [] : `A block of ${block.end - block.start} tasks: ${best.account}.`,
      );
      return { stages: joined(model, found.path), bound: hoped.time, log };
    }
    lastSpent = budget.spent;
    for (const { best } of hoped.path)
      if (best.isOpen && budget.spent < end) best.improve(Math.min(end - budget.spent, FIRST_PASS * 2 ** best.passes));
  }
}

/** One variant of each block, such that tails and heads match and their times add up to the least. */
function shortest(variants: Variant[][], timeOf: (best: Best) => number) {
  type Way = { time: number; variant?: Variant; before?: Way };
  let byTail: Way[] = [{ time: 0 }];
  for (const choices of variants) {
    const next: Way[] = [];
    for (const variant of choices) {
      const before = byTail[variant.head]!;
      const time = before.time + timeOf(variant.best) - variant.head * variant.best.model.stagePrice;
      if (time <= (next[variant.tail]?.time ?? Infinity)) next[variant.tail] = { time, variant, before };
    }
    byTail = next;
  }
  const path: Variant[] = [];
  for (let way = byTail[0]!; way.variant; way = way.before!) path.push(way.variant);
  return { time: byTail[0]!.time, path: path.reverse() };
}

/** The blocks' stages in a row. Stages of one lane that follow each other become one. */
function joined({ agents }: Model, path: Variant[]): Stage[] {
  const stages: number[][][] = [];
  for (const { block, head, best } of path) {
    const renumbered = (tasks: number[]) =>
      tasks.map((task) => task - head + block.start).filter((task) => task >= block.start && task < block.end);
    for (const stage of best.plan.stages) {
      const lanes = stage.lanes.map(renumbered).filter((tasks) => tasks.length > 0);
      if (lanes.length === 1 && stages.at(-1)?.length === 1) stages.at(-1)![0]!.push(...lanes[0]!);
      else if (lanes.length > 0) stages.push(lanes);
    }
  }
  return stages.map((lanes) => ({ lanes: agents.map((_, agent) => lanes[agent] ?? []), opensRound: true }));
}
