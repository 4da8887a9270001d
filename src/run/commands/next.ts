import { settleChecks, startChecks } from '../checks.ts';
import { endIfOver, giveBack, isOvertaken, unansweredCuts } from '../closing.ts';
import { decide } from '../decide.ts';
import { flightOf } from '../flight.ts';
import { pendingReports } from '../intake.ts';
import type { Reported } from '../judge.ts';
import { lastWords } from '../last-words.ts';
import { usersEdits } from '../losses.ts';
import { mayTryAgain } from '../mending.ts';
import { type PlannedScene, timeOf } from '../scene.ts';
import { freshRound, type Loss, laneId, openLanes, outstanding, readsAs } from '../state.ts';
import { handOut } from '../steps.ts';
import type { Turn } from '../turn.ts';
import type { Launch } from '../upcoming.ts';

export interface NextCommand {
  requireGate: boolean;
  accept: boolean;
  /** Tasks to launch although they are held back. */
  forced: string[];
  /** Another feature that has a round in flight in this working tree. */
  rival: string | undefined;
  /** Random, and part of each lane's id, so that a straggler from another feature or a deleted run is kept out. */
  salt: string;
}

/** Does whatever the run needs next, if that needs no person. `givenUp` is the lost work that `accept` wrote off. */
export function onNext(given: Turn, command: NextCommand) {
  const turn = given as Turn & PlannedScene;
  if (command.requireGate) turn.apply({ type: 'gate_required' });
  const reported = turn.state.round ? pendingReports(turn) : [];
  for (const lane of openLanes(turn.state)) {
    if (isOvertaken(turn, lane) && !reported.some((each) => each.lane.id === lane.id))
      turn.apply(...giveBack(turn, lane));
  }
  turn.apply(...endIfOver(turn));
  const givenUp = turn.state.round ? [] : takeStock(turn, command.accept);
  return { ...follow(turn, command, reported), givenUp };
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

function follow(turn: Turn & PlannedScene, { forced, rival, salt }: NextCommand, reported: Reported[]) {
  const decision = decide(turn, new Set(forced));
  if (decision.status === 'in_flight') return { ...decision, flight: flightOf(turn, reported) };
  if (decision.status === 'blocked') return decision;
  if (rival && decision.status !== 'done') return { status: 'other_feature', rival } as const;
  if (decision.status === 'checks') {
    if (!turn.state.checking) startChecks(turn, mayTryAgain(turn) && turn.state.written.length > 0);
    return decision;
  }
  const { gate, untested } = turn.state;
  if (gate?.status === 'passed' && untested.length > 0) {
    turn.apply({ type: 'gate_announced' });
    // The commit must be made before the next round's lanes begin to write.
    if (turn.rules.commitsEachRound) return { status: 'commit', tested: untested } as const;
  }
  if (decision.status === 'round') {
    launch(turn, decision.launch, salt);
    return decision;
  }
  turn.apply(...unansweredCuts(turn));
  const remarks = lastWords(turn);
  // The rest of the list builds on this part, which is watched until that is done too.
  if (decision.outside.length === 0) turn.apply({ type: 'finished' });
  return { ...decision, remarks };
}

function launch(turn: Turn & PlannedScene, { round: number, lanes: shares }: Launch, salt: string): void {
  const { graph, live, given } = turn;
  turn.look(shares.flatMap(({ tasks }) => tasks).flatMap((id) => graph.byId.get(id)!.file_paths));
  turn.snapshot('next');
  const { state, tree } = turn;
  const [serial, started_at] = [state.serial + 1, timeOf(turn)];
  const lanes = shares.map(({ agent_id, tasks }, at) => {
    const agent = graph.schedule.agents.find(({ id }) => id === agent_id);
    const stem = `${given.files.runs}/${String(serial).padStart(3, '0')}-round-${number}-lane-${at + 1}`;
    return {
      id: laneId(serial, at, salt),
      agent_id,
      provider: agent?.provider ?? null,
      model: agent?.model ?? null,
      brief_path: `${stem}-brief.md`,
      report_path: `${stem}-report.txt`,
      status: 'unstarted' as const,
      planned: tasks,
      since: started_at,
      base: tree?.moment ?? 0,
    };
  });
  const round = freshRound({
    number,
    total: graph.schedule.rounds.at(-1)?.round ?? number,
    handovers: graph.schedule.format > 1,
    started_at,
    lanes,
    plan: given.files.plan,
    base: tree?.moment ?? null,
    ticked: [...live.keys()].filter((id) => live.get(id)!.done),
    uncommitted: usersEdits(state, tree?.uncommitted() ?? {}),
    tips: tree?.tips() ?? [],
  });
  turn.apply({ type: 'launched', round });
  if (!round.handovers) turn.apply(...handOut(turn, outstanding(turn.state)));
  turn.log('next', { round: number, lanes: lanes.map(({ planned }) => planned) });
}
