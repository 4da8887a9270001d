import { type Model, predecessorsOf, successorsOf } from '../drafts/model.ts';
import { type Glpk, type LinearProgram, MARGIN, type Row } from '../glpk.ts';
import { roundUp, sum } from '../numbers.ts';
import type { Reach } from './reach.ts';
import type { Window } from './windows.ts';

/** A lane in a window: how long it must be idle before and after, and the hand-overs that it surely pays for. */
interface Role {
  start: number;
  stop: number;
  handovers: number;
}

/** Tasks that one step takes together or not at all, and the other clusters that it must then take too. */
interface Cluster {
  tasks: number[];
  needs: Set<Cluster>;
}

// GLPK's branching cannot be counted or cut short, so these keep it small. What is left fractional only weakens the bound.
const MAX_TASKS = 200;
const MAX_LANES = 8;
const MAX_WHOLE_LANES = 4;
const WHOLE_CLUSTERS = 2;

/**
 * A bound on the span by GLPK, for like agents. An integer program shares a window's tasks among the lanes. Each lane
 * either keeps to whole clusters, or pays for one more step. `value` is the span of a plan, and `bound` a known bound.
 */
export function sharingBound(
  glpk: Glpk,
  model: Model,
  window: Window,
  heads: Reach,
  tails: Reach,
  known: { bound: number; value: number },
): number {
  if (!glpk.available || window.tasks.length > MAX_TASKS) return 0;
  let least = known.value;
  for (let lanes = window.spans.length; lanes > 0 && least > known.bound; lanes--) {
    const counted = roundUp(window.spans[lanes - 1]!, model.grain);
    if (lanes === 1 || lanes > MAX_LANES) least = Math.min(least, counted);
    for (const roles of counted < least ? casts(model, window, lanes) : []) {
      if (least <= Math.max(counted, known.bound)) break;
      const clusters = roles.map((role) =>
        role.handovers > 0 ? [] : clustersFor(model, window, role, heads, tails, least),
      );
      const solution = glpk.minimise(program(model, window, roles, clusters, Math.max(counted, known.bound)));
      if (!solution) return 0;
      least = Math.min(least, roundUp(solution.value * (1 - MARGIN), model.grain));
    }
  }
  return least;
}

/** Each way to pair the lanes' starts with their stops. From the third on, all are taken to be like the third. */
function casts(model: Model, { tasks, starts, stops }: Window, lanes: number): Role[][] {
  const inside = new Set(tasks);
  const isAlone = (neighbours: typeof predecessorsOf) =>
    tasks.filter((task) => !neighbours(model, task).some((other) => inside.has(other))).length === 1;
  // A lane that holds the only first task and the only last one hands over to the others, and takes over from them.
  const both = isAlone(predecessorsOf) && isAlone(successorsOf) ? 2 : 0;
  const distinct = new Map<string, Role[]>();
  for (let last = 0; last < lanes; last++) {
    for (let second = 0; second < lanes; second++) {
      if (second === last) continue;
      const roles = Array.from({ length: lanes }, (_, lane) => ({
        start: starts[Math.min(lane, 2)]!,
        stop: stops[lane === last ? 0 : lane === second ? 1 : 2]!,
        handovers: lane === 0 && last === 0 ? both : 0,
      }));
      distinct.set(
        roles
          .map((role) => Object.values(role).join())
          .sort()
          .join(' '),
        roles,
      );
    }
  }
  return [...distinct.values()];
}

/**
 * What a lane can take in a single step that wastes less than a step's cost at either end. Such a step holds each
 * predecessor that cannot have ended before it, and each successor that cannot wait until after it.
 */
