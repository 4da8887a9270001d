import { describe, expect, test } from 'vitest';
import { covers, overlap } from '../../src/order/overlap.ts';
import { graphOf, list } from '../support/lists.ts';

describe('paths overlap', () => {
  test.each([
    ['src/A.ts', 'SRC/a.ts', true],
    ['cli.py', 'src/cli.py', true],
    ['models/user.py', 'src/models/user.py', true],
    ['src/', 'src/deep/a.ts', true],
    ['src/models', 'src/models/user.py', true],
    ['docs/*.md', 'docs/api.md', true],
    ['src/**/*.ts', 'src/a/b/c.ts', true],
    ['src/*.test.ts', 'src/user*.ts', true],
    ['src/a/index.ts', 'src/b/index.ts', false],
    ['docs/*.md', 'docs/deep/api.md', false],
    ['docs/*.md', 'docs/logo.png', false],
    ['src/a/', 'src/ab/c.ts', false],
    ['app/[id]/page.tsx', 'app/i/page.tsx', false],
  ])('%s and %s: %s', (a, b, expected) => {
    expect([overlap(a, b), overlap(b, a)]).toEqual([expected, expected]);
  });

  test('a real file is never short for another', () => {
    expect([
      covers('index.ts', 'src/index.ts'),
      covers('src/index.ts', 'index.ts'),
      covers('bin/setup', 'bin/setup'),
    ]).toEqual([true, false, true]);
  });
});

describe('the cautious rules', () => {
  const feature = list(
    ...['## Phase 1: Setup', 'T001 Create a.ts'],
    ...[
      '## Phase 2: User Story 1',
      'T002 [P] Write tests/b.test.ts',
      'T003 [P] Create b.ts',
      'T004 [P] Create c.ts',
      'T005 Create d.ts',
    ],
    ...['## Phase 3: User Story 2', '### Models', 'T006 [P] Create e.ts', '### Services', 'T007 [P] Create f.ts'],
    ...['## Phase 4: Convergence', 'T008 [US1] Close the gap'],
  );

  test.each([
    ['T003', 'T001 T002', 'T001 T002'],
    ['T004', 'T001 T002', 'T001 T002'],
    ['T005', 'T001 T002 T003 T004', 'T001 T002'],
    ['T007', 'T001 T006', 'T001'],
    ['T008', 'T001 T002 T003 T004 T005 T006 T007', 'T001 T002 T003 T004 T005 T006 T007'],
  ])('%s waits for %s, and for %s when loose', (id, cautious, loose) => {
    expect([graphOf(feature).waits(id), graphOf(feature, undefined, 'loose').waits(id)]).toEqual([cautious, loose]);
  });

  test('one file in a [P] run is written in sequence, with a warning', () => {
    const graph = graphOf(list('T001 [P] Create src/a.ts', 'T002 [P] Update src/a.ts'));
    expect(graph.waits('T002')).toBe('T001');
    expect(graph.warnings).toMatchObject([
      { line: 2, message: 'T001 and T002 are marked [P], but both write src/a.ts, so they run in sequence.' },
    ]);
  });

  test('a [P] task that names no file keeps its place in the list, unless it only checks', () => {
    const tasks = list(
      'T001 [P] Create a.ts',
      'T002 [P] Verify that the page loads',
      'T003 [P] Add logging',
      'T004 [P] Create b.ts',
    );
    const ids = ['T002', 'T003', 'T004'];
    expect(ids.map(graphOf(tasks).waits)).toEqual(['', 'T001 T002', 'T001 T002 T003']);
    expect(ids.map(graphOf(tasks, 'tasks: { T003: { writes: [log.ts] } }').waits)).toEqual(['', '', '']);
    expect(ids.map(graphOf(tasks, undefined, 'loose').waits)).toEqual(['', '', '']);
  });

  test('an install shares the manifests that it may write, and no other', () => {
    const graph = graphOf(
      list(
        'T001 [P] Install zod',
        'T002 [P] Add a script to web/package.json',
        'T003 [P] Run `uv add rich`',
        'T004 [P] Create a.ts',
      ),
    );
    expect(['T002', 'T003', 'T004'].map(graph.waits)).toEqual(['T001', 'T001', '']);
  });

  test('the weaker edge gives way, with a warning', () => {
    const graph = graphOf(list('T001 Update a.ts (depends on T002)', 'T002 Create a.ts'));
    expect([graph.waits('T001'), graph.waits('T002')]).toEqual(['T002', '']);
    expect(graph.warnings[0]!.message).toBe(
      'T002 would wait for T001 (same file: both write a.ts), but that gives way: T001 waits for T002 (declared: a note on the task, tasks.md:1).',
    );
  });

  test('stories reach their whole-tree tasks together', () => {
    const story = (n: number) => [
      `## Phase ${n}: User Story ${n}`,
      `T0${n}1 Create part${n}.ts`,
      `T0${n}2 Run the full test suite`,
    ];
    const graph = graphOf(list(...story(1), ...story(2)));
    expect(['T021', 'T012', 'T022'].map(graph.waits)).toEqual(['', 'T011 T021', 'T011 T012 T021']);
  });
});

