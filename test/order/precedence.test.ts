import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Bits } from '../../src/order/bits.ts';
import { Precedence } from '../../src/order/precedence.ts';

const SIZE = 90;
const task = fc.nat(SIZE - 1);
/** A few tasks each wait for one range of others, which may be long and may lie after them. */
const steps = fc.array(
  fc.record({
    tasks: fc.array(task, { minLength: 1, maxLength: 4 }),
    from: task,
    length: fc.constantFrom(1, 1, 2, 40),
  }),
  { minLength: 12, maxLength: 12 },
);

test('the order agrees with adding edges one by one and searching for cycles', () => {
  const property = fc.property(steps, (all) => {
    const order = new Precedence(SIZE);
    const direct = Array.from({ length: SIZE }, () => new Set<number>());
    const ancestors = (of: number) => {
      const seen = new Set(direct[of]);
      for (const other of seen) for (const next of direct[other]!) seen.add(next);
      return seen;
    };
    for (const { tasks, from, length } of all) {
      const range = Array.from({ length: Math.min(length, SIZE - from) }, (_, step) => from + step);
      for (const own of tasks) {
        const refused = range.filter((other) => other === own || ancestors(other).has(own));
        for (const other of range) if (!refused.includes(other)) direct[own]!.add(other);
        expect(order.add({ task: own, on: new Bits(SIZE, range), reason: 'declared', detail: '', line: 1 })).toEqual(
          refused,
        );
      }
    }
    const expected = direct.map((_, own) => ancestors(own));
    const sorted = (set: Iterable<number>) => [...set].sort((a, b) => a - b);
    expect(order.ancestors.map((set) => set.members())).toEqual(expected.map(sorted));
    const nearest = expected.map((set) =>
      sorted(set).filter((other) => ![...set].some((between) => expected[between]!.has(other))),
    );
    expect(order.reduce(direct.keys())).toEqual(nearest);
  });
  fc.assert(property, { seed: 2, numRuns: 150 });
});
