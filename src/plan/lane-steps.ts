import { Bits } from '../order/bits.ts';
import type { Step } from '../solve/problem.ts';
import { type PlacedLane, type Terms, tasksOf, timeOf } from './lanes.ts';

/** A lane that may have work besides its tasks, in time units: the walk-through. */
export type SharedLane = PlacedLane & { extra?: number };

/**
 * Plays a round as the loop runs it: an idle lane is given every task of its own that waits for no other lane. With
 * interfaces, installs and generators come first in a step, and the tasks that the checks meet come after everything.
 */
export function inSteps(terms: Terms, lanes: SharedLane[]): PlacedLane[] {
  const { graph, settings } = terms;
  const { tasks, order, metByChecks } = graph;
  const members = tasksOf(lanes);
  const agreed = settings.ordering === 'interfaces';
  const first = new Bits(tasks.length);
  for (const task of members) if (agreed && tasks[task]!.installs) first.add(task).addAll(order.ancestors[task]!);
  const unwritten = new Bits(tasks.length, members);
  const playing = lanes.map((lane) => {
    const own = new Bits(tasks.length, lane.tasks);
    const inTurn = order.sequence([...first.copy().keepOnly(own).members(), ...own.members()]);
    const left = inTurn.filter((task) => !metByChecks.has(task));
    return { ...lane, own, left, steps: [] as Step[] };
  });

  let now = 0;
  for (;;) {
    for (const lane of playing.filter(({ steps }) => (steps.at(-1)?.end ?? 0) <= now)) {
      const foreign = unwritten.copy().deleteAll(lane.own);
      const ready = new Set(lane.left.filter((task) => !order.ancestors[task]!.meets(foreign)));
      if (ready.size === 0) continue;
      lane.left = lane.left.filter((task) => !ready.has(task));
      // With interfaces, the round's fixed cost includes the steps that start with it.
      const handover = agreed && now === 0 ? 0 : settings.handover_cost;
      const cost = handover + (lane.steps.length === 0 ? (lane.extra ?? 0) : 0);
      lane.steps.push({ tasks: [...ready], start: now, end: now + cost + timeOf(terms, [...ready], lane.agent) });
    }
    const running = playing.flatMap(({ steps }) => steps.slice(-1)).filter(({ end }) => end > now);
    if (running.length === 0) break;
    now = Math.min(...running.map(({ end }) => end));
    for (const step of running) if (step.end === now) for (const task of step.tasks) unwritten.delete(task);
  }
  return playing.map((lane) => {
    const checks = lane.tasks.filter((task) => metByChecks.has(task));
    if (checks.length > 0) lane.steps.push({ tasks: checks, start: now, end: now + timeOf(terms, checks, lane.agent) });
    return { agent: lane.agent, tasks: tasksOf(lane.steps), steps: lane.steps };
  });
}
