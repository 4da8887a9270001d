import type { PlannedTask } from '../plan/schedule.ts';
import { bundles, needsJunction } from './bundles.ts';

/** Wider layers wrap, so that the graph grows down the page and not across it. */
export const COLUMNS = 6;
const MIDDLE = (COLUMNS - 1) / 2;

/** A task, or a junction between many tasks and many that wait for them all. */
export interface Cell {
  id: string;
  junction: boolean;
  row: number;
  column: number;
  parents: Cell[];
}

/**
 * Puts each task on a grid, in a row below all that it waits for and as near under them as there is room.
 * `tasks` are in the order of running. One pass, where a general layout library takes seconds.
 */
export function placeOnGrid(tasks: PlannedTask[], documentOrder: string[]): Cell[] {
  const runOrder = tasks.map(({ id }) => id);
  const bundleOf = new Map(bundles(tasks).flatMap((bundle) => bundle.targets.map((id) => [id, bundle])));

  // Document order keeps a story's tasks together; a task that needs a later one moves down behind it.
  const turn = new Map(documentOrder.map((id, index) => [id, index]));
  for (const id of runOrder) {
    for (const source of bundleOf.get(id)?.sources ?? []) turn.set(id, Math.max(turn.get(id)!, turn.get(source)!));
  }

  const cells = new Map<string, Cell>();
  const free: number[][] = [];
  const place = (id: string, junction: boolean, parents: Cell[]): Cell => {
    let row = parents.reduce((lowest, parent) => Math.max(lowest, parent.row + 1), 0);
    while (free[row]?.length === 0) row++;
    const open = free[row] ?? Array.from({ length: COLUMNS }, (_, column) => column);
    // Without a slight pull to the middle, a long graph drifts to one side and stays there.
    const under = parents.length > 0 ? parents.reduce((sum, { column }) => sum + column, 0) / parents.length : MIDDLE;
    const wish = (3 * under + MIDDLE) / 4;
    const column = open.reduce((best, next) => (Math.abs(next - wish) < Math.abs(best - wish) ? next : best));
    free[row] = open.filter((other) => other !== column);
    const cell = { id, junction, row, column, parents };
    cells.set(id, cell);
    return cell;
  };

  for (const id of runOrder.toSorted((a, b) => turn.get(a)! - turn.get(b)!)) {
    const bundle = bundleOf.get(id);
    const sources = () => (bundle?.sources ?? []).flatMap((source) => cells.get(source) ?? []);
    if (bundle && needsJunction(bundle)) {
      const name = `junction ${bundle.targets[0]}`;
      place(id, false, [cells.get(name) ?? place(name, true, sources())]);
    } else {
      place(id, false, sources());
    }
  }
  return [...cells.values()].sort((a, b) => a.row - b.row || a.column - b.column);
}
