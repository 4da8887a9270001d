import { covers } from '../order/overlap.ts';
import { IdIndex } from '../read/references.ts';
import { some } from '../wording.ts';
import { type Attribution, names } from './attribution.ts';
import type { Evidence, Live } from './evidence.ts';
import type { Report } from './report.ts';
import { type ClaimedLane, type ClaimedTask, idsOf, type RunState, type Setback } from './state.ts';

export type Verdict = { task: ClaimedTask; files: string[]; setback?: Pick<Setback, 'kind' | 'reason'> };

/** The ids that a report gives as done, and the reason for each that it gives as failed. */
export function claimsOf(lane: ClaimedLane, report: Report): { done: Set<string>; failed: Map<string, string> } {
  const index = new IdIndex(idsOf(lane));
  const resolve = (text: string) => {
    const { named, ranged } = index.resolve(text);
    return [...named, ...ranged].map((at) => index.ids[at]!);
  };
  const failed = new Map(
    report.failed.flatMap(({ ids, reason }) => resolve(ids).map((id) => [id, reason || 'no reason given'] as const)),
  );
  const done = resolve(report.done);
  // A failure that names no task is about those not given as done or, if there are none, may be about any.
  for (const { reason } of report.failed.filter(({ ids }) => ids === '')) {
    const rest = index.ids.filter((id) => !done.includes(id));
    for (const id of rest.length > 0 ? rest : done) if (!failed.has(id)) failed.set(id, reason);
  }
  return { done: new Set(done.filter((id) => !failed.has(id))), failed };
}

const isOneFile = (path: string) => /^[^*]*\.\w+$/.test(path);

/** For each task of a lane that has reported, whether its work holds. */
export function verdictsOf(
  lane: ClaimedLane,
  state: RunState,
  evidence: Evidence,
  attribution: Attribution,
  live: Live,
): Verdict[] {
  const report = evidence.reports.get(lane)!;
  const { done, failed } = claimsOf(lane, report);
  const unsound = new Set<string>();
  const { disturbed, rewound } = state.claim!;
  const unchanged = report.paths.filter((path) => !evidence.changed?.some((file) => covers(path, file)));
  const vanished = [
    ...(disturbed || evidence.disturbance ? unchanged : []),
    ...rewound.filter((file) => attribution.ofLane(lane).includes(file)),
  ];
  const isAnothers = (task: ClaimedTask) => (file: string) =>
    lane.tasks.some((other) => other !== task && names(other, file));

  /** A report that lists a change which the tree does not show is no witness for the task whose change that would be. */
  const misreport = (task: ClaimedTask, files: string[]): Verdict['setback'] => {
    const earlier = state.setbacks[task.id]?.files ?? [];
    const explained = isAnothers(task);
    const isItsOwn = (path: string) =>
      task.files.length > 0
        ? task.files.some((named) => isOneFile(named) && covers(named, path))
        : !task.check_only && !explained(path) && files.every(explained);
    const phantoms = unchanged.filter(
      (path) => isOneFile(path) && isItsOwn(path) && !earlier.some((file) => covers(path, file)),
    );
    if (phantoms.length === 0) return undefined;
    const reason = `its report lists ${some(phantoms, 5)} under TOUCHED, but no such change shows`;
    return { kind: files.every(explained) ? 'unchanged' : 'misreported', reason };
  };

  const setbackOf = (task: ClaimedTask, files: string[]): Verdict['setback'] => {
    const waitedFor = task.after.find((id) => unsound.has(id));
    if (waitedFor && !(done.has(task.id) && files.length > 0))
      return { kind: 'interrupted', reason: `it waits for ${waitedFor}, which is not done` };
    if (failed.has(task.id)) return { kind: 'failed', reason: failed.get(task.id)! };
    if (!done.has(task.id)) return { kind: 'failed', reason: 'the report gives it as neither DONE nor FAILED' };
    if (live.get(task.id)!.hash !== task.hash)
      return { kind: 'held', reason: 'its text changed while the lane was running' };
    if (waitedFor)
      return { kind: 'held', reason: `it was reported DONE, but builds on ${waitedFor}, which is not done` };
    if (evidence.changed === null) return undefined;
    if (task.check_only) {
      const phantom = task.files.find(
        (path) => evidence.missing.includes(path) && report.paths.includes(path) && files.length === 0,
      );
      return phantom
        ? { kind: 'unchanged', reason: `it was reported DONE, but ${phantom} does not exist` }
        : misreport(task, files);
    }
    const lost = vanished.filter((path) => task.files.length === 0 || names(task, path));
    if (lost.length > 0)
      return { kind: 'held', reason: `its changes to ${some(lost, 5)} were lost in a stash or reset` };
    // Work from an attempt that was cut short or held back counts, unless that attempt called itself a failure.
    const earlier = state.setbacks[task.id];
    if (earlier && !['failed', 'unchanged'].includes(earlier.kind) && earlier.files.length > 0 && !disturbed)
      return misreport(task, files);
    if (files.length === 0) {
      const what =
        task.files.length > 0 ? `${some(task.files, 5)} did not change` : 'its lane reports no file that changed';
      return { kind: 'unchanged', reason: `it was reported DONE, but ${what}` };
    }
    // If another task of the lane explains every change, a file that was never created gives this one away.
    const explained = files.every(isAnothers(task));
    const absent = task.files.find(
      (path) => evidence.missing.includes(path) && !evidence.changed!.some((file) => covers(path, file)),
    );
    return explained && absent?.includes('/')
      ? { kind: 'unchanged', reason: `it was reported DONE, but ${absent} does not exist` }
      : misreport(task, files);
  };

  return lane.tasks
    .filter(({ id }) => live.has(id) && !isMarked(state, live, id))
    .map((task) => {
      const files = attribution.ofTask(lane, task);
      const setback = setbackOf(task, files);
      if (setback) unsound.add(task.id);
      return { task, files, setback };
    });
}

/** A person has ticked it with `mark`, which outranks any report. */
export const isMarked = (state: RunState, live: Live, id: string) =>
  live.get(id)?.done === true && state.receipts[id]?.by === 'mark';
