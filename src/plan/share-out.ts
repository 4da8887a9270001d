// Lays out a plan for agreed interfaces: each round's groups go whole to lanes that write at once.
import { Bits } from '../order/bits.ts';
import { followWriting } from '../order/interfaces.ts';
import type { AgentSettings } from '../settings/schema.ts';
import { rounded, sum } from '../solve/numbers.ts';
import { type Sharing, share } from '../solve/sharing.ts';
import { unitsFor } from './effort.ts';
import { groupings } from './lane-groups.ts';
import { inSteps, type SharedLane } from './lane-steps.ts';
import { durationOf, type PlacedLane, tasksOf, timeOf } from './lanes.ts';
import { partsOf } from './parts.ts';
import { budgetOf, canDo, capsOf } from './team.ts';
import { onTeamClock, SLOWEST_LANE, SOLO_SECONDS, TOKENS_PER_LINE, unitsOf, WALKTHROUGH_LINES } from './team-clock.ts';
import type { Workload } from './workload.ts';

/** Tasks that go to one lane, and the tokens of other work that goes with them. */
interface Bundle {
  tasks: number[];
  extra: number;
}

/** `walkthrough` says that one is still to be written. The result has the settings that the plan's times assume. */
export async function shareOut(workload: Workload, walkthrough: boolean) {
  const { graph, flight } = workload;
  const rounds: PlacedLane[][] = [];
  const sharings: Sharing[] = [];
  let writer: AgentSettings | undefined;
  if (flight.lanes.length > 0) {
    followWriting(graph, tasksOf(flight.lanes));
    rounds.push(inSteps(workload, flight.lanes));
  }
  const parts = partsOf(workload);
  for (const part of parts) {
    // Caps, or skills that no one agent has, can leave tasks for a further round.
    for (let left = part; left.length > 0; ) {
      const extra = walkthrough && !writer && part === parts.at(-1) ? WALKTHROUGH_LINES * TOKENS_PER_LINE : 0;
      const { lanes, sharing } = await shareRound(workload, left, extra);
      writer ??= lanes.find((lane) => lane.extra)?.agent;
      rounds.push(inSteps(workload, lanes));
      if (sharing) sharings.push(sharing);
      const placed = new Set(tasksOf(lanes));
      left = left.filter((task) => !placed.has(task));
    }
  }
  // The walk-through is written in the last round. If caps added rounds, its planned writer may have no lane there.
  const last = rounds.at(-1)?.map((lane) => lane.agent) ?? [];
  writer = last.find((agent) => agent === writer) ?? last[0];

  const isTeam = rounds.some((lanes) => lanes.length > 1);
  const settings = isTeam ? workload.settings : onTeamClock(workload.settings, SOLO_SECONDS);
  const fixed = rounds.length * settings.round_overhead;
  const writing = sum(rounds.map((lanes) => durationOf(workload, lanes)));
  const sequential = rounds.length > 0 ? unitsOf(SOLO_SECONDS, settings) + timeOf(workload, tasksOf(rounds.flat())) : 0;
  return {
    settings,
    writer: walkthrough ? writer : undefined,
    layout: {
      rounds,
      time: fixed + writing,
      lowerBound: fixed + Math.min(writing, sum(sharings.map((sharing) => sharing.longestBound))),
      objective: {
        value: sum(sharings.map((sharing) => sharing.value)),
        lowerBound: sum(sharings.map((sharing) => sharing.bound)),
      },
      sequential,
      expected: rounds.length > 0 ? rounded(sequential / (fixed + writing * (isTeam ? SLOWEST_LANE : 1)), 3) : 1,
      log: sharings.flatMap((sharing) => sharing.log),
      warnings: sharings.flatMap((sharing) => sharing.warnings),
    },
  };
}

