import type { Model } from './model.ts';
import { addAll, has, isCovered, remove, setOf, type TaskSet } from './task-set.ts';

/** How the tasks of a model stand to each other, as sets. Quadratic in size, so for the exact search only. */
export interface Relations {
  all: TaskSet;
  predecessors: TaskSet[];
  neighbours: TaskSet[];
  /** Each task with everything that it waits for. */
  upTo: TaskSet[];
  /** Each task with everything that waits for it. */
  from: TaskSet[];
  /** The tasks of the same durations and tokens that hold up nothing which this task does not hold up as well. */
  standIns: number[][];
}

export function relationsOf(model: Model): Relations {
  const { size, predecessors, successors, workers, tokens } = model;
  const tasks = predecessors.map((_, task) => task);
  const upTo = tasks.map((task) => setOf(size, [task]));
  const from = tasks.map((task) => setOf(size, [task]));
  for (const task of tasks) for (const other of predecessors[task]!) addAll(upTo[task]!, upTo[other]!);
  for (const task of tasks.toReversed()) for (const other of successors[task]!) addAll(from[task]!, from[other]!);

  const heldUp = from.map((set, task) => {
    const others = set.slice();
    remove(others, task);
    return others;
  });
  const kinds = workers.filter((worker, index) => worker.kind === index);
  const shapes = tasks.map((task) => `${tokens[task]} ${kinds.map((kind) => kind.durations[task])}`);
  const shapeOf = shapes.map((shape) => shapes.indexOf(shape));
  const standsIn = (task: number, other: number) =>
    shapeOf[task] === shapeOf[other] && !has(from[task]!, other) && isCovered(heldUp[other]!, heldUp[task]!);
  return {
    all: setOf(size, tasks),
    predecessors: predecessors.map((list) => setOf(size, list)),
    neighbours: tasks.map((task) => setOf(size, [...predecessors[task]!, ...successors[task]!])),
    upTo,
    from,
    standIns: tasks.map((task) => tasks.filter((other) => standsIn(task, other))),
  };
}
