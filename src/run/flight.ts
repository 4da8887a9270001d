import { strayChanges } from './closing.ts';
import type { Reported } from './judge.ts';
import { LaneWork } from './lane-work.ts';
import type { Scene } from './scene.ts';
import { outstanding, saidDone } from './state.ts';

export type Flight = ReturnType<typeof flightOf>;

/** For each open lane, what it has reported and what has changed; and the changes that are no lane's. */
export function flightOf(scene: Scene, reported: Reported[]) {
  const { state, tree } = scene;
  const lanes = [...outstanding(state)].map(([lane, tasks]) => {
    const report = reported.find((each) => each.lane.id === lane.id)?.report;
    const said = report && { done: saidDone(report), failed: Object.keys(report.failed) };
    const stopped = lane.status === 'stopped' ? { done: lane.done, failed: lane.rejected } : null;
    const changed = tree ? new LaneWork(state, lane, report?.touched ?? [], tree).files : null;
    return { lane, tasks, reported: said ?? stopped, changed };
  });
  const known = new Set(lanes.flatMap(({ changed }) => changed ?? []));
  return { lanes, others: strayChanges(scene).filter((file) => !known.has(file)) };
}
