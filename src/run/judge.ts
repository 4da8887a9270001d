import { cached } from '../collections.ts';
import type { Event } from './events.ts';
import { takesAway } from './false-work.ts';
import { explains, LaneWork, namesOf } from './lane-work.ts';
import { writeOff } from './losses.ts';
import { overlapsOf, type Writer } from './overlaps.ts';
import { answerFor } from './overwrites.ts';
import { awaitsChecks, hasMenders, type Scene } from './scene.ts';
import { type Edit, type HeldTask, isMarked, type Lane, type Receipt, type Report } from './state.ts';
import { editsBetween, isShown, type Tree } from './tree.ts';
import { type Verdict, verdictOn } from './verdicts.ts';

/** After this many refused reports on one step, its tasks go back. */
export const MAX_REFUSALS = 3;

export interface Reported {
  lane: Lane;
  report: Report;
}

/** A task that stays in its lane's hand, with what the lane can do about it. */
export interface Refused {
  id: string;
  reason: string;
  mend: string;
}

/** A lane declares a removal by listing a file that is gone, or by listing a file and naming it in its reason. */
export function removalsIn({ state, live }: Scene, tree: Tree, reports: Report[]): Event[] {
  const lists = ({ touched }: Report, path: string) =>
    touched.some((each) => path === each || (!tree.kindOf(each) && path.startsWith(each.replace(/\/?$/, '/'))));
  // A task that is to write a file is refused for deleting it, so the work that was in it is still wanted.
  const hands = state.round!.lanes.flatMap(({ hand }) => hand);
  const isToWrite = (path: string) =>
    hands.some(
      ({ id, files, check_only }) =>
        !check_only && files.includes(path) && !takesAway(live.get(id)?.description ?? '', path),
    );
  const isRemoved = (path: string) => tree.now(path) === null && !isToWrite(path);
  const declared = (path: string) =>
    reports.some((report) => lists(report, path) && (isRemoved(path) || explains(report, path)));
  return writeOff(state, declared, 'a later task removed its work from');
}

/** Decides which reported work holds. With `accept`, overlaps no longer stand in the way. */
export function judge(scene: Scene, reported: Reported[], accept = false): { events: Event[]; refused: Refused[] } {
  const { state, tree } = scene;
  const writers = reported.map(({ lane, report }) => {
    const work = tree && new LaneWork(state, lane, report.touched, tree);
    return { lane, report, work, files: work?.files ?? report.touched };
  });
  const overlaps = accept ? [] : [...state.round!.overlaps, ...overlapsOf(state, writers, tree)];
  const against = ({ lane }: Writer) => [
    ...new Map(overlaps.filter(({ lanes }) => lanes.includes(lane.agent_id)).map((each) => [each.path, each])).values(),
  ];
  const clear = writers.filter((writer) => against(writer).length === 0);
  const verdictOf = verdictsOn(scene, clear);
  const refused: Refused[] = [];
  const events = writers.flatMap((writer): Event[] =>
    clear.includes(writer)
      ? settle(scene, writer, verdictOf, refused)
      : [{ type: 'disputed', lane: writer.lane.id, report: writer.report, overlaps: against(writer) }],
  );
  return { events, refused };
}

/** A task whose box a person has settled, or that has left the list, is no lane's any more. */
export const isWithdrawn = ({ state, live }: Scene, id: string) => !live.has(id) || isMarked(state, live, id);

type VerdictOf = (id: string) => Verdict | undefined;

/** The verdict on each task that the reports answer for. None holds while a task that it needs does not. */
function verdictsOn(scene: Scene, writers: (Writer & Reported)[]): VerdictOf {
  const { state, live } = scene;
  const held = new Map(writers.flatMap((writer) => writer.lane.hand.map((task) => [task.id, { task, ...writer }])));
  const accepted = new Set([...state.written, ...state.round!.lanes.flatMap(({ done }) => done)]);
  const isSound = (id: string) => verdictOf(id)?.holds ?? (accepted.has(id) || isWithdrawn(scene, id));
  const verdictOf: VerdictOf = cached((id) => {
    if (!held.has(id) || isWithdrawn(scene, id)) return undefined;
    const { task, report, work } = held.get(id)!;
    const isAnswered =
      report.via === 'file' || report.done.includes(id) || id in report.no_change || id in report.failed;
    const own = isAnswered ? verdictOn(task, report, live, work) : undefined;
    const need = task.after.find((other) => !isSound(other));
    if (need === undefined || (id in report.failed && report.via === 'step')) return own;
    const theirs = verdictOf(need);
    const mayStillHold = report.via === 'step' && (!theirs || (!theirs.holds && theirs.mend !== undefined));
    if (mayStillHold && !own?.holds) return own;
    const built = report.done.includes(id) && (work?.ofTask(task).length ?? 1) > 0;
    const reason = `it ${built ? 'was reported DONE, but builds on' : 'waits for'} ${need}, which is not done`;
    const mend = mayStillHold ? `Report it again with ${need}.` : undefined;
    return { holds: false, kind: built ? 'held' : 'interrupted', reason, mend };
  });
  // In their order, so that a long chain of tasks does not recurse.
  for (const id of held.keys()) verdictOf(id);
  return verdictOf;
}

