import { join } from 'node:path';
import { misuse } from '../cli/arguments.ts';
import type { Run } from '../cli/verb.ts';
import { Refusal } from '../diagnostic.ts';
import { keepHandWork } from '../host/between-rounds.ts';
import { findPlanned, loadTasks } from '../host/feature-files.ts';
import { readArgument, statOf } from '../host/files.ts';
import { logEvent, withState } from '../host/run-store.ts';
import { parseReport, type Report } from '../loop/report.ts';
import { openLanes } from '../loop/state.ts';
import { markByHand } from '../loop/transitions.ts';
import type { TaskList } from '../read/task-list.ts';
import { some } from '../wording.ts';
import { liveOf, showProgress, tasksNamed, tick } from './session.ts';

function reportAt(path: string): Report {
  const report = parseReport(readArgument(path));
  if (report) return report;
  throw new Refusal({
    code: 'bad-report',
    file: path,
    line: 1,
    message: 'The report has no DONE line.',
    fix: 'Write one such as "DONE: T004 T007".',
  });
}

/** Unknown ids stay in the list, to be refused with the others. */
function doneIn(report: Report, { index }: TaskList): string[] {
  const idsIn = (text: string) => {
    const { named, ranged, unknown } = index.resolve(text);
    return [...[...named, ...ranged].map((at) => index.ids[at]!), ...unknown];
  };
  const failed = report.failed.flatMap(({ ids }) => idsIn(ids));
  return idsIn(report.done).filter((id) => !failed.includes(id));
}

export const mark: Run = async (call) => {
  const planned = findPlanned(call.path, call.values.feature);
  const { feature } = planned;
  const done = !call.switches.has('undo');
  const report = call.values.report ? reportAt(call.values.report) : undefined;
  if (!report && call.words.length === 0)
    throw misuse('mark needs task ids, or --report.', `For example: ${call.command('mark', 'T004')}`);
  return withState(feature, async (state) => {
    const loaded = loadTasks(feature);
    const chosen = [
      ...new Set(tasksNamed([...call.words, ...(report ? doneIn(report, loaded.list) : [])], loaded.list)),
    ];
    const ids = chosen.map((task) => task.id);
    const already = chosen.filter((task) => task.done === done).map((task) => task.id);
    const changed = ids.filter((id) => !already.includes(id));
    const overridden = ids.flatMap((id) => (state.setbacks[id] ? [{ id, reason: state.setbacks[id].reason }] : []));
    tick(feature, loaded, chosen, done);
    const running = openLanes(state).filter((lane) => !statOf(join(feature.root, lane.report_path)));
    markByHand(state, ids, liveOf(loaded.list), new Date().toISOString(), call.values.reason ?? report?.notes ?? '');
    logEvent(feature, done ? 'mark' : 'unmark', { tasks: ids, reason: call.values.reason, overridden });
    if (done) await keepHandWork(feature, state, loaded.list.tasks);
    await showProgress(planned, loaded.list, state);
    return {
      lines: [
        `${done ? 'Ticked' : 'Cleared'}: ${some(changed, 50) || 'nothing'}`,
        already.length > 0 && `Already ${done ? 'ticked' : 'clear'}: ${some(already, 50)}`,
        ...running
          .filter((lane) => lane.settled)
          .map(
            (lane) =>
              `${lane.agent_id} has not reported, and now has no claim. If it is still running, stop it before the next round.`,
          ),
        planned.schedule && `Next: ${call.command('next')}`,
      ],
      json: { status: 'marked', done, changed, already },
    };
  });
};
