import type { Call } from '../cli/verb.ts';
import type { Obstacle } from '../loop/dispatch.ts';
import type { Doubt } from '../loop/doubts.ts';
import type { Evidence } from '../loop/evidence.ts';
import { attribute } from '../loop/judge.ts';
import type { Stale } from '../loop/progress.ts';
import { idsOf, openLanes, type RunState } from '../loop/state.ts';
import { claimsOf } from '../loop/verdicts.ts';
import type { Task } from '../read/task-list.ts';
import { shorten } from '../render/escape.ts';
import { some, someLines } from '../wording.ts';

/** The passages that several verbs of the loop print. */

export const UNCHECKED =
  'This is not a git repository, so the changes could not be checked: reports are taken on trust.';

export function staleLines(call: Call, stale: Stale[]): string[] {
  if (stale.length === 0) return [];
  const lines = stale.map(
    ({ id, built_on_it }) =>
      `${id} was edited after it was ticked${built_on_it.length > 0 ? `; built on it since: ${some(built_on_it, 8)}` : ''}`,
  );
  return [
    'Stale ticks. Tell the user, and go on: nothing is unticked without their word.',
    ...someLines(lines, 6),
    `  To redo one: ${call.command('mark', '--undo', stale[0]!.id)}; if its work still holds, the same without --undo.`,
  ];
}

export function doubtLines(call: Call, doubts: Doubt[]): string[] {
  if (doubts.length === 0) return [];
  const ids = doubts.slice(0, 20).map(({ id }) => id);
  return [
    ...someLines(
      doubts.map(({ message }) => message),
      10,
    ),
    'Ask the user:',
    `  not done after all: ${call.command('mark', '--undo', ...ids)}`,
    `  really done: ${call.command('mark', ...ids)}`,
  ];
}

export function questionLines(call: Call, questions: string[]): string[] {
  if (questions.length === 0) return [];
  const disturbed = questions.some((question) => question.startsWith('The tree was'));
  return [
    'A decision is needed before these lanes are ticked:',
    ...someLines(questions, 12),
    'The choices:',
    ...(disturbed
      ? [
          `  bring back what was lost, then collect again: ${call.command('restore')}`,
          "    (this round's own work may be in `git stash list`)",
        ]
      : []),
    `  keep the tree, once checked or mended by hand: ${call.command('collect', '--accept')}`,
    `  run the lanes again${disturbed ? '' : ', one at a time'}: ${call.command('release')}`,
  ];
}

/** For each lane in flight, what it has reported and what has changed. */
export function flightOf(state: RunState, evidence: Evidence) {
  const attribution = attribute(state.claim!, evidence);
  const lanes = openLanes(state).map((lane) => {
    const report = evidence.reports.get(lane);
    const said = report && claimsOf(lane, report);
    const reported = said ? { done: [...said.done], failed: [...said.failed.keys()] } : null;
    return { lane, reported, changed: evidence.changed && attribution.ofLane(lane) };
  });
  const lines = lanes.map(({ lane, reported, changed }) => {
    const said = reported
      ? `reported DONE ${some(reported.done, 6, ' ') || '-'}${reported.failed.length > 0 ? `, FAILED ${some(reported.failed, 6, ' ')}` : ''}`
      : 'no report';
    return `${lane.agent_id} (${some(idsOf(lane), 6, ' ')}): ${said}${changed ? `; changed ${shorten(some(changed, 4), 200) || 'nothing'}` : ''}`;
  });
  const known = new Set(state.claim!.lanes.flatMap((lane) => attribution.ofLane(lane)));
  const others = (evidence.changed ?? []).filter((file) => !known.has(file));
  return {
    lanes,
    lines: [...someLines(lines, 16), ...(others.length > 0 ? [`  Other changes: ${some(others, 8)}`] : [])],
  };
}

export function obstacleLines(call: Call, obstacles: Obstacle[], tasks: Task[], state: RunState): string[] {
  const lines = obstacles.map(({ id, why, waiting }) => {
    const { description } = tasks.find((task) => task.id === id)!;
    const what = {
      manual: 'is work for a person',
      skipped: 'is skipped',
      failed: `failed ${state.setbacks[id]?.failures} times (${state.setbacks[id]?.reason})`,
    }[why];
    return `${id} ${shorten(what, 200)}: ${shorten(description, 200)}${waiting.length > 0 ? `\n    Waiting for it: ${some(waiting, 10)}` : ''}`;
  });
  const { id } = obstacles[0]!;
  return [
    ...someLines(lines, 10),
    'Ask the user, for each:',
    `  done by hand: ${call.command('mark', id)}`,
    `  give it to a subagent: ${call.command('next', '--launch', id)}`,
    `  leave it undone, and let the rest go on: ${call.command('release', '--skip', '--unblock', id)}`,
  ];
}
