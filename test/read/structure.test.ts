import { format } from 'prettier';
import { expect, test } from 'vitest';
import { orderHash } from '../../src/plan/fingerprint.ts';
import { hasText } from '../../src/read/hashes.ts';
import { outline } from '../../src/read/outline.ts';
import { readTaskList } from '../../src/read/task-list.ts';
import { list, read } from '../support/lists.ts';

test('ids may have several parts, and ranges still work', () => {
  const { tasks, index } = read('- [ ] TASK-007-001 a', '- [ ] TASK-007-002 b', '- [ ] TASK-007-003 c');
  expect(tasks.map(({ id }) => id)).toEqual(['TASK-007-001', 'TASK-007-002', 'TASK-007-003']);
  expect(index.expand('TASK-007-001-TASK-007-003').tasks).toEqual([0, 1, 2]);
  const plain = read('T001 a', 'T002 b', 'T003 c').index;
  expect(['t2-t3', 'T001-002', 'T002-T009', 'x'].map((word) => plain.expand(word))).toEqual([
    { tasks: [1, 2], unknown: [] },
    { tasks: [0, 1], unknown: [] },
    { tasks: [1, 2], unknown: ['T009'] },
    { tasks: [], unknown: ['x'] },
  ]);
});

test('a comment inside a task is part of its text, and one between tasks is not', () => {
  const { tasks } = read(
    'T001 Add <!-- root --> to a.html',
    '  <!-- keep it',
    '  short -->',
    '<!-- next',
    '  part -->',
    'T002 b',
  );
  expect(tasks[0]).toMatchObject({ description: 'Add <!-- root --> to a.html', details: '<!-- keep it\nshort -->' });
});

test('a stored hash stands for the words of a task, comments aside', () => {
  const [task, edited] = read('T001 [iOS] Add <!-- root --> *a* < b', 'T002 [iOS] Add *a* > b').tasks;
  // The first is the hash that version 1 stored.
  expect(['101f80ff1eda', task!.textHash, edited!.textHash].map((hash) => hasText(task!, hash))).toEqual([
    true,
    true,
    false,
  ]);
});

test.each(['preserve', 'always', 'never'] as const)('Prettier changes no hash (wrapping: %s)', async (proseWrap) => {
  const markdown = list(
    '* [X] T001 [P] Add *one* and __two__ to src/__init__.py, for 2 * 3 and _x\n    + a\n\n\n    1) b\n    1) c',
    "\n  |a|b|\n  |-|:-:|\n  |long cell|d|\n\n  ~~~js\n  f(x=>'y')\n  ~~~",
    `T002 Build ${'a long line '.repeat(4)}(depends on the model that comes from T001)\n**Checkpoint**: done`,
    '\n## Dependencies\n* T001 *blocks*\nT002',
  );
  const hashes = (text: string) => [
    orderHash(read(text)),
    read(text).tasks.map((task) => [task.textHash, task.writes]),
  ];
  expect(hashes(await format(markdown, { parser: 'markdown', proseWrap }))).toEqual(hashes(markdown));
});

test.each([
  ['after a tag', 'Add <b> and `<!-- src/a.ts -->`', true],
  ['in double backticks', 'Add ``a ` <!-- src/a.ts -->``', true],
  ['escaped', 'Add \\<!-- src/a.ts -->', true],
  ['never closed', 'Add <!-- src/a.ts', true],
  ['between code spans', 'Add `a` <!-- src/a.ts --> `b`', false],
  ['after a lone backtick', 'Add ` <!-- src/a.ts -->', false],
])('comment marks %s follow Markdown', (_, text, kept) => {
  expect(outline(`- [ ] T001 ${text}`, 'tasks.md')[0]!.text.includes('src/a.ts')).toBe(kept);
});

test('an open box under a ticked task is named', () => {
  expect(read('- [x] T001 a', '  - [x] b', '  - [ ] c', 'T002 d', '  - [ ] e').warnings).toMatchObject([
    { code: 'open-boxes', line: 3 },
  ]);
});

test.each([
  ['bullets', `${'- '.repeat(50_000)}x`, 2],
  ['quotes', `${'>'.repeat(10_000)} x`, 2],
  ['indented lists', Array.from({ length: 200 }, (_, depth) => `${' '.repeat(depth + 1)}- x`).join('\n'), 101],
  ['stacked and indented lists', `${'- '.repeat(60)}x\n${'  '.repeat(60)}${'- '.repeat(60)}x`, 3],
])('%s nested too deep are refused', (_, text, line) => {
  expect(() => read('T001 a', text)).toThrow(
    `tasks.md:${line}: Lists or quotes are nested more than 100 deep here. Flatten them.`,
  );
});

test('the repository tells a file from a library, and a folder from prose', () => {
  const markdown = list('T001 Speed up chart.js and client/server');
  const repository = { has: () => true, target: (path: string) => path };
  expect(readTaskList(markdown, 'tasks.md').tasks[0]!.writes).toEqual([]);
  expect(readTaskList(markdown, 'tasks.md', repository).tasks[0]!.writes).toEqual(['chart.js', 'client/server']);
});
