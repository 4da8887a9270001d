/** `Map.groupBy`, which Node 20 lacks. Keys and items keep their order. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Cuts a list between every two neighbours that do not belong together. */
export function runsOf<Item>(items: Item[], together: (before: Item, item: Item) => boolean): Item[][] {
  const starts = [...items.keys()].filter((at) => at === 0 || !together(items[at - 1]!, items[at]!));
  return starts.map((start, at) => items.slice(start, starts[at + 1]));
}

/** Ascending numbers as the ends of their unbroken runs. */
export const rangesOf = (numbers: number[]) =>
  runsOf(numbers, (before, number) => number === before + 1).map((run): [number, number] => [run[0]!, run.at(-1)!]);

/** Computes once for each key, and gives the same object back after that. */
export function cached<Input, Result>(compute: (input: Input) => Result, keyOf = (input: Input): unknown => input) {
  const known = new Map<unknown, Result>();
  return (input: Input): Result => {
    const key = keyOf(input);
    if (!known.has(key)) known.set(key, compute(input));
    return known.get(key)!;
  };
}

/** Computes at the first call, and never again. */
export const once = <Result>(compute: () => Result): (() => Result) => cached<void, Result>(compute);

/** Computes once for each long array. Thousands of tasks may share one list of needs that is as long. */
export function perList<Item, Result>(compute: (list: readonly Item[]) => Result): (list: readonly Item[]) => Result {
  const known = cached(compute);
  return (list) => (list.length < 16 ? compute(list) : known(list));
}
