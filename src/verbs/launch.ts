import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere, writeText } from '../host/files.ts';
import { logEvent } from '../host/run-store.ts';
import { briefOf } from '../run/brief.ts';
import { strayChanges } from '../run/closing.ts';
import type { Reported } from '../run/judge.ts';
import { LaneWork } from '../run/lane-work.ts';
import { usersEdits } from '../run/losses.ts';
import { type Claim, inHand, openLanes, outstanding, UNUSED_CLAIM } from '../run/state.ts';
import { absentPaths, heldTasks } from '../run/steps.ts';
import type { Launch } from '../run/upcoming.ts';
import { count, some, someLines } from '../wording.ts';
import { isSolo, laneCommand, surroundingsOf } from './lane-files.ts';
import { UNCHECKED } from './notices.ts';
import { fromRoot, type Session } from './session.ts';
import type { Call, Outcome } from './verb.ts';

/** What `next` says of a round that it begins, and of one that is in flight. */

export const totalRounds = ({ planned }: Session) => planned.schedule?.rounds.at(-1)?.round ?? 0;

const laneJson = (call: Call, session: Session, lane: Claim) => ({
  lane_id: lane.id,
  agent_id: lane.agent_id,
  provider: lane.provider,
  model: lane.model,
  tasks: lane.planned,
  brief: readIfThere(join(session.feature.root, lane.brief_path), 50) ?? '',
  brief_path: lane.brief_path,
  brief_command: laneCommand(call, session, 'brief', lane),
  report_path: lane.report_path,
});

function claim(session: Session, { round: number, lanes }: Launch): void {
  const { feature, planned, live } = session;
  const graph = session.graph!;
  const ids = lanes.flatMap(({ tasks }) => tasks);
  session.look(ids.flatMap((id) => graph.byId.get(id)!.file_paths));
  session.keep('next');
  const { state, tree } = session;
  const [serial, started_at, handovers] = [state.serial + 1, new Date().toISOString(), graph.schedule.format === 2];
  const launched = new Set(ids);
  const held = new Map(
    heldTasks(graph, session, handovers ? [] : ids, (id) => launched.has(id)).map((task) => [task.id, task]),
  );
  const claims = lanes.map(({ agent_id, tasks }, at): Claim => {
    const agent = graph.schedule.agents.find(({ id }) => id === agent_id);
    const stem = `${fromRoot(feature, feature.runs)}/${String(serial).padStart(3, '0')}-round-${number}-lane-${at + 1}`;
    const hand = tasks.flatMap((id) => held.get(id) ?? []);
    return {
      ...structuredClone(UNUSED_CLAIM),
      // The random part keeps a straggler from another feature, or from a deleted run, out of this one.
      id: `lane-${serial}-${at + 1}-${randomBytes(2).toString('hex')}`,
      agent_id,
      provider: agent?.provider ?? null,
      model: agent?.model ?? null,
      brief_path: `${stem}-brief.md`,
      report_path: `${stem}-report.txt`,
      status: handovers ? 'unstarted' : 'working',
      planned: tasks,
      hand,
      since: started_at,
      base: tree?.mark ?? 0,
      absent: absentPaths(hand, tree),
    };
  });
  session.apply({
    type: 'launched',
    round: {
      ...{ number, total: totalRounds(session), handovers, started_at, lanes: claims },
      plan: fromRoot(feature, planned.planPath),
      base: tree?.mark ?? null,
      ticked: [...live.keys()].filter((id) => live.get(id)!.done),
      uncommitted: usersEdits(state, tree?.uncommitted(fromRoot(feature, feature.folder)) ?? {}),
      ...{ touches: [], overlaps: [], list_edited: false, checker: null },
    },
  });
}

