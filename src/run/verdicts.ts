import { isManifest } from '../order/manifests.ts';
import { some } from '../wording.ts';
import { falseWork, takesAway } from './false-work.ts';
import { explains, isBeyond, type LaneWork, namesOf } from './lane-work.ts';
import { whatWasLost } from './losses.ts';
import { type HeldTask, type Live, type Report, readsAs, type Setback } from './state.ts';

export type Verdict =
  | { holds: true; remark?: string }
  /** `mend` tells a lane that is still there what it can do about it. Without it, the task goes back. */
  | { holds: false; kind: Setback['kind']; reason: string; mend?: string };

const refusal = (kind: Setback['kind'], reason: string, mend?: string) =>
  ({ holds: false, kind, reason, mend }) as const;
const belied = (by: string, mend: string) => refusal('unchanged', `it was reported DONE, but ${by}`, mend);
const notThere = (paths: string[], mend: string) =>
  belied(`${some(paths, 5)} ${paths.length > 1 ? 'do' : 'does'} not exist`, mend);

/** Whether what a report says of one task holds, the tasks before it aside. Outside git there is no evidence. */
export function verdictOn(task: HeldTask, report: Report, live: Live, work: LaneWork | undefined): Verdict {
  const failure = report.failed[task.id];
  if (failure !== undefined) return refusal('failed', failure);
  const unneeded = task.id in report.no_change;
  if (!unneeded && !report.done.includes(task.id))
    return refusal('failed', 'the report gives it as neither DONE nor FAILED');
  if (!readsAs(live, task.id, task.hash)) return refusal('held', 'its text changed while its subagent was running');
  const noChange: Verdict = { holds: true, remark: `needed no change: ${report.no_change[task.id]}` };
  if (!work) return unneeded ? noChange : { holds: true };

  const { state, tree } = work;
  const own = work.ofTask(task);
  const carried = work.carriedOver(task);
  const lost = state.losses.find(({ path }) => [...own, ...carried, ...work.listed].includes(path));
  if (lost) {
    const mend = `Bring it back with the verb \`restore ${lost.path}\` and make your change again. If that work had to go, list the file with --touched and name it in --reason.`;
    return refusal('unchanged', `${lost.path} has lost ${whatWasLost(lost)}`, mend);
  }
  const { description } = live.get(task.id)!;
  const doubt = falseWork(task, description, report, work);
  if (doubt?.vouched === false)
    return belied(
      doubt.reason,
      'See whether the work is there, and do it if not. If this is the work, name the file in --reason.',
    );
  if (task.files.length > 0 && task.files.every((path) => isBeyond(path, tree)))
    return { holds: true, remark: 'ticked on trust, since its files are outside the repository' };
  // An install names the manifest and the lockfile, and its tool may make only one.
  const installed = task.files.some((path) => isManifest(path) && tree.kindOf(path));
  const stays = (path: string) => !takesAway(description, path);
  const missing = work
    .missing(task)
    .filter((path) => stays(path) && !carried.includes(path) && !(installed && isManifest(path)));
  if (unneeded) {
    const gone = [...missing, ...own.filter((file) => tree.now(file) === null && stays(file))];
    return gone.length > 0 ? notThere(gone, 'Create it, or report the task with --failed.') : noChange;
  }

  // A file that is gone speaks for a task only if the lane says that it removed it, and one that is back at what it was
  // before an earlier attempt does not at all.
  const speaks = (file: string) =>
    (tree.now(file) !== null || work.listed.includes(file)) && tree.now(file) !== state.setbacks[task.id]?.before[file];
  const borrowed = task.files.length > 0 ? [] : own.filter((file) => work.isAnothers(task, file));
  const shown = [...own.filter((file) => speaks(file) && !borrowed.includes(file)), ...carried];
  // Git cannot see an empty folder that the step made.
  const isNewFolder = (path: string) => work.lane.absent.includes(path) && tree.kindOf(path) === 'folder';
  const worked = shown.length > 0 || (task.files.length > 0 ? task.files.some(isNewFolder) : work.folders.length > 0);
  // A bare name beside real work is often no file at all, and a folder only says where things go.
  const absent = worked ? missing.filter((path) => /\/[^/]+$/.test(path)) : missing;
  const excused = (paths: string[]) =>
    (worked || work.listed.length > 0) && paths.some((path) => explains(report, path));
  const elsewhere =
    'If the work belongs in another file, list that with --touched, and in --reason name this one and say why.';
  const unexcused = absent.filter((path) => !excused([path]));
  if (unexcused.length > 0) return notThere(unexcused, `Create it. ${elsewhere}`);

  const phantoms = phantomsOf(task, report, work).filter((path) => !carried.includes(path));
  const excuse = absent.length > 0 || (!worked && excused([...task.files, ...borrowed]));
  if (!worked && !excuse && !task.check_only) {
    const listIt =
      'Do it, and list its files with --touched. If it needed no change, report it with --no-change and --reason.';
    if (task.files.length > 0) return belied(`${some(task.files, 5)} did not change`, `${listIt} ${elsewhere}`);
    if (borrowed.length === 0) return belied('its report lists no file that changed', listIt);
    const mend = 'Do it. If its work is in one of those files, name that file in --reason.';
    return belied('it names no file, and each change in the report belongs to another task', mend);
  }
  if (phantoms.length > 0) {
    const reason = `its report lists ${some(phantoms, 5)} as touched, but no such change shows`;
    const kind = shown.some((file) => !work.isAnothers(task, file)) ? 'misreported' : 'unchanged';
    return refusal(kind, reason, 'Make the change, or leave the file out of the report.');
  }
  const place = task.files.length > 0 ? 'was not done in the files that it names' : "shows only in other tasks' files";
  if (excuse) return { holds: true, remark: `${place}: ${report.reason}` };
  if (doubt) return { holds: true, remark: `${doubt.reason}; its subagent says: ${report.reason}` };
  return worked ? { holds: true } : { holds: true, remark: 'taken as a check, and ticked with no file changed' };
}

/** A report that lists a change which the tree does not show is no witness for the task whose change that would be. */
function phantomsOf(task: HeldTask, report: Report, work: LaneWork): string[] {
  const { state, tree, lane } = work;
  const names = ({ files }: HeldTask, path: string) =>
    files.some((file) => namesOf(file, tree).includes(tree.real(path)));
  const earlier = state.round!.touches.filter((touch) => touch.lane === lane.id);
  const partial = lane.hand.flatMap((each) => work.carriedOver(each));
  return work.phantoms.filter((path) => {
    const answered = earlier.findLast((touch) => touch.path === path);
    if (answered && answered.at > lane.base && tree.now(path) !== tree.at(path, lane.base)) return false;
    if (lane.hand.some((other) => names(other, path))) return names(task, path);
    // A lane that is still there can correct its list. In a report file, stray words must not stop a sound task.
    return report.via === 'step' && !answered && !partial.includes(path);
  });
}
