import { basename } from 'node:path';
import { type Diagnostic, Refusal } from '../diagnostic.ts';
import type { Task, TaskList } from '../read/task-list.ts';
import { Bits } from './bits.ts';
import { claimsOf, isFile } from './claims.ts';
import { type Correction, type Corrections, corrected } from './corrections.ts';
import { declared, standingProse, turningFiles } from './declared.ts';
import { followWriting, isWriter, onlyRunsChecks, type Tie, tiesOf } from './interfaces.ts';
import { positionCauses } from './position.ts';
import { type Cause, Precedence, without } from './precedence.ts';
import { safeguards } from './safeguards.ts';
import { sameFile } from './same-file.ts';
import { isolateWholeTree } from './whole-tree.ts';

export interface Graph {
  /** As the review corrects them. */
  tasks: Task[];
  order: Precedence;
  /** What keeps tasks in one lane. This and the next are empty without interfaces. */
  ties: Tie[];
  /** The tasks that are done when the checks pass. */
  metByChecks: Set<number>;
  /** The file that a cause's line is in. */
  sourceOf(cause: Cause): string;
  warnings: Diagnostic[];
}

/** `firm` leaves out every edge that is only assumed. It is for checking reviews, not for plans. */
export type Ordering = 'cautious' | 'loose' | 'interfaces' | 'firm';

const MAX_CONTRADICTIONS = 10;
const isGenerator = (claim: string) => claim.endsWith('.command');

/** Applies the ordering rules from the strongest to the weakest. An edge that would close a cycle gives way. */
export function buildGraph(list: TaskList, review: Corrections, ordering: Ordering): Graph {
  if (ordering === 'interfaces') return agreedGraph(list, review);
  const { tasks, claims } = claimsOf(corrected(list, review), list.repository, review.entries);
  const files = sameFile(tasks, list.file, claims);
  const notes = declared(list, 'note');
  const needs = reviewedCauses(review, tasks, ({ needs = [], after = [] }) => [...needs, ...after]);
  const statements = declared(list, 'statement');
  const prose = standingProse(statements, tasks.length, review);
  const [early, late] =
    needs.length > 0 ? [turningFiles(prose, [...notes, ...files.causes], needs, tasks.length), prose] : [prose, []];
  const firm = [...statements.filter(({ prose }) => !prose), ...early, ...files.causes, ...needs, ...late];
  if (ordering === 'firm') return graphOf(tasks, list, review, notes, firm);

  const reviewed = Bits.where(tasks, (_, task) => review.entries.get(task)?.needs !== undefined);
  let assumed = positionCauses({ ...list, tasks }, ordering === 'cautious');
  if (reviewed.size > 0)
    assumed = afterReview(tasks, review, reviewed, [...notes, ...statements, ...files.causes], assumed);
  const graph = graphOf(tasks, list, review, notes, [...firm, ...assumed]);
  isolateWholeTree(tasks, graph.order, reviewed);
  return { ...graph, warnings: [...files.warnings, ...graph.warnings] };
}

/** With interfaces agreed, only notes, the order on a file and the review's needs are left. */
function agreedGraph(list: TaskList, review: Corrections): Graph {
  const { entries } = review;
  const read = claimsOf(corrected(list, review, true), list.repository, entries);
  const met = new Set<number>();
  const tasks = read.tasks.map((task, at): Task => {
    const { writes, whole_tree, met_by_checks } = entries.get(at) ?? {};
    // Installs and generators start first, since the checks need what they make.
    const installs = task.installs || read.claims[at]!.shared.some(isGenerator);
    if (!(met_by_checks ?? (!installs && !writes?.length && onlyRunsChecks(task))))
      return { ...task, installs, wholeTree: whole_tree ?? (task.wholeTree && !task.installs) };
    met.add(at);
    return { ...task, writes: [], checkOnly: true, wholeTree: false, manual: false, installs: false };
  });
  const unordered = new Bits(tasks.length, met);
  const real = (causes: Cause[]) => causes.flatMap((cause) => (met.has(cause.task) ? [] : without(cause, unordered)));
  const notes = real(declared(list, 'note'));
  for (const { task, on } of notes) on.deleteAll(new Bits(tasks.length, entries.get(task)?.not_needs));
  // Only single files order tasks here. `followWriting` orders tasks on folders, and those that are not writers.
  const claims = read.claims.map(({ paths, shared }, task) =>
    isWriter(tasks[task]!) ? { paths: paths.filter(isFile), shared } : { paths: [], shared: [] },
  );
  const files = sameFile(tasks, list.file, claims).causes;
  // Needs from a review without interfaces are mostly imports, so an answer with interfaces overrides them.
  const needs = reviewedCauses(review, tasks, ({ needs = [], after }) => after ?? needs);
  const graph = { ...graphOf(tasks, list, review, notes, [...real(needs), ...files]), metByChecks: met };
  followWriting(graph, [...tasks.keys()], true);
  return { ...graph, ties: tiesOf(tasks, review, files) };
}