export function launch(call: Call, session: Session, found: Launch): Outcome {
  claim(session, found);
  const { feature, state, tree } = session;
  const { number, total, lanes, handovers } = state.round!;
  for (const lane of lanes) {
    writeText(
      join(feature.root, lane.brief_path),
      briefOf(session.graph!, state, lane, surroundingsOf(call, session, lane)),
    );
    // The state may have been deleted while its reports were not.
    rmSync(join(feature.root, lane.report_path), { force: true });
  }
  logEvent(feature, 'next', { round: number, lanes: lanes.map(({ planned }) => planned) });

  const modelOf = ({ model, provider }: Claim) => (model ? ` [model: ${model}${provider ? `, ${provider}` : ''}]` : '');
  // With very many lanes their command is given once, to stay within what agents' shells show.
  const many = lanes.length > 12;
  const rows = lanes.map((lane) => {
    const start = many ? lane.id : laneCommand(call, session, 'brief', lane);
    return `  ${lane.agent_id}${modelOf(lane)} (${some(lane.planned, many ? 1 : 8, ' ')}): ${start}`;
  });
  const how = many ? `${laneCommand(call, session, 'brief', { ...lanes[0]!, id: 'ITS_ID' })}` : 'its command';
  const described = lanes.map((lane) => laneJson(call, session, lane));
  return {
    lines: isSolo(session)
      ? [
          `Round ${number} of ${total}: launch no subagent. One would do it all, so follow its brief yourself.`,
          !tree && UNCHECKED,
          `\n${described[0]!.brief.trimEnd()}\n`,
          `Next: follow the brief. After its STOP, run: ${call.command('collect')}`,
        ]
      : [
          `Round ${number} of ${total}: launch ${count(lanes.length, 'subagent')}${lanes.length > 1 ? ', all at once' : ''}. Each runs ${how} and does what the brief that it prints says.`,
          ...rows,
          handovers && lanes.length > 1 && 'They get their tasks step by step, and may take over from each other.',
          !tree && UNCHECKED,
          `Next: when every subagent has ended, run: ${call.command('collect')}`,
        ],
    json: {
      status: 'round',
      round: number,
      lanes: described,
      checked: tree !== undefined,
      next: call.command('collect'),
    },
  };
}

/** For each open lane, what it has reported and what has changed. */
export function flightOf(session: Session, reported: Reported[]) {
  const { state, tree } = session;
  const lanes = [...outstanding(state)].map(([lane, tasks]) => {
    const report = reported.find((each) => each.lane.id === lane.id)?.report;
    const said = report && {
      done: [...report.done, ...Object.keys(report.no_change)],
      failed: Object.keys(report.failed),
    };
    const stopped = lane.status === 'stopped' ? { done: lane.done, failed: lane.rejected } : null;
    const changed = tree ? new LaneWork(state, lane, report?.touched ?? [], tree).files : null;
    return { lane, tasks, reported: said ?? stopped, changed };
  });
  const rows = lanes.map(({ lane, reported: said, changed }) => {
    const silence =
      { unstarted: 'has not asked for work', idle: 'waits for work' }[lane.status as string] ?? 'no report';
    const failures = said?.failed.length ? `, FAILED ${some(said.failed, 6, ' ')}` : '';
    const news = said ? `reported DONE ${some(said.done, 6, ' ') || '-'}${failures}` : silence;
    const changes = changed && lane.hand.length > 0 ? `; changed ${some(changed, 4) || 'nothing'}` : '';
    return `${lane.agent_id}${lane.hand.length > 0 ? ` (${some(inHand(lane), 6, ' ')})` : ''}: ${news}${changes}`;
  });
  const known = new Set(lanes.flatMap(({ changed }) => changed ?? []));
  const others = strayChanges(session).filter((file) => !known.has(file));
  return {
    lanes,
    others,
    lines: [...someLines(rows, 16), ...(others.length > 0 ? [`  Other changes: ${some(others, 8)}`] : [])],
  };
}

/** How to go on when a lane is gone. One that takes steps resumes where it was, at the cost of one launch. */
export function resumeLines(call: Call, session: Session, silent: Claim[]): string[] {
  const holding = session.state.round!.handovers ? silent.filter(({ hand }) => hand.length > 0).slice(0, 8) : [];
  return holding.map(
    (lane) => `  To resume ${lane.agent_id}, launch a new subagent with: ${laneCommand(call, session, 'brief', lane)}`,
  );
}

export function inFlight(call: Call, session: Session, reported: Reported[]): Outcome {
  const { number, total, started_at, base } = session.state.round!;
  const { lanes, lines } = flightOf(session, reported);
  const silent = lanes.filter((each) => !each.reported).map(({ lane }) => lane);
  const partly = silent.length < openLanes(session.state).length;
  const step = call.command(partly ? 'collect' : 'release');
  return {
    lines: [
      `Round ${number} of ${total} is in flight since ${started_at}. Launch nothing now.`,
      ...lines,
      base === null && UNCHECKED,
      silent.length > 0 && `If the subagents are still running, wait for them, then run: ${call.command('collect')}`,
      silent.length === 0
        ? `Next: ${step}`
        : `If they are gone, ${partly ? 'first collect those that reported' : 'give their tasks back for a retry'}: ${step}`,
      ...resumeLines(call, session, silent),
    ],
    json: {
      status: 'in_flight',
      round: number,
      total_rounds: total,
      lanes: lanes.map(({ lane, tasks: _, ...facts }) => ({
        ...laneJson(call, session, lane),
        in_hand: inHand(lane),
        ...facts,
      })),
      next: step,
    },
  };
}
