import type { Task } from '../read/task-list.ts';
import { COMPLEXITIES, type Complexity, type Settings } from '../settings/schema.ts';

export interface Estimate {
  tokens: number;
  complexity: Complexity | 'given';
  skill: string | null;
}

/** Time units for an agent of the given speed. The allowance keeps 35 / 0.7 from rounding up to 51. */
export const unitsFor = (tokens: number, tokenUnit: number, speed = 1) =>
  Math.max(1, Math.ceil(tokens / tokenUnit / speed - 1e-9));

/** Returns a function from a task, and the effort that a review gives it, to its estimate. */
export function estimator(settings: Settings): (task: Task, givenEffort: number | undefined) => Estimate {
  const z = normalQuantile(settings.solver.stochastic_quantile);
  return (task, givenEffort) => {
    const skill = skillOf(task, settings);
    if (givenEffort !== undefined)
      return { tokens: Math.floor(givenEffort * settings.token_unit), complexity: 'given', skill };
    const spellings = [task.verb, task.verb.replace(/([iy])se$/, '$1ze')];
    const complexity =
      COMPLEXITIES.find((key) => settings.complexity_verbs[key].some((verb) => spellings.includes(verb))) ?? 'medium';
    const { mean, std_dev } = settings.token_estimates[complexity];
    return { tokens: Math.max(1, Math.round(mean + z * std_dev)), complexity, skill };
  };
}

function skillOf({ skill, writes }: Task, { skill_rules, default_skill }: Settings): string | null {
  // With "./" in front of each path, a pattern that starts so means the top of the project.
  const matching = skill_rules.filter(({ pattern }) => {
    const part = pattern.replaceAll('\\', '/');
    return writes.some((path) => (part.startsWith('./') ? `./${path}` : path).includes(part));
  });
  const longest = matching.toSorted((a, b) => b.pattern.length - a.pattern.length)[0];
  return skill ?? longest?.skill ?? default_skill ?? null;
}

/** The inverse of the standard normal distribution, by Newton's method on its power series. */
export function normalQuantile(probability: number): number {
  let z = 0;
  for (let step = 0; step < 40; step++) {
    let series = 0;
    for (let term = z, n = 3; Math.abs(term) > 1e-16; term *= (z * z) / n, n += 2) series += term;
    const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
    z -= (0.5 + density * series - probability) / density;
  }
  return z;
}
