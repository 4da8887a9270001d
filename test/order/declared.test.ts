import { describe, expect, test } from 'vitest';
import { graphOf, list } from '../support/lists.ts';

const free = (note: string, ...tail: string[]) =>
  list(
    'T001 [P] Create a.ts',
    'T002 [P] Create b.ts',
    'T002a [P] Create c.ts',
    `T003 [P] Create d.ts ${note}`,
    'T004 [P] Create e.ts',
    ...tail,
  );

describe('notes on a task', () => {
  test.each([
    ['(depends on T001, T002)', 'T001 T002'],
    ['(after T1)', 'T001'],
    ['- requires T001 (the types) and T002', 'T001 T002'],
    ['(blocked by T004)', 'T004'],
    ['(after T004)', 'T004'],
    ['\n  - **Dependencies**: T001–T002a', 'T001 T002 T002a'],
    ['\n  - Depends on:\n    - T001\n    - T002', 'T001 T002'],
    ['(depends on T001 through T004)', 'T001 T002 T002a T004'],
    ['（T001 完了後）', 'T001'],
    ['(depends on T001 for the model and T002 for the service)', 'T001 T002'],
    ['(depends on task #T001 [P] and task T002)', 'T001 T002'],
    ['(depends on the model from T001)', 'T001'],
    ['once T001 is done', 'T001'],
    ['(depends on T001, T004 can run in parallel)', 'T001'],
    ['(depends on T001, parallel with T002)', 'T001'],
    ['(depends on T001; T002)', 'T001 T002'],
    ['(depends on T001; T004 builds on this)', 'T001'],
    ['(depends on t001)', 'T001'],
    ['(cannot start until T001 is complete)', 'T001'],
    ['(must not start before T001)', 'T001'],
    ['(depends on all previous tasks)', 'T001 T002 T002a'],
    ['(after the previous task)', 'T002a'],
    ['(never blocked by earlier tasks)', ''],
    ['(parallel with T001)', ''],
    ['(depends on the model\n  from T004 and T001)', 'T001'],
    ['(no dependency on T001)', ''],
    ['(does not depend on T001)', ''],
    ['(the tests will pass after T004)', ''],
    ['(an export is added there after T004)', ''],
    ['(note that T002 depends on T001)', 'T001 T002'],
    ['\n  - depends_on: [T001]', 'T001'],
    ['(braucht T002 und T004)', 'T002'],
    ['<!-- nach T001 -->', 'T001'],
  ])('%j', (note, waits) => {
    expect(graphOf(free(note)).waits('T003')).toBe(waits);
  });

  test('"blocks" points the other way', () => {
    expect(graphOf(free('(blocks T004)')).waits('T004')).toBe('T003');
  });

  test('an unknown id is an error after "depends on", and otherwise a warning', () => {
    expect(() => graphOf(free('(depends on T040)'))).toThrow(
      /^tasks.md:4: T003 depends on T040, which is not a task in this file. Did you mean T00\d\? Correct/,
    );
    expect(graphOf(free('(after T040)')).warnings).toMatchObject([{ code: 'unknown-dependency', line: 4 }]);
  });

  test('a cycle is an error that gives each hop', () => {
    expect(() =>
      graphOf(list('T001 a (depends on T003)', 'T002 b (depends on T001)', 'T003 c (depends on T002)')),
    ).toThrow(
      [
        'tasks.md:3: The notes on these tasks form a cycle:',
        '  T003 waits for T002 (declared: a note on the task, tasks.md:3)',
        '  T002 waits for T001 (declared: a note on the task, tasks.md:2)',
        '  T001 waits for T003 (declared: a note on the task, tasks.md:1)',
        ' Remove one of the notes.',
      ].join('\n'),
    );
  });
});

