import type { Flight } from '../run/flight.ts';
import type { Scene } from '../run/scene.ts';
import { inHand, isAtWork, type Lane, openLanes } from '../run/state.ts';
import { some, someLines } from '../wording.ts';
import { UNCHECKED } from './notices.ts';
import type { Outcome, Voice } from './voice.ts';

const SILENCES: Partial<Record<Lane['status'], string>> = {
  unstarted: 'has not asked for work',
  idle: 'waits for work',
  mending: 'is mending',
};

export const laneJson = (voice: Voice, lane: Lane) => ({
  lane_id: lane.id,
  agent_id: lane.agent_id,
  provider: lane.provider,
  model: lane.model,
  tasks: lane.planned,
  brief: voice.read(lane.brief_path)?.text ?? '',
  brief_path: lane.brief_path,
  brief_command: voice.laneCommand('brief', lane.id),
  report_path: lane.report_path,
});

export function laneLines(voice: Voice, lanes: Flight['lanes']): string[] {
  const rows = lanes.map(({ lane, tasks, reported: said, changed }) => {
    const failures = said?.failed.length ? `, FAILED ${some(said.failed, 6, ' ')}` : '';
    const news = said
      ? `reported DONE ${some(said.done, 6, ' ') || '-'}${failures}`
      : (SILENCES[lane.status] ?? 'no report');
    const changes = changed && lane.hand.length > 0 ? `; changed ${some(changed, 4) || 'nothing'}` : '';
    const isGarbled = !said && voice.read(lane.report_path) !== undefined;
    const file = isGarbled
      ? `; ${lane.report_path} has no "DONE:" or "FAILED:" line in UTF-8, so have it written again`
      : '';
    const ids = some(lane.hand.length > 0 ? inHand(lane) : tasks, 6, ' ');
    return `${lane.agent_id}${ids && ` (${ids})`}: ${news}${changes}${file}`;
  });
  return someLines(rows, 16);
}

/** What a silent lane still needs: its report file or, if it takes steps, a new subagent that resumes where it was. */
export const resumeLines = (voice: Voice, silent: Lane[], handovers: boolean) =>
  silent
    .filter(isAtWork)
    .slice(0, 8)
    .map(({ id, agent_id, report_path }) =>
      handovers
        ? `  To resume ${agent_id}, launch a new subagent with: ${voice.laneCommand('brief', id)}`
        : `  The report of ${agent_id} is expected at ${report_path}`,
    );

export function inFlight(voice: Voice, { state }: Scene, flight: Flight): Outcome {
  const { number, total, started_at, base, handovers } = state.round!;
  const silent = flight.lanes.filter((each) => !each.reported).map(({ lane }) => lane);
  const partly = silent.length < openLanes(state).length;
  const step = voice.command(partly ? 'collect' : 'release');
  return {
    lines: [
      `Round ${number} of ${total} is in flight since ${started_at}. Launch nothing now.`,
      ...laneLines(voice, flight.lanes),
      flight.others.length > 0 && `  Other changes: ${some(flight.others, 8)}`,
      state.checking !== null && '  The checks are running.',
      base === null && UNCHECKED,
      silent.length > 0 && `If the subagents are still running, wait for them, then run: ${voice.command('collect')}`,
      silent.length === 0
        ? `Next: ${step}`
        : `If they are gone, ${partly ? 'first collect those that reported' : 'give their tasks back for a retry'}: ${step}`,
      ...resumeLines(voice, silent, handovers),
    ],
    json: {
      status: 'in_flight',
      round: number,
      total_rounds: total,
      lanes: flight.lanes.map(({ lane, tasks: _, ...facts }) => ({
        ...laneJson(voice, lane),
        in_hand: inHand(lane),
        ...facts,
      })),
      next: step,
    },
  };
}
