import { judge, type Refused, removalsIn } from '../judge.ts';
import { takeMend } from '../mended.ts';
import { mendsForNews, mendToTake, ownersOf, superviseChecks } from '../mending.ts';
import { castsDoubt } from '../report.ts';
import { hasMenders, isPlanned, isSolo, isTypical, momentOf, type PlannedScene, timeOf } from '../scene.ts';
import { walkthroughWriter } from '../shares.ts';
import { inHand, isAtWork, type Lane, laneWith, type Report } from '../state.ts';
import { absentPaths, decideStep, heldTasks, isAllWritten } from '../steps.ts';
import type { Turn } from '../turn.ts';

export interface StepCommand {
  lane: string;
  report?: Report;
  /** The report lists tasks.md among its files. */
  listEdited?: boolean;
  /** The report is about a mend, and not about tasks. */
  mended?: boolean;
  /** What the lane has to tell the others about the interfaces. */
  news?: string;
  /** What its try of the whole found. */
  tried?: string;
  /** The project's checks, as an agent that works alone names them. */
  checks?: string[];
  /** The call has blocked for as long as it may, so "wait" is an answer now. */
  isOutOfTime: boolean;
}

/** What came of a report. `returned` are the tasks that were refused for the last time. */
export interface Receipted {
  accepted: string[];
  refused: Refused[];
  returned: string[];
}

const NOTHING: Receipted = { accepted: [], refused: [], returned: [] };

/** Judges what a lane reports and gives it what comes next. Undefined if the lane is in no running round. */
export function onStep(turn: Turn, command: StepCommand): (Receipted & { isWaiting: boolean }) | undefined {
  const lane = () => laneWith(turn.state, command.lane)!;
  if (!lane() || lane().status === 'closed') return undefined;
  const { news, tried, checks } = command;
  if (checks && isSolo(turn)) turn.apply({ type: 'checks_named', commands: checks });
  if (news && isPlanned(turn) && !turn.state.remarks.some((remark) => remark.endsWith(news))) {
    turn.apply(
      { type: 'mends_sent', mends: mendsForNews(turn, lane(), news), isTry: false },
      { type: 'remarked', remarks: [`${lane().agent_id} corrected the interfaces: ${news}`] },
    );
  }
  const receipted = takeReport(turn, lane(), command);
  // A try of the whole counts only once its lane's own step has ended.
  if (tried && turn.state.round!.checker === lane().id && lane().hand.length === 0) {
    turn.apply({ type: 'whole_tried', result: tried });
    if (castsDoubt(tried)) turn.apply({ type: 'gate_required' });
  }
  const isWaiting = receipted.refused.length === 0 && !advance(turn, lane);
  // Checks may rightly take longer than any lane's patience, and have a limit of their own.
  if (isWaiting && command.isOutOfTime && !turn.state.checking) turn.apply({ type: 'waited', lane: command.lane });
  return { ...receipted, isWaiting };
}

function takeReport(turn: Turn, lane: Lane, { report, listEdited = false, mended }: StepCommand): Receipted {
  // A lane that asks again is new to its step, and goes by the files as they are now.
  if (!report && lane.status === 'working') turn.look();
  if (!report || lane.status === 'disputed') return NOTHING;

  turn.look(report.touched, { reporting: [lane.id] });
  if (turn.tree) turn.apply(...removalsIn(turn, turn.tree, [report]));
  if (listEdited) turn.apply({ type: 'list_edited' });
  if (mended) return lane.status === 'mending' ? { ...NOTHING, refused: takeMend(turn, lane, report) } : NOTHING;
  const claimedDone = [...report.done, ...Object.keys(report.no_change)];
  const ids = [...claimedDone, ...Object.keys(report.failed)];
  const foreign = ids
    .filter((id) => ![...inHand(lane), ...lane.done, ...lane.rejected].includes(id))
    .map((id) => ({
      id,
      reason: 'it is not in your step',
      mend: 'Leave it out. It is given out when its turn comes.',
    }));
  // A report that is sent twice speaks only of what is settled, and must not count for the step that came after it.
  const judged = ids.some((id) => inHand(lane).includes(id)) ? judge(turn, [{ lane, report }]) : undefined;
  turn.apply(...(judged?.events ?? []));
  const after = laneWith(turn.state, lane.id)!;
  if (judged) {
    turn.tickSound(turn.state.round!.lanes.flatMap(({ done }) => done));
    if (!turn.tree) turn.apply({ type: 'checks_outdated' });
    if (after.hand.length === 0) logStep(turn, lane, after, report);
  }
  return {
    accepted: after.done.slice(lane.done.length),
    refused: [...(judged?.refused ?? []), ...foreign],
    returned: claimedDone.filter(
      (id) => after.rejected.includes(id) && !after.done.includes(id) && !inHand(after).includes(id),
    ),
  };
}

