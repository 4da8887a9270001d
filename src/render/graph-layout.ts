import type { Schedule } from '../plan/schedule.ts';
import { timeline } from '../plan/timeline.ts';
import { inGraph } from './bundles.ts';
import { type Cell, COLUMNS, placeOnGrid } from './graph-grid.ts';

/** In pixels. */
export const BOX = { width: 128, height: 56 };
const JUNCTION_SIZE = 8;
const ROW_GAP = 34;
const GUTTER = 12;
const TRACK = 4;

const MOST_TRACKS = 6;
const MOST_LINES = 12_000;

export interface GraphLayout {
  width: number;
  height: number;
  /** By their top left corners, in reading order. */
  boxes: { id: string; x: number; y: number }[];
  /** By their centres. */
  junctions: { x: number; y: number }[];
  lines: { from: string; to: string; path: string; critical: boolean }[];
  /** How many of the longest lines were left out of a graph too dense to draw. */
  omitted: number;
}

interface Link {
  from: Cell;
  to: Cell;
  /** Where it runs between columns, if a box is in its way. */
  track?: Track;
}

/** A vertical stretch shared by the lines into one cell, or out of one. Gutter n is left of column n. */
interface Track {
  gutter: number;
  slot: number;
  firstRow: number;
  lastRow: number;
}

/** The dependency graph of the planned tasks, from top to bottom. No line passes behind a box. */
export function layOutGraph(schedule: Schedule): GraphLayout {
  const runOrder = inGraph(schedule, timeline(schedule)).map(({ task }) => task);
  const documentOrder = schedule.tasks.map(({ id }) => id);
  const cells = placeOnGrid(runOrder, documentOrder);
  const all = cells.flatMap((to) => to.parents.map((from): Link => ({ from, to })));
  const span = ({ from, to }: Link) => to.row - from.row;
  const links = all.length > MOST_LINES ? all.sort((a, b) => span(a) - span(b)).slice(0, MOST_LINES) : all;
  const grid = measure(cells, assignTracks(cells, links));
  const isCritical = criticalLinks(schedule.critical_path, cells);
  return {
    width: grid.width,
    height: grid.height,
    boxes: cells
      .filter((cell) => !cell.junction)
      .map((cell) => ({ id: cell.id, x: grid.centre(cell) - BOX.width / 2, y: grid.top(cell.row) })),
    junctions: cells
      .filter((cell) => cell.junction)
      .map((cell) => ({ x: grid.centre(cell), y: grid.middle(cell.row) })),
    lines: links
      .map((link) => ({ from: link.from.id, to: link.to.id, path: pathOf(link, grid), critical: isCritical(link) }))
      .sort((a, b) => Number(a.critical) - Number(b.critical)),
    omitted: all.length - links.length,
  };
}

/** Gives a track to each link that cannot drop straight down, and returns how many tracks each gutter holds. */
function assignTracks(cells: Cell[], links: Link[]): number[] {
  const blockedAt = new Map<Cell, number>();
  const lastInColumn: Cell[] = [];
  for (const cell of cells) {
    const above = lastInColumn[cell.column];
    if (above) blockedAt.set(above, cell.row);
    lastInColumn[cell.column] = cell;
  }
  const children = new Map<Cell, number>();
  for (const { from } of links) children.set(from, (children.get(from) ?? 0) + 1);

  const tracks = new Map<string, Track>();
  for (const link of links) {
    const { from, to } = link;
    if ((blockedAt.get(from) ?? Infinity) >= to.row) continue;
    const inward = to.parents.length > children.get(from)!;
    const [hub, other] = inward ? [to, from] : [from, to];
    const key = `${inward} ${hub.id}`;
    const gutter = hub.column + (other.column > hub.column ? 1 : 0);
    const track = tracks.get(key) ?? { gutter, slot: 0, firstRow: from.row, lastRow: to.row };
    track.firstRow = Math.min(track.firstRow, from.row);
    track.lastRow = Math.max(track.lastRow, to.row);
    tracks.set(key, track);
    link.track = track;
  }

  const busyUntil = Array.from({ length: COLUMNS + 1 }, (): number[] => []);
  for (const track of [...tracks.values()].sort((a, b) => a.firstRow - b.firstRow)) {
    const slots = busyUntil[track.gutter]!;
    const soonest = Math.min(...slots);
    // In a full gutter, lines overlap; selecting a task still picks out its own.
    track.slot = soonest <= track.firstRow || slots.length === MOST_TRACKS ? slots.indexOf(soonest) : slots.length;
    slots[track.slot] = Math.max(slots[track.slot] ?? 0, track.lastRow);
  }
  return busyUntil.map((slots) => slots.length);
}

/** From rows, columns and tracks to pixels. Empty columns take no room, and a row of junctions little. */
function measure(cells: Cell[], tracksIn: number[]) {
  const used = new Set(cells.map(({ column }) => column));
  const gutterLefts = [0];
  const columnLefts = tracksIn.map((tracks, column) => {
    const left = gutterLefts[column]! + GUTTER + tracks * TRACK;
    gutterLefts.push(left + (used.has(column) ? BOX.width : -GUTTER));
    return left;
  });
  const heights: number[] = [];
  for (const { row, junction } of cells)
    heights[row] = Math.max(heights[row] ?? 0, junction ? JUNCTION_SIZE : BOX.height);
  const tops = [GUTTER];
  for (const height of heights) tops.push(tops.at(-1)! + height + ROW_GAP);
  return {
    width: columnLefts.at(-1)!,
    height: Math.max(0, tops.at(-1)! - ROW_GAP + GUTTER),
    centre: ({ column }: Cell) => columnLefts[column]! + BOX.width / 2,
    along: ({ gutter, slot }: Track) => gutterLefts[gutter]! + GUTTER / 2 + (slot + 0.5) * TRACK,
    top: (row: number) => tops[row]!,
    middle: (row: number) => tops[row]! + heights[row]! / 2,
    bottom: (row: number) => tops[row]! + heights[row]!,
  };
}

/** Lines bend only in the gaps between rows. */
function pathOf({ from, to, track }: Link, grid: ReturnType<typeof measure>): string {
  const bendBelow = (row: number, fromX: number, toX: number) => {
    const y = grid.bottom(row);
    return fromX === toX ? '' : `V${y}C${fromX} ${y + ROW_GAP * 0.5} ${toX} ${y + ROW_GAP * 0.5} ${toX} ${y + ROW_GAP}`;
  };
  const start = grid.centre(from);
  const between = track ? grid.along(track) : start;
  return [
    `M${start} ${from.junction ? grid.middle(from.row) : grid.bottom(from.row)}`,
    bendBelow(from.row, start, between),
    bendBelow(to.row - 1, between, grid.centre(to)),
    `V${to.junction ? grid.middle(to.row) : grid.top(to.row)}`,
  ].join('');
}

function criticalLinks(path: string[], cells: Cell[]): (link: Link) => boolean {
  const byId = new Map(cells.map((cell) => [cell.id, cell]));
  const stops = path.flatMap((id) => {
    const parent = byId.get(id)?.parents[0];
    return parent?.junction ? [parent.id, id] : [id];
  });
  const next = new Map(stops.map((id, index) => [id, stops[index + 1]]));
  return ({ from, to }) => next.get(from.id) === to.id;
}
