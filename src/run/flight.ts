import { strayChanges } from './closing.ts';
import type { Reported } from './judge.ts';
import { LaneWork } from './lane-work.ts';
import { readReport } from './report.ts';
import type { Scene } from './scene.ts';
import { inHand, openLanes, outstanding } from './state.ts';
import { touchedPaths } from './touched-paths.ts';
import type { Turn } from './turn.ts';

/** What is known of the lanes of a round in flight. */

/** The report files that lanes have written, with what it takes to read the paths in them. */
export interface ReportFiles {
  byLane: Record<string, { text: string; at: string }>;
  root: string;
  tasksPath: string;
  /** The files that the loop and Spec Kit write by themselves. */
  isOurs(path: string): boolean;
}

/** Reads the open lanes' reports and then looks at the tree, so that it holds all the work that they speak of. */
export function lookAtReports(turn: Turn, { byLane, root, tasksPath, isOurs }: ReportFiles) {
  const { state, live } = turn;
  const written = [...outstanding(state)].flatMap(([lane, ids]) => {
    const file = byLane[lane.id];
    const own = lane.status === 'unstarted' ? ids : inHand(lane);
    if (!file || own.length === 0 || lane.disputed?.via === 'step') return [];
    const read = readReport(file.text, new Map(own.map((id) => [id, live.get(id)?.description ?? ''])));
    return read ? [{ lane, ...read, at: file.at }] : [];
  });
  const stepped = openLanes(state).flatMap((lane) =>
    lane.disputed?.via === 'step' ? [{ lane, report: lane.disputed }] : [],
  );
  const reporting = [...written, ...stepped].map(({ lane }) => lane.id);
  turn.look(
    written.flatMap(({ touched }) => touchedPaths(touched, root, [])),
    { reporting },
  );

  const changed = turn.tree?.changedSince(state.round!.base!) ?? [];
  const paths = written.map(({ touched }) => touchedPaths(touched, root, changed));
  const filed = written.map(({ lane, said, at }, n): Reported => {
    return { lane, report: { ...said, via: 'file', at, touched: paths[n]!.filter((path) => !isOurs(path)) } };
  });
  return { reported: [...filed, ...stepped], listEdited: paths.flat().includes(tasksPath) };
}

export type Flight = ReturnType<typeof flightOf>;

/** For each open lane, what it has reported and what has changed; and the changes that are no lane's. */
export function flightOf(scene: Scene, reported: Reported[]) {
  const { state, tree } = scene;
  const lanes = [...outstanding(state)].map(([lane, tasks]) => {
    const report = reported.find((each) => each.lane.id === lane.id)?.report;
    const said = report && {
      done: [...report.done, ...Object.keys(report.no_change)],
      failed: Object.keys(report.failed),
    };
    const stopped = lane.status === 'stopped' ? { done: lane.done, failed: lane.rejected } : null;
    const changed = tree ? new LaneWork(state, lane, report?.touched ?? [], tree).files : null;
    return { lane, tasks, reported: said ?? stopped, changed };
  });
  const known = new Set(lanes.flatMap(({ changed }) => changed ?? []));
  return { lanes, others: strayChanges(scene).filter((file) => !known.has(file)) };
}