function clustersFor(
  model: Model,
  { tasks }: Window,
  { start, stop }: Role,
  heads: Reach,
  tails: Reach,
  span: number,
): Cluster[] {
  const inside = new Set(tasks);
  const tied = new Map(
    tasks.map((task) => {
      const before = predecessorsOf(model, task).filter((other) => heads.through[other]! >= start);
      const after = successorsOf(model, task).filter((other) => tails.through[other]! >= stop + model.stepCost);
      return [task, [...before, ...after].filter((other) => inside.has(other))];
    }),
  );
  const byClosure = new Map<string, Cluster>();
  const clusterOf = new Map<number, Cluster>();
  for (const task of tasks) {
    const closure = new Set([task]);
    for (const member of closure) for (const other of tied.get(member)!) closure.add(other);
    if (start + sum([...closure].map((member) => model.least[member]!)) + stop >= span) continue;
    const key = [...closure].sort().join();
    if (!byClosure.has(key)) byClosure.set(key, { tasks: [], needs: new Set() });
    byClosure.get(key)!.tasks.push(task);
    clusterOf.set(task, byClosure.get(key)!);
  }
  for (const [task, cluster] of clusterOf) {
    for (const other of tied.get(task)!) if (clusterOf.get(other) !== cluster) cluster.needs.add(clusterOf.get(other)!);
  }
  const weight = (cluster: Cluster) => sum(cluster.tasks.map((task) => model.least[task]!));
  return [...byClosure.values()].sort((a, b) => weight(b) - weight(a));
}

function program(
  { least, stepCost }: Model,
  { tasks }: Window,
  roles: Role[],
  clusters: Cluster[][],
  bound: number,
): LinearProgram {
  const [costs, integers, rows]: [number[], number[], Row[]] = [[], [], []];
  const column = (whole: boolean, cost = 0) => {
    if (whole) integers.push(costs.length);
    return costs.push(cost) - 1;
  };
  const atLeast = (value: number, ...terms: Row['terms']) => rows.push({ terms, relation: '>=', value });
  const countOf = (members: number[], length: number) => members.filter((task) => least[task] === length).length;
  const lengths = [...new Set(tasks.map((task) => least[task]!))].filter((length) => length > 0);
  lengths.sort((a, b) => b * countOf(tasks, b) - a * countOf(tasks, a));
  const isSmall = roles.length <= MAX_WHOLE_LANES;

  const span = column(false, 1);
  atLeast(bound, [span, 1]);
  // Tasks of one length are counted together. Only the length that makes up the most work is counted in whole tasks.
  const shares = roles.map(() => lengths.map((_, at) => column(isSmall && at === 0)));
  lengths.forEach((length, at) => {
    rows.push({ terms: shares.map((share) => [share[at]!, 1]), relation: '=', value: countOf(tasks, length) });
  });
  const takers = new Map(tasks.map((task): [number, number[]] => [task, []]));
  roles.forEach(({ start, stop, handovers }, lane) => {
    const pays = column(true);
    const share = shares[lane]!;
    const load = lengths.map((length, at): [number, number] => [share[at]!, -length]);
    atLeast(start + stop, [span, 1], [pays, -stepCost], ...load);
    atLeast(handovers, [pays, 1]);
    const takes = new Map(clusters[lane]!.map((cluster, at) => [cluster, column(isSmall && at < WHOLE_CLUSTERS)]));
    for (const [cluster, taken] of takes) {
      for (const task of cluster.tasks) takers.get(task)!.push(taken);
      for (const other of cluster.needs) atLeast(0, [takes.get(other)!, 1], [taken, -1]);
    }
    lengths.forEach((length, at) => {
      const held = [...takes]
        .map(([cluster, taken]): [number, number] => [taken, countOf(cluster.tasks, length)])
        .filter(([, count]) => count > 0);
      atLeast(0, [pays, countOf(tasks, length)], [share[at]!, -1], ...held);
      if (held.length > 0)
        atLeast(0, [share[at]!, 1], ...held.map(([taken, count]): [number, number] => [taken, -count]));
    });
  });
  for (const columns of new Map([...takers.values()].map((columns) => [columns.join(), columns])).values()) {
    if (columns.length > 0) atLeast(-1, ...columns.map((taken): [number, number] => [taken, -1]));
  }
  return { costs, rows, integers };
}
