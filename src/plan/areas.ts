/** A folder that holds more than this share of the tasks does not tell them apart. */
const MOST = 2 / 3;

/** For each task, a number for the topmost telling folder of its first file. A task with no file stays with the one above. */
export function areasOf(tasks: { writes: string[] }[]): number[] {
  const folders = tasks.map(({ writes: [file] }) =>
    file?.split('/').map((_, depth, parts) => parts.slice(0, depth).join('/')),
  );
  const placed = folders.filter((own) => own !== undefined);
  const sizes = new Map<string, number>();
  for (const folder of placed.flat()) sizes.set(folder, (sizes.get(folder) ?? 0) + 1);
  const numbers = new Map<string, number>();
  let area = '';
  return folders.map((own) => {
    if (own) area = own.find((folder) => sizes.get(folder)! <= placed.length * MOST) ?? own.at(-1)!;
    if (!numbers.has(area)) numbers.set(area, numbers.size);
    return numbers.get(area)!;
  });
}
