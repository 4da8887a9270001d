import { isLeftToChecks, type PlannedScene } from './scene.ts';

/** After this many failures a task is no longer launched unasked. */
export const MAX_FAILURES = 3;

/** A task that no subagent will get, and the tasks that wait for it. */
export interface Obstacle {
  id: string;
  why: 'manual' | 'skipped' | 'failed';
  waiting: string[];
}

export interface Launch {
  round: number;
  lanes: { agent_id: string; tasks: string[] }[];
}

/** What may run next: the part of the earliest unfinished round that waits for nothing held back. */
export function upcoming(scene: PlannedScene, forced?: ReadonlySet<string>) {
  const { graph, state, live } = scene;
  const written = new Set(state.written);
  const { rounds, format } = graph.schedule;
  const planned = new Set(rounds.flatMap(({ lanes }) => lanes.flatMap(({ tasks }) => tasks)));
  const whyHeld = (id: string): Obstacle['why'] | undefined => {
    if (forced?.has(id)) return undefined;
    if (state.skipped[id]) return 'skipped';
    if ((state.setbacks[id]?.failures ?? 0) >= MAX_FAILURES) return 'failed';
    return graph.byId.get(id)!.manual && !state.setbacks[id] ? 'manual' : undefined;
  };
  const obstacles: Obstacle[] = [];
  const free = new Set<string>();
  graph.flow<Obstacle>((id, ahead) => {
    if (!planned.has(id) || live.get(id)?.done !== false || written.has(id) || isLeftToChecks(scene, id)) return ahead;
    for (const obstacle of ahead) obstacle.waiting.push(id);
    if (ahead.length > 0) return ahead;
    const why = whyHeld(id);
    if (why) obstacles.push({ id, why, waiting: [] });
    else free.add(id);
    return why && !state.skipped[id]?.unblock ? obstacles.slice(-1) : [];
  });

  const failed = new Set(obstacles.filter(({ why }) => why === 'failed').map(({ id }) => id));
  for (const { round, lanes: all } of rounds) {
    const lanes = all
      .map(({ agent_id, tasks }) => ({ agent_id, tasks: tasks.filter((id) => free.has(id)) }))
      .filter(({ tasks }) => tasks.length > 0);
    // Lanes that met on a file would meet there again, so they are retried one at a time.
    const met = lanes.filter(({ tasks }) => tasks.some((id) => state.setbacks[id]?.kind === 'overlap'));
    const apart = lanes.filter((lane) => !met.slice(1).includes(lane));
    if (lanes.length > 0) return { launch: { round, lanes: format === 1 ? apart : lanes }, obstacles };
    // No later round starts while this one has a task that has failed too often.
    if (all.some(({ tasks }) => tasks.some((id) => failed.has(id)))) break;
  }
  return { launch: undefined, obstacles };
}
