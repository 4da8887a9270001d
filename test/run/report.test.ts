import { expect, test } from 'vitest';
import { readReport } from '../../src/run/report.ts';
import { touchedPaths } from '../../src/run/touched-paths.ts';

const TASKS = new Map([
  ['T004', 'Create the store in src/store.ts'],
  ['T005', 'Create a stub server in src/stub.ts'],
  ['T006', 'Create src/t006.ts'],
]);
const read = (text: string) => readReport(text, TASKS)?.said;

test.each([
  'DONE: T004 T005 T006',
  '\uFEFF**DONE:** T004, T005, T006\r\n',
  '```\n- done: `T004`, `T005` and `T006`\n```',
  'DONE:\n- T004\n- T005\n- T006\nFAILED: -',
  'DONE:\nT004 T005 T006',
  'DONE: [T004, T005, T006]\nFAILED: []',
  'DONE: t004 t005 t006',
  'DONE: T004-T006\nFAILED: none — all done',
  'DONE: T004-T006\nFAILED: None (T004-T006 all completed)',
  'DONE: T004-T006\nFAILED: n/a\nNO-CHANGE: -',
  '## DONE\n\n- [x] T004\n- [x] T005\n- [x] T006\n\n## FAILED\n\nNone.',
  '✅ DONE: T004 ✅ T005 ✓ T006',
  'DONE:\n1. T004: created the store\n2. T005 (src/stub.ts)\n3. T006 — done',
  'DONE: T004 T005 T006 FAILED: - TOUCHED: src/t006.ts NOTES: -',
  'DONE: T004-T006\nNOTES: T004 exports openStore. The tests of T005 fail until T009.',
  'DONE:\n- T004: wrote the parser\n- T005\n- T006\nNOTES: T005 exports only serve(), and needs Python 3.11.',
  'All of it is built.\nDONE: T004-T006\nTOUCHED:\n- src/store.ts (T004)\n- src/t006.ts',
])('plain success: %j', (text) => {
  expect([read(text)!.done.sort(), read(text)!.failed]).toEqual([['T004', 'T005', 'T006'], {}]);
});

test.each([
  'DONE: T004 T005 T006\n### Blocked\n- T005',
  'DONE: T004 T005 T006\nSKIPPED: T005',
  'DONE: T004 T005 T006\nOffen: T005 fehlt noch',
  'DONE: T004 T006\n### Failed\n- T005 needs the API key',
  'DONE: T004-T006 except T005',
  'DONE: T004, T006, T005 (placeholder only)',
  'DONE: T004, T005 (nur ein Gerüst), T006',
  'DONE: T004, T005 (stub), T006',
  'DONE: T004, T006, T005 ⚠️',
  'DONE: T004, T006, T005?',
  'DONE:\n- [x] T004\n- [ ] T005\n- [x] T006',
  'DONE:\n- T004\n- ~~T005~~\n- T006',
  'DONE:\n- T004\n- T005\n  (placeholder only)\n- T006',
  'DONE:\n- T004\n- T005: wrote the types but no server\n- T006',
  'DONE: T004-T006\nNOTES: T005 ❌',
  'DONE: T004 T006\nT005 could not be done',
  'DONE: T004-T006\nFAILED: none, apart from T005',
  'DONE: T004-T006\nNOTES: T004 exports openStore. T005 is not wired up yet.',
  'DONE: T004-T006\nTOUCHED: src/store.ts\nI gave up on T005.',
  'DONE: T004-T006\nNO-CHANGE: T005',
])('doubt on one task: %j', (text) => {
  expect([read(text)!.done.sort(), Object.keys(read(text)!.failed)]).toEqual([['T004', 'T006'], ['T005']]);
});

test.each(['DONE: all but T004 and T005', 'DONE: T004-T006\nFAILED: nothing works', 'DONE: -\nFAILED: no driver'])(
  'nothing is done after %j',
  (text) => expect(read(text)!.done).toEqual([]),
);

test('a text without a field is no report', () => expect(read('I finished T004.')).toBeUndefined());

test('each failure and each task that needed no change keeps its reason, and notes are capped', () => {
  expect(
    read(`FAILED: T004 no key for T009; T005 - later\nNO-CHANGE: T006 it was there\nNOTES: ${'x'.repeat(900)}`),
  ).toEqual({
    done: [],
    failed: { T004: 'no key for T009', T005: 'later' },
    no_change: { T006: 'it was there' },
    reason: 'it was there',
    note: 'x'.repeat(300),
  });
});

test('touched paths come out in one form', () => {
  const touched = './a.ts, `src\\b.ts` (new) /shop/c.ts My Docs/d.md app/(shop)/e.tsx __init__.py';
  expect(touchedPaths(touched, '/shop', ['My Docs/d.md'])).toEqual([
    'My Docs/d.md',
    'a.ts',
    'src/b.ts',
    'c.ts',
    'app/(shop)/e.tsx',
    '__init__.py',
  ]);
});

test.each(['a.ts, src/b.ts.', 'a.ts src/b.ts:12', '{a,src/b}.ts', 'a.ts (and src/b.ts)', 'a.ts\nsrc/b.ts'])(
  'TOUCHED: %j',
  (text) => expect(touchedPaths(text, '/shop', [])).toEqual(['a.ts', 'src/b.ts']),
);
