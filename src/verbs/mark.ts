import { join } from 'node:path';
import { misuse, Refusal } from '../diagnostic.ts';
import { readArgument, statOf } from '../host/files.ts';
import { findPlanned } from '../host/plan-files.ts';
import { readReport } from '../run/report.ts';
import { some } from '../wording.ts';
import { type Session, tasksNamed, withSession } from './session.ts';
import type { Run } from './verb.ts';

function reportIn(text: string, path: string, { list }: Session) {
  const report = readReport(text, new Map(list.tasks.map(({ id, description }) => [id, description])));
  if (report) return report;
  const fix = 'Write one such as "DONE: T004 T007".';
  throw new Refusal({ code: 'bad-report', file: path, line: 1, message: 'The report has no DONE line.', fix });
}

export const mark: Run = async (call) => {
  const planned = findPlanned(call.path, call.values.feature);
  const done = !call.switches.has('undo');
  const text = call.values.report && readArgument(call.values.report);
  if (text === undefined && call.words.length === 0)
    throw misuse('mark needs task ids, or --report.', `For example: ${call.command('mark', 'T004')}`);
  return withSession(call, planned, (session) => {
    const report = text === undefined ? undefined : reportIn(text, call.values.report!, session);
    const reported = report ? [...report.said.done, ...Object.keys(report.said.no_change), ...report.unknown] : [];
    const ids = tasksNamed([...call.words, ...reported], session.list).map(({ id }) => id);
    const reason = call.values.reason ?? report?.said.note ?? '';
    const { changed, already, emptied } = session.perform('mark', { ids, done, reason });
    const silent = emptied.filter(
      (lane) => lane.status === 'working' && !statOf(join(planned.feature.root, lane.report_path)),
    );
    return {
      lines: [
        `${done ? 'Ticked' : 'Cleared'}: ${some(changed, 50) || 'nothing'}`,
        already.length > 0 &&
          `Already ${done ? 'ticked, and now vouched for as they stand' : 'clear'}: ${some(already, 50)}`,
        ...silent.map(
          ({ agent_id }) =>
            `${agent_id} has not reported, and now has no task. If it is still running, stop it before the next round.`,
        ),
        planned.schedule && `Next: ${call.command('next')}`,
      ],
      json: { status: 'marked', done, changed, already },
    };
  });
};
