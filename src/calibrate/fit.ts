/** A lane as the model sees it: seconds ≈ launch + Σ amount × seconds per unit of each kind, over its agent's speed. */
export interface Sample {
  agent: string;
  seconds: number;
  /** By kind of task. */
  amounts: Map<string, number>;
}

export interface Model {
  launch: number;
  rates: Map<string, number>;
  speeds: Map<string, number>;
}

export function predict({ launch, rates, speeds }: Model, { agent, amounts }: Sample): number {
  let work = 0;
  for (const [kind, amount] of amounts) work += amount * rates.get(kind)!;
  return launch + work / (speeds.get(agent) ?? 1);
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** How far each lane is from the model, as the logarithm of a ratio: lanes run late by a factor, not by an amount. */
const misses = (model: Model, samples: Sample[]) =>
  samples.map((sample) => Math.log(sample.seconds / predict(model, sample)));

/** Lanes further off than this many robust standard deviations get no weight (Tukey's biweight). */
const CUT_OFF = 4.685;
const ROUNDS = 15;
const SWEEPS = 15;
/** A weak pull towards the starting values, which decides only where the lanes cannot tell two parameters apart. */
const PRIOR = 0.02;

/**
 * Fits the model by iteratively reweighted least squares on the logarithms. `start` gives the proportions; the kinds in
 * `freeKinds` and the agents in `freeAgents` may leave them, and the other kinds move together.
 */
export function fit(
  samples: Sample[],
  start: Model,
  freeKinds: string[],
  freeAgents: string[],
): { model: Model; outliers: number; spread: number } {
  const scale = Math.exp(median(misses(start, samples)));
  const model: Model = {
    launch: start.launch * scale,
    rates: new Map([...start.rates].map(([kind, rate]) => [kind, rate * scale])),
    speeds: new Map(start.speeds),
  };
  const times = (values: Map<string, number>, keys: string[]) => (factor: number) => {
    for (const key of keys) values.set(key, values.get(key)! * factor);
  };
  const scaleLaunch = (factor: number) => {
    model.launch *= factor;
  };
  const knobs = [
    { turn: times(model.rates, [...model.rates.keys()]), prior: 0, turned: 0 },
    ...[
      scaleLaunch,
      ...freeKinds.map((kind) => times(model.rates, [kind])),
      ...freeAgents.map((agent) => times(model.speeds, [agent])),
    ].map((turn) => ({ turn, prior: PRIOR, turned: 0 })),
  ];

  let weights: number[] = [];
  let spread = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const off = misses(model, samples);
    spread = Math.max(0.02, 1.4826 * median(off.map(Math.abs)));
    weights = off.map((miss) => Math.max(0, 1 - (miss / (CUT_OFF * spread)) ** 2) ** 2);
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      for (const knob of knobs) {
        // One Gauss-Newton step along this knob, with the slope taken by a small turn.
        const before = misses(model, samples);
        knob.turn(Math.exp(1e-4));
        const slopes = misses(model, samples).map((miss, at) => (before[at]! - miss) / 1e-4);
        const pull = slopes.reduce(
          (sum, slope, at) => sum + weights[at]! * slope * before[at]!,
          -knob.prior * knob.turned,
        );
        const stiffness = slopes.reduce((sum, slope, at) => sum + weights[at]! * slope * slope, knob.prior + 1e-9);
        const step = Math.max(-0.5, Math.min(0.5, pull / stiffness));
        knob.turn(Math.exp(step - 1e-4));
        knob.turned += step;
      }
    }
  }
  return { model, outliers: weights.filter((weight) => weight === 0).length, spread };
}
