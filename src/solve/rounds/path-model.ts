import type { Glpk, Row } from '../glpk.ts';
import { type Arc, END, onPaths, START } from './network.ts';
import type { Plan } from './score.ts';

/** Costs are scaled so that the largest is this; GLPK's tolerances are then far below any real difference. */
const SCALE = 1000;
const NEGLIGIBLE = 1e-8;

/**
 * The best path through a network of rounds, by GLPK: a unit flow of least value, then of least cost, launches and
 * imbalance among those. A flow model's optimum is whole, so no branching is needed. Undefined if GLPK fails.
 */
export function bestPath(glpk: Glpk, network: Arc[]): Plan | undefined {
  let arcs = network;
  for (let level = 0; level < 4; level++) {
    const isOnePath = new Set(arcs.map((arc) => arc.from)).size === arcs.length;
    if (level > 0 && (isOnePath || arcs.every(({ score }) => score[level] === score[level - 1] && level === 1)))
      continue;
    const best = arcsOfBestPaths(glpk, arcs, level);
    if (!best) return undefined;
    arcs = best;
  }
  const plan: Plan = [];
  let node = START;
  for (const arc of arcs) {
    if (arc.from !== node) continue;
    plan.push(arc.lanes);
    node = arc.to;
  }
  return plan;
}

/**
 * The duals are the proof, and are checked here: if no arc has a negative reduced cost, then the best paths are exactly
 * those made of arcs whose reduced cost is zero.
 */
function arcsOfBestPaths(glpk: Glpk, arcs: Arc[], level: number): Arc[] | undefined {
  const largest = Math.max(...arcs.map((arc) => arc.score[level]!)) || 1;
  const costs = arcs.map((arc) => (arc.score[level]! / largest) * SCALE);
  const rows: Row[] = [];
  const rowOf = new Map<number, number>();
  const row = (node: number) => {
    if (!rowOf.has(node)) rowOf.set(node, rows.push({ terms: [], relation: '=', value: node === START ? 1 : 0 }) - 1);
    return rows[rowOf.get(node)!]!;
  };
  arcs.forEach(({ from, to }, column) => {
    row(from).terms.push([column, 1]);
    if (to !== END) row(to).terms.push([column, -1]);
  });
  const solution = glpk.minimise({ costs, rows });
  if (!solution) return undefined;

  const potential = (node: number) => (node === END ? 0 : solution.duals[rowOf.get(node)!]!);
  const reduced = arcs.map(({ from, to }, column) => costs[column]! - potential(from) + potential(to));
  const best = onPaths(arcs.filter((_, column) => reduced[column]! <= NEGLIGIBLE));
  if (best.length > 0 && reduced.every((cost) => cost >= -NEGLIGIBLE)) return best;
  return glpk.fail('its dual solution does not prove its answer');
}
