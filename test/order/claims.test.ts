import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { repositoryAt } from '../../src/host/task-files.ts';
import { buildGraph } from '../../src/order/graph.ts';
import { overlap, PathMap } from '../../src/order/overlap.ts';
import { readTaskList } from '../../src/read/task-list.ts';
import { noReview } from '../../src/review/review.ts';
import { graphOf, list } from '../support/lists.ts';

test.each([
  ['Run `uv add fastapi` in backend/', 'Run `npm install axios` in frontend/', ''],
  ['Install the Python dependencies', 'Install the npm packages', ''],
  ['Install the Python dependencies', 'Add a script to package.json', ''],
  ['Run `pnpm add zod`', 'Run `npm install dayjs`', 'T001'],
  ['Install zod', 'Install dayjs', 'T001'],
  ['Create a.py and run `alembic revision`', 'Create db/migrations/002_tags.py', 'T001'],
  ['Create db/migrations/001_tags.py', 'Write the migration guide in docs/move.md', ''],
  ['Create ShelfScreen in lib/shelf.dart', 'Add a button to ShelfScreen', 'T001'],
  ['[db] Edit a.prisma and run `npx prisma generate`', 'Regenerate b.ts with `prisma generate`', 'T001'],
  ['Edit a.proto and run `make stubs`', 'Edit b.proto, then run `make stubs`', 'T001'],
  ['Edit a.proto and run `make stubs`', 'Edit b.sql and run `sqlc generate`', ''],
  ['Edit a.ts and run `npm test`', 'Edit b.ts and run `npm test`', ''],
  ['Create the folders src/ and tests/', 'Create src/a.ts', ''],
])('"%s" and "%s", both [P]', (first, second, waits) => {
  expect(graphOf(list(`T001 [P] ${first}`, `T002 [P] ${second}`), undefined, 'loose').waits('T002')).toBe(waits);
});

test.each([
  ['Tidy src/', 'Write the compose file', '{ needs: [], writes: [./docker-compose.yml] }', ''],
  ['Create web/src/index.ts', 'Create the index', '{ needs: [], writes: [src/index.ts] }', ''],
  ['Create index.ts', 'Create the index', '{ needs: [], writes: [src/index.ts] }', 'T001'],
  ['Install zod', 'Install the linter', '{ needs: [], writes: [.tool-versions] }', ''],
  ['Write docs/', 'Update README.md', '{ needs: [] }', ''],
  ['Write ui/', 'Update Card.tsx', '{ needs: [] }', 'T001'],
])('under a review, "%s" and "%s" with %s', (first, second, entry, waits) => {
  expect(graphOf(list(`T001 ${first}`, `T002 ${second}`), `tasks: { T002: ${entry} }`).waits('T002')).toBe(waits);
});

test('a link and its target are one file, even before the target exists', () => {
  const root = mkdtempSync(join(tmpdir(), 'links-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, 'site'));
  symlinkSync('AGENTS.md', join(root, 'CLAUDE.md'));
  symlinkSync('site', join(root, 'docs'));
  symlinkSync('loop.md', join(root, 'loop.md'));
  const markdown = list(
    ...['CLAUDE.md', 'AGENTS.md', 'docs/a.md', 'site/a.md', 'loop.md'].map((path, at) => `T${at} [P] Edit ${path}`),
  );
  const { tasks, order } = buildGraph(readTaskList(markdown, 'tasks.md', repositoryAt(root)), noReview(), 'cautious');
  expect(tasks[0]!.writes).toEqual(['CLAUDE.md', 'AGENTS.md']);
  expect(order.ancestors.map((set) => set.members())).toEqual([[], [0], [], [2], []]);
});

test('the index of paths finds exactly those that overlap', () => {
  const folder = fc.constantFrom('.', 'src', 'a', 'b', '*', '**', 'a*');
  const name = fc.constantFrom('', '*', 'x.ts', 'xy.ts', 'x*.ts', '*y.ts', '*.md', 'x?.ts', 'a');
  const path = fc
    .tuple(fc.array(folder, { maxLength: 4 }), name)
    .map(([folders, last]) => [...folders, last].join('/'));
  const property = fc.property(fc.uniqueArray(path), path, (stored, asked) => {
    const map = new PathMap<number>();
    for (const each of stored) map.at(each, () => 0);
    expect(map.overlapping(asked).map((item) => item.path)).toEqual(stored.filter((each) => overlap(asked, each)));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
