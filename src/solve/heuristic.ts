import { leastSpan } from './bounds.ts';
import type { Budget } from './budget.ts';
import { Filler, type Preference, SIGHT, type Usage, unused } from './filler.ts';
import type { Model } from './model.ts';
import { sum } from './numbers.ts';
import { seededRandom } from './random.ts';
import { better, type Plan, planOf, type Stage } from './stages.ts';

/** Totals over the tasks that are left. `key` tells one set of them from another. */
type Rest = Record<'tasks' | 'key' | 'work' | 'cost', number>;

/** The first stages of a plan. */
interface Draft {
  /** The last of them, and the draft that it was added to. */
  last?: { stage: Stage; previous: Draft };
  usage: Usage[];
  time: number;
  cost: number;
  rest: Rest;
  /** The value that it is expected to end with. */
  outlook: number;
}

/** The tasks that are left take longer than their bound says. The first try assumes so much longer. */
const FIRST_EXCESS = 0.15;
/** Later tries assume the excess of the best plan so far, times one of these. */
const EXCESS_FACTORS = [1, 2, 0.5, 4, 0.25];
const WIDEST_BEAM = 32;
/** Each length that is tried for a stage is about this much above the last, in a beam of one. */
const LENGTH_STEP = 0.3;
/** No lengths are tried beyond so many times the best one. */
const LENGTH_REACH = 4;

/**
 * Builds a plan stage by stage, and keeps the drafts with the best outlook. The first tries keep only one; later ones
 * keep more, and shuffle tasks that are about as urgent.
 */
export function beamPlan(model: Model, budget: Budget, attempt = 0, best?: Plan): Plan {
  const width = Math.min(WIDEST_BEAM, 2 ** Math.floor(attempt / EXCESS_FACTORS.length));
  const factor = EXCESS_FACTORS[(attempt - 1) % EXCESS_FACTORS.length]!;
  const excess = best ? (best.time / leastSpan(model) - 1) * factor : FIRST_EXCESS;
  const beam = new Beam(model, budget, width, 1 + excess);
  const random = seededRandom(attempt);
  // Less than the task's own duration is taken off, so it stays ahead of all that waits for it.
  const urgency = model.chains.map((chain, task) => chain - (attempt < 2 ? 0 : random() * model.least[task]!));
  return beam.run(model.tasks.toSorted((a, b) => urgency[b]! - urgency[a]! || model.byRank(a, b)));
}

class Beam {
  private readonly filler: Filler;
  private readonly preferences: Preference[] = ['soonest'];
  private readonly longest: number;
  /** Random numbers, whose sum tells sets of tasks apart. */
  private readonly keys: number[];
  /** 1 for the tasks of the stage that is being judged. */
  private readonly inStage: Uint8Array;
  private best: Plan | undefined;

  constructor(
    private readonly model: Model,
    private readonly budget: Budget,
    private readonly width: number,
    private readonly pessimism: number,
  ) {
    const { workers, weights, tasks, least } = model;
    const random = seededRandom(0);
    this.filler = new Filler(model, budget);
    this.keys = tasks.map(() => Math.floor(random() * 2 ** 30));
    this.inStage = new Uint8Array(tasks.length);
    this.longest = least.reduce((most, duration) => Math.max(most, duration), 0);
    if (new Set(workers.map((worker) => worker.pricePerToken)).size > 1) this.preferences.push('cheapest');
    if (weights.heaviest > 0) this.preferences.push('lightest');
    budget.count(500 + 50 * tasks.length);
  }

  run(order: number[]): Plan {
    const { problem, capped, work, leastCost } = this.model;
    const rest = { tasks: order.length, key: 0, work: sum(work), cost: sum(leastCost) };
    const empty: Draft = { usage: unused(this.model), time: 0, cost: 0, rest, outlook: 0 };
    let beam = [{ draft: empty, left: order }];
    while (beam.length > 0) {
      const next = new Map<number, (typeof beam)[number]>();
      // Past the time limit, the plan is finished as quickly as can be.
      for (const { draft, left } of this.budget.timedOut ? beam.slice(0, 1) : beam) {
        this.filler.startFrom(left);
        this.budget.count(left.length);
        const openings = !problem.handovers || !draft.last ? [true] : capped ? [false, true] : [false];
        for (const opensRound of openings)
          for (const preference of this.preferences)
            for (const longer of this.extensions(draft, left, opensRound, preference)) {
              const rival = next.get(longer.rest.key)?.draft;
              if (!rival || longer.outlook < rival.outlook) next.set(longer.rest.key, { draft: longer, left });
            }
      }
      beam = [...next.values()]
        .sort((a, b) => a.draft.outlook - b.draft.outlook)
        .slice(0, this.width)
        .map(({ draft, left }) => {
          const taken = new Set(draft.last!.stage.lanes.flat());
          return { draft, left: left.filter((task) => !taken.has(task)) };
        });
    }
    return this.best!;
  }

