import { groupBy } from '../collections.ts';
import type { Task } from '../read/task-list.ts';

/** The positions of each story's tasks, in document order. A polish task that is tagged with a story is no part of it. */
export function storiesOf(tasks: Task[]): Map<string, number[]> {
  const withPhase = new Set(tasks.flatMap(({ phase, story }) => (phase.stories.length > 0 ? [story] : [])));
  const isPart = ({ story, phase }: Task) => story !== null && (phase.stories.length > 0 || !withPhase.has(story));
  const parts = [...tasks.keys()].filter((at) => isPart(tasks[at]!));
  const stories = groupBy(parts, (at) => tasks[at]!.story!);
  // A phase may name two stories and tag no task. The second story then has no task of its own, and gets the whole phase.
  for (const [phase, members] of groupBy(tasks.keys(), (at) => tasks[at]!.phase))
    for (const story of phase.stories) if (!stories.has(story)) stories.set(story, members);
  return stories;
}

/** For each task, the place of its phase. Story phases take each other's places by priority, as in "(Priority: P1)". */
export function ranksOf(tasks: Task[]): number[] {
  const phases = [...new Set(tasks.map((task) => task.phase))];
  const priorityOf = ({ title }: Task['phase']) => Number(/\bP(\d)\b/.exec(title)?.[1] ?? 10);
  const byPriority = phases.filter(({ stories }) => stories.length > 0).sort((a, b) => priorityOf(a) - priorityOf(b));
  const ranks = new Map(phases.map((phase, rank) => [phase.stories.length > 0 ? byPriority.shift()! : phase, rank]));
  return tasks.map((task) => ranks.get(task.phase)!);
}
