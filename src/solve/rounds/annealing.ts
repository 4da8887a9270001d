import type { Budget } from '../budget.ts';
import { type Aim, anneal, type Run } from '../drafts/anneal.ts';
import { emptyDraft, ROUND } from '../drafts/draft.ts';
import { buildModel, type Model as DraftModel } from '../drafts/model.ts';
import { tieAim, tieRun } from '../drafts/ties.ts';
import { Timeline } from '../drafts/timeline.ts';
import { type Random, seededRandom } from '../random.ts';
import type { Model } from './model.ts';
import { type Plan, type ScoredPlan, scored } from './score.ts';

/** Anneals a plan of plain rounds as a draft. */
export function annealPlan(
  model: Model,
  plan: Plan,
  aim: (model: DraftModel) => Aim,
  run: Run,
  random: Random,
  budget: Budget,
): ScoredPlan {
  const own = buildModel(model.source);
  const draft = emptyDraft(model.size);
  let placed = 0;
  for (const lanes of plan) {
    // Lanes take turns, so that tasks that run at about the same time are near each other in the order.
    const turns = lanes.flatMap(({ agent, tasks }) =>
      tasks.toSorted((a, b) => a - b).map((task, turn) => ({ agent, task, turn })),
    );
    for (const { agent, task } of turns.sort((a, b) => a.turn - b.turn)) {
      draft.order[placed++] = task;
      draft.agent[task] = agent;
    }
    draft.ends[draft.order[placed - 1]!] = ROUND;
  }
  const best = anneal(own, draft, aim(own), run, random, budget);
  const rounds = new Timeline(own).play(best).rounds(model.least.keys());
  return scored(
    model,
    rounds.map((lanes) => lanes.map(({ agent, tasks }) => ({ agent, tasks }))),
  );
}

/** A plan that is no worse in value, cost and launches, with low ranks as early as a short run can get them. */
export function polished(model: Model, start: ScoredPlan, budget: Budget): ScoredPlan {
  if (model.uniform && start.plan.length === 1) return start;
  return annealPlan(model, start.plan, tieAim, tieRun(model, budget), seededRandom(2), budget);
}
