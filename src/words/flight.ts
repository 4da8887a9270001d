import type { Flight } from '../run/flight.ts';
import type { Scene } from '../run/scene.ts';
import { inHand, isAtWork, type Lane } from '../run/state.ts';
import { some, someLines } from '../wording.ts';
import { UNCHECKED } from './notices.ts';
import type { Outcome, Voice } from './voice.ts';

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
      : `no report${lane.status === 'working' ? '' : `, ${lane.status}`}`;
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

/** What to do about silent lanes. Each needs its report file or, if it takes steps, a new subagent that resumes where it was. */
export function silenceLines(voice: Voice, silent: Lane[], handovers: boolean): string[] {
  const need = ({ id, agent_id, report_path }: Lane) =>
    handovers
      ? `  To resume ${agent_id}, launch a new subagent with: ${voice.laneCommand('brief', id)}`
      : `  The report of ${agent_id} is expected at ${report_path}`;
  return [
    `Next: if the subagents are still running, wait for them, then run: ${voice.command('collect')}`,
    `If they are gone, give their tasks back for a retry: ${voice.command('release', ...silent.map(({ agent_id }) => agent_id))}`,
    ...silent.filter(isAtWork).slice(0, 8).map(need),
  ];
}

export function inFlight(voice: Voice, { state }: Scene, flight: Flight): Outcome {
  const { number, total, started_at, base, handovers } = state.round!;
  const silent = flight.lanes.filter((each) => !each.reported).map(({ lane }) => lane);
  const step = voice.command(silent.length < flight.lanes.length ? 'collect' : 'release');
  return {
    lines: [
      `Round ${number} of ${total} is in flight since ${started_at}. Launch nothing now.`,
      ...laneLines(voice, flight.lanes),
      flight.others.length > 0 && `  Other changes: ${some(flight.others, 8)}`,
      state.checking !== null && '  The checks are running.',
      base === null && UNCHECKED,
      ...(silent.length > 0 ? silenceLines(voice, silent, handovers) : [`Next: ${step}`]),
    ],
    json: {
      status: 'in_flight',
      round: number,
      total_rounds: total,
      lanes: flight.lanes.map(({ lane, reported, changed }) => ({ ...laneJson(voice, lane), reported, changed })),
      next: step,
    },
  };
}
