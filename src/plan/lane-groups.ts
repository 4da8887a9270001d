import { sum } from '../solve/numbers.ts';
import type { Workload } from './workload.ts';

/**
 * Ways to group `some` tasks, from the tightest to the loosest. Ties always hold. Tasks with an edge between them share
 * a group too, which saves a wait. The looser ways leave such an edge as a wait between lanes where the group would
 * outgrow a fair share: first a need, and then also the edge from a task that writes the files of several groups.
 */
export function groupings({ graph, estimates, team }: Workload, some: number[]): number[][][] {
  const { order, ties } = graph;
  const nearest = order.reduce(some);
  const edges = some.flatMap((task) =>
    nearest[task]!.map((other) => {
      const onFile = order.causes[task]!.some(({ reason, on }) => reason === 'same file' && on.has(other));
      return { task, other, onFile };
    }),
  );
  const fairShare = sum(some.map((task) => estimates[task]!.tokens)) / team.length;
  const grouped = (mostForFile: number, mostForNeed: number) => {
    const groupOf = new Map(some.map((task) => [task, { tasks: [task], tokens: estimates[task]!.tokens }]));
    const join = ({ task, other }: { task: number; other: number }, most: number) => {
      const [small, large] = [groupOf.get(task), groupOf.get(other)].sort((a, b) => a!.tasks.length - b!.tasks.length);
      if (!small || !large || small === large || small.tokens + large.tokens > most) return;
      large.tokens += small.tokens;
      for (const moved of small.tasks) groupOf.set(moved, large).get(moved)!.tasks.push(moved);
    };
    for (const tie of ties) join(tie, Infinity);
    for (const edge of edges) if (edge.onFile) join(edge, mostForFile);
    for (const edge of edges) if (!edge.onFile) join(edge, mostForNeed);
    const groups = new Map([...groupOf.values()].map((group) => [group, [] as number[]]));
    for (const task of some) groups.get(groupOf.get(task)!)!.push(task);
    return [...groups.values()];
  };
  return [grouped(Infinity, Infinity), grouped(Infinity, fairShare), grouped(fairShare, fairShare)];
}
