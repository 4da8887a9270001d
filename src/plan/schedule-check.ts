import type { Schedule } from './schedule.ts';

/** The ways in which a plan, as stored, is unsafe to run. It relies on nothing but the plan itself. */
export function checkSchedule({ tasks, rounds, edges }: Schedule): string[] {
  const faults: string[] = [];
  const known = new Map(tasks.map((task) => [task.id, task]));
  const places = new Map<string, { round: number; lane: number; step: number }>();
  rounds.forEach(({ lanes }, round) => {
    if (new Set(lanes.map((lane) => lane.agent_id)).size < lanes.length)
      faults.push(`an agent has two lanes in round ${round + 1}`);
    lanes.forEach(({ tasks: ids }, lane) => {
      ids.forEach((id, step) => {
        if (places.has(id) || known.get(id)?.done !== false) faults.push(`${id} is planned twice, done or unknown`);
        places.set(id, { round, lane, step });
      });
    });
  });
  for (const { id, done } of tasks) if (!done && !places.has(id)) faults.push(`${id} is in no round`);
  for (const [from, to] of edges) {
    const [a, b] = [places.get(from), places.get(to)];
    if (!a || !b || a.round < b.round) continue;
    if (a.round > b.round || a.lane !== b.lane || a.step > b.step) faults.push(`${to} does not wait for ${from}`);
  }
  return faults;
}
