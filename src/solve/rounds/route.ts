import { isBetter, sum } from '../numbers.ts';
import type { Lane } from '../problem.ts';
import { type Block, planWithoutJoints, type Variant } from './blocks.ts';
import type { Model } from './model.ts';
import { addScores, type Plan, type Score, scoreRounds } from './score.ts';
import type { Subproblem } from './subproblem.ts';

/** One variant of each block, such that neighbours agree on the joint between them. */
export interface Route {
  variants: Variant[];
  score: Score;
}

/**
 * The route that is best when each variant scores as given. Two joints that meet save an overhead and a launch; with
 * `valueOnly` the later levels of the scores are the caller's own, and are left alone.
 */
export function bestRoute(blocks: Block[], scoreOf: (subproblem: Subproblem) => Score, valueOnly = false): Route {
  interface Label {
    score: Score;
    last?: { variant: Variant; before: Label };
  }
  /** By whether the blocks so far end in a joint. */
  let labels: (Label | undefined)[] = [{ score: [0, 0, 0, 0] }];
  for (const block of blocks) {
    const next: typeof labels = [];
    for (const variant of block.variants) {
      const before = labels[variant.head]!;
      const { overhead, goal } = variant.subproblem.model;
      let score = addScores(before.score, scoreOf(variant.subproblem));
      const saving: Score = valueOnly ? [-overhead, 0, 0, 0] : [-overhead, goal.cheapest ? 0 : -overhead, -1, 0];
      if (variant.head) score = addScores(score, saving);
      const rival = next[variant.tail];
      if (!rival || isBetter(score, rival.score)) next[variant.tail] = { score, last: { variant, before } };
    }
    labels = next;
  }
  const variants: Variant[] = [];
  for (let step = labels[0]!.last; step; step = step.before.last) variants.push(step.variant);
  return { variants: variants.reverse(), score: labels[0]!.score };
}

/** Strings the blocks' best plans together. Lone lanes that meet at a cut become one, where skills and caps allow. */
export function joinedPlan(model: Model, blocks: Block[]): Plan {
  const plan: Plan = [];
  bestRoute(blocks, ({ best }) => best.score).variants.forEach((variant, index) => {
    const [first, ...others] = planWithoutJoints(variant, blocks[index]!.start);
    const fused = plan.at(-1)?.length === 1 && first!.length === 1 && fuse(model, plan.at(-1)![0]!, first![0]!);
    if (fused) plan.pop();
    plan.push(fused ? [fused] : first!, ...others);
  });
  return plan;
}

function fuse(model: Model, first: Lane, second: Lane): Lane | undefined {
  const tasks = first.tasks.concat(second.tasks);
  if (model.uniform && !model.capped) return { agent: 0, tasks };
  const tokens = sum(tasks.map((task) => model.tokens[task]!));
  let best: Lane | undefined;
  let bestScore = scoreRounds(model, [[first], [second]]);
  model.workers.forEach((worker, agent) => {
    if (worker.kind !== agent || tasks.length > worker.maxTasks || tokens > worker.maxTokens) return;
    if (tasks.some((task) => worker.durations[task] === Infinity)) return;
    const score = scoreRounds(model, [[{ agent, tasks }]]);
    if (isBetter(score, bestScore)) [best, bestScore] = [{ agent, tasks }, score];
  });
  return best;
}
