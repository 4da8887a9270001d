import Mustache from 'mustache';
import template from '../../templates/review-worksheet.md?raw';
import { Bits } from '../order/bits.ts';
import { buildGraph } from '../order/graph.ts';
import { waitsOf } from '../plan/edges.ts';
import { unitsFor } from '../plan/effort.ts';
import { criticalPath, type Inputs, type Workload, workloadOf } from '../plan/workload.ts';
import type { TaskList } from '../read/task-list.ts';
import { shorten } from '../render/escape.ts';
import { some } from '../wording.ts';
import { noReview, type Review } from './review.ts';

/** The pending tasks whose needs nobody has named, or not for their present text. */
export const unreviewed = ({ tasks }: TaskList, review: Review) =>
  tasks.flatMap((task, at) => (task.done || review.entries.get(at)?.needs ? [] : [at]));

/** The facts of a worksheet, for the tasks at the `asked` positions. */
export function worksheetOf(inputs: Inputs, asked: number[]) {
  const workload = workloadOf({ ...inputs, settings: { ...inputs.settings, ordering: 'cautious' } });
  const { graph, estimates, nearest, open } = workload;
  const { tasks } = graph;
  const idOf = (task: number) => tasks[task]!.id;
  const effortOf = (task: number) => unitsFor(estimates[task]!.tokens, inputs.settings.token_unit);
  const firmOrder = buildGraph({ ...inputs.list, tasks }, noReview(), 'firm').order;
  const fixed = firmOrder.reduce(new Bits(tasks.length, open));
  const declaring = (from: number, to: number) =>
    firmOrder.causes[to]!.find(({ reason, on }) => reason === 'declared' && on.has(from));
  const isAsked = new Set(asked);
  return {
    tasks: asked.map((task) => ({
      id: idOf(task),
      line: tasks[task]!.line,
      phase: tasks[task]!.phase.title,
      description: tasks[task]!.description,
      writes: tasks[task]!.writes,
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
    costly: costlyEdges(workload, fixed, effortOf)
      .filter(({ to }) => isAsked.has(to))
      .slice(0, 8)
      .map(({ from, to, cost }) => ({
        from: idOf(from),
        to: idOf(to),
        reason: waitsOf(graph, to, [from])[0]!.reason,
        cost,
      })),
    reviewed: open.filter((task) => !isAsked.has(task)).map(idOf),
  };
}

/** The assumed edges of the critical path, by how much of it could overlap if only fixed edges held there. */
function costlyEdges(workload: Workload, fixed: number[][], effortOf: (task: number) => number) {
  const finish = new Map<number, number>();
  const startAfter = (others: number[]) =>
    others.reduce((latest, other) => Math.max(latest, finish.get(other) ?? 0), 0);
  for (const task of workload.open) finish.set(task, startAfter(workload.nearest[task]!) + effortOf(task));
  const path = criticalPath(workload, effortOf);
  const end = finish.get(path.at(-1)!)!;
  return path
    .slice(1)
    .map((to, at) => {
      const start = finish.get(path[at]!)!;
      return { from: path[at]!, to, cost: Math.min(start - startAfter(fixed[to]!), end - start) };
    })
    .filter(({ to, cost }) => cost > 0 && !workload.graph.tasks[to]!.wholeTree)
    .sort((a, b) => b.cost - a.cost);
}

type Worksheet = ReturnType<typeof worksheetOf>;

export function worksheetText(
  sheet: Worksheet,
  names: { feature: string; tasksPath: string; answerPath: string; accept: string },
): string {
  const rows = sheet.tasks.flatMap((task, at) => {
    const facts = [
      `writes: ${some(task.writes) || 'no file named'}`,
      task.installs && 'installs packages',
      `effort ${task.effort}`,
      task.whole_tree && 'whole tree',
      task.manual && 'manual',
      task.check_only && 'check only',
      task.declared.length > 0 &&
        `declared: ${some(task.declared, 30, ' ')} (line ${task.declared_on_lines.join(', ')})`,
      task.same_file.length > 0 && `same file: ${some(task.same_file, 4, ' ')}`,
      task.assumed.length > 0 && `assumed: ${some(task.assumed, 4, ' ')}`,
    ];
    const heading = task.phase === (sheet.tasks[at - 1]?.phase ?? '') ? [] : [`== ${shorten(task.phase, 80)}`];
    return [...heading, `${task.id} ${shorten(task.description, 110)}`, `  ${facts.filter(Boolean).join(' | ')}`];
  });
  const view = {
    ...names,
    count: sheet.tasks.length,
    reviewed: sheet.reviewed.join(' '),
    costly: sheet.costly,
    hasCostly: sheet.costly.length > 0,
    rows: rows.map((row) => `    ${row}`).join('\n'),
  };
  return Mustache.render(template, view, {}, { escape: String }).trimEnd();
}
