import { Attribution, type Overlap } from './attribution.ts';
import type { Evidence, Live } from './evidence.ts';
import type { Claim, ClaimedLane, RunState } from './state.ts';
import { type Verdict, verdictsOf } from './verdicts.ts';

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
