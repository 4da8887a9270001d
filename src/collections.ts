/** `Map.groupBy`, which Node 20 lacks. Keys and items keep their order. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Computes once for each key, and gives the same object back after that. */
export function cached<Input, Result>(compute: (input: Input) => Result, keyOf = (input: Input): unknown => input) {
  const known = new Map<unknown, Result>();
  return (input: Input): Result => {
    const key = keyOf(input);
    if (!known.has(key)) known.set(key, compute(input));
    return known.get(key)!;
  };
}

/** Computes once for each long array. Thousands of tasks may share one list of needs that is as long. */
export function perList<Item, Result>(compute: (list: readonly Item[]) => Result): (list: readonly Item[]) => Result {
  const once = cached(compute);
  return (list) => (list.length < 16 ? compute(list) : once(list));
}
