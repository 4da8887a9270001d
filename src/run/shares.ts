import { isProse } from './checks.ts';
import { isSolo, type PlannedScene } from './scene.ts';
import { hasLeft, inHand, isAtWork, type Lane } from './state.ts';

export type StepAnswer = { status: 'work'; tasks: string[] } | { status: 'wait' | 'stop' };

/** A lane that has not asked for work this long after the launch is taken not to be coming. */
const LATE_MS = 60_000;

export function isProseTask({ graph }: PlannedScene, id: string): boolean {
  const { file_paths: files, whole_tree } = graph.byId.get(id)!;
  return files.length > 0 && !whole_tree && files.every(isProse);
}

/**
 * With interfaces, or alone, a lane gets its whole share at once, and takes over another's only if that lane is gone.
 * `pool` are the round's unfinished tasks in order, and `held` those whose files are in use.
 */
export function shareOf(scene: PlannedScene, asking: Lane, pool: string[], held: ReadonlySet<string>): StepAnswer {
  const { state, graph, now, rules } = scene;
  const { lanes, started_at } = state.round!;
  const taken = new Set(lanes.flatMap(inHand));
  const isLate = now - Date.parse(started_at) > LATE_MS || asking.waits >= rules.patience - 1;
  const isGone = (lane: Lane) => hasLeft(lane) || (lane.status === 'unstarted' && isLate);
  const unfinished = new Set(pool);
  const isOthersAtWork = lanes.some(isAtWork) || state.mends.length > 0;
  const mayStart = (id: string, before: Set<string>) => {
    const { whole_tree, met_by_checks } = graph.byId.get(id)!;
    // Where the script has no checks, a task that only runs them goes to a lane, after all other tasks.
    if (met_by_checks && pool.some((other) => !graph.byId.get(other)!.met_by_checks && !before.has(other)))
      return false;
    if (taken.has(id) || held.has(id) || (whole_tree && isOthersAtWork)) return false;
    return graph.needs(id).every((list) => list.every((need) => !unfinished.has(need) || before.has(need)));
  };
  for (const { planned } of [asking, ...lanes.filter(isGone)]) {
    const ready = new Set<string>();
    // Twice, since a task may stand before one that it needs.
    for (const id of [...planned, ...planned]) if (unfinished.has(id) && mayStart(id, ready)) ready.add(id);
    const others = pool.filter((id) => !planned.includes(id));
    if (ready.size > 0) return { status: 'work', tasks: mostUrgent(scene, [...ready], others) };
  }
  const isOthersComing = lanes.some((lane) => lane !== asking && !isGone(lane));
  return { status: isOthersComing && pool.some((id) => !taken.has(id)) ? 'wait' : 'stop' };
}

/** What another lane waits for goes first, and documentation last, so that it is written while the checks run. */
function mostUrgent(scene: PlannedScene, ready: string[], others: string[]): string[] {
  // Each further step would cost an agent that works alone a call, and nobody waits for it.
  if (isSolo(scene)) return ready;
  const { graph } = scene;
  const awaited = new Set(graph.ancestors(others.filter((id) => !graph.byId.get(id)!.whole_tree)));
  const code = ready.filter((id) => !isProseTask(scene, id));
  const forCode = new Set([...code, ...graph.ancestors(code)]);
  const urgent = [awaited, forCode].find((wanted) => ready.some((id) => wanted.has(id)));
  return ready.filter((id) => urgent?.has(id) ?? true);
}

/** The lane that is to write the walk-through: the planned one or, if that is not there, any that is. */
export function walkthroughWriter({ state, graph }: PlannedScene): Lane | undefined {
  const present = state.round!.lanes.filter((lane) => !hasLeft(lane));
  return present.find(({ agent_id }) => agent_id === graph.schedule.walkthrough?.agent_id) ?? present[0];
}
