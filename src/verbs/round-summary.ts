import { join } from 'node:path';
import { EXIT } from '../diagnostic.ts';
import { statOf } from '../host/files.ts';
import { shorten } from '../render/escape.ts';
import { tickedOutside } from '../run/closing.ts';
import { doubtQuestions, roundQuestions } from '../run/decide.ts';
import type { Reported } from '../run/judge.ts';
import { expectedFailures } from '../run/standing.ts';
import { type Claim, openLanes } from '../run/state.ts';
import { some, someLines } from '../wording.ts';
import { gateStep, settingsOf } from './gate.ts';
import { flightOf, resumeLines } from './launch.ts';
import { noticeLines, noticesOf, UNCHECKED } from './notices.ts';
import type { Session } from './session.ts';
import type { Call, Outcome } from './verb.ts';

/** What `collect` says. `lanes` are those that were open until now. */
export function roundSummary(
  call: Call,
  session: Session,
  lanes: Claim[],
  reported: Reported[],
  overlaps: object[],
): Outcome {
  const { state, live, feature } = session;
  const { number, total, base } = state.round!;
  const ticked = lanes.flatMap(({ done }) => done);
  const rejected = lanes.flatMap(({ agent_id, rejected: ids }) =>
    ids.flatMap((id) => {
      const { kind, reason, files } = state.setbacks[id] ?? {};
      return kind ? [{ id, agent_id, kind, reason: reason!, files }] : [];
    }),
  );
  const notes = reported.filter(
    ({ lane, report }) => report.note && rejected.some(({ agent_id }) => agent_id === lane.agent_id),
  );
  const flight = flightOf(session, reported);
  const silent = flight.lanes.filter((each) => !each.reported);
  const notices = noticesOf(call, [...roundQuestions(state), ...doubtQuestions(state, live)], state, live);
  const over = openLanes(state).length === 0;
  const sound = over && rejected.length + notices.length === 0;
  const causes = rejected
    .filter(({ kind }) => kind !== 'interrupted')
    .map(({ id }) => id)
    .slice(0, 10);
  const gone = flight.others.filter((path) => session.tree!.now(path) === null);
  const outside = tickedOutside(session);
  const silentRow = ({ lane, tasks, changed }: (typeof silent)[number]) => {
    const changes = changed && lane.hand.length > 0 ? `: changed ${some(changed, 4) || 'none of its files'}` : '';
    const garbled = statOf(join(feature.root, lane.report_path));
    const file = garbled
      ? `; ${lane.report_path} has no "DONE:" or "FAILED:" line in UTF-8, so have it written again`
      : `; expected at ${lane.report_path}`;
    return `${lane.agent_id} (${some(tasks, 6, ' ')})${changes}${state.round!.handovers && !garbled ? '' : file}`;
  };
  return {
    exitCode: sound ? EXIT.fine : EXIT.blocked,
    lines: [
      `Round ${number} of ${total}: ticked ${some(ticked, 30, ' ') || 'nothing'}.`,
      base === null && UNCHECKED,
      flight.others.length > 0 && `Changed, but in no report: ${some(flight.others, 15)}`,
      gone.length > 0 &&
        `  Of those, ${some(gone, 8)} went away. If that was not meant, bring a file back: ${call.command('restore', '--from', session.tree!.history.snapshots.findLast(({ mark }) => mark <= base!)?.name ?? '', gone[0]!)}`,
      outside.length > 0 && `Ticked in tasks.md during the round, by no report: ${some(outside)}`,
      state.final_check !== null && `The whole was checked: ${state.final_check}`,
      rejected.length > 0 && 'Not ticked:',
      ...someLines(
        rejected.map(
          ({ id, agent_id, kind, reason }) =>
            `${id} (${agent_id})${kind === 'failed' ? ' FAILED' : ''}: ${shorten(reason, 240)}`,
        ),
        12,
      ),
      ...someLines(
        notes.map(({ lane, report }) => `${lane.agent_id} noted: ${report.note}`),
        4,
      ),
      ...(silent.length === 0
        ? []
        : [
            'No report yet:',
            ...someLines(silent.map(silentRow), 8),
            `Next: if it is still running, wait and collect again. If it is gone, give its tasks back for a retry: ${call.command('release', ...silent.map(({ lane }) => lane.agent_id))}`,
            ...resumeLines(
              call,
              session,
              silent.map(({ lane }) => lane),
            ),
          ]),
      notices.length > 0 && 'A decision is needed. Ask the user:',
      ...noticeLines(notices),
      ...(over && causes.length > 0
        ? [
            'The round does not advance. The choices:',
            `  retry: ${call.command('next')}`,
            `  fix it by hand, or vouch for it: ${call.command('mark', ...causes, '--reason', 'why')}`,
            `  skip it: ${call.command('release', '--skip', ...causes)}`,
          ]
        : []),
      over && !sound && causes.length + notices.length === 0 && `Next: ${call.command('next')}`,
      ...(sound ? gateStep(call, session) : []),
    ],
    json: {
      status: sound ? 'collected' : 'blocked',
      round: number,
      total_rounds: total,
      ticked,
      not_ticked: rejected,
      silent: silent.map(({ lane, tasks, changed }) => ({
        lane_id: lane.id,
        agent_id: lane.agent_id,
        tasks,
        changed: changed ?? [],
      })),
      overlaps,
      unreported: flight.others,
      questions: notices.map(({ text }) => text),
      checked: base !== null,
      expected_failures: expectedFailures(session.graph, live),
      test_command: settingsOf(session.planned).test_command ?? null,
    },
  };
}
