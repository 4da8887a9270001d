/**
 * Halves a list until every part fits. A cut moves up to a quarter of the list from the middle
 * to fall between two groups, such as rounds or phases.
 */
export function splitUntil<Item>(
  items: Item[],
  fits: (part: Item[]) => boolean,
  groupOf: (item: Item) => string | number,
): Item[][] {
  if (items.length === 0) return [];
  if (items.length === 1 || fits(items)) return [items];
  const cut = cutNearMiddle(items.map(groupOf));
  return [items.slice(0, cut), items.slice(cut)].flatMap((half) => splitUntil(half, fits, groupOf));
}

function cutNearMiddle(groups: (string | number)[]): number {
  const middle = Math.floor(groups.length / 2);
  for (let shift = 0; shift < groups.length / 4; shift++) {
    const cut = [middle - shift, middle + shift].find((index) => groups[index - 1] !== groups[index]);
    if (cut !== undefined) return cut;
  }
  return middle;
}
