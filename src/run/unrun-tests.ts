import { posix } from 'node:path';
import { groupBy } from '../collections.ts';
import { holdsTests } from '../read/path-words.ts';
import { ownersOf } from './mending.ts';
import { type Scene, timeOf } from './scene.ts';
import type { Mend } from './state.ts';

/** The run's test files that no check has named, although a runner has listed others in their language. */
export function unrunTests(scene: Scene): string[] {
  const results = scene.state.checked?.results ?? [];
  const ran = results.some(({ outcome }) => outcome === 'cut') ? [] : results.flatMap((result) => result.ran ?? []);
  const isMissed = (path: string) => !ran.includes(path) && ran.some((other) => other.endsWith(posix.extname(path)));
  return [...ownersOf(scene).keys()].filter((path) => holdsTests(path) && isMissed(path) && scene.tree?.now(path));
}

/** One lane configures the runner and another places its tests, so they can miss each other while every check passes. */
export function mendsForUnrun(scene: Scene): Mend[] {
  const owners = ownersOf(scene);
  return [...groupBy(unrunTests(scene), (path) => owners.get(path)!)].map(([owner, paths]) => {
    const text = `The checks ran other tests, but not these: ${paths.join(', ')}\nHave the runner's configuration, and the type check's, take them in. If they are meant to be run apart, change nothing.`;
    return { owner, text, since: timeOf(scene), lane: null };
  });
}
