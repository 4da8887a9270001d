import { makePlan, type PlanRequest } from '../../src/plan/make-plan.ts';
import type { Schedule } from '../../src/plan/schedule.ts';
import { readTaskList } from '../../src/read/task-list.ts';
import { noReview } from '../../src/review/review.ts';
import { combine, fromFile } from '../../src/settings/layers.ts';
import { idAt, list } from '../support/lists.ts';

export const settingsOf = (config: string) => combine([fromFile(config, 'config.yml')]).settings;

export async function planWith(markdown: string, config: string, rest: Partial<PlanRequest> = {}) {
  const inputs = { list: readTaskList(markdown, 'tasks.md'), review: noReview(), settings: settingsOf(config) };
  const request = { ...inputs, markdown, feature: 'demo', tasksPath: 'tasks.md', flags: {}, notes: [], ...rest };
  return (await makePlan(request)).schedule;
}

/** The ids in each round, sorted. */
export const idsByRound = ({ rounds }: Schedule) =>
  rounds.map(({ lanes }) =>
    lanes
      .flatMap((lane) => lane.tasks)
      .sort()
      .join(' '),
  );

/** Rows of [P] tasks, numbered from `from`. */
export const run = (from: number, size: number, text = (at: number) => `Design src/part${from + at}.ts`) =>
  Array.from({ length: size }, (_, at) => `${idAt(from + at)} [P] ${text(at)}`);

/** Three tasks side by side, and three more that wait for them all. */
export const TWO_LAYERS = list('## Phase 1: Setup', ...run(0, 3), '## Phase 2: Core', ...run(3, 3));

export const STORIES = list(
  '## Phase 1: Foundational',
  'T001 Create src/base.ts',
  '## Phase 2: User Story 1 - Lists (Priority: P2)',
  'T002 [US1] Create src/list.ts',
  'T003 [US1] Create src/list-view.ts',
  '## Phase 3: User Story 2 - Tags (Priority: P1)',
  'T004 [US2] Create src/tag.ts',
  'T005 [US2] Create src/tag-view.ts',
  '## Phase 4: Polish',
  'T006 [US2] Create src/help.ts',
);
