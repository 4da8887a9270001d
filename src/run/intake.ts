import { judge, type Refused, type Reported } from './judge.ts';
import { readReport } from './report.ts';
import { hasInterfaces } from './scene.ts';
import { inHand, laneWith, openLanes, outstanding, type Report } from './state.ts';
import { touchedPaths } from './touched-paths.ts';
import type { Turn } from './turn.ts';

/** The one way in for a report, whether it comes with `step` or in a file. */

/** The loop's own files are no lane's work. If tasks.md is among those listed, ticks in it are doubted. */
export function withoutOurs(turn: Turn, report: Report): Report {
  const { tasks, isOurs } = turn.given.files;
  if (report.touched.includes(tasks)) turn.apply({ type: 'list_edited' });
  return { ...report, touched: report.touched.filter((path) => !isOurs(path)) };
}

/** The open lanes' reports that are not settled. The tree is looked at after them, so that it holds all their work. */
export function pendingReports(turn: Turn): Reported[] {
  const { state, live } = turn;
  const { root, read } = turn.given.files;
  const written = [...outstanding(state)].flatMap(([lane, share]) => {
    const ids = lane.status === 'unstarted' ? share : inHand(lane);
    const file = ids.length > 0 && lane.disputed?.via !== 'step' && read(lane.report_path);
    const report = file && readReport(file.text, new Map(ids.map((id) => [id, live.get(id)?.description ?? ''])));
    return file && report ? [{ lane, ...report, at: file.at }] : [];
  });
  const stepped = openLanes(state).flatMap((lane) =>
    lane.disputed?.via === 'step' ? [{ lane, report: lane.disputed }] : [],
  );
  const listed = written.flatMap(({ touched }) => touchedPaths(touched, root, []));
  turn.look(listed, { reporting: [...written, ...stepped].map(({ lane }) => lane.id) });
  const changed = turn.tree?.changedSince(state.round!.base!) ?? [];
  const filed = written.map(({ lane, said, touched, at }) => ({
    lane,
    report: withoutOurs(turn, { ...said, via: 'file', at, touched: touchedPaths(touched, root, changed) }),
  }));
  return [...filed, ...stepped];
}

/** Judges reports and records what comes of them. With `accept`, overlaps no longer stand in the way. */
export function takeReports(turn: Turn, reported: Reported[], accept = false): Refused[] {
  const { setbacks } = turn.state;
  const { events, refused } = judge(turn, reported, accept);
  turn.apply(...events);
  for (const { lane, report } of reported) {
    if (!turn.tree) turn.apply({ type: 'checks_outdated' });
    const { hand, done } = laneWith(turn.state, lane.id)!;
    if (hand.length > 0) continue;
    const { round, receipts } = turn.state;
    // Only a first attempt that finished all its tasks at once, with no interfaces to write to, says how long such tasks take.
    const isAtOnce = lane.refusals === 0 && lane.done.every((id) => receipts[id]?.started_at !== lane.since);
    const whole = isAtOnce && !hasInterfaces(turn) && lane.hand.every(({ id }) => done.includes(id) && !setbacks[id]);
    const tasks = lane.hand.map(({ id, complexity, tokens }) => ({ id, complexity, tokens }));
    // The time of a lane, unlike that of a step, includes its launch.
    const event = round!.handovers && report.via === 'step' ? 'step' : 'lane';
    turn.logTime(event, lane, { whole, tasks }, Date.parse(report.at));
  }
  return refused;
}
