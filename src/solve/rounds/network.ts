import { isBetter, TOLERANCE } from '../numbers.ts';
import type { Lane } from '../problem.ts';
import type { ExactSearch, State } from './exact.ts';
import { addScores, type Score } from './score.ts';
import { sharedWeight } from './task-set.ts';

/** A round that leads from one set of finished tasks to another. */
export interface Arc {
  from: number;
  to: number;
  lanes: Lane[];
  score: Score;
}

export const START = 0;
export const END = 1;

interface Node {
  id: number;
  state: State;
  /** The least that any rounds leading here score. */
  reached: Score;
}

/**
 * The rounds that no bound excludes from a plan as good as `incumbent`; a best plan is a path through them from START
 * to END. Undefined if there are more than `maxArcs`. The incumbent's value must be proved, so that
 * the search can strike out every round that lies on no plan of that value.
 */
export function roundNetwork(search: ExactSearch, incumbent: Score, maxArcs: number): Arc[] | undefined {
  const { model, start } = search;
  const ones = model.least.map(() => 1);
  const launchesDecide = !model.goal.traded && !model.goal.cheapest;
  const nodes = new Map<string, Node>();
  /** By the number of tasks left, so that a node is expanded after all that lead to it. */
  const layers = Array.from({ length: model.size + 1 }, (): Node[] => []);
  layers[model.size]!.push({ id: START, state: start, reached: [0, 0, 0, 0] });
  const arcs: Arc[] = [];

  for (let count = model.size; count > 0; count--) {
    for (const node of layers[count]!) {
      const overflow = search.visitSteps(node.state, incumbent[0] - node.reached[0], true, ({ lanes, score, next }) => {
        const reached = addScores(node.reached, score);
        const valueLeft = incumbent[0] - reached[0];
        if (launchesDecide) {
          const length = Math.max(1, valueLeft - model.overhead);
          const launches = Math.ceil(sharedWeight(next.left, next.left, model.least) / length - TOLERANCE);
          if (reached[2] + launches > incumbent[2]) return false;
        }
        if (!search.finishWithin(next, valueLeft)) return false;
        const tasksLeft = sharedWeight(next.left, next.left, ones);
        const key = search.keyOf(next);
        let target = nodes.get(key);
        if (!target) {
          target = { id: tasksLeft === 0 ? END : nodes.size + 2, state: next, reached };
          nodes.set(key, target);
          layers[tasksLeft]!.push(target);
        } else if (isBetter(reached, target.reached)) target.reached = reached;
        return arcs.push({ from: node.id, to: target.id, lanes, score }) > maxArcs;
      });
      if (overflow) return undefined;
    }
  }
  return onPaths(arcs);
}

/** Drops the arcs that lie on no path from START to END. Arcs into a node come before the arcs out of it. */
export function onPaths(arcs: Arc[]): Arc[] {
  const reachable = new Set([START]);
  const finishing = new Set([END]);
  for (const arc of arcs) if (reachable.has(arc.from)) reachable.add(arc.to);
  for (const arc of arcs.toReversed()) if (finishing.has(arc.to)) finishing.add(arc.from);
  return arcs.filter((arc) => reachable.has(arc.from) && finishing.has(arc.to));
}
