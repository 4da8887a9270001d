import { expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import { COMMON, VERBS } from '../../src/cli/catalogue.ts';
import { outcomeOf } from '../../src/cli/run.ts';

const parse = (name: string, ...args: string[]) => parseArguments(name, VERBS[name]!, args);

test.each(['', '--x', '-', '--', '-1', '--help', '-h', '--done is a flag', '--format=json is new'])(
  'the note "%s" is text',
  (note) => {
    expect(parse('step', 'a1', '--note', note, '--done', 'T001')).toMatchObject({
      words: ['a1'],
      values: { note },
      lists: { done: ['T001'] },
    });
  },
);

test('a list takes the words up to the next flag, may be repeated, and keeps its order among the flags', () => {
  const args = 'specs/a/schedule.json --failed T1 T2 --reason x --failed=T3 --reason y --touched a b -- a1';
  expect(parse('step', ...args.split(' '))).toEqual({
    path: 'specs/a/schedule.json',
    words: ['a1'],
    values: { reason: 'y' },
    lists: { failed: ['T1', 'T2', 'T3'], touched: ['a', 'b'] },
    sequence: 'failed T1,failed T2,reason x,failed T3,reason y,touched a,touched b'.split(',').map((p) => p.split(' ')),
    switches: new Set(),
  });
});

test('an empty word in a list names nothing', () => {
  expect(parse('step', 'a1', '--done', '', 'T001', '--touched', '')).toHaveProperty('lists', { done: ['T001'] });
});

test('a file to restore is not taken for the plan', () => {
  expect(parse('restore', 'src/a.json')).toMatchObject({ path: undefined, words: ['src/a.json'] });
});

test('a flag can be a value after an equals sign', () => {
  expect(parse('mark', 'T001', '--reason=--undo')).toMatchObject({ values: { reason: '--undo' }, switches: new Set() });
});

test.each([
  [
    'mark T001 --reason --undo',
    '--reason needs a value. Write --reason TEXT. If --undo is the value, write --reason=--undo.',
  ],
  ['step a1 --touched --wait=0', '--touched needs a value.'],
  ['step a1 --note', '--note needs a value.'],
  ['next --feature ', '--feature needs a value.'],
  ['gate --fail=', '--fail needs a value.'],
  ['gate --pass=no', '--pass takes no value. Write only --pass.'],
  ['plan --constructor', 'plan has no flag --constructor.'],
  ['plan -w 2', 'plan has no flag -w.'],
  ['plan --format xml', 'There is no format xml. Use text or json.'],
  ['plan a b', 'plan does not take the argument b. Usage: speckit-schedule plan [tasks.md]'],
])('"%s" is refused', (line, message) => {
  const [name, ...args] = line.split(' ');
  expect(() => parse(name!, ...args)).toThrow(message);
});

test.each(Object.entries(VERBS))('the help of %s lists every flag, whatever else is given', async (name, verb) => {
  const { lines } = await outcomeOf([name, '--nonsense', '--feature', '--help']);
  expect(lines.join('\n').match(/(?<=^ {2}--)\S+/gm)).toEqual(Object.keys({ ...verb.flags, ...COMMON }));
});
