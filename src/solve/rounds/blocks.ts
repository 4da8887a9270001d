import type { Budget } from '../budget.ts';
import type { Problem } from '../problem.ts';
import { mapDurations } from '../workforce.ts';
import { type Span, spansOf } from './cuts.ts';
import { buildModel, type Model } from './model.ts';
import type { Plan } from './score.ts';
import { Subproblem } from './subproblem.ts';

/**
 * A round that spans a cut has one lane. A joint stands for that lane: a task of no length that comes before, or after,
 * all of a block's tasks. A block has one variant for each choice of joints that is worth considering.
 */
export interface Variant {
  /** 1 where there is a joint, else 0. */
  head: number;
  tail: number;
  subproblem: Subproblem;
}

export interface Block extends Span {
  variants: Variant[];
}

/** The blocks between cuts. Blocks of the same shape share their variants, and so the work done on them. */
export function blocksOf(model: Model, budget: Budget): Block[] {
  const spans = spansOf(model);
  // A chain's rounds have one lane anyway, so a joint beside it never hurts.
  const joints = (before?: Span, after?: Span) =>
    !before || !after ? [0] : before.serial || after.serial ? [1] : [0, 1];
  const kinds = model.workers.filter((worker, index) => worker.kind === index);
  const shapes = new Map<string, Variant[]>();
  return spans.map((span, index) => {
    const { start, end } = span;
    const heads = joints(spans[index - 1], span);
    const tails = joints(span, spans[index + 1]);
    const edges = model.predecessors
      .slice(start, end)
      .map((list) => list.filter((t) => t >= start).map((t) => t - start));
    const durations = kinds.map((kind) => kind.durations.slice(start, end));
    const shape = JSON.stringify([heads, tails, edges, durations, model.tokens.slice(start, end)]);
    const variants =
      shapes.get(shape) ??
      heads.flatMap((head) =>
        tails.map((tail) => {
          const problem = variantProblem(model, span, edges, head, tail);
          return { head, tail, subproblem: new Subproblem(buildModel(problem), budget) };
        }),
      );
    shapes.set(shape, variants);
    shareFindings(variants);
    return { ...span, variants };
  });
}

/** Blocks are always solved for time. An objective that trades time away starts from their plans and their bound. */
function variantProblem(model: Model, { start, end }: Span, edges: number[][], head: number, tail: number): Problem {
  const { source } = model;
  const withJoints = <T>(values: readonly T[]) => [
    ...(head ? [0] : []),
    ...values.slice(start, end),
    ...(tail ? [0] : []),
  ];
  const predecessors = edges.map((list) => (!head ? list : list.length === 0 ? [0] : list.map((task) => task + 1)));
  if (head) predecessors.unshift([]);
  if (tail) {
    const isLast = (task: number) => (model.successors[start + task]![0] ?? end) >= end;
    predecessors.push(edges.flatMap((_, task) => (isLast(task) ? [task + head] : [])));
  }
  return {
    predecessors,
    tokens: withJoints(source.tokens),
    agents: mapDurations(source.agents, withJoints),
    roundOverhead: source.roundOverhead,
    objective: model.goal.cheapest ? source.objective : { kind: 'lexicographic' },
  };
}

/** A variant's best plan without its joints, with the block's first task numbered `start`. */
export function planWithoutJoints({ head, tail, subproblem }: Variant, start: number): Plan {
  const end = subproblem.model.size - tail;
  return subproblem.best.plan
    .map((lanes) =>
      lanes
        .map(({ agent, tasks }) => ({
          agent,
          tasks: tasks.filter((task) => task >= head && task < end).map((task) => task - head + start),
        }))
        .filter((lane) => lane.tasks.length > 0),
    )
    .filter((lanes) => lanes.length > 0);
}

/** A plan or a bound for one variant gives one for each other: a joint costs between nothing and one overhead. */
export function shareFindings(variants: Variant[]): void {
  for (const from of variants) {
    for (const to of variants) {
      if (from === to) continue;
      const { model } = to.subproblem;
      const dropped = Math.max(0, from.head - to.head) + Math.max(0, from.tail - to.tail);
      to.subproblem.raiseBound(from.subproblem.bound - dropped * model.overhead);
      const plan = planWithoutJoints(from, to.head);
      if (to.head && plan[0]!.length > 1) plan.unshift([{ agent: 0, tasks: [] }]);
      if (to.tail && plan.at(-1)!.length > 1) plan.push([{ agent: 0, tasks: [] }]);
      if (to.head) plan[0]![0]!.tasks.unshift(0);
      if (to.tail) plan.at(-1)![0]!.tasks.push(model.size - 1);
      to.subproblem.offer(plan);
    }
  }
}
