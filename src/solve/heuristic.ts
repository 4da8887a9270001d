import { leastSpan, urgencyBound } from './bounds.ts';
import type { Budget } from './budget.ts';
import { fill, type Preference } from './filler.ts';
import type { Model } from './model.ts';
import { sum } from './numbers.ts';
import { type Random, seededRandom } from './random.ts';
import { better, type Plan, planOf, type Stage, type Usage, unused, usageAfter } from './stages.ts';

/** The tasks that are left take longer than their bound says. The first try assumes so much longer. */
const FIRST_EXCESS = 0.15;
/** Each length that is tried for a stage is at most this much above the last. */
const LENGTH_STEP = 0.3;
/** No lengths are tried beyond so many times the best one. */
const LENGTH_REACH = 4;

/** The first stages of a plan, what they leave to do, most urgent first, and what each agent has had. */
interface Draft {
  stages: Stage[];
  left: number[];
  usage: Usage[];
}

/**
 * Builds a plan stage by stage, and always goes on with the stage whose outlook is best. Later tries keep some first
 * stages of the `best` plan so far, and let chance decide between tasks, and stages, that are about as good.
 */
export function greedyPlan(model: Model, budget: Budget, attempt = 0, best?: Plan): Plan {
  const chance = attempt < 2 ? () => 0 : seededRandom(attempt);
  const excess = best ? (best.time / leastSpan(model) - 1) * 4 ** (chance() - chance()) : FIRST_EXCESS;
  // Less than the task's own duration is taken off, so it stays ahead of all that waits for it.
  const urgency = model.chains.map((chain, task) => chain - chance() * model.least[task]!);
  const left = model.tasks.toSorted((a, b) => urgency[b]! - urgency[a]! || model.byRank(a, b));
  const draft: Draft = { stages: [], left, usage: unused(model) };
  const add = (stage: Stage) => {
    const taken = new Set(stage.lanes.flat());
    budget.count(500 + 3 * draft.left.length);
    draft.stages.push(stage);
    draft.left = draft.left.filter((task) => !taken.has(task));
    draft.usage = usageAfter(model, draft.usage, stage);
  };
  for (const stage of best?.stages.slice(0, chance() * best.stages.length) ?? []) add(stage);

  for (let plan: Plan | undefined; ; ) {
    const { next, lasts } = nextStages(model, budget, draft, 1 + excess, chance);
    for (const last of lasts) plan = better(planOf(model, [...draft.stages, last]), plan);
    if (!next) return plan!;
    add(next);
  }
}

/** Tries stages of ever greater length. `lasts` would end the plan, and `next` is the best of the others. */
function nextStages(model: Model, budget: Budget, { stages, left, usage }: Draft, pessimism: number, chance: Random) {
  const { agents, weights, least, grain, stagePrice, roundPrice } = model;
  const openings = !model.handovers || stages.length === 0 ? [true] : model.capped ? [false, true] : [false];
  const preferences: Preference[] = ['soonest'];
  if (model.pricesDiffer) preferences.push('cheapest');
  if (weights.heaviest > 0) preferences.push('lightest');
  const work = sum(left.map((task) => least[task]!));
  const reach = stagePrice + roundPrice + Math.max(...least);
  const step = LENGTH_STEP / (1 + 2 * chance());
  const lasts: Stage[] = [];
  let best: { stage: Stage; outlook: number; limit: number } | undefined;
  for (const opensRound of openings) {
    const before = usageAfter(model, usage, { lanes: [], opensRound });
    for (const preference of preferences) {
      for (let limit = least[left[0]!]!; ; limit += Math.max(1, Math.floor((limit * step) / grain)) * grain) {
        const { lanes, taken, waiting, length, cramped } = fill(model, budget, left, limit, { before, preference });
        const stage = { lanes, opensRound };
        if (taken.length === left.length) lasts.push(stage);
        else if (taken.length > 0) {
          const rest = work - sum(taken.map((task) => least[task]!));
          const span = Math.max(rest / agents.length, urgencyBound(model, waiting, model.chains));
          const time = (opensRound ? roundPrice : 0) + length + span * pessimism;
          const outlook = outlookOf(model, stage, usage, time + chance() * stagePrice, rest);
          if (!best || outlook < best.outlook) best = { stage, outlook, limit };
        }
        if (!cramped || (taken.length === left.length && preference === 'soonest')) break;
        // The first stage tries every length, since one stage may be best for the whole.
        if (best && stages.length > 0 && limit > LENGTH_REACH * (best.limit + reach)) break;
      }
    }
  }
  return { next: best?.stage, lasts };
}

/** The value that a plan is expected to end with after a stage, less what is the same after any stage. */
function outlookOf(model: Model, stage: Stage, usage: Usage[], time: number, workLeft: number): number {
  const { agents, weights, leastCost } = model;
  const extraCosts = stage.lanes.map((tasks, agent) =>
    sum(tasks.map((task) => model.tokens[task]! * agents[agent]!.pricePerToken - leastCost[task]!)),
  );
  const loads = usageAfter(model, usage, stage).map(({ load }) => load);
  const heaviest = Math.max((workLeft + sum(loads)) / agents.length, ...loads);
  // Time and cost break ties also where they have no weight.
  return (weights.time || 1e-6) * time + (weights.cost || 1e-6) * sum(extraCosts) + weights.heaviest * heaviest;
}
