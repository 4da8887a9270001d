import type { TaskStanding } from '../plan/run-view.ts';
import type { Graph } from './graph.ts';
import { inHand, type Live, openLanes, type RunState, readsAs } from './state.ts';

export type Stale = ReturnType<typeof staleTasks>[number];

const isStale = ({ receipts }: RunState, live: Live, id: string) =>
  live.get(id)!.done && id in receipts && !readsAs(live, id, receipts[id]!.hash);

/** Ticked tasks whose text is no longer what their receipt says, each with the ticked tasks that waited for it. */
export function staleTasks(graph: Graph | undefined, state: RunState, live: Live) {
  return [...live.keys()]
    .filter((id) => isStale(state, live, id))
    .map((id) => ({ id, built_on_it: graph?.descendants(id).filter((other) => live.get(other)?.done) ?? [] }));
}

export function standingsOf(state: RunState, live: Live): Record<string, TaskStanding> {
  const flying = new Map(openLanes(state).flatMap((lane) => inHand(lane).map((id) => [id, lane.agent_id] as const)));
  const lost = new Map(state.losses.map(({ task, path }) => [task, path]));
  const standingOf = (id: string): TaskStanding => {
    const [receipt, setback] = [state.receipts[id], state.setbacks[id]];
    if (live.get(id)!.done) {
      if (lost.has(id)) return { state: 'doubted', note: `Its work is gone from ${lost.get(id)}.` };
      if (state.doubted[id]) return { state: 'doubted', note: `It ${state.doubted[id]}.` };
      if (isStale(state, live, id)) return { state: 'stale', note: 'Its text changed after it was ticked.' };
      if (receipt?.by === 'mark') return { state: 'marked', note: receipt.notes || undefined };
      if (!receipt && setback) return { state: 'doubted', note: `It is ticked, but last time: ${setback.reason}` };
      if (!flying.has(id))
        return { state: 'done', agent_id: receipt?.lane ?? undefined, note: receipt?.remarks.join('; ') || undefined };
    }
    if (state.written.includes(id)) {
      const isMending = state.mends.some(({ owner }) => owner === receipt?.lane);
      const doing = isMending ? 'mending' : state.checking ? 'checking' : 'written';
      return { state: doing, agent_id: receipt?.lane ?? undefined };
    }
    if (flying.has(id)) return { state: 'in_flight', agent_id: flying.get(id) };
    if (state.skipped[id]) return { state: 'skipped' };
    return setback
      ? { state: setback.failures > 0 ? 'failed' : 'pending', note: setback.reason }
      : { state: 'pending' };
  };
  return Object.fromEntries([...live.keys()].map((id) => [id, standingOf(id)]));
}

/** The tests that are written but whose implementation is not. */
export function expectedFailures(graph: Graph | undefined, live: Live) {
  const isPending = (id: string) => live.get(id)?.done === false;
  return (graph?.schedule.tasks ?? []).flatMap(({ id, file_paths, fails_until }) => {
    const until = fails_until.filter(isPending);
    return isPending(id) || until.length === 0 ? [] : [{ id, file_paths, until }];
  });
}
