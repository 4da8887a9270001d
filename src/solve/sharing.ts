import { Budget } from './budget.ts';
import { Glpk } from './glpk.ts';
import { sum } from './numbers.ts';
import { packWithin, type SharingProblem } from './sharing-model.ts';
import { gather } from './sharing-scatter.ts';

export type Sharing = Awaited<ReturnType<typeof share>>;

/** Only a backstop: GLPK cannot be limited by its steps, and ordinary lists take a few hundredths of a second. */
const SECONDS = 3;

/** A length that the longest lane cannot be under, with at most `most` lanes. */
function plainBound({ groups }: SharingProblem, most: number): number {
  const least = groups.map(({ durations }) => Math.min(...durations));
  return least.reduce((longest, own) => Math.max(longest, own), Math.ceil(sum(least) / most));
}

/** How much a further lane must shorten the longest one to be worth launching: a quarter of what it would in an even split. */
export const lanePrice = (problem: SharingProblem) =>
  Math.floor(plainBound(problem, problem.lanes.length) / (4 * problem.lanes.length));

/**
 * Gives each group to one lane. It minimises the longest lane plus a price for each lane used, then the lanes used, and
 * then gathers each lane's files into few folders. `start` is any sharing that keeps the caps.
 */
export async function share(problem: SharingProblem, start: number[], seconds = SECONDS) {
  const price = lanePrice(problem);
  const measure = (laneOf: number[]) => {
    const loads = problem.lanes.map(() => 0);
    for (const [group, lane] of laneOf.entries()) loads[lane]! += problem.groups[group]!.durations[lane]!;
    const [longest, used] = [Math.max(...loads), new Set(laneOf).size];
    return { laneOf, longest, used, value: longest + price * used };
  };
  let glpk: Glpk | undefined;
  let best = measure(start);
  const log = [`${problem.groups.length} groups; a lane costs ${price}. Largest first gives ${best.longest}.`];
  /** For each number of lanes, the least length that has not been ruled out. */
  const floors = new Map<number, number>();
  let ruledOut = 0;
  for (let most = Math.min(problem.lanes.length, problem.groups.length); most >= 1; most--) {
    // A length that is impossible with more lanes is impossible with fewer.
    ruledOut = Math.max(ruledOut, plainBound(problem, most) - 1);
    const useful = () => best.value - price * most - (most < best.used ? 0 : 1);
    // The bound is nearly always met, so it is tried first, and the range is halved only after that.
    for (let low = ruledOut + 1, length = low; low <= useful(); length = (low + useful()) >> 1) {
      glpk ??= await Glpk.load(new Budget(Infinity, seconds));
      const packed = packWithin(problem, length, most, glpk);
      if (Array.isArray(packed)) best = measure(packed);
      else low = length + 1;
      if (packed === 'impossible') ruledOut = length;
      log.push(`GLPK, ${most} lanes of at most ${length}: ${Array.isArray(packed) ? 'shared' : packed}.`);
    }
    floors.set(most, ruledOut + 1);
  }

  const { laneOf, value, longest } = measure(gather(problem, best.laneOf, best.longest));
  return {
    /** The lane of each group. */
    laneOf,
    /** The longest lane plus the price of the lanes used. */
    value,
    /** No sharing has a lower value. */
    bound: Math.min(value, ...[...floors].map(([most, floor]) => floor + price * most)),
    /** No sharing among as many lanes has a shorter longest lane. */
    longestBound: Math.min(longest, floors.get(best.used)!),
    log,
    warnings: glpk?.warnings ?? [],
  };
}
