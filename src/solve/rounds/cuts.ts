import type { Model } from './model.ts';

/** The tasks from `start` up to, not including, `end`. Each follows every earlier task and precedes every later one. */
export interface Span {
  start: number;
  end: number;
  /** The tasks form one chain. */
  serial: boolean;
}

/** Splits the tasks at every cut, a point where all before precede all after, and keeps chains in one piece. */
export function spansOf({ size, predecessors, successors }: Model): Span[] {
  // At a cut, each last task of the front has an edge to each first task of the back. All three counts are kept as
  // differences from one point to the next; point k lies just before task k.
  const lastTasks = new Int32Array(size + 2);
  const firstTasks = new Int32Array(size + 2);
  const edges = new Int32Array(size + 2);
  const count = (differences: Int32Array, after: number, upTo: number) => {
    if (after >= upTo) return;
    differences[after + 1]!++;
    differences[upTo + 1]!--;
  };
  for (let task = 0; task < size; task++) {
    const nearest = predecessors[task]!.reduce((a, b) => Math.max(a, b), -1);
    count(lastTasks, task, successors[task]![0] ?? size);
    count(firstTasks, nearest, task);
    for (const other of predecessors[task]!) count(edges, nearest, successors[other]![0]!);
  }

  const spans: Span[] = [];
  let [start, last, first, between] = [0, 0, firstTasks[0]!, 0];
  for (let end = 1; end <= size; end++) {
    last += lastTasks[end]!;
    first += firstTasks[end]!;
    between += edges[end]!;
    if (between !== last * first) continue;
    const serial = end - start === 1;
    if (serial && spans.at(-1)?.serial) spans.at(-1)!.end = end;
    else spans.push({ start, end, serial });
    start = end;
  }
  return spans;
}
