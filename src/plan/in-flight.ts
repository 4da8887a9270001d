import { type Diagnostic, EXIT, Refusal } from '../diagnostic.ts';
import { Bits } from '../order/bits.ts';
import type { Graph } from '../order/graph.ts';
import type { AgentSettings, Settings } from '../settings/schema.ts';
import { sum } from '../solve/numbers.ts';
import type { Step } from '../solve/problem.ts';
import type { Estimate } from './effort.ts';
import { effortsOf, type PlacedLane } from './lanes.ts';
import { workerNamed } from './team.ts';

export interface InFlight {
  /** The unfinished lists of the lanes that are running now. They become the first round. */
  inFlight?: { agent_id: string; tasks: string[] }[];
  /** Those lanes wait for each other. */
  handingOver?: boolean;
}

/** The round in flight, as the new graph sees it. */
export interface Flight {
  lanes: PlacedLane[];
  /** The nearest predecessors of each of its tasks that the round keeps. */
  nearest: number[][];
  /** Whether the plan can still make `task` wait for `need`. */
  keeps(need: number, task: number): boolean;
  warnings: Diagnostic[];
}

interface Context {
  graph: Graph;
  estimates: Estimate[];
  team: AgentSettings[];
  settings: Settings;
}

export function flightOf({ inFlight = [], handingOver }: InFlight, context: Context): Flight {
  const { graph, team, settings } = context;
  const { tasks, order } = graph;
  const pending = new Map(tasks.flatMap(({ id, done }, at) => (done ? [] : [[id, at] as const])));
  const given = inFlight.map(({ agent_id, tasks: ids }) => ({
    agent: team.find(({ id }) => id === agent_id) ?? workerNamed(agent_id),
    tasks: ids.flatMap((id) => pending.get(id) ?? []),
  }));
  const running = new Bits(
    tasks.length,
    given.flatMap((lane) => lane.tasks),
  );
  if (running.size === 0) return { lanes: [], nearest: [], keeps: () => true, warnings: [] };
  const sequence = order.sequence();
  const outside = new Bits(tasks.length, pending.values()).deleteAll(running);
  const direct = order.reduce(new Bits(tasks.length, pending.values()));
  const warnings: Diagnostic[] = [];
  const warn = (task: number, need: number, outcome: string, fix: string) => {
    const message = `${tasks[task]!.id} should wait for ${tasks[need]!.id}, ${outcome}.`;
    warnings.push({ code: 'in-flight', line: tasks[task]!.line, message, fix });
  };

  // Lanes that ask for their work can be held back, so what now needs a later task leaves the round.
  for (const task of handingOver ? running.members() : []) {
    if (order.ancestors[task]!.copy().keepOnly(outside).size === 0) continue;
    running.delete(task);
    const need = direct[task]!.find((other) => outside.has(other));
    if (need !== undefined)
      warn(task, need, 'so it leaves the round in flight', 'If a subagent has begun it, check its work afterwards.');
  }
  const lanes: PlacedLane[] = given
    .map(({ agent, tasks: own }) => ({
      agent,
      tasks: handingOver ? sequence.filter((task) => running.has(task) && own.includes(task)) : own,
    }))
    .filter((lane) => lane.tasks.length > 0);
  const laneOf = new Map(lanes.flatMap((lane) => lane.tasks.map((task) => [task, lane] as const)));
  const inOrder = (need: number, task: number) => {
    const own = laneOf.get(task)!.tasks;
    return own.slice(0, own.indexOf(task)).includes(need);
  };
  const keeps = (need: number, task: number) =>
    handingOver === true || !running.has(task) || tasks[need]!.done || inOrder(need, task);

  const nearest = direct.map((needs, task) => (running.has(task) ? needs.filter((need) => keeps(need, task)) : []));
  for (const task of running.members()) {
    for (const need of direct[task]!) {
      if (!keeps(need, task)) warn(task, need, 'but is already in flight', 'Check its work afterwards.');
      else if (!settings.handovers && !inOrder(need, task)) throw new Refusal(NOT_PLAIN, EXIT.blocked);
    }
  }
  const inTurn = handingOver ? sequence.filter((task) => running.has(task)) : [...laneOf.keys()];
  return { lanes: settings.handovers ? withSteps(lanes, inTurn, nearest, context) : lanes, nearest, keeps, warnings };
}

const NOT_PLAIN: Diagnostic = {
  code: 'in-flight',
  message: 'The subagents of the round in flight wait for each other, which a plan without hand-overs cannot hold.',
  fix: 'Add --handovers, or let the round end first.',
};

/** Times the lanes as they are. A step ends after a task that another lane needs, and before one that needs another lane. */
function withSteps(lanes: PlacedLane[], inTurn: number[], nearest: number[][], context: Context): PlacedLane[] {
  const { estimates, settings } = context;
  const efforts = effortsOf([lanes], estimates, settings.token_unit);
  const timed = lanes.map((lane) => ({ ...lane, steps: [] as Step[] }));
  const laneOf = new Map(timed.flatMap((lane) => lane.tasks.map((task) => [task, lane] as const)));
  const foreign = (task: number) => nearest[task]!.filter((need) => laneOf.get(need) !== laneOf.get(task));
  const awaited = new Set(inTurn.flatMap(foreign));
  const ends = new Map<number, number>();
  for (const task of inTurn) {
    const { steps } = laneOf.get(task)!;
    const last = steps.at(-1);
    const ready = Math.max(0, ...foreign(task).map((need) => ends.get(need)!));
    if (!last || ready > last.start || awaited.has(last.tasks.at(-1)!))
      steps.push({ tasks: [], start: Math.max(ready, last?.end ?? 0), end: 0 });
    const step = steps.at(-1)!;
    step.tasks.push(task);
    step.end = step.start + settings.handover_cost + sum(step.tasks.map((own) => efforts[own]!));
    ends.set(task, step.end);
  }
  return timed;
}
