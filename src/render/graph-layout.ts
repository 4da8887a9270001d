import type { Schedule } from '../plan/schedule.ts';
import type { Slot } from '../plan/timeline.ts';
import { sum } from '../solve/numbers.ts';
import { boxedTasks, type GraphNode, graphOf } from './graph.ts';

/** In pixels. */
export const BOX = { width: 128, height: 56 };
const [JUNCTION_SIZE, ROW_GAP, GUTTER] = [8, 34, 16];
/** Where lines may run between two columns, from the gutter's left edge. */
const TRACKS = [9.5, 6.5, 12.5, 3.5];
/** Wider layers wrap, so that the graph grows down the page and not across it. */
const COLUMNS = [0, 1, 2, 3, 4, 5];
const MIDDLE = (COLUMNS.length - 1) / 2;
const MOST_LINES = 12_000;

type Cell = { id: string; junction: boolean; row: number; column: number; parents: Cell[] };
type Link = { from: Cell; to: Cell };

/** The page's graph, from top to bottom. It takes one pass, where a general layout library takes seconds. */
export function layOutGraph(schedule: Schedule, slots: Slot[]) {
  const tasks = boxedTasks(schedule, slots);
  const rows = placeOnGrid(graphOf(tasks, new Set(tasks.map(({ id }) => id))));
  const cells = rows.flat();
  const all = cells.flatMap((to) => to.parents.map((from): Link => ({ from, to })));
  const span = ({ from, to }: Link) => to.row - from.row;
  const links = all.length > MOST_LINES ? all.sort((a, b) => span(a) - span(b)).slice(0, MOST_LINES) : all;

  const used = cells.map(({ column }) => column);
  const firstColumn = Math.min(...used);
  const left = (column: number) => GUTTER + (column - firstColumn) * (BOX.width + GUTTER);
  const centre = ({ column }: Cell) => left(column) + BOX.width / 2;
  const tops = [GUTTER];
  for (const row of rows) tops.push(tops.at(-1)! + ROW_GAP + (row.every(isJunction) ? JUNCTION_SIZE : BOX.height));
  const bottom = (row: number) => tops[row + 1]! - ROW_GAP;
  const middle = ({ row }: Cell) => (tops[row]! + bottom(row)) / 2;

  /** A line with a box in its way runs beside its target's column. Selecting a task picks out lines that overlap there. */
  const trackOf = ({ from, to }: Link) => {
    const between = rows.slice(from.row + 1, to.row);
    if (!between.some((row) => row.some(({ column }) => column === from.column))) return centre(from);
    return left(to.column + (from.column > to.column ? 1 : 0)) - GUTTER + TRACKS[to.row % TRACKS.length]!;
  };
  /** Lines bend only in the gaps between rows. */
  const bendBelow = (row: number, fromX: number, toX: number) => {
    const [y, halfway] = [bottom(row), bottom(row) + ROW_GAP / 2];
    return fromX === toX ? '' : `V${y}C${fromX} ${halfway} ${toX} ${halfway} ${toX} ${y + ROW_GAP}`;
  };
  const parentOf = new Map(cells.map(({ id, parents }) => [id, parents[0]]));
  const stops = schedule.critical_path.flatMap((id) => (parentOf.get(id)?.junction ? [parentOf.get(id)!.id, id] : id));
  const nextStop = new Map(stops.map((id, at) => [id, stops[at + 1]]));
  const lines = links.map((link) => {
    const { from, to } = link;
    const between = trackOf(link);
    const start = `M${centre(from)} ${from.junction ? middle(from) : bottom(from.row)}`;
    const bends = bendBelow(from.row, centre(from), between) + bendBelow(to.row - 1, between, centre(to));
    const path = `${start}${bends}V${to.junction ? middle(to) : tops[to.row]}`;
    return { from: from.id, to: to.id, path, critical: nextStop.get(from.id) === to.id };
  });
  return {
    width: left(Math.max(...used) + 1),
    height: bottom(rows.length - 1) + GUTTER,
    boxes: cells
      .filter((cell) => !cell.junction)
      .map(({ id, row, column }) => ({ id, x: left(column), y: tops[row]! })),
    junctions: cells.filter(isJunction).map((cell) => ({ x: centre(cell), y: middle(cell) })),
    lines: lines.sort((a, b) => Number(a.critical) - Number(b.critical)),
    omitted: all.length - links.length,
  };
}

const isJunction = (cell: Cell) => cell.junction;

/** Puts each node in a row below its parents, and as near under them as there is room. */
function placeOnGrid(nodes: GraphNode[]): Cell[][] {
  const cells = new Map<GraphNode, Cell>();
  const rows: Cell[][] = [];
  for (const node of nodes) {
    const parents = node.parents.map((parent) => cells.get(parent)!);
    let row = Math.max(0, ...parents.map((parent) => parent.row + 1));
    while (rows[row]?.length === COLUMNS.length) row++;
    const under = parents.length > 0 ? sum(parents.map(({ column }) => column)) / parents.length : MIDDLE;
    // Without a slight pull to the middle, a long graph drifts to one side and stays there.
    const distance = (column: number) => Math.abs(column - (3 * under + MIDDLE) / 4);
    const free = COLUMNS.filter((column) => !rows[row]?.some((cell) => cell.column === column));
    const column = free.sort((a, b) => distance(a) - distance(b))[0]!;
    const junction = node.kind === 'junction';
    cells.set(node, { id: junction ? `junction ${node.id}` : node.id, junction, row, column, parents });
    rows[row] = [...(rows[row] ?? []), cells.get(node)!].sort((a, b) => a.column - b.column);
  }
  return rows;
}