describe('the Dependencies section', () => {
  test.each([
    ['- T001 → T002 → T003', 'T001 T002'],
    ['```\nT001 + T002 ──> T003\n```', 'T001 T002'],
    ['- T001 (types) blocks T002-T003', 'T001'],
    ['- Tests (T001–T002) before implementation (T003)', 'T001 T002'],
    ['- **T003**: Depends on T001; parallel with T002', 'T001'],
    ['- T003 depends on T001 and T004 depends on T002', 'T001'],
    ['- T004 must complete before T003', 'T004'],
    ['| Task | Depends on |\n|---|---|\n| T003 | T002 |', 'T002'],
    ['- T003 depends on:\n  - T001\n  - T002', 'T001 T002'],
    ['- T003\n  - depends on T001', 'T001'],
    ['```\nT001\n  ↓\nT003\n```', 'T001'],
    ['```\nT001 ──┬──> T002\n       └──> T003\n```', 'T001'],
    ['- T001 is required by T003', 'T001'],
    ['- T003 must not start before T001', 'T001'],
    ['- T001 → T002 | T002a → T003', 'T002a'],
    ['- T001→T003, T002→T004', 'T001'],
    ['- T001 → T003 → T004, T002 → T003', 'T001 T002'],
    ['- T001 → T004, T002 → T003', 'T002'],
    ['- T001 → T002, T002a → T003', 'T001 T002 T002a'],
    ['T003 depends on T001 and\nT002', 'T001 T002'],
    ['- Prioritize T001 → T003', ''],
    ['- T001 and T003 can run in parallel', ''],
    ['- The T001→T002 chain runs alongside the T002a→T003 chain', 'T002a'],
    ['- Either do T001, then T003, or take care', ''],
    ['```\n→ T001      → T003\n```', 'T001'],
    ['- T002 after T001; T003 after T004', ''],
    ['- T003 does not depend on T001', ''],
    ['- T003, T004 depend on T001, T002 respectively', 'T001'],
    ['- T003 baut auf T002 auf', 'T002'],
    ['- T001 kommt vor T003', 'T001'],
    ['- T001, T002, T003', ''],
    ['- T003 can run in parallel, T004 can run after T001', ''],
    ['- The adapters rely on the core (T004→T003)', ''],
  ])('%j', (statement, waits) => {
    expect(graphOf(free('', '## Dependencies', statement)).waits('T003')).toBe(waits);
  });

  test('an arrow against the list, in prose, keeps the order of the list until a review', () => {
    const tasks = free('', '## Dependencies', '- The adapters rely on the core (T003→T001)');
    expect([graphOf(tasks).waits('T003'), graphOf(tasks, 'tasks: { T003: { needs: [] } }').waits('T003')]).toEqual([
      'T001',
      '',
    ]);
  });

  test('an unknown id is a warning', () => {
    expect(graphOf(free('', '## Dependencies', '- T001 blocks T099')).warnings).toMatchObject([
      { code: 'unknown-dependency', line: 7 },
    ]);
  });

  const stories = (statement: string) =>
    list(
      '## Phase 1: User Story 1',
      'T001 Create a.ts',
      '## Phase 2: User Story 2',
      'T002 Create b.ts',
      '## Dependencies & Execution Order',
      statement,
    );

  test.each([
    ['- **User Story 2 (P2)**: Depends on US1 for the record', 'T001'],
    ['- US1 → US2', 'T001'],
    ['- **User Story 2 (P2)**:\n  - Depends on US1', 'T001'],
    ['### User Story 2\n\n- Depends on US1', 'T001'],
    ['- **Phase 2**: Requires Phase 1', 'T001'],
    ['- Phase 2 → Phase 1 done first', 'T001'],
    ['- **US2**: Builds on US1', 'T001'],
    ['- **US2**: Extends US1 but is independently testable', 'T001'],
    ['## Kolejność\n- **US2 (P2)**: wymaga US1', 'T001'],
    ['- **US2**: Can start after Foundational - No dependency on US1', ''],
    ['- **US2**: May integrate with US1', ''],
    ['- **US2**: Depends on Foundational, can run in parallel with US1', ''],
    ['- Or sequentially in priority order: US1 → US2', ''],
  ])('%s', (statement, waits) => {
    expect(graphOf(stories(statement)).waits('T002')).toBe(waits);
  });

  test.each([
    ['**Depends on**: US1', 'T002 Create b.ts'],
    ['', 'T002 Create b.ts (requires US1 complete)'],
  ])('a story may be named outside the section: %s %s', (...rows) => {
    expect(
      graphOf(list('## Phase 1: User Story 1', 'T001 Create a.ts', '## Phase 2: User Story 2', ...rows)).waits('T002'),
    ).toBe('T001');
  });

  test('a review can lift "builds on" but not "depends on"', () => {
    const review = 'tasks: { T002: { needs: [] } }';
    expect([
      graphOf(stories('- US2 builds on US1'), review).waits('T002'),
      graphOf(stories('- US2 depends on US1'), review).waits('T002'),
    ]).toEqual(['', 'T001']);
  });
});
