import { Bits } from '../order/bits.ts';
import { narrowed } from '../order/corrections.ts';
import { criticalPath } from '../order/critical-path.ts';
import { buildGraph } from '../order/graph.ts';
import type { Task, TaskList } from '../read/task-list.ts';
import { noReview, type Review } from './review.ts';

/** The pending tasks whose needs nobody has named, or not for their present text. */
export const unreviewed = ({ tasks }: TaskList, review: Review) =>
  tasks.flatMap((task, at) => (task.done || review.entries.get(at)?.needs ? [] : [at]));

type Estimate = (task: Task, given?: number) => number;
export type Worksheet = ReturnType<typeof worksheetOf>;

/** The facts of a worksheet, for the tasks at the `asked` positions. */
export function worksheetOf(list: TaskList, review: Review, asked: number[], estimate: Estimate) {
  const { tasks, order } = buildGraph(list, review, 'cautious');
  const open = order.sequence().filter((task) => !tasks[task]!.done);
  const nearest = order.reduce(new Bits(tasks.length, open));
  const idOf = (task: number) => tasks[task]!.id;
  const effortOf = (task: number) => estimate(tasks[task]!, review.entries.get(task)?.effort);
  const firmOrder = buildGraph({ ...list, tasks }, noReview(), 'firm').order;
  const fixed = firmOrder.reduce(new Bits(tasks.length, open));
  const declaring = (from: number, to: number) =>
    firmOrder.causes[to]!.find(({ reason, on }) => reason === 'declared' && on.has(from));
  const isAsked = new Set(asked);
  const named = new Set(asked.flatMap((task) => [...tasks[task]!.writes, ...tasks[task]!.reads]));
  // An edge of the critical path costs as much of that path as could overlap if only the fixed edges held there.
  const { path, endOf } = criticalPath(open, nearest, effortOf);
  const costly = path.slice(1).map((to, at) => {
    const start = endOf([path[at]!]);
    return { from: path[at]!, to, cost: Math.min(start - endOf(fixed[to]!), endOf(open) - start) };
  });
  return {
    tasks: asked.map((task) => ({
      id: idOf(task),
      line: tasks[task]!.line,
      phase: tasks[task]!.phase.title,
      description: tasks[task]!.description,
      details: tasks[task]!.details,
      writes: narrowed(tasks[task]!),
      installs: tasks[task]!.installs,
      effort: effortOf(task),
      whole_tree: tasks[task]!.wholeTree,
      manual: tasks[task]!.manual,
      check_only: tasks[task]!.checkOnly,
      declared: fixed[task]!.filter((other) => declaring(other, task)).map(idOf),
      declared_on_lines: [...new Set(fixed[task]!.flatMap((other) => declaring(other, task)?.line ?? []))],
      same_file: fixed[task]!.filter((other) => !declaring(other, task)).map(idOf),
      assumed: nearest[task]!.filter((other) => !firmOrder.precedes(other, task)).map(idOf),
    })),
    statements: statementsOf(list, review, isAsked),
    existing: [...named].filter((path) => !path.endsWith('/') && list.repository.has(path)),
    costly: costly
      .filter(({ to, cost }) => cost > 0 && isAsked.has(to) && !tasks[to]!.wholeTree)
      .sort((a, b) => b.cost - a.cost || a.to - b.to)
      .slice(0, 8)
      .map(({ from, to, cost }) => ({
        from: idOf(from),
        to: idOf(to),
        reason: order.chain(from, to).at(-1)!.cause.reason,
        cost,
      })),
    reviewed: open.filter((task) => !isAsked.has(task)).map(idOf),
  };
}

/** What was read from prose about the asked tasks, by line, with the waits that it made. */
function statementsOf({ tasks, declarations }: TaskList, { dismissed }: Review, asked: Set<number>) {
  const byLine = new Map<number, { line: number; text: string; waits: { tasks: string; on: string }[] }>();
  const pending = (side: number[]) => side.filter((task) => !tasks[task]!.done);
  for (const { before, after, line, prose } of declarations) {
    const [first, second] = [pending(before), pending(after)];
    if (!prose || dismissed.includes(prose) || first.length === 0 || !second.some((task) => asked.has(task))) continue;
    if (!byLine.has(line)) byLine.set(line, { line, text: prose, waits: [] });
    byLine.get(line)!.waits.push({ tasks: ranges(second, tasks), on: ranges(first, tasks) });
  }
  return [...byLine.values()];
}

/** "T001 T004-T009". */
function ranges(positions: number[], tasks: Task[]): string {
  const runs: string[][] = [];
  const members = new Bits(tasks.length, positions);
  for (const task of members.members()) {
    if (members.has(task - 1)) runs.at(-1)![1] = tasks[task]!.id;
    else runs.push([tasks[task]!.id]);
  }
  return runs.map((ends) => ends.join('-')).join(' ');
}
