import { gcd, roundUp } from './numbers.ts';

/** A bound on the longest lane when pieces of these lengths, longest first, are shared among that many lanes. */
export function packingBound(lengths: readonly number[], lanes: number): number {
  const totals = [0];
  let grain = 0;
  let bound = 0;
  for (let index = 0; index < lengths.length; index++) {
    totals.push(totals[index]! + lengths[index]!);
    grain = gcd(lengths[index]!, grain);
    // Of the pieces so far, some lane has its share by length, and some lane its share by number.
    const byLength = roundUp(totals[index + 1]! / lanes, grain || 1);
    bound = Math.max(bound, byLength, totals[index + 1]! - totals[index - Math.floor(index / lanes)]!);
  }
  return bound;
}
