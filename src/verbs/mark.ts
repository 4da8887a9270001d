import { join } from 'node:path';
import { misuse, Refusal } from '../diagnostic.ts';
import { readArgument, statOf } from '../host/files.ts';
import { findPlanned } from '../host/plan-files.ts';
import { logEvent } from '../host/run-store.ts';
import type { Task } from '../read/task-list.ts';
import { endIfOver, giveBack } from '../run/closing.ts';
import { isWithdrawn } from '../run/judge.ts';
import { writeOff } from '../run/losses.ts';
import { readReport } from '../run/report.ts';
import { inHand, openLanes, type Receipt } from '../run/state.ts';
import { some } from '../wording.ts';
import { type Session, tasksNamed, withSession } from './session.ts';
import type { Run } from './verb.ts';

function reportIn(text: string, path: string, { list }: Session) {
  const report = readReport(text, new Map(list.tasks.map(({ id, description }) => [id, description])));
  if (report) return report;
  const fix = 'Write one such as "DONE: T004 T007".';
  throw new Refusal({ code: 'bad-report', file: path, line: 1, message: 'The report has no DONE line.', fix });
}

/** A person's word for a task. What they changed is not known, so the task's own files are watched for loss. */
function receiptFor({ state, tree }: Session, { id, hash, writes }: Task, reason: string, since: number): Receipt {
  const earlier = state.receipts[id];
  const lost = state.losses.filter(({ task }) => task === id).map(({ path }) => path);
  const files = earlier?.files ?? [...new Set([...(state.setbacks[id]?.files ?? []), ...writes])];
  const found = files.map(
    (path) => [path, { before: tree?.at(path, since) ?? null, after: tree?.now(path) ?? null }] as const,
  );
  const edits = earlier
    ? Object.entries(earlier.blobs ?? {})
    : found.filter(([, { before, after }]) => before !== after);
  const blobs = Object.fromEntries(edits.filter(([path]) => !lost.includes(path)));
  // Vouching for a task that was checked, because it was reworded or doubted, does not undo that check.
  if (earlier) return { ...earlier, hash, blobs };
  const finished_at = new Date().toISOString();
  return {
    hash,
    by: 'mark',
    lane: null,
    files,
    blobs,
    watched: true,
    started_at: null,
    finished_at,
    checked: false,
    notes: reason,
    remarks: [],
  };
}

function markDone(session: Session, chosen: Task[], reason: string): void {
  const since = session.state.round?.base ?? session.state.audited;
  const named = chosen.flatMap(({ writes }) => writes);
  // Before the first round there is nothing to lose or to compare with.
  if (session.state.serial > 0) session.look(named);
  const { tree } = session;
  session.apply(
    ...chosen.map((task) => ({
      type: 'marked' as const,
      id: task.id,
      receipt: receiptFor(session, task, reason, since),
    })),
  );
  if (!tree) return;
  const removed = (path: string) => named.includes(path) && tree.now(path) === null;
  session.apply(...writeOff(session.state, removed, 'a task that was marked by hand removed its work from'));
  if (!session.state.round) session.keep('mark');
}

export const mark: Run = async (call) => {
  const planned = findPlanned(call.path, call.values.feature);
  const { feature } = planned;
  const done = !call.switches.has('undo');
  const text = call.values.report && readArgument(call.values.report);
  if (text === undefined && call.words.length === 0)
    throw misuse('mark needs task ids, or --report.', `For example: ${call.command('mark', 'T004')}`);
  return withSession(call, planned, (session) => {
    const report = text === undefined ? undefined : reportIn(text, call.values.report!, session);
    const chosen = tasksNamed(
      [
        ...call.words,
        ...(report ? [...report.said.done, ...Object.keys(report.said.no_change), ...report.unknown] : []),
      ],
      session.list,
    );
    const ids = chosen.map(({ id }) => id);
    const already = chosen.filter((task) => task.done === done).map(({ id }) => id);
    const changed = ids.filter((id) => !already.includes(id));
    const { setbacks } = session.state;
    const overridden = ids.flatMap((id) => (setbacks[id] ? [{ id, reason: setbacks[id].reason }] : []));
    if (done) markDone(session, chosen, call.values.reason ?? report?.said.note ?? '');
    else session.apply({ type: 'cleared', ids });
    session.tick(ids, done);
    logEvent(feature, done ? 'mark' : 'unmark', { tasks: ids, reason: call.values.reason, overridden });

    // A lane keeps a marked task while the round goes on, so that undoing the mark hands it back.
    const isOverruled = (lane: ReturnType<typeof openLanes>[number]) =>
      lane.hand.length > 0 && inHand(lane).every((id) => isWithdrawn(session, id));
    const overruled = openLanes(session.state).filter(isOverruled);
    if (overruled.length === openLanes(session.state).length || session.state.round?.handovers)
      for (const lane of overruled) session.apply(...giveBack(session, lane, undefined));
    session.apply(...endIfOver(session));
    return {
      lines: [
        `${done ? 'Ticked' : 'Cleared'}: ${some(changed, 50) || 'nothing'}`,
        already.length > 0 &&
          `Already ${done ? 'ticked, and now vouched for as they stand' : 'clear'}: ${some(already, 50)}`,
        ...overruled
          .filter((lane) => lane.status === 'working' && !statOf(join(feature.root, lane.report_path)))
          .map(
            ({ agent_id }) =>
              `${agent_id} has not reported, and now has no task. If it is still running, stop it before the next round.`,
          ),
        planned.schedule && `Next: ${call.command('next')}`,
      ],
      json: { status: 'marked', done, changed, already },
    };
  });
};
