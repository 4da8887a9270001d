import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lanePrice, share } from '../../src/solve/sharing.ts';
import type { SharingProblem } from '../../src/solve/sharing-model.ts';

/** The value of a sharing and its lanes; undefined if it breaks a cap or a skill. */
function scoreOf(problem: SharingProblem, laneOf: number[]): [number, number] | undefined {
  let longest = 0;
  for (const [lane, { maxTasks, maxTokens }] of problem.lanes.entries()) {
    let [load, tasks, tokens] = [0, 0, 0];
    for (const group of problem.groups.filter((_, at) => laneOf[at] === lane)) {
      load += group.durations[lane]!;
      tasks += group.tasks;
      tokens += group.tokens;
    }
    if (load === Infinity || tasks > maxTasks || tokens > maxTokens) return undefined;
    longest = Math.max(longest, load);
  }
  const used = new Set(laneOf).size;
  return [longest + lanePrice(problem) * used, used];
}

/** Every sharing that keeps the caps, the best first. */
function bruteForce(problem: SharingProblem) {
  const { groups, lanes } = problem;
  return Array.from({ length: lanes.length ** groups.length }, (_, code) =>
    groups.map((_, at) => Math.floor(code / lanes.length ** at) % lanes.length),
  )
    .flatMap((laneOf) => {
      const score = scoreOf(problem, laneOf);
      return score ? [{ laneOf, score }] : [];
    })
    .sort((a, b) => a.score[0] - b.score[0] || a.score[1] - b.score[1]);
}

const plain = (sizes: number[], lanes: number, folders: string[] = []): SharingProblem => ({
  groups: sizes.map((size, at) => ({
    durations: Array(lanes).fill(size),
    tasks: 1,
    tokens: size,
    folders: folders.slice(at, at + 1),
  })),
  lanes: Array(lanes).fill({ maxTasks: Infinity, maxTokens: Infinity }),
});
const shareFromOne = (problem: SharingProblem) =>
  share(
    problem,
    problem.groups.map(() => 0),
    60,
  );

const problems = fc
  .tuple(
    fc.array(
      fc.record({
        size: fc.oneof(fc.integer({ min: 1, max: 40 }), fc.constantFrom(10, 20)),
        tasks: fc.integer({ min: 1, max: 3 }),
        special: fc.boolean(),
        folder: fc.constantFrom('a', 'b', 'c'),
      }),
      { minLength: 1, maxLength: 6, size: 'max' },
    ),
    fc.array(
      fc.record({
        speed: fc.constantFrom(1, 1, 1, 2),
        skilled: fc.constantFrom(true, true, true, false),
        maxTasks: fc.constantFrom(Infinity, Infinity, 4),
        maxTokens: fc.constantFrom(Infinity, Infinity, 50),
      }),
      { minLength: 1, maxLength: 4, size: 'max' },
    ),
  )
  .map(
    ([groups, lanes]): SharingProblem => ({
      groups: groups.map(({ size, tasks, special, folder }) => ({
        durations: lanes.map(({ speed, skilled }) => (special && !skilled ? Infinity : Math.ceil(size / speed))),
        tasks,
        tokens: size,
        folders: [folder],
      })),
      lanes: lanes.map(({ maxTasks, maxTokens }) => ({ maxTasks, maxTokens })),
    }),
  );

test('from the worst start, the sharing and its proof agree with brute force', async () => {
  await fc.assert(
    fc.asyncProperty(problems, async (problem) => {
      const all = bruteForce(problem);
      fc.pre(all.length > 0);
      const { laneOf, value, bound } = await share(problem, all.at(-1)!.laneOf, 60);
      expect([scoreOf(problem, laneOf), value, bound]).toEqual([all[0]!.score, all[0]!.score[0], all[0]!.score[0]]);
    }),
    { seed: 16, numRuns: 150 },
  );
});

test('GLPK finds the sharing that largest first misses', async () => {
  expect(await share(plain([3, 3, 2, 2, 2], 2), [0, 1, 0, 1, 0])).toMatchObject({ value: 6, bound: 6 });
});

test('a lane that adds little is not used', async () => {
  const { laneOf } = await shareFromOne(plain([100, 100, 2], 3));
  expect(new Set(laneOf).size).toBe(2);
});

test('files of one folder end in one lane', async () => {
  const { laneOf } = await shareFromOne(plain([5, 5, 5, 5, 5, 5], 3, [...'abcabc']));
  expect(laneOf.slice(3)).toEqual(laneOf.slice(0, 3));
});

test('a model too large to solve proves nothing', async () => {
  const sizes = Array.from({ length: 60 }, (_, at) => 100 + 7 * at);
  const { value, bound } = await shareFromOne(plain(sizes, 3));
  expect(bound).toBeLessThan(value);
});
