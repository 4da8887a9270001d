import { misuse, Refusal } from '../diagnostic.ts';
import { readArgument } from '../host/files.ts';
import { readReport } from '../run/report.ts';
import { saidDone } from '../run/state.ts';
import { some } from '../wording.ts';
import { idsNamed, plannedOf, type Session, withSession } from './session.ts';
import type { Run } from './verb.ts';

function reportIn(text: string, path: string, { list }: Session) {
  const report = readReport(text, new Map(list.tasks.map(({ id, description }) => [id, description])));
  if (report) return report;
  const fix = 'Write one such as "DONE: T004 T007".';
  throw new Refusal({ code: 'bad-report', file: path, line: 1, message: 'The report has no DONE line.', fix });
}

export const mark: Run = async (call) => {
  const planned = plannedOf(call);
  const done = !call.switches.has('undo');
  const text = call.values.report && readArgument(call.values.report);
  if (text === undefined && call.words.length === 0)
    throw misuse('mark needs task ids, or --report.', `For example: ${call.command('mark', 'T004')}`);
  return withSession(call, planned, (session) => {
    const report = text === undefined ? undefined : reportIn(text, call.values.report!, session);
    const reported = report ? [...saidDone(report.said), ...report.unknown] : [];
    const ids = idsNamed([...call.words, ...reported], session);
    const reason = call.values.reason ?? report?.said.note ?? '';
    const { changed, already, emptied } = session.perform('mark', { ids, done, reason });
    const silent = emptied.filter((lane) => lane.status === 'working' && !session.files.read(lane.report_path));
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
