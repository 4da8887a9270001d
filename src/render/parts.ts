/** Halves a list until every part fits. */
export function splitUntil<Item>(items: Item[], fits: (part: Item[]) => boolean): Item[][] {
  if (items.length === 0) return [];
  if (items.length === 1 || fits(items)) return [items];
  const middle = Math.floor(items.length / 2);
  return [items.slice(0, middle), items.slice(middle)].flatMap((half) => splitUntil(half, fits));
}
