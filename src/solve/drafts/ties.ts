import type { Budget } from '../budget.ts';
import { sum } from '../numbers.ts';
import type { Aim, Run } from './anneal.ts';
import type { Draft } from './draft.ts';
import type { Model } from './model.ts';
import type { Timeline } from './timeline.ts';

/** Lanes beyond this many share bits, which only blurs a tie-break. */
const BITS = 31;
/** A stage of tie-breaking may add this share of the steps. */
const TIE_SHARE = 0.15;
const TIE_STEPS_PER_PAIR = 2500;

export function tieRun({ size }: { size: number }, budget: Budget): Run {
  return { steps: Math.min(budget.total * TIE_SHARE, TIE_STEPS_PER_PAIR * size ** 2), enough: -1 };
}

/**
 * The best plan among those of one value: by cost or time, launches, hand-overs, lanes that keep to their areas, and
 * low ranks first. The energy weighs the same figures, each well below the one before.
 */
export function tieAim(model: Model): Aim {
  const { source, size, goal, gates, workers } = model;
  const areas = denseNumbers(source.handovers?.areas ?? []);
  const ranks = denseNumbers(source.ranks ?? []);
  const lastRank = Math.max(0, ...ranks);
  const meanLength = sum(model.least) / size || 1;
  const meanCost = (sum(model.tokens) * Math.max(...workers.map((worker) => worker.pricePerToken))) / size || 1;
  const lanesIn = new Int32Array(size);

  /** Steps, and tasks that need another lane's work. */
  function handovers({ steps }: Timeline, { agent }: Draft): number {
    if (model.plain) return 0;
    let count = steps;
    for (const { before, after } of gates) {
      if (before.length === 0) continue;
      let giver = agent[before[0]!]!;
      for (let at = 1; at < before.length; at++) if (agent[before[at]!] !== giver) giver = -1;
      for (let at = 0; at < after.length; at++) if (agent[after[at]!] !== giver) count++;
    }
    return count;
  }

  /** How many pairs of a lane and an area there are. */
  function spread({ agent }: Draft): number {
    let count = 0;
    lanesIn.fill(0);
    for (let task = 0; task < areas.length; task++) {
      const bit = 1 << (agent[task]! % BITS);
      if ((lanesIn[areas[task]!]! & bit) === 0) count++;
      lanesIn[areas[task]!]! |= bit;
    }
    return count;
  }

  /** When tasks end, or in which plain round, weighed by how early they should. */
  function lateness({ end, stepOf, stepRound }: Timeline): number {
    const when = model.plain ? stepRound : end;
    let total = 0;
    for (let task = 0; task < ranks.length; task++) total += (lastRank - ranks[task]!) * when[stepOf[task]!]!;
    return total;
  }

  const second = (timeline: Timeline) => (goal.cheapest ? timeline.cost : timeline.time);
  const perValue = 30 / (meanLength * (goal.time + goal.heaviest) + goal.cost * meanCost);
  const perSecond = goal.cheapest ? 15 / meanCost : goal.traded ? 3 / meanLength : 0;
  const perLateness = (model.plain ? 0.3 : 0.02 / meanLength) / Math.max(1, lastRank);
  return {
    energy(timeline, draft, limit) {
      const first = perValue * timeline.value + perSecond * second(timeline) + 4 * timeline.launches;
      if (first > limit) return Infinity;
      return first + handovers(timeline, draft) + 0.4 * spread(draft) + perLateness * lateness(timeline);
    },
    score: (timeline, draft) => [
      timeline.value,
      second(timeline),
      timeline.launches,
      handovers(timeline, draft),
      spread(draft),
      lateness(timeline),
    ],
    hot: 0.6,
    cold: 0.01,
  };
}

/** The same order of numbers, as 0, 1, 2 and so on. */
function denseNumbers(numbers: readonly number[]): number[] {
  const places = new Map([...new Set(numbers)].sort((a, b) => a - b).map((number, place) => [number, place]));
  return numbers.map((number) => places.get(number)!);
}
