import type { Budget } from './budget.ts';
import { Layout, planOf } from './layout.ts';
import { type Model, sum } from './model.ts';
import { Moves } from './moves.ts';
import type { Random } from './random.ts';
import { isBetter, type ScoredPlan, scored, TOLERANCE } from './score.ts';

export interface Annealing {
  steps: number;
  /** The starting temperature, in typical tasks. */
  heat: number;
  /** How hard the walk is pulled towards winning ties: what one launch weighs, in typical tasks. */
  tieWeight: number;
  /** Stop at a plan of this value. */
  enough: number;
}

const FINAL_HEAT = 0.01;

/** Simulated annealing from a plan. Returns the best plan that it met, which may be the one it was given. */
export function anneal(model: Model, start: ScoredPlan, run: Annealing, random: Random, budget: Budget): ScoredPlan {
  const { goal, size } = model;
  const cheapestPrice = Math.min(...model.workers.map((worker) => worker.pricePerToken));
  const priceSpread = Math.max(...model.workers.map((worker) => worker.pricePerToken)) - cheapestPrice;
  const typicalCost = (priceSpread * sum(model.tokens)) / size;
  const typical = ((goal.time + goal.heaviest) * sum(model.least)) / size + goal.cost * typicalCost;
  const costWeight = goal.cheapest && typicalCost > 0 ? (2 * run.tieWeight * typical) / typicalCost : 0;
  const launchWeight = run.tieWeight * typical * (costWeight > 0 || goal.traded ? 0.05 : 1);
  const energyOf = (layout: Layout) =>
    layout.valueAt(layout.softTime) + launchWeight * layout.launches + costWeight * layout.cost;

  const begin = budget.spent;
  let best = start;
  let current = start.plan;
  while (budget.spent < begin + run.steps && !budget.timedOut && best.score[0] > run.enough + TOLERANCE) {
    // Each stage lays the plan out afresh, which restores the empty rounds between the others.
    const layout = new Layout(model, current);
    const moves = new Moves(model, layout, random);
    const layoutSteps = 300 + 20 * size + layout.members.length;
    const stageSteps = Math.min(Math.max(8 * layoutSteps, run.steps / 200), begin + run.steps - budget.spent);
    const snapshot = new Snapshot(layout);
    let bestScore = best.score;
    let energy = energyOf(layout);
    while (moves.steps < stageSteps) {
      if (!moves.change()) continue;
      const cooled = 1 - (budget.spent - begin + moves.steps) / run.steps;
      const temperature = typical * (FINAL_HEAT + run.heat * cooled * cooled);
      const next = energyOf(layout);
      if (next > energy && next - energy > temperature * exponential(random)) {
        moves.undo();
        continue;
      }
      energy = next;
      snapshot.note(moves);
      if (layout.valueAt(layout.time) <= bestScore[0] + TOLERANCE && isBetter(layout.score(), bestScore)) {
        bestScore = layout.score();
        snapshot.save();
      }
    }
    budget.count(layoutSteps + moves.steps);
    if (bestScore !== best.score) best = scored(model, planOf(snapshot.roundOf, snapshot.agentOf));
    current = planOf(layout.roundOf, layout.agentOf);
  }
  return best;
}

/** Close to an exponential variate, from arithmetic alone: `Math.log` may differ in its last bit between machines. */
function exponential(random: Random): number {
  return 8 / Math.sqrt(Math.sqrt(Math.sqrt(random() + 1e-9))) - 8;
}

/** A copy of a layout's best moment, kept up at a cost in proportion to what moved. */
class Snapshot {
  readonly roundOf: Int32Array;
  readonly agentOf: Int32Array;
  private readonly moved: number[] = [];
  private readonly isMoved: Uint8Array;

  constructor(private readonly layout: Layout) {
    this.roundOf = layout.roundOf.slice();
    this.agentOf = layout.agentOf.slice();
    this.isMoved = new Uint8Array(this.roundOf.length);
  }

  note({ trail, trailLength }: Moves): void {
    for (let at = 0; at < trailLength; at += 3) {
      if (!this.isMoved[trail[at]!]) this.moved.push(trail[at]!);
      this.isMoved[trail[at]!] = 1;
    }
  }

  save(): void {
    for (const task of this.moved.splice(0)) {
      this.roundOf[task] = this.layout.roundOf[task]!;
      this.agentOf[task] = this.layout.agentOf[task]!;
      this.isMoved[task] = 0;
    }
  }
}
