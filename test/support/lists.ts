import fc from 'fast-check';
import { buildGraph, type Ordering } from '../../src/order/graph.ts';
import { makePlan } from '../../src/plan/make-plan.ts';
import { readTaskList } from '../../src/read/task-list.ts';
import { noReview, readReview } from '../../src/review/review.ts';
import { combine, fromFile } from '../../src/settings/layers.ts';

/** A task list from rows. A row that starts with an id gets an empty box. */
export const list = (...rows: string[]) =>
  `${rows.map((row) => (/^T\d/.test(row) ? `- [ ] ${row}` : row)).join('\n')}\n`;

export const read = (...rows: string[]) => readTaskList(list(...rows), 'tasks.md');

function inputsOf(markdown: string, deps: string | undefined) {
  const tasks = readTaskList(markdown, 'tasks.md');
  return { list: tasks, review: deps === undefined ? noReview() : readReview(deps, 'schedule.deps.yml', tasks) };
}

export function graphOf(markdown: string, deps?: string, ordering: Ordering = 'cautious') {
  const inputs = inputsOf(markdown, deps);
  const graph = buildGraph(inputs.list, inputs.review, ordering);
  const at = (id: string) => inputs.list.index.find(id)!;
  /** Everything that a task waits for, through any chain. */
  const waits = (id: string) =>
    graph.order.ancestors[at(id)]!.members()
      .map((task) => graph.tasks[task]!.id)
      .join(' ');
  return { ...graph, waits, warnings: [...inputs.list.warnings, ...inputs.review.warnings, ...graph.warnings] };
}

export async function planOf(markdown: string, config = '', deps?: string) {
  const { settings, notes } = combine([fromFile(config, 'config.yml')]);
  const request = {
    ...inputsOf(markdown, deps),
    settings,
    notes,
    markdown,
    feature: 'demo',
    tasksPath: 'tasks.md',
    flags: {},
  };
  return (await makePlan(request)).schedule;
}

export const idAt = (at: number) => `T${String(at + 1).padStart(3, '0')}`;

const row = fc.record({
  verb: fc.constantFrom('Add', 'Create', 'Create', 'Design', 'Verify'),
  file: fc.integer({ min: 0, max: 14 }),
  parallel: fc.constantFrom(true, true, false),
  kind: fc.constantFrom('file', 'file', 'file', 'file', 'file', 'file', 'sweep', 'note'),
  newPhase: fc.constantFrom(false, false, false, true),
  other: fc.nat(),
});

/** Task lists with phases, stories, shared files, notes and whole-tree tasks. */
export const taskLists = fc.array(row, { minLength: 2, maxLength: 14, size: 'max' }).map((rows) =>
  list(
    '## Phase 1: Setup',
    ...rows.flatMap(({ verb, file, parallel, kind, newPhase, other }, at) => {
      const note = kind === 'note' && at > 0 ? ` (depends on ${idAt(other % at)})` : '';
      const text = kind === 'sweep' ? 'Run the full test suite' : `${verb} src/part${file}.ts${note}`;
      const heading = other % 4 === 0 ? `## Phase ${at + 2}: Polish` : `## Phase ${at + 2}: User Story ${at}`;
      return [...(newPhase ? [heading] : []), `${idAt(at)} ${parallel ? '[P] ' : ''}${text}`];
    }),
  ),
);
