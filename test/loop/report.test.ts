import { expect, test } from 'vitest';
import { parseReport, touchedPaths } from '../../src/loop/report.ts';

const done = (text: string) => parseReport(text)?.done.match(/T\d+/g)?.join(' ');

test.each([
  ['DONE: T004 T007', 'T004 T007'],
  ['\uFEFF**DONE:** T004, T007\r\n', 'T004 T007'],
  ['```\n- done: `T004` and `T007`\n```', 'T004 T007'],
  ['DONE:\n- T004\n- T007\nFAILED: -', 'T004 T007'],
  ['DONE: T004 (T007 needs a key)', 'T004'],
  ['DONE: T004, T007 not started', 'T004'],
  ['DONE: T004 (stub only), T007 (its tests fail, as they should)', 'T007'],
  ['DONE: T004 - could not finish', undefined],
  ['DONE: T004 FAILED: - TOUCHED: a.ts NOTES: -', 'T004'],
  ['DONE: T004\nT007 could not be done', 'T004'],
  ['DONE: -\nFAILED: T004 no key', undefined],
  ['I finished T004.', undefined],
])('DONE in %j', (text, ids) => {
  expect(done(text)).toBe(ids);
});

test('each failure keeps its reason', () => {
  const { failed, notes } = parseReport(
    'FAILED: T004 no key for T009\nFAILED: T005: timeout; T006 - later\nNOTES: none',
  )!;
  expect([failed.map(({ ids, reason }) => [ids.match(/T\d+/g)!.join(), reason]), notes]).toEqual([
    [
      ['T004', 'no key for T009'],
      ['T005', 'timeout'],
      ['T006', 'later'],
    ],
    '',
  ]);
});

test('touched paths come out in one form', () => {
  const report = parseReport(
    'DONE: T1\nTOUCHED: ./a.ts, `src\\b.ts` (new) /shop/c.ts My Docs/d.md app/(shop)/e.tsx __init__.py',
  )!;
  expect(touchedPaths(report, '/shop', ['My Docs/d.md'])).toEqual([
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
  (text) => {
    expect(touchedPaths(parseReport(`DONE: T1\nTOUCHED: ${text}`)!, '/shop', [])).toEqual(['a.ts', 'src/b.ts']);
  },
);