function logStep(turn: Turn, before: Lane, after: Lane, report: Report): void {
  const { round, receipts } = turn.state;
  const whole = isTypical(turn, before, after);
  // In a plain round the one step includes the launch.
  turn.log(round!.handovers ? 'step' : 'lane', {
    round: round!.number,
    lane_id: before.id,
    agent_id: before.agent_id,
    seconds: (Date.parse(report.at) - Date.parse(before.since)) / 1000,
    // A step that was refused, or reported in parts, does not say how long such tasks take.
    whole: whole && before.refusals === 0 && before.done.every((id) => receipts[id]?.started_at !== before.since),
    tasks: before.hand.map(({ id, complexity, tokens }) => ({ id, complexity, tokens })),
  });
}

/** Gives a lane without work its next step or mend, or stops it. Returns false if it has to wait. */
function advance(turn: Turn, lane: () => Lane): boolean {
  const { id, agent_id, status, since } = lane();
  if (status === 'unstarted') {
    const seconds = (turn.now - Date.parse(since)) / 1000;
    turn.log('launch', { round: turn.state.round!.number, lane_id: id, agent_id, seconds });
    turn.apply({ type: 'became', lane: id, status: 'idle' });
  }
  if (lane().status !== 'idle') return true;
  if (!isPlanned(turn)) {
    turn.apply({ type: 'became', lane: id, status: 'stopped' });
    return true;
  }
  let answer = decideStep(turn, lane());
  if (answer.status === 'work' && !turn.tree) {
    turn.look();
    answer = decideStep(turn, lane());
  }
  if (answer.status === 'work') handOut(turn, lane(), answer.tasks);
  else handMends(turn, lane());
  const mayBeNeeded = superviseChecks(turn);
  if (lane().status === 'idle') {
    if ((mayBeNeeded || answer.status === 'wait') && lane().waits < turn.rules.patience) return false;
    turn.apply({ type: 'became', lane: id, status: 'stopped' });
  }
  if (isLastAtWork(turn, lane())) turn.apply({ type: 'asked_to_check', lane: id });
  return true;
}

function handOut(turn: Turn & PlannedScene, lane: Lane, ids: string[]): void {
  const given = new Set(ids);
  const hand = heldTasks(turn.graph, turn, ids, (task) => given.has(task));
  const base = momentOf(turn);
  turn.apply({ type: 'handed', lane: lane.id, hand, since: timeOf(turn), base, absent: absentPaths(hand, turn.tree) });
  const { walkthrough } = turn.graph.schedule;
  const isDue =
    walkthrough &&
    walkthroughWriter(turn)?.id === lane.id &&
    (turn.tree ? !turn.tree.kindOf(walkthrough.file) : lane.done.length === 0) &&
    isAllWritten(
      turn,
      turn.state.round!.lanes.flatMap(({ planned }) => planned),
    );
  if (isDue) turn.apply({ type: 'claimed', lane: lane.id, files: [walkthrough.file], moment: base });
}

function handMends(turn: Turn, lane: Lane): void {
  const mend = mendToTake(turn, lane);
  if (!mend) return;
  const taken = new Set(
    turn.state.round!.lanes.flatMap(({ claimed, hand }) => [
      ...Object.keys(claimed),
      ...hand.flatMap(({ files }) => files),
    ]),
  );
  const files = [...ownersOf(turn)].flatMap(([file, owner]) =>
    owner === (mend.owner ?? lane.agent_id) && !taken.has(file) ? [file] : [],
  );
  turn.look(files);
  turn.apply({ type: 'mends_taken', lane: lane.id, owner: mend.owner, since: timeOf(turn), base: momentOf(turn) });
  turn.apply({ type: 'claimed', lane: lane.id, files, moment: momentOf(turn) });
}

/** Where the script does not run checks beside the lanes, the lane with the last tasks tries the whole, once. */
function isLastAtWork(scene: PlannedScene, asking: Lane): boolean {
  const { checker, handovers, lanes } = scene.state.round!;
  const othersAtWork = lanes.some((lane) => lane.id !== asking.id && (isAtWork(lane) || lane.hand.length > 0));
  if (checker !== null || !handovers || scene.state.losses.length > 0 || othersAtWork || hasMenders(scene))
    return false;
  return isAllWritten(scene, inHand(asking));
}
