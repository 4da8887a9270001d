import type { Budget } from '../budget.ts';
import { valueAim } from '../drafts/anneal.ts';
import { isBetter, TOLERANCE } from '../numbers.ts';
import { seededRandom } from '../random.ts';
import { annealPlan } from './annealing.ts';
import { beamPlan, leastBeamSteps } from './beam.ts';
import { Filler } from './filler.ts';
import { greedyPlan } from './greedy.ts';
import { type Model, mirrorModel } from './model.ts';
import { mirrorPlan, type Plan, type ScoredPlan, scored } from './score.ts';
import { repack } from './tidy.ts';
import { replanWindows } from './windows.ts';

/** A beam over more tasks than this runs only if the steps allow; otherwise it runs over windows. */
const ALWAYS_BEAM_SIZE = 120;
/** The largest that the steps allow is used. */
const WINDOW_SIZES = [60, 100, 150, 200];
/** With fewer steps per task than this, annealing only undoes a plan. */
const LEAST_ANNEALING = 800;

/** The search for good plans, which proves nothing: greedy and beam search from both ends, annealing and repacking. */
export class Heuristics {
  private readonly random = seededRandom(1);
  private readonly fillers: Filler[] = [];
  private mirrored: Model | undefined;

  constructor(
    private readonly model: Model,
    private readonly budget: Budget,
  ) {}

  get mirror(): Model {
    this.mirrored ??= mirrorModel(this.model);
    return this.mirrored;
  }

  /** A first plan in near-linear time. The work stops at a plan whose value is `enough`. */
  start(enough: number): ScoredPlan {
    const forwards = this.build(0, greedyPlan);
    if (forwards.score[0] <= enough + TOLERANCE || this.budget.timedOut) return forwards;
    const backwards = this.build(1, greedyPlan);
    return this.repacked(better(forwards, backwards));
  }

  /** Spends about this many steps on beating `start`. The work stops at a plan whose value is `enough`. */
  improve(start: ScoredPlan, steps: number, enough: number): ScoredPlan {
    const { model, random, budget } = this;
    // The beam knows little of skills and nothing of prices. Where there are none, annealing adds nothing to it.
    const annealing = model.uniform && !model.goal.traded ? 0 : steps * 0.75;
    const anneals = annealing >= LEAST_ANNEALING * model.size;
    const building = (anneals ? steps - annealing : steps) / 2;
    const end = budget.spent + steps;
    let best = start;
    const finished = () => best.score[0] <= enough + TOLERANCE || budget.timedOut;
    for (const side of [0, 1]) {
      if (finished()) return best;
      const built =
        model.size > ALWAYS_BEAM_SIZE && building < leastBeamSteps(model.size)
          ? this.windows(best, building)
          : this.build(side, (filler) => beamPlan(filler, building, random));
      best = better(best, built);
    }
    if (finished() || !anneals) return best;
    const run = { steps: Math.max(annealing, end - budget.spent), enough };
    return better(best, this.repacked(annealPlan(model, best.plan, valueAim, run, random, budget)));
  }

  repacked({ plan }: ScoredPlan): ScoredPlan {
    return scored(this.model, repack(this.model, plan, 20_000 + 500 * this.model.size, this.budget));
  }

  /** Side 1 plans the mirrored model: one end is often far easier to start from. */
  private build(side: number, plan: (filler: Filler) => Plan): ScoredPlan {
    this.fillers[side] ??= new Filler(side === 0 ? this.model : this.mirror, this.budget);
    const built = plan(this.fillers[side]);
    return scored(this.model, side === 0 ? built : mirrorPlan(this.model, built));
  }

  private windows({ plan }: ScoredPlan, steps: number): ScoredPlan {
    const { model, random, budget } = this;
    const affordable = (tasks: number) => leastBeamSteps(tasks) / tasks <= steps / model.size;
    const size = WINDOW_SIZES.findLast(affordable) ?? WINDOW_SIZES[0]!;
    const sweep = { size, firstSize: size * random() };
    const replanned = replanWindows(model, plan, sweep, budget, (window) =>
      beamPlan(new Filler(window, budget), (steps * window.size) / model.size, random),
    );
    return scored(model, replanned);
  }
}

export function better(first: ScoredPlan, second: ScoredPlan): ScoredPlan {
  return isBetter(second.score, first.score) ? second : first;
}
