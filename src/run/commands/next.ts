import { settleChecks, startChecks } from '../checks.ts';
import { endIfOver, giveBack, isOvertaken, unansweredCuts } from '../closing.ts';
import { type Decision, decide } from '../decide.ts';
import { type Flight, flightOf, lookAtReports, type ReportFiles } from '../flight.ts';
import { lastWords } from '../last-words.ts';
import { usersEdits } from '../losses.ts';
import { mayTryAgain } from '../mending.ts';
import { type PlannedScene, timeOf } from '../scene.ts';
import { FRESH_LANE, type Lane, type Loss, openLanes, readsAs } from '../state.ts';
import { absentPaths, heldTasks } from '../steps.ts';
import type { Turn } from '../turn.ts';
import type { Launch } from '../upcoming.ts';

export interface NextCommand {
  requireGate: boolean;
  accept: boolean;
  /** Tasks to launch although they are held back. */
  forced: string[];
  files: ReportFiles;
  /** Another feature that has a round in flight in this working tree. */
  rival: string | undefined;
  /** The plan and the run's folder, from the project root. */
  paths: { plan: string; runs: string };
  /** Random, and part of each lane's id, so that a straggler from another feature or a deleted run is kept out. */
  salt: string;
}

type Next =
  | Extract<Decision, { status: 'blocked' | 'checks' }>
  | { status: 'in_flight'; flight: Flight }
  | { status: 'round' }
  | { status: 'done'; outside: string[]; remarks: string[] }
  | { status: 'commit'; tested: string[] }
  | { status: 'other_feature'; rival: string };

/** Does whatever the run needs next, if that needs no person. `givenUp` is the lost work that `accept` wrote off. */
export function onNext(given: Turn, command: NextCommand): Next & { givenUp: Loss[] } {
  const turn = given as Turn & PlannedScene;
  if (command.requireGate) turn.apply({ type: 'gate_required' });
  const reported = turn.state.round ? lookAtReports(turn, command.files).reported : [];
  for (const lane of openLanes(turn.state)) {
    if (isOvertaken(turn, lane) && !reported.some((each) => each.lane.id === lane.id))
      turn.apply(...giveBack(turn, lane, undefined));
  }
  turn.apply(...endIfOver(turn));
  const givenUp = turn.state.round ? [] : takeStock(turn, command.accept);
  const decision = decide(turn, new Set(command.forced));
  if (decision.status === 'in_flight') return { status: 'in_flight', flight: flightOf(turn, reported), givenUp };
  return { ...follow(turn, decision, command), givenUp };
}

function takeStock(turn: Turn, accept: boolean): Loss[] {
  turn.look();
  const givenUp = accept ? turn.acceptLosses() : [];
  const { receipts, doubted, losses, written } = turn.state;
  // With no work lost, a box that is open again was cleared on purpose. A written task counts only for the text that it had,
  // and not once it is doubted.
  const isCleared = (id: string) =>
    written.includes(id) && !doubted[id]
      ? !readsAs(turn.live, id, receipts[id]!.hash)
      : turn.live.get(id)?.done === false;
  const cleared = Object.keys({ ...receipts, ...doubted }).filter(isCleared);
  if (losses.length === 0 && cleared.length > 0) turn.apply({ type: 'cleared', ids: cleared });
  settleChecks(turn);
  return givenUp;
}

function follow(
  turn: Turn & PlannedScene,
  decision: Exclude<Decision, { status: 'in_flight' }>,
  command: NextCommand,
): Next {
  if (decision.status === 'blocked') return decision;
  if (command.rival && decision.status !== 'done') return { status: 'other_feature', rival: command.rival };
  if (decision.status === 'checks') {
    if (!turn.state.checking) startChecks(turn, mayTryAgain(turn) && turn.state.written.length > 0);
    return decision;
  }
  const { gate, untested } = turn.state;
  if (gate?.status === 'passed' && untested.length > 0) {
    turn.apply({ type: 'gate_announced' });
    // The commit must be made before the next round's lanes begin to write.
    if (turn.rules.commitsEachRound) return { status: 'commit', tested: untested };
  }
  if (decision.status === 'round') {
    launch(turn, decision.launch, command);
    return { status: 'round' };
  }
  turn.apply(...unansweredCuts(turn));
  const remarks = lastWords(turn);
  // The rest of the list builds on this part, which is watched until that is done too.
  if (decision.outside.length === 0) turn.apply({ type: 'finished' });
  return { ...decision, remarks };
}

function launch(
  turn: Turn & PlannedScene,
  { round: number, lanes: shares }: Launch,
  { paths, salt }: NextCommand,
): void {
  const { graph, live } = turn;
  const ids = shares.flatMap(({ tasks }) => tasks);
  turn.look(ids.flatMap((id) => graph.byId.get(id)!.file_paths));
  turn.snapshot('next');
  const { state, tree } = turn;
  const [serial, started_at, handovers] = [state.serial + 1, timeOf(turn), graph.schedule.format > 1];
  const launched = new Set(ids);
  const held = new Map(
    heldTasks(graph, turn, handovers ? [] : ids, (id) => launched.has(id)).map((task) => [task.id, task]),
  );
  const lanes = shares.map(({ agent_id, tasks }, at): Lane => {
    const agent = graph.schedule.agents.find(({ id }) => id === agent_id);
    const stem = `${paths.runs}/${String(serial).padStart(3, '0')}-round-${number}-lane-${at + 1}`;
    const hand = tasks.flatMap((id) => held.get(id) ?? []);
    return {
      ...structuredClone(FRESH_LANE),
      id: `lane-${serial}-${at + 1}-${salt}`,
      agent_id,
      provider: agent?.provider ?? null,
      model: agent?.model ?? null,
      brief_path: `${stem}-brief.md`,
      report_path: `${stem}-report.txt`,
      status: handovers ? 'unstarted' : 'working',
      planned: tasks,
      hand,
      since: started_at,
      base: tree?.moment ?? 0,
      absent: absentPaths(hand, tree),
    };
  });
  turn.apply({
    type: 'launched',
    round: {
      ...{ number, total: graph.schedule.rounds.at(-1)?.round ?? number, handovers, started_at, lanes },
      plan: paths.plan,
      base: tree?.moment ?? null,
      ticked: [...live.keys()].filter((id) => live.get(id)!.done),
      uncommitted: usersEdits(state, tree?.uncommitted() ?? {}),
      tips: tree?.tips() ?? [],
      ...{ touches: [], overlaps: [], list_edited: false, checker: null },
    },
  });
  turn.log('next', { round: number, lanes: lanes.map(({ planned }) => planned) });
}
