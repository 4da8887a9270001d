import { cached } from '../collections.ts';
import { sum } from '../solve/numbers.ts';
import type { Schedule } from './schedule.ts';
import { hasSkill } from './team.ts';

interface Place {
  round: number;
  lane: number;
  turn: number;
  step: { start: number; end: number } | undefined;
}

/** The ways in which a plan, as stored, is unsafe to run. It relies on nothing but the plan itself. */
export function checkSchedule({ format, tasks, rounds, scope }: Schedule): string[] {
  const faults: string[] = [];
  const known = new Map(tasks.map((task) => [task.id, task]));
  const wanted = new Set(scope?.tasks ?? tasks.filter((task) => !task.done).map((task) => task.id));
  const places = new Map<string, Place>();
  rounds.forEach(({ lanes, round: number }, round) => {
    if (new Set(lanes.map((lane) => lane.agent_id)).size < lanes.length)
      faults.push(`an agent has two lanes in round ${number}`);
    lanes.forEach(({ agent_id, tasks: ids, steps = [] }, lane) => {
      const stepOf = steps.flatMap((step) => step.tasks.map(() => step));
      const inTurn = steps.every(({ start, end }, at) => start < end && start >= (steps[at - 1]?.end ?? 0));
      if (!inTurn || String(steps.flatMap((step) => step.tasks)) !== String(format === 1 ? [] : ids))
        faults.push(`the steps of ${agent_id} in round ${number} are not its tasks in turn`);
      ids.forEach((id, turn) => {
        if (places.has(id) || known.get(id)?.done !== false) faults.push(`${id} is planned twice, done or unknown`);
        else if (!wanted.has(id)) faults.push(`${id} is outside the scope`);
        places.set(id, { round, lane, turn, step: stepOf[turn] });
      });
    });
  });
  for (const id of wanted) if (!places.has(id)) faults.push(`${id} is in no round`);

  // Long lists of needs are shared by many tasks. It is enough to check the last of them in each lane of their last round.
  const latestOf = cached((ids: string[]) => {
    const pending = ids.filter((id) => known.get(id)?.done === false);
    const last = pending.reduce((most, id) => Math.max(most, places.get(id)?.round ?? Infinity), -1);
    const inLast = pending.filter((id) => (places.get(id)?.round ?? Infinity) === last);
    inLast.sort((a, b) => (places.get(a)?.turn ?? 0) - (places.get(b)?.turn ?? 0));
    return [...new Map(inLast.map((id) => [places.get(id)?.lane, id])).values()];
  });
  for (const { id, waits_for } of tasks) {
    const place = places.get(id);
    for (const need of place ? waits_for.flatMap((wait) => latestOf(wait.tasks)) : [])
      if (!runsBefore(places.get(need), place!)) faults.push(`${id} does not wait for ${need}`);
  }
  return faults;
}

function runsBefore(first: Place | undefined, second: Place): boolean {
  if (!first) return false;
  if (first.round !== second.round) return first.round < second.round;
  if (first.lane === second.lane) return first.turn < second.turn;
  return first.step !== undefined && second.step !== undefined && first.step.end <= second.step.start;
}

/** Where a new plan asks more of an agent than it may, or states a wrong time. A round `inFlight` is taken as it is. */
export function checkFigures({ format, tasks, rounds, agents, stats }: Schedule, inFlight: boolean): string[] {
  const known = new Map(tasks.map((task) => [task.id, task]));
  const workOf = (ids: string[]) => ids.flatMap((id) => known.get(id) ?? []).filter((task) => !task.met_by_checks);
  const faults = rounds.slice(inFlight ? 1 : 0).flatMap(({ round, lanes }) =>
    lanes.flatMap(({ agent_id, tasks: ids, steps = [] }) => {
      const agent = agents.find(({ id }) => id === agent_id);
      const work = workOf(ids);
      const mistimed = steps.some(
        (step) => step.end - step.start !== stats.handover_cost! + sum(workOf(step.tasks).map((task) => task.effort)),
      );
      return [
        ids.length === 0 && 'has no task',
        !(agent && work.every(({ skill }) => hasSkill(agent, skill))) && 'cannot take its tasks',
        work.length > (agent?.max_tasks ?? Infinity) && 'has too many tasks',
        sum(work.map((task) => task.tokens)) > (agent?.max_tokens ?? Infinity) && 'has too many tokens',
        format === 2 && mistimed && 'has a step of the wrong length',
      ].flatMap((fault) => (fault ? `${agent_id} ${fault} in round ${round}` : []));
    }),
  );
  const time = sum(rounds.map(({ duration }) => duration + stats.round_overhead));
  if (time !== stats.barrier_makespan) faults.push(`the rounds take ${time}, not ${stats.barrier_makespan}`);
  if (!(stats.lower_bound <= time && (stats.objective_bound ?? 0) <= (stats.objective_value ?? 0)))
    faults.push('a bound is above the plan');
  return faults;
}
