import template from '../../templates/review-worksheet.md?raw';
import { groupBy, rangesOf } from '../collections.ts';
import { Bits } from '../order/bits.ts';
import { criticalPath } from '../order/critical-path.ts';
import { buildGraph } from '../order/graph.ts';
import type { Task, TaskList } from '../read/task-list.ts';
import { noReview, type Review } from './review.ts';
import { clipped, existingFiles, filled, type Names } from './worksheet-text.ts';

/** Up to this many tasks, added to a reviewed list, get the short instructions. */
const FEW = 3;

/** The pending tasks whose needs nobody has named, or not for their present text. */
export const unreviewed = ({ tasks }: TaskList, review: Review) =>
  tasks.flatMap((task, at) => (task.done || review.entries.get(at)?.needs ? [] : [at]));

type Estimate = (task: Task, given?: number) => number;

/** The worksheet on dependencies for the tasks at the `asked` positions, as facts and in words. */
export function worksheetOf(list: TaskList, review: Review, asked: number[], estimate: Estimate) {
  const { tasks, order } = buildGraph(list, review, 'cautious');
  const open = order.sequence().filter((task) => !tasks[task]!.done);
  const nearest = order.reduce(open);
  const idOf = (task: number) => tasks[task]!.id;
  const effortOf = (task: number) => estimate(tasks[task]!, review.entries.get(task)?.effort);
  const fixed = buildGraph({ ...list, tasks }, noReview(), 'firm').order.reduce(open);
  const isAsked = new Set(asked);
  const rows = asked.map((task) => tasks[task]!);
  // An edge of the critical path costs as much of that path as could overlap if only the fixed edges held there.
  const { path, endOf } = criticalPath(open, nearest, effortOf);
  const costly = path.slice(1).map((to, at) => {
    const start = endOf([path[at]!]);
    return { from: path[at]!, to, cost: Math.min(start - endOf(fixed[to]!), endOf(open) - start) };
  });
  const sheet = {
    tasks: rows.map(({ id, line, description }) => ({ id, line, description })),
    statements: statementsOf(list, review, isAsked),
    existing: existingFiles(rows, list),
    costly: costly
      .filter(({ to, cost }) => cost > 0 && isAsked.has(to) && !tasks[to]!.wholeTree)
      .sort((a, b) => b.cost - a.cost || a.to - b.to)
      .slice(0, 8)
      .map(({ from, to, cost }) => ({ from: idOf(from), to: idOf(to), cost })),
  };
  const statements = sheet.statements.map(
    ({ line, text, waits }) => `${line}: ${clipped(text.replace(/\s+/g, ' '), 200)}\n  > ${waits.join('; ')}`,
  );
  const partial = open.some((task) => !isAsked.has(task));
  const own = { partial, full: !partial || asked.length > FEW, statements: statements.join('\n') };
  const textOf = (files: string[] | undefined, names: Names) =>
    filled(template, { ...names, ...own }, list, rows, files);
  return { sheet, textOf };
}

/** What was read from prose about the asked tasks, by line, with the waits that it made. */
function statementsOf({ tasks, declarations }: TaskList, { dismissed }: Review, asked: Set<number>) {
  const pending = (side: number[]) => side.filter((task) => !tasks[task]!.done);
  // "T001 T004-T009".
  const ranges = (side: number[]) =>
    rangesOf(new Bits(tasks.length, pending(side)).members())
      .map(([first, last]) => (first === last ? tasks[first]!.id : `${tasks[first]!.id}-${tasks[last]!.id}`))
      .join(' ');
  const standing = declarations
    .filter(({ prose }) => prose && !dismissed.includes(prose))
    .filter(({ before, after }) => pending(before).length > 0 && after.some((task) => asked.has(task)));
  return [...groupBy(standing, ({ line }) => line)].map(([line, own]) => ({
    line,
    text: own[0]!.prose!,
    waits: own.map(({ before, after }) => `${ranges(after)} after ${ranges(before)}`),
  }));
}