describe('a review', () => {
  const chain = list('T001 Create a.ts', 'T002 Create b.ts', 'T003 Create c.ts', 'T004 Update a.ts');

  test('replaces assumed edges, and may name a later task', () => {
    const graph = graphOf(chain, 'tasks: { T002: { needs: [T003] }, T003: { needs: [] } }');
    expect(['T002', 'T003'].map(graph.waits)).toEqual(['T003', '']);
  });

  test('leaves an unreviewed task all its cautious predecessors, even those by way of another story', () => {
    const stories = list(
      '## Phase 1: User Story 1',
      'T001 Create a.ts',
      'T002 Create b.ts',
      '## Phase 2: User Story 2',
      'T003 Update b.ts',
    );
    expect(graphOf(stories, 'tasks: { T002: { needs: [] } }').waits('T003')).toBe('T001 T002');
  });

  test('cannot remove a same-file edge, but can correct the files', () => {
    expect(graphOf(chain, 'tasks: { T004: { needs: [] } }').waits('T004')).toBe('T001');
    expect(graphOf(chain, 'tasks: { T004: { needs: [], writes: [d.ts] } }').waits('T004')).toBe('');
  });

  test('names files from the root, so its README.md is not in any folder', () => {
    const docs = list('T001 [P] Update docs/', 'T002 [P] Update README.md', 'T003 [P] Add a badge to README.md');
    expect(['T002', 'T003'].map(graphOf(docs, 'tasks: { T002: { writes: [README.md] } }').waits)).toEqual([
      '',
      'T001 T002',
    ]);
  });

  test.each([
    ['Run the linter', 'T001'],
    ['Run all tests and see them fail', 'T001 T002'],
  ])('lets a later task pass "%s" only if that does no harm', (sweep, waits) => {
    const tasks = list('## Phase 1', 'T001 Create a.ts', '## Phase 2', `T002 ${sweep}`, 'T003 Create c.ts');
    expect(graphOf(tasks, 'tasks: { T003: { needs: [T001] } }').waits('T003')).toBe(waits);
  });

  test('cannot put anything beside a whole-tree task', () => {
    const graph = graphOf(
      list('T001 Create a.ts', 'T002 Format all code', 'T003 Create c.ts'),
      'tasks: { T002: { needs: [] }, T003: { needs: [] } }',
    );
    expect(graph.waits('T003')).toBe('T001 T002');
  });

  test.each([
    ['Create src/types.ts', 'Create src/notes/store.ts', 'T001'],
    ['Create src/search/types.ts', 'Create src/notes/store.ts', ''],
    ['Create backend/src/types.py', 'Create frontend/src/store.ts', ''],
    ['Create src/notes/store.ts', 'Create src/app.ts', 'T001'],
    ['Create web/components/List.tsx', 'Create web/pages/Notes.tsx', 'T001'],
    ['Create web/components/List.tsx', 'Set up the router in web/routes/', 'T001'],
    ['Create web/components/List.tsx', 'Create api/routes/notes.ts', ''],
    ['Create src/note_store.py', 'Call NoteStore in src/cli.py', 'T001'],
    ['Create src/one.py', 'Create src/two.py following the pattern in src/one.py', 'T001'],
  ])('safeguards: "%s", then "%s"', (first, second, waits) => {
    const tasks = list(`T001 ${first}`, `T002 ${second}`);
    expect(graphOf(tasks, 'tasks: { T002: { needs: [] } }').waits('T002')).toBe(waits);
    expect(graphOf(tasks, 'tasks: { T002: { needs: [], not_needs: [T001] } }').waits('T002')).toBe('');
  });

  test.each([
    ['Create src/tags.ts and add it to src/app.ts', 'T001'],
    ['Mount everything in src/app.ts', 'T001 T002'],
  ])('safeguards tell adding one part from assembling all: "%s"', (last, waits) => {
    const tasks = list('T001 Create src/app.ts', 'T002 Create src/notes.ts', `T003 ${last}`);
    expect(graphOf(tasks, 'tasks: { T002: { needs: [] }, T003: { needs: [] } }').waits('T003')).toBe(waits);
  });
});

test('a warning says why a bare name meets a folder', () => {
  expect(graphOf(list('T001 [P] Create src/api/', 'T002 [P] Update README.md')).warnings).toMatchObject([
    { message: expect.stringContaining('README.md is named without a folder and could be in src/api/') },
  ]);
});
