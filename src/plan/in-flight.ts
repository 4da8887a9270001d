import { type Diagnostic, EXIT, Refusal } from '../diagnostic.ts';
import { Bits } from '../order/bits.ts';
import { inSteps } from './lane-steps.ts';
import { type PlacedLane, type Terms, tasksOf } from './lanes.ts';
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
  /** The nearest predecessors of each of its tasks. */
  nearest: number[][];
  /** Whether the plan can still make `task` wait for `need`. */
  keeps(need: number, task: number): boolean;
  warnings: Diagnostic[];
}

export function flightOf({ inFlight = [], handingOver }: InFlight, context: Terms): Flight {
  const { graph, team, settings } = context;
  const { tasks, order } = graph;
  const pending = new Map(tasks.flatMap(({ id, done }, at) => (done ? [] : [[id, at] as const])));
  const given = inFlight.map(({ agent_id, tasks: ids }) => ({
    agent: team.find(({ id }) => id === agent_id) ?? workerNamed(agent_id),
    tasks: ids.flatMap((id) => pending.get(id) ?? []),
  }));
  const running = new Bits(tasks.length, tasksOf(given));
  if (running.size === 0) return { lanes: [], nearest: [], keeps: () => true, warnings: [] };
  const outside = new Bits(tasks.length, pending.values()).deleteAll(running);
  const nearest = order.reduce(pending.values());
  const warnings: Diagnostic[] = [];
  const warn = (task: number, need: number, outcome: string, fix: string) => {
    const message = `${tasks[task]!.id} should wait for ${tasks[need]!.id}, ${outcome}.`;
    warnings.push({ code: 'in-flight', line: tasks[task]!.line, message, fix });
  };

  // With hand-overs a task can still be kept from its lane, so one that now needs a task outside the round leaves it.
  for (const task of handingOver ? running.members() : []) {
    if (!order.ancestors[task]!.meets(outside)) continue;
    running.delete(task);
    const need = nearest[task]!.find((other) => outside.has(other));
    if (need !== undefined)
      warn(task, need, 'so it leaves the round in flight', 'If a subagent has begun it, check its work afterwards.');
  }
  const lanes: PlacedLane[] = given
    .map((lane) =>
      handingOver ? { ...lane, tasks: order.sequence(lane.tasks.filter((task) => running.has(task))) } : lane,
    )
    .filter((lane) => lane.tasks.length > 0);
  const laneOf = new Map(lanes.flatMap((lane) => lane.tasks.map((task) => [task, lane] as const)));
  const inOrder = (need: number, task: number) => {
    const own = laneOf.get(task)!.tasks;
    return own.slice(0, own.indexOf(task)).includes(need);
  };
  const keeps = (need: number, task: number) =>
    handingOver === true || !running.has(task) || tasks[need]!.done || inOrder(need, task);

  for (const task of running.members()) {
    for (const need of nearest[task]!) {
      if (!keeps(need, task)) warn(task, need, 'but is already in flight', 'Check its work afterwards.');
      else if (!settings.handovers && !inOrder(need, task)) throw new Refusal(NOT_PLAIN, EXIT.blocked);
    }
  }
  return { lanes: settings.handovers ? inSteps(context, lanes) : lanes, nearest, keeps, warnings };
}

const NOT_PLAIN: Diagnostic = {
  code: 'in-flight',
  message: 'The subagents of the round in flight wait for each other, which a plan without hand-overs cannot hold.',
  fix: 'Add --handovers, or let the round end first.',
};