/** One round, with as many of the `open` tasks as the caps allow. */
async function shareRound(workload: Workload, open: number[], extra: number) {
  const { graph, team, settings } = workload;
  const { tasks, order, metByChecks } = graph;
  const followers = new Set(followWriting(graph, open));
  const work = order.sequence(open.filter((task) => !metByChecks.has(task)).sort((a, b) => a - b));
  // Tasks that wait for all the writing cannot balance the lanes, so only the `early` ones are shared out.
  const early = new Bits(tasks.length);
  for (const task of work)
    if (!followers.has(task) || graph.ties.some((tie) => tie.task === task || tie.other === task))
      early.add(task).addAll(order.ancestors[task]!);
  const shared = work.filter((task) => early.has(task));

  const drafts = groupings(workload, shared).map((groups) => {
    const smallest = groups.toSorted((a, b) => tokensOf(workload, a) - tokensOf(workload, b))[0];
    // The walk-through goes with a group, so that its lane has a task to be launched for.
    const whole = groups.map((own) => ({ tasks: own, extra: own === smallest ? extra : 0 }));
    const draft = firstSharing(workload, whole);
    const lanes = lanesOf(workload, draft.bundles, draft.laneOf).filter((lane) => lane.tasks.length > 0);
    return { ...draft, size: tasksOf(lanes).length, time: durationOf(workload, inSteps(workload, lanes)) };
  });
  const { bundles, laneOf } = drafts.sort((a, b) => b.size - a.size || a.time - b.time)[0]!;
  const groups = bundles.map((bundle) => ({
    durations: team.map((agent) => (fits(workload, agent, bundle.tasks) ? timeOn(workload, agent, bundle) : Infinity)),
    tasks: bundle.tasks.length,
    tokens: tokensOf(workload, bundle.tasks),
    folders: [...new Set(bundle.tasks.flatMap((task) => tasks[task]!.writes.flatMap(foldersOf)))],
  }));
  const problem = { groups, lanes: team.map(capsOf) };
  const sharing = groups.length > 0 ? await share(problem, laneOf, settings.solver.time_limit) : undefined;
  const lanes = lanesOf(workload, bundles, sharing?.laneOf ?? []);

  // The tasks that follow the writing go to one lane where they fit, so that the other lanes need not be woken for them.
  const load = (lane: SharedLane) => tokensOf(workload, lane.tasks) || Number.MAX_SAFE_INTEGER;
  const takers = lanes.toSorted((a, b) => load(a) - load(b));
  const unplaced = new Bits(tasks.length, work).deleteAll(new Bits(tasks.length, tasksOf(lanes)));
  for (const task of work.filter((each) => !early.has(each))) {
    const taker = takers.find((lane) => fits(workload, lane.agent, [...lane.tasks, task]));
    if (!taker || order.ancestors[task]!.meets(unplaced)) continue;
    taker.tasks.push(task);
    unplaced.delete(task);
  }
  if (unplaced.size === 0) takers[0]!.tasks.push(...open.filter((task) => metByChecks.has(task)));
  const used = lanes.filter((lane) => lane.tasks.length > 0);
  // Plain workers are all alike, so they are numbered in the order of the list.
  if (settings.agents.length > 0) return { lanes: used, sharing };
  used.sort((a, b) => Math.min(...a.tasks) - Math.min(...b.tasks));
  return { lanes: used.map((lane, at) => ({ ...lane, agent: team[at]! })), sharing };
}

/** A sharing that keeps the caps, largest group first. If not all fits, groups are taken in running order and cut short. */
function firstSharing(workload: Workload, all: Bundle[]): { bundles: Bundle[]; laneOf: number[] } {
  const { team, graph } = workload;
  const deal = (bundles: Bundle[]) => {
    const held = team.map((agent, lane) => ({ agent, lane, tasks: [] as number[], load: 0 }));
    return bundles.map((bundle) => {
      const offers = held.map((own) => {
        let taken = bundle.tasks.slice(0, own.agent.kappa);
        while (taken.length > 0 && !fits(workload, own.agent, [...own.tasks, ...taken])) taken = taken.slice(0, -1);
        return { own, taken, end: own.load + timeOn(workload, own.agent, { ...bundle, tasks: taken }) };
      });
      const { own, taken, end } = offers.sort((a, b) => b.taken.length - a.taken.length || a.end - b.end)[0]!;
      own.tasks.push(...taken);
      own.load = end;
      return { ...bundle, tasks: taken, lane: own.lane, left: bundle.tasks.slice(taken.length) };
    });
  };
  const sizeOf = ({ tasks, extra }: Bundle) => tokensOf(workload, tasks) + extra;
  let dealt = deal(all.toSorted((a, b) => sizeOf(b) - sizeOf(a)));
  if (dealt.some(({ left }) => left.length > 0)) dealt = deal(all);
  const cutOff = dealt.flatMap(({ left }) => left);
  const later = new Bits(graph.tasks.length, cutOff);
  const kept = dealt
    .map((bundle) => ({ ...bundle, tasks: bundle.tasks.filter((task) => !graph.order.ancestors[task]!.meets(later)) }))
    .filter((bundle) => bundle.tasks.length > 0);
  return { bundles: kept, laneOf: kept.map(({ lane }) => lane) };
}

const lanesOf = (workload: Workload, bundles: Bundle[], laneOf: number[]): SharedLane[] =>
  workload.team.map((agent, lane) => {
    const own = bundles.filter((_, at) => laneOf[at] === lane);
    const extra = timeOn(workload, agent, { tasks: [], extra: sum(own.map((bundle) => bundle.extra)) });
    return { agent, tasks: tasksOf(own), extra };
  });

const tokensOf = ({ estimates }: Workload, tasks: number[]) => sum(tasks.map((task) => estimates[task]!.tokens));

const timeOn = (workload: Workload, agent: AgentSettings, { tasks, extra }: Bundle) =>
  timeOf(workload, tasks, agent) + (extra > 0 ? unitsFor(extra, workload.settings.token_unit, agent.speed_factor) : 0);

/** Whether one launch of the agent can take these tasks. */
const fits = (workload: Workload, agent: AgentSettings, tasks: number[]) =>
  tasks.length <= (agent.kappa ?? Infinity) &&
  tokensOf(workload, tasks) <= budgetOf(agent) &&
  tasks.every((task) => canDo(agent, workload.estimates[task]!));

const foldersOf = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
