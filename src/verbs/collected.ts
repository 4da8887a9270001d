import { join } from 'node:path';
import type { Call, Outcome } from '../cli/verb.ts';
import { EXIT } from '../diagnostic.ts';
import type { Planned } from '../host/feature-files.ts';
import { statOf } from '../host/files.ts';
import type { Observation } from '../host/observe.ts';
import { doubts } from '../loop/doubts.ts';
import type { Judgement, LaneJudgement } from '../loop/judge.ts';
import { type Claim, idsOf, type RunState } from '../loop/state.ts';
import type { TaskList } from '../read/task-list.ts';
import { shorten } from '../render/escape.ts';
import { some, someLines } from '../wording.ts';
import { expectedFailures, gateStep, settingsOf } from './gate.ts';
import { doubtLines, questionLines, UNCHECKED } from './notices.ts';
import { liveOf } from './session.ts';

interface Facts {
  state: RunState;
  claim: Claim;
  evidence: Observation;
  judgement: Judgement;
  list: TaskList;
  ticked: string[];
  /** Ticked during the round, although no lane had them. */
  outside: string[];
}

const rejectedIn = ({ lanes }: Judgement) =>
  lanes.flatMap(({ lane, verdicts }) =>
    verdicts.flatMap(({ task, files, setback }) =>
      setback ? [{ id: task.id, agent_id: lane.agent_id, ...setback, files }] : [],
    ),
  );

/** What `collect` says about a round that it has judged. */
export function collected(call: Call, planned: Planned, facts: Facts): Outcome {
  const { state, claim, evidence, judgement, list, ticked, outside } = facts;
  const silent = judgement.lanes.filter(({ outcome, lane }) => outcome === 'silent' && !lane.settled);
  const rejected = rejectedIn(judgement);
  const questions = state.claim?.questions ?? [];
  const doubted = doubts(state, liveOf(list));
  const sound = !state.claim && rejected.length + doubted.length === 0;
  const causes = rejected.filter(({ kind }) => kind !== 'interrupted').map(({ id }) => id);
  return {
    exitCode: sound ? EXIT.fine : EXIT.blocked,
    lines: [
      `Round ${claim.round} of ${claim.total_rounds}: ticked ${some(ticked, 30, ' ') || 'nothing'}.`,
      evidence.changed === null && UNCHECKED,
      judgement.unreported.length > 0 && `Changed, but in no report: ${some(judgement.unreported, 15)}`,
      evidence.committed && 'Someone committed during the round; lanes must not.',
      outside.length > 0 && `Ticked in tasks.md during the round, by no report: ${some(outside)}`,
      ...rejectedLines(facts),
      ...silentLines(call, planned.feature.root, silent, evidence.changed !== null),
      ...questionLines(call, questions),
      ...doubtLines(call, doubted),
      ...(state.claim ? [] : choiceLines(call, causes.slice(0, 10))),
      ...(sound ? gateStep(call, planned, list.tasks) : []),
    ],
    json: {
      status: sound ? 'collected' : 'blocked',
      round: claim.round,
      total_rounds: claim.total_rounds,
      ticked,
      not_ticked: rejected,
      silent: silent.map(({ lane, changed }) => ({ agent_id: lane.agent_id, tasks: idsOf(lane), changed })),
      overlaps: judgement.overlaps,
      unreported: judgement.unreported,
      questions: [...questions, ...doubted.map(({ message }) => message)],
      checked: evidence.changed !== null,
      expected_failures: expectedFailures(planned, list.tasks),
      test_command: settingsOf(planned).test_command ?? null,
    },
  };
}

function rejectedLines({ judgement, evidence }: Facts): string[] {
  const rows = rejectedIn(judgement).map(
    ({ id, agent_id, kind, reason }) =>
      `${id} (${agent_id})${kind === 'failed' ? ' FAILED' : ''}: ${shorten(reason, 240)}`,
  );
  const notes = judgement.lanes.flatMap(({ lane, verdicts }) => {
    const said = evidence.reports.get(lane)?.notes;
    return said && verdicts.some(({ setback }) => setback) ? [`${lane.agent_id} noted: ${shorten(said, 300)}`] : [];
  });
  return rows.length > 0 ? ['Not ticked:', ...someLines(rows, 12), ...someLines(notes, 4)] : [];
}

function silentLines(call: Call, root: string, silent: LaneJudgement[], checked: boolean): string[] {
  if (silent.length === 0) return [];
  const rows = silent.map(({ lane, changed }) => {
    const changes = checked ? `: changed ${some(changed, 4) || 'none of its files'}` : '';
    const report = statOf(join(root, lane.report_path))
      ? `${lane.report_path} has no "DONE:" or "FAILED:" line in UTF-8, so have the lane write it again`
      : `expected at ${lane.report_path}`;
    return `${lane.agent_id} (${some(idsOf(lane), 6, ' ')})${changes}; ${report}`;
  });
  const release = call.command('release', ...silent.map(({ lane }) => lane.agent_id));
  return [
    'No report yet:',
    ...someLines(rows, 8),
    `Next: if it is still running, wait and collect again. If it is gone, give its tasks back for a retry: ${release}`,
  ];
}

function choiceLines(call: Call, ids: string[]): string[] {
  if (ids.length === 0) return [];
  return [
    'The round does not advance. The choices:',
    `  retry: ${call.command('next')}`,
    `  fix it by hand, or vouch for it: ${call.command('mark', ...ids, '--reason', 'why')}`,
    `  skip it: ${call.command('release', '--skip', ...ids)}`,
  ];
}
