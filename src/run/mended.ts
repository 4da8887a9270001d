import { some } from '../wording.ts';
import { MAX_REFUSALS, type Refused } from './judge.ts';
import { LaneWork } from './lane-work.ts';
import { whatWasLost } from './losses.ts';
import { ownersOf } from './mending.ts';
import { answerFor } from './overwrites.ts';
import type { Lane, Report } from './state.ts';
import type { Turn } from './turn.ts';

/** Takes a lane's word that it has mended. The checks will say if it has; it is refused here for another's file or for lost work. */
export function takeMend(turn: Turn, lane: Lane, report: Report): Refused[] {
  const { state, tree } = turn;
  const work = tree && new LaneWork(state, lane, report.touched, tree);
  const owners = ownersOf(turn);
  const own = Object.keys(lane.claimed).filter((file) => work?.isChanged(file));
  const files = [...new Set([...(work?.listed.filter((file) => !work.vague.has(file)) ?? report.touched), ...own])];
  const ungranted = files.filter(
    (file) => !(file in lane.claimed) && (owners.get(file) ?? lane.agent_id) !== lane.agent_id,
  );
  const lost = state.losses.filter(({ path }) => files.includes(path));
  const refused = [
    ...ungranted.map((id) => ({
      id,
      reason: `it is the file of ${owners.get(id)}, and was not granted to you`,
      mend: 'Ask for it with --claim. If that is refused, undo your change to it.',
    })),
    ...lost.map((loss) => ({
      id: loss.path,
      reason: `it has lost ${whatWasLost(loss)}`,
      mend: 'Put that back or, if it had to go, name the file in --reason.',
    })),
  ];
  if (refused.length > 0 && lane.refusals < MAX_REFUSALS) {
    turn.apply({ type: 'refused', lane: lane.id });
    return refused;
  }
  const remarks = [
    ...(ungranted.length > 0 ? [`${lane.agent_id} changed ${some(ungranted)} without a grant`] : []),
    ...(report.reason ? [`${lane.agent_id}, when asked to mend: ${report.reason}`] : []),
  ];
  turn.apply(...answerFor(turn, lane, work, files));
  turn.apply({ type: 'remarked', remarks }, { type: 'mended', lane: lane.id });
  // An install changes only files that git ignores. Checks that are running need not finish on the old files.
  if (work?.folders.length || (files.length > 0 && (!work || state.checking))) turn.apply({ type: 'checks_outdated' });
  turn.logTime('mend', lane, { files });
  return [];
}
