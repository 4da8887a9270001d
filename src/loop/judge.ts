import { covers } from '../order/overlap.ts';
import { IdIndex } from '../read/references.ts';
import { some } from '../wording.ts';
import { Attribution, type Overlap } from './attribution.ts';
import type { Report } from './report.ts';
import { type Claim, type ClaimedLane, type ClaimedTask, idsOf, type RunState, type Setback } from './state.ts';

/** What the lanes said, and what the tree shows. */
export interface Evidence {
  reports: Map<ClaimedLane, Report & { paths: string[]; at: string }>;
  /** Null where the tree could not be compared. */
  changed: string[] | null;
  /** Named files and folders that did not exist at the start and still do not. */
  missing: string[];
  /** Says how the tree was stashed or reset, if it was. */
  disturbance: string | undefined;
  /** Some lane reports that it edited tasks.md. */
  editedTaskList: boolean;
}

/** The tasks as tasks.md has them now. */
export type Live = ReadonlyMap<string, { hash: string; done: boolean; writes: string[]; manual: boolean }>;

export type Verdict = { task: ClaimedTask; files: string[]; setback?: Pick<Setback, 'kind' | 'reason'> };

export interface LaneJudgement {
  lane: ClaimedLane;
  /** silent: no report, so it may still be running. disputed: a person must decide. Neither is settled. */
  outcome: 'judged' | 'silent' | 'disputed';
  verdicts: Verdict[];
  changed: string[];
}

export interface Judgement {
  lanes: LaneJudgement[];
  overlaps: Overlap[];
  unreported: string[];
  /** What a person must decide before the disputed lanes are judged. */
  questions: string[];
}

export function attribute(claim: Claim, { reports, changed }: Evidence): Attribution {
  return new Attribution(claim.lanes, new Map([...reports].map(([lane, report]) => [lane, report.paths])), changed);
}

/** Decides which reported work holds. With `accept`, overlaps and a disturbed tree no longer stand in the way. */
export function judge(state: RunState, evidence: Evidence, live: Live, accept: boolean): Judgement {
  const claim = state.claim!;
  const attribution = attribute(claim, evidence);
  const open = claim.lanes.filter((lane) => !lane.settled);
  const overlaps = attribution.overlaps.filter(({ lanes }) => open.some((lane) => lanes.includes(lane.agent_id)));
  const lanes = open.map((lane): LaneJudgement => {
    const changed = attribution.ofLane(lane);
    const disputed =
      evidence.disturbance !== undefined || overlaps.some((overlap) => overlap.lanes.includes(lane.agent_id));
    if (!evidence.reports.has(lane)) return { lane, outcome: 'silent', verdicts: [], changed };
    if (disputed && !accept) return { lane, outcome: 'disputed', verdicts: [], changed };
    return { lane, outcome: 'judged', verdicts: verdictsOf(lane, state, evidence, attribution, live), changed };
  });
  const questions = accept
    ? []
    : [...(evidence.disturbance ? [evidence.disturbance] : []), ...overlaps.map(describeOverlap)];
  return { lanes, overlaps, unreported: attribution.unreported, questions };
}

function describeOverlap({ path, kind, lanes: [first, ...others] }: Overlap): string {
  return kind === 'shared'
    ? `${[first, ...others].join(' and ')} each changed ${path}, so one may have overwritten another.`
    : `${first} changed ${path}, which belongs to ${others.join(' and ')} in this round.`;
}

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

function verdictsOf(
  lane: ClaimedLane,
  state: RunState,
  evidence: Evidence,
  attribution: Attribution,
  live: Live,
): Verdict[] {
  const report = evidence.reports.get(lane)!;
  const { done, failed } = claimsOf(lane, report);
  const unsound = new Set<string>();
  const vanished =
    state.claim!.disturbed || evidence.disturbance
      ? report.paths.filter((path) => !evidence.changed?.some((file) => covers(path, file)))
      : [];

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
      return phantom ? { kind: 'unchanged', reason: `it was reported DONE, but ${phantom} does not exist` } : undefined;
    }
    const lost = vanished.filter((path) => task.files.length === 0 || task.files.some((named) => covers(named, path)));
    if (lost.length > 0)
      return { kind: 'held', reason: `its changes to ${some(lost, 5)} were lost in a stash or reset` };
    // Work from an attempt that was cut short or held back counts, unless that attempt called itself a failure.
    const earlier = state.setbacks[task.id];
    if (
      earlier &&
      !['failed', 'unchanged'].includes(earlier.kind) &&
      earlier.files.length > 0 &&
      !state.claim!.disturbed
    )
      return undefined;
    if (files.length === 0) {
      const what =
        task.files.length > 0 ? `${some(task.files, 5)} did not change` : 'its lane reports no file that changed';
      return { kind: 'unchanged', reason: `it was reported DONE, but ${what}` };
    }
    // If another task of the lane explains every change, a file that was never created gives this one away.
    const explained = files.every((file) =>
      lane.tasks.some((other) => other !== task && other.files.some((path) => covers(path, file))),
    );
    const absent = task.files.find(
      (path) => evidence.missing.includes(path) && !evidence.changed!.some((file) => covers(path, file)),
    );
    return explained && absent?.includes('/')
      ? { kind: 'unchanged', reason: `it was reported DONE, but ${absent} does not exist` }
      : undefined;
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