const reviewedCauses = ({ entries }: Corrections, tasks: Task[], needsOf: (entry: Correction) => number[]) =>
  [...entries].flatMap(([task, entry]): Cause[] => {
    const on = new Bits(tasks.length, needsOf(entry));
    return on.highest >= 0 ? [{ task, on, reason: 'reviewed', detail: 'the review says so', line: entry.line }] : [];
  });

/** The tasks' own notes never give way. The other causes are added strongest first, with a warning if they do. */
function graphOf(tasks: Task[], list: TaskList, review: Corrections, notes: Cause[], causes: Cause[]): Graph {
  const sourceOf = ({ reason }: Cause) => (reason === 'reviewed' ? review.file : list.file);
  const order = new Precedence(tasks.length);
  const graph: Graph = { tasks, order, ties: [], metByChecks: new Set(), sourceOf, warnings: [] };
  for (const cause of notes) {
    const [other] = order.add(cause);
    if (other === undefined) continue;
    const all = [describeEdge(graph, other, cause), ...hops(graph, cause.task, other).reverse()];
    const message = `The notes on these tasks form a cycle:\n${all.map((hop) => `  ${hop}\n`).join('')}`;
    throw new Refusal({ code: 'cycle', file: list.file, line: cause.line, message, fix: 'Remove one of the notes.' });
  }

  const pending = Bits.where(tasks, ({ done }) => !done);
  const hasNeeds = causes.some(({ reason }) => reason === 'reviewed');
  const contradicted = new Set<number>();
  for (const cause of causes) {
    const { task, reason, detail, line, prose } = cause;
    // A guessed edge from a pending task into a ticked one would order pending ones through it, for no reason.
    const isIdle = !pending.has(task) && reason !== 'declared' && reason !== 'reviewed';
    const other = order.add(isIdle ? without(cause, pending) : cause).find((other) => pending.has(other));
    const tell = reason === 'reviewed' || (contradicted.size < MAX_CONTRADICTIONS && !contradicted.has(task));
    if (other === undefined || !pending.has(task) || reason === 'safeguard' || !tell) continue;
    contradicted.add(task);
    const chain = other === task ? 'a task cannot wait for itself' : hops(graph, task, other).join('; ');
    const message = `${tasks[task]!.id} would wait for ${tasks[other]!.id} (${reason}: ${detail}), but that gives way: ${chain}.`;
    const code = reason === 'reviewed' ? 'review-cycle' : prose && hasNeeds ? 'prose-overruled' : 'edge-gave-way';
    graph.warnings.push({ code, file: sourceOf(cause), line, message });
  }
  return graph;
}

/** What is left of the assumed edges once a review has replaced those into the `reviewed` tasks. */
function afterReview(tasks: Task[], review: Corrections, reviewed: Bits, firm: Cause[], assumed: Cause[]): Cause[] {
  const seen = new Bits(tasks.length, tasks.keys()).deleteAll(new Bits(tasks.length, review.unseen));
  const kept = assumed.flatMap((cause) => {
    if (!reviewed.has(cause.task)) return cause;
    // A review cannot have ruled out a task that was added after it.
    return review.entries.get(cause.task)!.stamped && review.unseen.length > 0 ? without(cause, seen) : [];
  });

  // An unreviewed task keeps what it waited for through other tasks, too: their reviews may have cut those chains.
  const isPartial = tasks.some(({ done }, task) => !done && !reviewed.has(task));
  const before = isPartial ? new Precedence(tasks.length, [...firm, ...assumed]).ancestors : [];
  const detail = 'it has no review, so it keeps all its cautious predecessors';
  const inherited = before.flatMap((on, task): Cause[] =>
    reviewed.has(task) ? [] : [{ task, on, reason: 'list order', detail, line: tasks[task]!.line }],
  );
  return [...kept, ...inherited, ...safeguards(tasks, review)];
}

/** Each hop of a shortest chain by which `to` waits for `from`, in words. */
export function hops(graph: Graph, from: number, to: number): string[] {
  return graph.order.chain(from, to).map((hop) => describeEdge(graph, hop.from, hop.cause));
}

/** A cause as JSON gives it. */
export const reasonOf = (graph: Graph, cause: Cause) => ({
  reason: cause.reason,
  detail: cause.detail,
  file: graph.sourceOf(cause),
  line: cause.line,
});

export function describeEdge({ tasks, sourceOf }: Graph, from: number, cause: Cause): string {
  return `${tasks[cause.task]!.id} waits for ${tasks[from]!.id} (${cause.reason}: ${cause.detail}, ${basename(sourceOf(cause))}:${cause.line})`;
}
