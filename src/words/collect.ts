import { EXIT } from '../diagnostic.ts';
import { shorten } from '../render/escape.ts';
import type { Result } from '../run/handle.ts';
import type { Scene } from '../run/scene.ts';
import { expectedFailures } from '../run/standing.ts';
import { some, someLines } from '../wording.ts';
import { laneLines, silenceLines } from './flight.ts';
import { gateStep } from './gate.ts';
import { givenUpLines, noticeLines, questionsOf, retryNotice, UNCHECKED } from './notices.ts';
import type { Outcome, Voice } from './voice.ts';

/** `baseSnapshot` names the snapshot from the start of the round. */
export function collected(
  voice: Voice,
  scene: Scene,
  result: NonNullable<Result<'collect'>>,
  baseSnapshot: string,
): Outcome {
  const { state, live } = scene;
  const { round, lanes, reported, flight, overlaps } = result;
  const accepted = lanes.flatMap(({ done }) => done);
  const written = accepted.filter((id) => state.written.includes(id));
  const ticked = accepted.filter((id) => !written.includes(id));
  const rejected = lanes.flatMap(({ agent_id, rejected: ids }) =>
    ids.flatMap((id) => {
      const { kind, reason, files } = state.setbacks[id] ?? {};
      return kind ? [{ id, agent_id, kind, reason: reason!, files }] : [];
    }),
  );
  const failures = rejected.map(
    ({ id, agent_id, kind, reason }) =>
      `${id} (${agent_id})${kind === 'failed' ? ' FAILED' : ''}: ${shorten(reason, 240)}`,
  );
  const notes = reported
    .filter(({ lane, report }) => report.note && rejected.some(({ agent_id }) => agent_id === lane.agent_id))
    .map(({ lane, report }) => `${lane.agent_id} noted: ${report.note}`);
  const silent = flight.lanes.filter((each) => !each.reported);
  const notices = questionsOf(voice, scene);
  const isOver = state.round === null;
  const isSound = isOver && rejected.length + notices.length === 0;
  const causes = rejected.flatMap(({ id, kind }) => (kind === 'interrupted' ? [] : id)).slice(0, 10);
  const gone = flight.others.filter((path) => scene.tree!.now(path) === null);
  const awaited = silent.map(({ lane }) => lane);
  const silentLines = ['No report yet:', ...laneLines(voice, silent), ...silenceLines(voice, awaited, round.handovers)];
  return {
    exitCode: isSound ? EXIT.fine : EXIT.blocked,
    lines: [
      ...givenUpLines(voice, result.givenUp, live),
      `Round ${round.number} of ${round.total}: ticked ${some(ticked, 30, ' ') || 'nothing'}.`,
      written.length > 0 && `Written, and ticked once the checks pass: ${some(written, 30, ' ')}`,
      round.base === null && UNCHECKED,
      flight.others.length > 0 && `Changed, but in no report: ${some(flight.others, 15)}`,
      gone.length > 0 &&
        `  Of those, ${some(gone, 8)} went away. If that was not meant, bring a file back: ${voice.command('restore', '--from', baseSnapshot, gone[0]!)}`,
      result.tickedOutside.length > 0 &&
        `Ticked in tasks.md during the round, by no report: ${some(result.tickedOutside)}`,
      state.final_check !== null && `The whole was checked: ${state.final_check}`,
      rejected.length > 0 && 'Not ticked:',
      ...someLines(failures, 12),
      ...someLines(notes, 4),
      ...(silent.length > 0 ? silentLines : []),
      notices.length > 0 && 'A decision is needed. Ask the user:',
      ...noticeLines(notices),
      ...(isOver && causes.length > 0 ? noticeLines([retryNotice(voice, 'The round does not advance.', causes)]) : []),
      isOver && !isSound && causes.length + notices.length === 0 && `Next: ${voice.command('next')}`,
      ...(isSound ? gateStep(voice, scene) : []),
    ],
    json: {
      status: isSound ? 'collected' : 'blocked',
      round: round.number,
      total_rounds: round.total,
      ticked,
      written,
      not_ticked: rejected,
      silent: silent.map(({ lane, tasks }) => ({ lane_id: lane.id, agent_id: lane.agent_id, tasks })),
      overlaps,
      unreported: flight.others,
      questions: notices.map(({ text }) => text),
      checked: round.base !== null,
      expected_failures: expectedFailures(scene.graph, live),
    },
  };
}
