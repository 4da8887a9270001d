import { basename } from 'node:path';
import { type Diagnostic, Refusal } from '../diagnostic.ts';
import type { Task, TaskList } from '../read/task-list.ts';
import { Bits } from './bits.ts';
import { claimsOf, isFile } from './claims.ts';
import { type Correction, type Corrections, corrected } from './corrections.ts';
import { aroundNeeds, declared, standing } from './declared.ts';
import { followWriting, isWriter, onlyRunsChecks, type Tie, tiesOf } from './interfaces.ts';
import { positionCauses } from './position.ts';
import { type Cause, Precedence } from './precedence.ts';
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
  const graph = graphOfNotes(tasks, notes, list, review);
  graph.warnings.push(...files.warnings);
  const reviewed = reviewedCauses(review, tasks, ({ needs, after }) => (after ? [...(needs ?? []), ...after] : needs));
  const hasNeeds = [...review.entries.values()].some(({ needs }) => needs);
  const statements = declared(list, 'statement');
  const stated = statements.filter(({ prose }) => !prose);
  const prose = standing(
    statements.filter((cause) => cause.prose),
    tasks,
    review,
  );
  const [early, late] =
    reviewed.length > 0 ? aroundNeeds(prose, [...notes, ...files.causes], reviewed, tasks.length) : [prose, []];
  const assumed = ordering === 'firm' ? [] : positionCauses({ ...list, tasks }, ordering === 'cautious');
  const weak =
    hasNeeds && ordering !== 'firm'
      ? afterReview(tasks, review, [...notes, ...statements, ...files.causes], assumed)
      : assumed;

  const guess = guessing(tasks);
  addInTurn(graph, [...stated, ...early, ...files.causes.map(guess), ...reviewed, ...late, ...weak.map(guess)]);
  if (ordering !== 'firm')
    isolateWholeTree(tasks, graph.order, (task) => review.entries.get(task)?.needs !== undefined);
  return graph;
}

/** With interfaces agreed, only notes, the order on a file and the review's needs are left. */
function agreedGraph(list: TaskList, review: Corrections): Graph {
  const { entries } = review;
  const read = claimsOf(corrected(list, review, true), list.repository, entries);
  const met = new Set<number>();
  const tasks = read.tasks.map((task, at): Task => {
    const { writes, wholeTree, metByChecks } = entries.get(at) ?? {};
    // Installs and generators start first, since the checks need what they make.
    const installs = task.installs || read.claims[at]!.shared.some(isGenerator);
    if (!(metByChecks ?? (!installs && !writes?.length && onlyRunsChecks(task))))
      return { ...task, installs, wholeTree: wholeTree ?? (task.wholeTree && !task.installs) };
    met.add(at);
    return { ...task, writes: [], checkOnly: true, wholeTree: false, manual: false, installs: false };
  });
  const unordered = new Bits(tasks.length, met);
  const real = (causes: Cause[]) =>
    causes
      .filter(({ task }) => !met.has(task))
      .map((cause) => ({ ...cause, on: cause.on.copy().deleteAll(unordered) }));
  const notes = real(declared(list, 'note'));
  for (const { task, on } of notes) on.deleteAll(new Bits(tasks.length, entries.get(task)?.notNeeds));
  // Only single files order tasks here. `followWriting` orders tasks on folders, and those that are not writers.
  const claims = read.claims.map(({ paths, shared }, task) =>
    isWriter(tasks[task]!) ? { paths: paths.filter(isFile), shared } : { paths: [], shared: [] },
  );
  const files = sameFile(tasks, list.file, claims).causes;
  const graph = {
    ...graphOfNotes(tasks, notes, list, review),
    ties: tiesOf(tasks, review, files),
    metByChecks: met,
  };
  // Needs from a review without interfaces are mostly imports, so an answer with interfaces overrides them.
  const needs = reviewedCauses(review, tasks, ({ needs, after }) => after ?? needs);
  addInTurn(graph, [...real(needs), ...files.map(guessing(tasks))]);
  const pending = [...tasks.keys()].filter((task) => !tasks[task]!.done && !met.has(task));
  followWriting(tasks, graph.order, pending, true);
  return graph;
}

/** A graph with the edges of the tasks' own notes, which never give way. */
function graphOfNotes(tasks: Task[], notes: Cause[], list: TaskList, review: Corrections): Graph {
  const graph: Graph = {
    tasks,
    order: new Precedence(tasks.length),
    ties: [],
    metByChecks: new Set(),
    sourceOf: (cause) => (cause.inReview ? review.file : list.file),
    warnings: [],
  };
  for (const cause of notes) {
    const [other] = graph.order.add(cause);
    if (other !== undefined) throw new Refusal(cycle(graph, cause, other));
  }
  return graph;
}

