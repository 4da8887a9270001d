import { type Graph, hops } from '../order/graph.ts';
import { writesUnknown } from '../order/position.ts';
import type { Answer } from './answer.ts';
import type { Review } from './review.ts';

const FIX =
  'Drop one of the reviewed needs, or correct `writes` if the tasks do not share that file. If a note on a task is what is wrong, drop your need and tell the user.';

/** The needs that the graph had to refuse, where the answer has a part in the cycle. */
export function cyclesOf(graph: Graph, merged: Review, { entries: answer, agreed }: Answer, file: string) {
  const { tasks, order } = graph;
  return [...merged.entries].flatMap(([task, { needs = [], after }]) =>
    (agreed ? (after ?? needs) : needs).flatMap((need) => {
      if (!order.precedes(task, need)) return [];
      const members = [task, ...order.chain(task, need).map((hop) => hop.cause.task)];
      const entry = members.map((member) => answer.get(member)).find(Boolean);
      const chain = hops(graph, task, need)
        .reverse()
        .join('; ')
        .replace(/, schedule\.deps\.yml:\d+\)/g, ')');
      const message = `A cycle: ${tasks[task]!.id} needs ${tasks[need]!.id}, but ${chain}.`;
      return entry ? [{ code: 'cycle', file, line: entry.line, message, fix: FIX }] : [];
    }),
  );
}

/** The safeguard edges into `answered` tasks that nothing stated implies. A task that only inherits them is left out. */
export function keptBySafeguards({ tasks, order }: Graph, stated: Graph, answered: number[]) {
  const nearest = order.reduce([...tasks.keys()].filter((task) => !tasks[task]!.done));
  return answered.flatMap((task) => {
    const isUnstated = (other: number) => !stated.order.precedes(other, task) && !tasks[other]!.done;
    const left = new Set(nearest[task]!.some(isUnstated) ? order.ancestors[task]!.members().filter(isUnstated) : []);
    return order.causes[task]!.flatMap(({ reason, on, detail }) => {
      const own = reason === 'safeguard' ? on.members().filter((other) => left.delete(other)) : [];
      return own.length > 0 ? [{ task: tasks[task]!.id, waits_for: own.map((other) => tasks[other]!.id), detail }] : [];
    });
  });
}

/** The `answered` tasks that may now run beside others although nothing says which files they write. */
export const withoutFiles = ({ tasks }: Graph, answered: number[]) =>
  answered
    .map((task) => tasks[task]!)
    .filter((task) => writesUnknown(task) && !task.wholeTree && !task.done)
    .map(({ id }) => id);
