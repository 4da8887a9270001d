export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** Misses beyond this many robust standard deviations get no weight (Tukey's biweight). */
const CUT_OFF = 4.685;
/** A rough fit comes first, in which no miss is set aside: the start may be far from all of a small group. */
const ROUGH_ROUNDS = 15;
const ROUNDS = 40;
const NUDGE = 1e-5;

export interface Solution {
  values: number[];
  /** The standard deviation of each value, after the data. */
  doubts: number[];
  outliers: number;
  /** The robust standard deviation of the misses. */
  spread: number;
}

/** The inverse of a positive definite matrix, by Gauss-Jordan elimination. */
function inverse(matrix: number[][]): number[][] {
  const rows = matrix.map((row, at) => [...row, ...row.map((_, column) => Number(column === at))]);
  for (let at = 0; at < rows.length; at++) {
    const pivot = rows[at]!.map((cell) => cell / rows[at]![at]!);
    for (const [other, row] of rows.entries())
      rows[other] = other === at ? pivot : row.map((cell, column) => cell - row[at]! * pivot[column]!);
  }
  return rows.map((row) => row.slice(rows.length));
}

const dot = (a: number[], b: number[]) => a.reduce((sum, cell, at) => sum + cell * b[at]!, 0);

/**
 * The values that make `misses` small, by reweighted Gauss-Newton steps. Each value is believed beforehand to be 0, with
 * the standard deviation in `priors`; the noisier the misses, the more that belief counts.
 */
export function leastSquares(misses: (values: number[]) => number[], priors: number[]): Solution {
  let solution: Solution = { values: priors.map(() => 0), doubts: priors, outliers: 0, spread: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const { values } = solution;
    const off = misses(values);
    const spread = Math.max(0.02, 1.4826 * median(off.map(Math.abs)));
    const weights = off.map((miss) =>
      round < ROUGH_ROUNDS
        ? Math.min(1, spread / Math.abs(miss))
        : Math.max(0, 1 - (miss / (CUT_OFF * spread)) ** 2) ** 2,
    );
    const slopes = values.map((value, at) =>
      misses(values.with(at, value + NUDGE)).map((miss, row) => (off[row]! - miss) / NUDGE),
    );
    const weighted = slopes.map((column) => column.map((slope, row) => (slope * weights[row]!) / spread ** 2));
    const covariance = inverse(
      weighted.map((column, at) =>
        slopes.map((other, to) => dot(column, other) + Number(at === to) / priors[at]! ** 2),
      ),
    );
    const pull = weighted.map((column, at) => dot(column, off) - values[at]! / priors[at]! ** 2);
    const steps = covariance.map((row) => dot(row, pull));
    const damping = Math.max(1, ...steps.map(Math.abs));
    solution = {
      values: values.map((value, at) => value + steps[at]! / damping),
      doubts: covariance.map((row, at) => Math.sqrt(row[at]!)),
      outliers: weights.filter((weight) => weight === 0).length,
      spread,
    };
  }
  return solution;
}