const reviewedCauses = (
  { entries }: Corrections,
  tasks: Task[],
  needsOf: (entry: Correction) => number[] | undefined,
) =>
  [...entries].flatMap(([task, entry]): Cause[] => {
    const on = new Bits(tasks.length, needsOf(entry));
    const detail = 'the review says so';
    return on.highest >= 0 ? [{ task, on, reason: 'reviewed', detail, line: entry.line, inReview: true }] : [];
  });

/** Drops guessed edges from pending tasks into ticked ones. Through such a task they would order pending ones for no reason. */
function guessing(tasks: Task[]): (cause: Cause) => Cause {
  const ticked = new Bits(
    tasks.length,
    [...tasks.keys()].filter((task) => tasks[task]!.done),
  );
  return (cause) => (ticked.has(cause.task) ? { ...cause, on: cause.on.copy().keepOnly(ticked) } : cause);
}

/** Adds causes, strongest first, and warns of those that give way. */
function addInTurn(graph: Graph, causes: Cause[]): void {
  const { tasks } = graph;
  const contradicted = new Set<number>();
  for (const cause of causes) {
    const other = graph.order.add(cause).find((task) => !tasks[task]!.done);
    const tell =
      cause.reason === 'reviewed' || (contradicted.size < MAX_CONTRADICTIONS && !contradicted.has(cause.task));
    if (other === undefined || tasks[cause.task]!.done || cause.reason === 'safeguard' || !tell) continue;
    contradicted.add(cause.task);
    graph.warnings.push(contradiction(graph, cause, other));
  }
}

/** What is left of the assumed edges once a review has replaced those into the tasks that it covers. */
function afterReview(tasks: Task[], review: Corrections, firm: Cause[], assumed: Cause[]): Cause[] {
  const isReviewed = (task: number) => review.entries.get(task)?.needs !== undefined;
  const unseen = new Bits(tasks.length, review.unseen);
  const kept = assumed.flatMap((cause) => {
    if (!isReviewed(cause.task)) return [cause];
    // A review cannot have ruled out a task that was added after it.
    return review.entries.get(cause.task)!.stamped ? [{ ...cause, on: cause.on.copy().keepOnly(unseen) }] : [];
  });

  // An unreviewed task keeps what it waited for through other tasks, too: their reviews may have cut those chains.
  const inherited: Cause[] = [];
  if (tasks.some(({ done }, task) => !done && !isReviewed(task))) {
    const before = new Precedence(tasks.length);
    for (const cause of [...firm, ...assumed]) before.add(cause);
    tasks.forEach(({ line }, task) => {
      const detail = 'it has no review, so it keeps all its cautious predecessors';
      if (!isReviewed(task)) inherited.push({ task, on: before.ancestors[task]!, reason: 'list order', detail, line });
    });
  }

  const guarded = safeguards(tasks, (task) => review.entries.get(task)?.needs ?? [])
    .filter(({ task }) => isReviewed(task))
    .map(
      ({ task, on, detail }): Cause => ({
        task,
        on: new Bits(tasks.length, on).deleteAll(new Bits(tasks.length, review.entries.get(task)!.notNeeds)),
        reason: 'safeguard',
        detail,
        line: tasks[task]!.line,
      }),
    );
  return [...kept, ...inherited, ...guarded];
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

function cycle(graph: Graph, cause: Cause, other: number): Diagnostic {
  const all = [describeEdge(graph, other, cause), ...hops(graph, cause.task, other).reverse()];
  return {
    code: 'cycle',
    file: graph.sourceOf(cause),
    line: cause.line,
    message: `The notes on these tasks form a cycle:\n${all.map((hop) => `  ${hop}\n`).join('')}`,
    fix: 'Remove one of the notes.',
  };
}

function contradiction(graph: Graph, cause: Cause, other: number): Diagnostic {
  const [id, otherId] = [graph.tasks[cause.task]!.id, graph.tasks[other]!.id];
  const chain = other === cause.task ? ['a task cannot wait for itself'] : hops(graph, cause.task, other);
  const overruled =
    cause.prose &&
    other !== cause.task &&
    graph.order
      .chain(cause.task, other)
      .some(({ from, cause: { task } }) =>
        graph.order.causes[task]!.some(({ inReview, on }) => inReview && on.has(from)),
      );
  return {
    code: cause.reason === 'reviewed' ? 'review-cycle' : overruled ? 'prose-overruled' : 'edge-gave-way',
    file: graph.sourceOf(cause),
    line: cause.line,
    message: `${id} would wait for ${otherId} (${cause.reason}: ${cause.detail}), but that gives way: ${chain.join('; ')}.`,
  };
}