  /** The draft with one more stage, of ever greater length. */
  private *extensions(previous: Draft, left: number[], opensRound: boolean, preference: Preference) {
    const { model, longest } = this;
    const { workers, weights, grain, stagePrice, roundPrice } = model;
    const before = opensRound ? previous.usage.map(({ load }) => ({ tasks: 0, tokens: 0, load })) : previous.usage;
    let best = { outlook: Infinity, limit: 0 };
    for (let limit = model.least[left[0]!]!; ; ) {
      const { lanes, length, usage, cramped } = this.filler.fill(limit, before, preference);
      const time = previous.time + (opensRound ? roundPrice : 0) + stagePrice + length;
      const costs = usage.map(({ tokens }, agent) => (tokens - before[agent]!.tokens) * workers[agent]!.pricePerToken);
      const last = { stage: { lanes, opensRound }, previous };
      const { rest, span } = this.restAfter(previous.rest, left, lanes);
      const draft: Draft = { last, usage, time, cost: previous.cost + sum(costs), rest, outlook: 0 };
      if (rest.tasks === 0) {
        const plan = planOf(model, stagesOf(draft));
        this.best = better(this.best ?? plan, plan);
      } else if (rest.tasks < left.length) {
        draft.outlook = this.outlookOf(draft, span);
        if (draft.outlook < best.outlook) best = { outlook: draft.outlook, limit };
        if (weights.time * (time + stagePrice + span) <= (this.best?.value ?? Infinity)) yield draft;
      }
      // The first stage tries every length, since one stage may be best for the whole.
      const farEnough = previous.last && best.outlook < Infinity;
      if (!cramped || (farEnough && limit > LENGTH_REACH * (best.limit + stagePrice + roundPrice + longest))) return;
      if (rest.tasks === 0 && preference === 'soonest') return;
      limit += Math.max(1, Math.floor((limit * LENGTH_STEP) / Math.sqrt(this.width) / grain)) * grain;
    }
  }

  /** What a stage leaves. `span` is a bound on the time of that, prices aside. */
  private restAfter(before: Rest, left: number[], lanes: number[][]) {
    const { inStage, keys } = this;
    const { chains, least, work, leastCost, capacity } = this.model;
    const rest = { ...before };
    for (const tasks of lanes) {
      for (const task of tasks) {
        inStage[task] = 1;
        rest.tasks--;
        rest.key += keys[task]!;
        rest.work -= work[task]!;
        rest.cost -= leastCost[task]!;
      }
    }
    // The most urgent tasks must share the lanes, and the last of them still has its chain to go.
    let [span, urgent, after] = [rest.work / capacity, 0, Infinity];
    const end = Math.min(left.length, left.length - rest.tasks + SIGHT);
    for (let place = 0; place < end; place++) {
      const task = left[place]!;
      if (inStage[task]) continue;
      urgent += work[task]!;
      after = Math.min(after, chains[task]! - least[task]!);
      span = Math.max(span, chains[task]!, urgent / capacity + after);
    }
    for (const tasks of lanes) for (const task of tasks) inStage[task] = 0;
    this.budget.count(end);
    return { rest, span };
  }

  private outlookOf({ time, cost, usage, rest }: Draft, span: number): number {
    const { workers, weights, capacity } = this.model;
    const allWork = rest.work + sum(usage.map(({ load }, agent) => load * workers[agent]!.speed));
    const heaviest = Math.max(allWork / capacity, ...usage.map(({ load }) => load));
    // Time and cost break ties also where they have no weight.
    const [timeWeight, costWeight] = [weights.time || 1e-6, weights.cost || 1e-6];
    return timeWeight * (time + span * this.pessimism) + costWeight * (cost + rest.cost) + weights.heaviest * heaviest;
  }
}

function stagesOf(draft: Draft): Stage[] {
  const stages: Stage[] = [];
  for (let { last } = draft; last; last = last.previous.last) stages.push(last.stage);
  return stages.reverse();
}
