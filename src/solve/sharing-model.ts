// The integer program that shares groups among lanes: the arc-flow model of bin packing. A lane is a path through
// states of how full it is, and each arc adds one group. Equal groups and equal lanes are counted and not named, so
// the model has no symmetry, and its linear relaxation nearly always tells whether a sharing exists.
import { groupBy } from '../collections.ts';
import { type Glpk, MARGIN, type Row } from './glpk.ts';
import { sum } from './numbers.ts';

/** Tasks that go to one lane together. */
export interface Group {
  /** Whole time units on each lane; Infinity where that lane cannot take it. */
  durations: number[];
  tasks: number;
  tokens: number;
  /** The folders of its files, with all the folders above them. */
  folders: string[];
}

export interface SharingProblem {
  groups: Group[];
  /** Infinity for no cap. */
  lanes: { maxTasks: number; maxTokens: number }[];
}

/** GLPK takes seconds on a larger model. Lists that need one have so many groups that largest first is near the best. */
const MOST_ARCS = 1500;

interface State {
  /** What is left of the lane's time, tasks and tokens. */
  room: number[];
  arriving: number[];
  leaving: number[];
}

/** The places of `items`, in classes of those with the same key. */
const classesOf = <Item>(items: Item[], keyOf: (item: Item, at: number) => unknown) => [
  ...groupBy(items.keys(), (at) => JSON.stringify(keyOf(items[at]!, at))).values(),
];

function networkOf({ groups, lanes }: SharingProblem, length: number) {
  // A cap that cannot be reached would only multiply the states.
  const countsTasks = lanes.some(({ maxTasks }) => maxTasks < sum(groups.map((group) => group.tasks)));
  const countsTokens = lanes.some(({ maxTokens }) => maxTokens < sum(groups.map((group) => group.tokens)));
  const amountsOf = ({ tasks, tokens }: Group) => [countsTasks ? tasks : 0, countsTokens ? tokens : 0];
  const kinds = classesOf(groups, (group) => [group.durations, amountsOf(group)]);
  const arcs: { kind: number; to: State }[] = [];
  const teams = [];
  for (const members of classesOf(lanes, (lane, at) => [lane, groups.map((group) => group.durations[at])])) {
    const { maxTasks, maxTokens } = lanes[members[0]!]!;
    const empty: State = { room: [length, maxTasks, maxTokens], arriving: [], leaving: [] };
    const states = new Map([['', empty]]);
    const sizes = kinds.map(([first]) => [groups[first!]!.durations[members[0]!]!, ...amountsOf(groups[first!]!)]);
    // A lane takes its groups from the largest down, which leaves out most arcs.
    for (const [kind, size] of [...sizes.entries()].sort(([, a], [, b]) => b[0]! - a[0]!)) {
      /** How many groups of this kind it takes to reach each state. The loop goes on into the states that it adds. */
      const copiesIn = new Map([...states.values()].map((state) => [state, 0]));
      for (const [from, copies] of copiesIn) {
        const room = from.room.map((amount, at) => amount - size[at]!);
        if (copies === kinds[kind]!.length || Math.min(...room) < 0) continue;
        const to = states.get(String(room)) ?? { room, arriving: [], leaving: [] };
        states.set(String(room), to);
        if (!copiesIn.has(to)) copiesIn.set(to, copies + 1);
        from.leaving.push(arcs.length);
        to.arriving.push(arcs.length);
        if (arcs.push({ kind, to }) > MOST_ARCS) return undefined;
      }
    }
    teams.push({ members, empty, states: [...states.values()] });
  }
  return { kinds, arcs, teams };
}

/** The lane of each group in a sharing among at most `most` lanes, none longer than `length`. */
export function packWithin(
  problem: SharingProblem,
  length: number,
  most: number,
  glpk: Glpk,
): number[] | 'impossible' | 'unknown' {
  const network = networkOf(problem, length);
  if (!network) return 'unknown';
  const { kinds, arcs, teams } = network;
  const terms = (columns: number[], sign: number) => columns.map((column): [number, number] => [column, sign]);
  const atLeast = (value: number, ...parts: Row['terms'][]): Row => ({ terms: parts.flat(), relation: '>=', value });
  // After the arcs comes a column for each kind: how many of its groups are left over. So there is always a solution.
  const costs = [...arcs.map(() => 0), ...kinds.map(() => 1)];
  const rows = [
    ...kinds.map((members, kind) => {
      const own = [...arcs.keys()].filter((arc) => arcs[arc]!.kind === kind);
      return atLeast(members.length, terms([...own, arcs.length + kind], 1));
    }),
    atLeast(-most, ...teams.map(({ empty }) => terms(empty.leaving, -1))),
    ...teams.flatMap(({ members, empty, states }) =>
      states
        .filter(({ leaving }) => leaving.length > 0)
        .map((state) =>
          atLeast(state === empty ? -members.length : 0, terms(state.arriving, 1), terms(state.leaving, -1)),
        ),
    ),
  ];
  const relaxed = glpk.minimise({ costs, rows });
  const whole =
    relaxed && relaxed.value <= MARGIN ? glpk.minimise({ costs, rows, integers: [...costs.keys()] }) : relaxed;
  if (!whole) return 'unknown';
  if (whole.value > MARGIN) return 'impossible';

  const flows = whole.columns.map(Math.round);
  const left = kinds.map((members) => members.toReversed());
  const laneOf: number[] = [];
  for (const { members, empty } of teams) {
    for (const lane of members) {
      const next = (state: State) => state.leaving.find((arc) => flows[arc]! > 0);
      for (let arc = next(empty); arc !== undefined; arc = next(arcs[arc]!.to)) {
        flows[arc]!--;
        const group = left[arcs[arc]!.kind]!.pop();
        if (group !== undefined) laneOf[group] = lane;
      }
    }
  }
  return laneOf;
}
