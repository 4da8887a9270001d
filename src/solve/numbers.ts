/** Absorbs floating-point error; far below any model's value grain. */
export const TOLERANCE = 1e-8;

/** Compares two lists of figures, of which less is better. The first difference decides. */
export function isBetter(score: readonly number[], other: readonly number[]): boolean {
  for (let level = 0; level < score.length; level++) {
    const difference = score[level]! - other[level]!;
    if (Math.abs(difference) > TOLERANCE) return difference < 0;
  }
  return false;
}

/** Rounds a bound up to a multiple, but never on the strength of floating-point error. Adding 0 turns -0 into 0. */
export function roundUp(value: number, grain: number): number {
  return Math.ceil((value / grain) * (1 - 1e-13) - 1e-6) * grain + 0;
}

export function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export const rounded = (value: number, digits: number) => Number(value.toFixed(digits));
