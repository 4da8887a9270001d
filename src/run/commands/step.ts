import { takeReports, withoutOurs } from '../intake.ts';
import { type Refused, removalsIn } from '../judge.ts';
import { heldFiles } from '../lane-work.ts';
import { takeMend } from '../mended.ts';
import { mendsForNews, mendToTake, ownersOf, superviseChecks } from '../mending.ts';
import { DENIAL } from '../report.ts';
import { hasMenders, isPlanned, isSolo, momentOf, type PlannedScene, timeOf } from '../scene.ts';
import { walkthroughWriter } from '../shares.ts';
import { everHad, inHand, isAtWork, type Lane, laneWith, type Report, saidDone } from '../state.ts';
import { decideStep, handOut, isAllWritten } from '../steps.ts';
import type { Turn } from '../turn.ts';

export interface StepCommand {
  lane: string;
  report?: Report;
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
const FOREIGN = { reason: 'it is not in your step', mend: 'Leave it out. It is given out when its turn comes.' };

/** Judges what a lane reports and gives it what comes next. Undefined if the lane is in no running round. */
export function onStep(turn: Turn, command: StepCommand) {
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
    if (DENIAL.test(tried)) turn.apply({ type: 'gate_required' });
  }
  const isWaiting = receipted.refused.length === 0 && !advance(turn, lane);
  // Checks may rightly take longer than any lane's patience, and have a limit of their own.
  if (isWaiting && command.isOutOfTime && !turn.state.checking) turn.apply({ type: 'waited', lane: command.lane });
  return { ...receipted, isWaiting, lane: lane() };
}

function takeReport(turn: Turn, lane: Lane, { report: given, mended }: StepCommand): Receipted {
  // A lane that asks again is new to its step, and goes by the files as they are now.
  if (!given && lane.status === 'working') turn.look();
  if (!given || lane.status === 'disputed') return NOTHING;

  const report = withoutOurs(turn, given);
  turn.look(report.touched, { reporting: [lane.id] });
  if (turn.tree) turn.apply(...removalsIn(turn, turn.tree, [report]));
  if (mended) return lane.status === 'mending' ? { ...NOTHING, refused: takeMend(turn, lane, report) } : NOTHING;
  const ids = [...saidDone(report), ...Object.keys(report.failed)];
  const foreign = ids.filter((id) => !everHad(lane).includes(id)).map((id) => ({ id, ...FOREIGN }));
  // A report that is sent twice speaks only of what is settled, and must not count for the step that came after it.
  const isNew = ids.some((id) => inHand(lane).includes(id));
  const refused = isNew ? takeReports(turn, [{ lane, report }]) : [];
  if (isNew) turn.tickSound();
  const after = laneWith(turn.state, lane.id)!;
  const kept = [...after.done, ...inHand(after)];
  const returned = saidDone(report).filter((id) => after.rejected.includes(id) && !kept.includes(id));
  return { accepted: after.done.slice(lane.done.length), refused: [...refused, ...foreign], returned };
}

/** Gives a lane without work its next step or mend, or stops it. Returns false if it has to wait. */
function advance(turn: Turn, lane: () => Lane): boolean {
  const { id, status } = lane();
  if (status === 'unstarted') {
    turn.logTime('launch', lane());
    turn.apply({ type: 'became', lane: id, status: 'idle' });
  }
  if (lane().status === 'idle' && !isPlanned(turn)) turn.apply({ type: 'became', lane: id, status: 'stopped' });
  if (lane().status !== 'idle' || !isPlanned(turn)) return true;
  let answer = decideStep(turn, lane());
  if (answer.status === 'work' && !turn.tree) {
    turn.look();
    answer = decideStep(turn, lane());
  }
  if (answer.status === 'work') handStep(turn, lane(), answer.tasks);
  else handMends(turn, lane());
  const mayBeNeeded = superviseChecks(turn);
  if (lane().status === 'idle') {
    if ((mayBeNeeded || answer.status === 'wait') && lane().waits < turn.rules.patience) return false;
    turn.apply({ type: 'became', lane: id, status: 'stopped' });
  }
  if (isLastAtWork(turn, lane())) turn.apply({ type: 'asked_to_check', lane: id });
  return true;
}

function handStep(turn: Turn & PlannedScene, lane: Lane, ids: string[]): void {
  const base = momentOf(turn);
  turn.apply(...handOut(turn, new Map([[{ ...lane, since: timeOf(turn), base }, ids]])));
  const { walkthrough } = turn.graph.schedule;
  if (!walkthrough || walkthroughWriter(turn)?.id !== lane.id) return;
  const isMissing = turn.tree ? !turn.tree.kindOf(walkthrough.file) : lane.done.length === 0;
  const planned = turn.state.round!.lanes.flatMap((each) => each.planned);
  if (isMissing && isAllWritten(turn, planned))
    turn.apply({ type: 'claimed', lane: lane.id, files: [walkthrough.file], moment: base });
}

function handMends(turn: Turn, lane: Lane): void {
  const mend = mendToTake(turn, lane);
  if (!mend) return;
  const taken = new Set(turn.state.round!.lanes.flatMap((other) => heldFiles(other, undefined)));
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
