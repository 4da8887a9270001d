/** A number in [0, 1). */
export type Random = () => number;

/** Marsaglia's xorshift: the same numbers on every machine. */
export function seededRandom(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (Math.imul(state, 0x2c1b3c6d) >>> 2) / 2 ** 30;
  };
}
