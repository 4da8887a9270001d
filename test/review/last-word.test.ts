import { expect, test } from 'vitest';
import { readAnswer } from '../../src/review/answer.ts';
import { graphOf, list, read } from '../support/lists.ts';

const FOUR = ['T001 Create a.ts', 'T002 Create b.ts', 'T003 Create c.ts', 'T004 Create d.ts'];

test('an answer may use ranges and shared keys, which add up', () => {
  const answer = 'T001 T002: []\nT003-T004: T001 - T003\nT002, T004: { effort: 10 }\n';
  const { entries, errors } = readAnswer(answer, '-', read(...FOUR), [0, 1, 2, 3]);
  expect(errors).toEqual([]);
  expect([...entries.values()].map(({ needs, effort }) => [needs!.join(' '), effort])).toEqual([
    ['', undefined],
    ['', 10],
    ['T001 T002', undefined],
    ['T001 T002 T003', 10],
  ]);
});

test('an entry with a bad value keeps its sound keys, so that its cycles are found too', () => {
  const { entries, errors } = readAnswer('T002: { needs: T003, effort: much }\nT003: 5', '-', read(...FOUR), [1, 2]);
  expect(errors.map(({ code, line }) => `${code}:${line}`)).toEqual(['bad-value:1', 'bad-value:2']);
  expect([entries.get(1)!.needs, entries.get(1)!.effort]).toEqual([['T003'], undefined]);
});

test('a stored entry may use a range', () => {
  expect(graphOf(list(...FOUR), 'tasks: { T002: { needs: [] }, T004: { needs: [T002-T003] } }').waits('T004')).toBe(
    'T001 T002 T003',
  );
});

test('not_needs narrows prose, but never removes a note', () => {
  const review = 'tasks: { T002: { needs: [] }, T003: { needs: [], not_needs: [T001] } }';
  const prose = list(...FOUR, '## Dependencies', '- T003 depends on T001 and T002');
  const note = list(...FOUR).replace('c.ts', 'c.ts (depends on T001)');
  expect([graphOf(prose, review).waits('T003'), graphOf(note, review).waits('T003')]).toEqual(['T002', 'T001']);
});

test('a need beats prose, with a warning, and prose still turns a shared file round', () => {
  const tasks = list('T001 Create a.ts', 'T002 Update a.ts', '## Dependencies', '- T002 before T001');
  const graph = graphOf(tasks, 'tasks: { T001: { needs: [] }, T002: { needs: [T001] } }');
  expect([graph.waits('T002'), graph.warnings]).toMatchObject(['T001', [{ code: 'prose-overruled', line: 4 }]]);
  expect(graphOf(tasks, 'tasks: { T001: { needs: [] }, T002: { needs: [] } }').waits('T001')).toBe('T002');
});

test('rewording a ticked task adds no wait through it', () => {
  const tasks = list('T001 Create a.ts', '- [x] T002 Now about a.ts and T001', 'T003 Create c.ts');
  const graph = graphOf(tasks, 'tasks: { T002: { needs: [], stamp: old }, T003: { needs: [T002] } }');
  expect([graph.waits('T003'), graph.warnings]).toEqual(['T002', []]);
});

test.each([
  ['Write docs/guide.md', 'Run the full test suite', 'T001'],
  ['Test it by hand on a phone', 'Run the full test suite', 'T001'],
  ['Write docs/guide.md', 'Run prettier to format all files', 'T001 T002'],
])('after "%s", "%s" waits for what it can see', (second, third, waits) => {
  const tasks = list('T001 Create a.ts', `T002 ${second}`, `T003 ${third}`);
  expect(graphOf(tasks, 'tasks: { T002: { needs: [] }, T003: { needs: [] } }').waits('T003')).toBe(waits);
});

test.each([
  ['web/src/hooks/useNotes.ts', 'web/src/components/List.tsx', 'T001'],
  ['web/src/api/client.ts', 'web/src/hooks/useNotes.ts', 'T001'],
  ['src/services/tags.py', 'src/services/notes.py', 'T001'],
  ['src/services/tags.py', 'src/commands/export.py', 'T001'],
  ['src/validators.py', 'src/schemas/note.py', ''],
  ['src/types.ts', 'src/utils/dates.ts', 'T001'],
])('a safeguard after %s for %s', (first, second, waits) => {
  const tasks = list(`T001 Create ${first}`, `T002 Create ${second}`);
  expect(graphOf(tasks, 'tasks: { T002: { needs: [] } }').waits('T002')).toBe(waits);
});

test('the task that creates a file waits for what later tasks on it need', () => {
  const tasks = list('T001 Create a.ts', 'T002 Create b.ts', 'T003 Update b.ts');
  expect(graphOf(tasks, 'tasks: { T002: { needs: [] }, T003: { needs: [T001] } }').waits('T002')).toBe('T001');
});

test('"dismiss: all" means the statements about the tasks that are answered', () => {
  const tasks = read(...FOUR, '## Dependencies', '- T001 blocks T002', '- T003 blocks T004');
  expect(readAnswer('T004: []\ndismiss: all', '-', tasks, [3]).dismissed).toEqual(['T003 blocks T004']);
});