function settle(scene: Scene, writer: Writer & Reported, verdictOf: VerdictOf, refused: Refused[]): Event[] {
  const { state, live, tree } = scene;
  const { lane, report, work, files } = writer;
  const events: Event[] = [];
  const named = new Set(lane.hand.flatMap((task) => work?.ofTask(task) ?? []));
  const last = lane.hand.findLast(({ id }) => verdictOf(id)?.holds);
  const staying: HeldTask[] = [];
  for (const task of lane.hand) {
    const { id } = task;
    const verdict = verdictOf(id);
    if (isWithdrawn(scene, id)) events.push({ type: 'withdrawn', lane: lane.id, id });
    else if (!verdict) staying.push(task);
    else if (verdict.holds) {
      const extra = task === last ? files.filter((file) => !named.has(file) && !work?.vague.has(file)) : [];
      events.push({
        type: 'accepted',
        lane: lane.id,
        id,
        receipt: receiptOf(scene, writer, task, extra, verdict.remark),
        awaitsChecks: awaitsChecks(scene) || (hasMenders(scene) && task.check_only),
      });
    } else if (verdict.mend && report.via === 'step' && lane.refusals < MAX_REFUSALS) {
      refused.push({ id, reason: verdict.reason, mend: verdict.mend });
    } else {
      const { kind, reason } = verdict;
      events.push({ type: 'rejected', lane: lane.id, rejection: { id, kind, reason, before: beforeOf(work, task) } });
      // Its box may be ticked all the same, and then the user is asked.
      if (live.get(id)!.done) events.push(doubt(id, reason));
    }
  }
  if (refused.length > 0) events.push({ type: 'refused', lane: lane.id });
  const lost = new Set(state.losses.map(({ path }) => path));
  const answered = files.filter((path) => !lost.has(path) && (named.has(path) || !work?.vague.has(path)));
  events.push(...answerFor(scene, lane, work, answered));
  // What has been accepted for one task cannot speak for another that is reported later.
  const used = lane.hand.flatMap((task) => (staying.includes(task) ? [] : (work?.ofTask(task) ?? [])));
  if (tree && staying.length > 0 && refused.length === 0)
    events.push({ type: 'claimed', lane: lane.id, files: used, moment: tree.moment });
  return events;
}

export const beforeOf = (work: LaneWork | undefined, task: HeldTask) =>
  Object.fromEntries(work?.ofTask(task).map((file) => [file, work.editOf(file).before]) ?? []);

export const doubt = (id: string, reason: string): Event => ({
  type: 'doubted',
  id,
  reason: `was ticked in tasks.md during the round, but ${reason}`,
});

function receiptOf(
  { state, tree }: Scene,
  { lane, report, work }: Writer & Reported,
  task: HeldTask,
  extra: string[],
  remark: string | undefined,
): Receipt {
  const earlier = state.setbacks[task.id];
  const own = work?.ofTask(task) ?? (task.files.length > 0 ? task.files : report.touched);
  const files = [...new Set([...(earlier?.files ?? []), ...own, ...extra])];
  const blobs: Record<string, Edit> = {};
  for (const path of work ? files : []) {
    const edit = work!.editOf(path);
    if (earlier && path in earlier.before) edit.before = earlier.before[path]!;
    // An ignored file that no task names is build output, which may come and go.
    const kept = isShown(tree!, path) || task.files.includes(path);
    if (kept && edit.before !== edit.after) blobs[path] = edit;
  }
  // A named file that needed no change may hold the work from an earlier attempt, so what the run did to it must stay.
  const named = task.check_only ? [] : task.files.flatMap((file) => namesOf(file, tree));
  const ofRun = tree && state.began ? editsBetween(tree, named, state.began.moment) : {};
  for (const [path, edit] of Object.entries(ofRun)) if (edit.after !== null) blobs[path] ??= edit;
  return {
    hash: task.hash,
    by: 'collect',
    lane: lane.agent_id,
    files,
    blobs,
    watched: true,
    started_at: lane.since,
    finished_at: report.at,
    checked: tree !== undefined,
    notes: report.note,
    remarks: remark ? [remark] : [],
  };
}
