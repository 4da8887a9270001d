import { EXIT } from '../diagnostic.ts';
import { checkText, handText } from '../run/brief.ts';
import type { Refused } from '../run/judge.ts';
import { type Claim, inHand } from '../run/state.ts';
import { PATIENCE } from '../run/steps.ts';
import { some } from '../wording.ts';
import { settingsOf } from './gate.ts';
import { isSolo, laneCommand, smallText, surroundingsOf } from './lane-files.ts';
import { lossText, noticesOf } from './notices.ts';
import type { Session } from './session.ts';
import type { Call, Outcome } from './verb.ts';

/** What came of the report in a call of `step`. */
export interface News {
  ticked: string[];
  refused: Refused[];
}

function reportLines(step: string, lane: Claim, isChecker: boolean): string[] {
  const last = isChecker ? "--checked 'what you ran, and the result'" : "--note 'one line for those who build on this'";
  return [
    `  ${step} --done ${inHand(lane).join(',')} --touched FILE… ${last}`,
    "After --touched, list every file that you created, changed or deleted. For a task that needed no change, give --no-change ID --reason 'why' instead; for one that failed, --failed ID --reason 'why'.",
  ];
}

function checkLines(call: Call, session: Session, lane: Claim): string {
  const command = [settingsOf(session.planned).test_command ?? []].flat().join(' ');
  return checkText(session.state, surroundingsOf(call, session, lane), command);
}

function stopLines(call: Call, session: Session, lane: Claim): string[] {
  const { state } = session;
  if (state.round!.checker === lane.id && state.final_check === null)
    return [
      'STOP: every task is built, and you are the last at work.',
      checkLines(call, session, lane),
      'Then record the result, and end with the same line as your answer:',
      `  ${laneCommand(call, session, 'step', lane)} --checked 'what you ran, and the result' [--touched DELETED_FILE…]`,
    ];
  const why = lane.waits >= PATIENCE ? 'the subagents that you wait for have gone silent' : 'nothing is left for you';
  return [
    `STOP: ${why}. Run no more checks. End now, in one line: what failed, or else the result of any check of the whole.`,
    ...(isSolo(session)
      ? [`If you were not launched for this, but ran \`next\` yourself, go on with: ${call.command('collect')}`]
      : []),
  ];
}

/** What `step` tells a lane. */
export function stepAnswer(call: Call, session: Session, lane: Claim, { ticked, refused }: News): Outcome {
  const { state, graph, live } = session;
  const step = laneCommand(call, session, 'step', lane);
  const isChecker = state.round!.checker === lane.id && state.final_check === null;
  const status = lane.status === 'working' ? 'work' : lane.status === 'idle' ? 'wait' : 'stop';
  const overlaps =
    lane.status === 'disputed' ? state.round!.overlaps.filter(({ lanes }) => lanes.includes(lane.agent_id)) : [];
  const disputes = noticesOf(
    call,
    overlaps.map((overlap) => ({ kind: 'overlap', overlap })),
    state,
    live,
  ).map(({ text }) => text);
  const given =
    call.lists.done || call.lists['no-change']
      ? lane.rejected.filter((id) => state.setbacks[id]?.kind !== 'failed')
      : [];
  const returned = given.filter((id) => [call.lists.done, call.lists['no-change']].join().includes(id));

  const body = (): string[] => {
    if (lane.status === 'disputed')
      return [
        ...disputes,
        'STOP: a person must look at that, so your step is not ticked. Change nothing more. End now, and say what you changed there.',
      ];
    if (refused.length > 0)
      return [
        'NOT TICKED:',
        ...refused.map(({ id, reason, mend }) => `  ${id}: ${reason}. ${mend}`),
        ...(status === 'work'
          ? ['Mend that, then report again:', ...reportLines(step, lane, isChecker)]
          : [`Next: ${step}`]),
      ];
    if (status === 'wait')
      return [
        'WAIT: what is left needs work that other subagents have in hand. Change nothing, and run again now:',
        `  ${step}`,
      ];
    if (status === 'stop') return stopLines(call, session, lane);
    const tasks = graph ? handText(graph, state, lane, (path) => smallText(session, path)) : '';
    return [
      `WORK: do ${some(inHand(lane), 50, ' ')}, and no other task.`,
      tasks,
      '',
      ...(isChecker ? ['This is the last step of all.', checkLines(call, session, lane)] : []),
      'Then report:',
      ...reportLines(step, lane, isChecker),
    ];
  };
  const text = body();
  return {
    exitCode: refused.length + disputes.length + returned.length > 0 ? EXIT.blocked : EXIT.fine,
    lines: [
      ticked.length > 0 && `Ticked ${some(ticked, 50, ' ')}.`,
      ...returned.map((id) => `${id} is not ticked and goes back: ${state.setbacks[id]?.reason}.`),
      state.losses.length > 0 &&
        `${lossText(state.losses)} If you deleted or moved such a file on purpose, say so: ${step} --touched FILE`,
      ...text,
    ],
    json: {
      status,
      tasks: status === 'work' ? inHand(lane) : [],
      ticked,
      refused: [...refused, ...returned.map((id) => ({ id, reason: state.setbacks[id]?.reason }))],
      questions: disputes,
      final_check: isChecker,
      text: text.join('\n'),
    },
  };
}

/** `taken` are the files that the lane cannot have. */
export function claimAnswer(lane: Claim, taken: string[]): Outcome {
  const json = {
    status: lane.status === 'working' ? 'work' : 'wait',
    tasks: inHand(lane),
    granted: taken.length === 0,
    taken,
  };
  if (taken.length === 0)
    return { lines: ['Granted until you report this step. List them under --touched then.'], json };
  const advice =
    'Do not edit it. Ask again after your other work; if it is still taken, say in your --note what it needs, or report the task with --failed if it cannot be done without.';
  const line =
    lane.status === 'working'
      ? `Another subagent has ${some(taken)}. ${advice}`
      : 'You have no task in hand, so change nothing.';
  return { exitCode: EXIT.blocked, lines: [`NOT GRANTED: ${line}`], json };
}
