import { cached } from '../collections.ts';
import type { BoardLane } from '../dispatch/board.ts';
import { nextStep } from '../dispatch/next-step.ts';
import { hasSkill } from '../plan/team.ts';
import { heldFiles, namesOf } from './lane-work.ts';
import { isLeftToChecks, keepsLanes, type PlannedScene } from './scene.ts';
import { type StepAnswer, shareOf } from './shares.ts';
import { everHad, type HeldTask, inHand, isAtWork, isMarked, type Lane, type RunState, readsAs } from './state.ts';
import type { Tree } from './tree.ts';

/** The tasks that the round counts as behind it. A box that a lane ticked by itself is not among them. */
function finishedIn(scene: PlannedScene): Set<string> {
  const { state, live, graph } = scene;
  const { ticked, lanes } = state.round!;
  const passed = Object.keys(state.skipped).filter((id) => state.skipped[id]!.unblock);
  const marked = Object.keys(state.receipts).filter((id) => isMarked(state, live, id));
  const left = graph.order.filter((id) => isLeftToChecks(scene, id));
  return new Set([...ticked, ...lanes.flatMap(({ done }) => done), ...state.written, ...passed, ...marked, ...left]);
}

/** The tasks that lanes have in hand or can still get in this round, in order; and those that build on lost work. */
export function poolOf(scene: PlannedScene) {
  const { graph, state, live } = scene;
  const { lanes, handovers } = state.round!;
  const finished = finishedIn(scene);
  const taken = new Set(lanes.filter(({ status }) => status === 'working').flatMap(inHand));
  // What a released lane had is free again. What a lane failed waits for the orchestrator.
  const failed = lanes.flatMap(({ rejected }) => rejected).filter((id) => state.setbacks[id]?.kind !== 'interrupted');
  const barred = new Set([...failed, ...lanes.flatMap(inHand), ...Object.keys(state.skipped)]);
  const scope = graph.schedule.scope && new Set(graph.schedule.scope.tasks);
  const planned = new Set(
    handovers ? lanes.flatMap((lane) => lane.planned).filter((id) => scope?.has(id) ?? true) : [],
  );
  const lost = new Set(state.losses.map(({ task }) => task));
  const [ids, shaky] = [[] as string[], new Set<string>()];
  graph.flow<'undone' | 'lost'>((id, ahead) => {
    if (finished.has(id)) return lost.has(id) ? [...ahead, 'lost'] : ahead;
    const now = live.get(id);
    const open =
      planned.has(id) && !barred.has(id) && now?.done === false && readsAs(live, id, graph.byId.get(id)!.hash);
    if (!taken.has(id) && (!open || ahead.includes('undone'))) return ['undone'];
    ids.push(id);
    if (ahead.includes('lost')) shaky.add(id);
    return ahead;
  });
  return { ids, shaky };
}

/** Files that no new step may write: a lane holds them, work has left them, or a lane at work is changing them unasked. */
function busyFiles(state: RunState, tree: Tree | undefined, asking: Lane): Set<string> {
  const { lanes, touches } = state.round!;
  const others = lanes.filter((lane) => lane.id !== asking.id && (lane.hand.length > 0 || isAtWork(lane)));
  const answered = new Map(touches.map(({ path, after }) => [path, after]));
  const since = Math.min(...others.map(({ base }) => base));
  const changing = tree?.changedSince(since).filter((path) => answered.get(path) !== tree.now(path)) ?? [];
  return new Set([
    ...others.flatMap((lane) => heldFiles(lane, tree)),
    ...state.losses.map(({ path }) => path),
    ...changing,
  ]);
}

/** What a lane with nothing in hand should do now. Without `tree`, only the state is considered. */
export function decideStep(scene: PlannedScene, asking: Lane): StepAnswer {
  const { graph, state, tree } = scene;
  const { lanes } = state.round!;
  const { ids, shaky } = poolOf(scene);
  const busy = busyFiles(state, tree, asking);
  const met = (id: string) => state.setbacks[id]?.kind === 'overlap';
  // Tasks whose lanes met on a file would meet there again, so only one lane at a time has any.
  const retrying = lanes.some((lane) => inHand(lane).some(met));
  const isInUse = (path: string) => namesOf(path, tree).some((name) => busy.has(name));
  const isHeld = (id: string) => shaky.has(id) || graph.byId.get(id)!.file_paths.some(isInUse) || (retrying && met(id));
  return (keepsLanes(scene) ? shareOf : dispatched)(scene, asking, ids, new Set(ids.filter(isHeld)));
}

/** With hand-overs the dispatcher chooses a few tasks at a time. It knows them by their place in `ids`. */
function dispatched({ graph, state }: PlannedScene, asking: Lane, ids: string[], held: Set<string>): StepAnswer {
  const { lanes } = state.round!;
  const numbers = new Map(ids.map((id, at) => [id, at]));
  const numbered = cached((list: readonly string[]) => list.flatMap((id) => numbers.get(id) ?? []));
  const tasks = ids.map((id) => {
    const { effort, tokens, file_paths: files } = graph.byId.get(id)!;
    const lists = graph.needs(id).map((list) => numbered(list));
    return { needs: lists.length === 1 ? lists[0]! : lists.flat(), effort, tokens, files, held: held.has(id) };
  });
  const boardLane = (lane: Lane): BoardLane => {
    const agent = graph.schedule.agents.find(({ id }) => id === lane.agent_id);
    const had = everHad(lane).flatMap((id) => graph.byId.get(id) ?? []);
    return {
      state: lane.status === 'unstarted' || lane.status === 'idle' || lane.status === 'working' ? lane.status : 'gone',
      planned: numbered(lane.planned),
      hand: numbered(inHand(lane)),
      // One that has neither asked nor begun after two waits may never.
      listening: asking.waits < 2 && (lane.status === 'idle' || lane.status === 'unstarted'),
      speed: agent?.speed_factor,
      known: had.flatMap(({ file_paths }) => file_paths),
      room: {
        tasks: (agent?.max_tasks ?? Infinity) - had.length,
        tokens: (agent?.max_tokens ?? Infinity) - had.reduce((sum, { tokens }) => sum + tokens, 0),
      },
      canTake: (task) => hasSkill({ skills: agent?.skills ?? ['*'] }, graph.byId.get(ids[task]!)!.skill),
    };
  };
  const keepPlan = graph.schedule.settings.objective === 'cost_aware';
  const answer = nextStep({ tasks, lanes: lanes.map(boardLane), keepPlan }, lanes.indexOf(asking));
  return answer.status === 'work' ? { status: 'work', tasks: answer.tasks.map((task) => ids[task]!) } : answer;
}

/** Gives lanes tasks, as from each lane's `since` and `base`. A task is held with the nearest of these that it needs. */
export function handOut({ live, graph, tree }: PlannedScene, shares: Map<Lane, string[]>) {
  const given = new Set([...shares.values()].flat());
  const held = new Map<string, HeldTask>();
  graph.flow<string>((id, nearest) => {
    if (!given.has(id)) return nearest;
    const { hash, file_paths, check_only, complexity, tokens } = graph.byId.get(id)!;
    // Folders that a task only makes order nothing, so the plan leaves them out. They are its evidence all the same.
    const folders = check_only ? [] : (live.get(id)?.writes ?? []).filter((path) => path.endsWith('/'));
    const files = file_paths.length > 0 ? file_paths : folders;
    held.set(id, { id, hash, files, check_only, after: [...nearest], complexity, tokens });
    return [id];
  });
  return [...shares].map(([{ id: lane, since, base }, ids]) => {
    const hand = ids.flatMap((id) => held.get(id) ?? []);
    const named = [...new Set(hand.flatMap(({ files }) => files))];
    const absent = named.filter((path) => tree && !path.includes('*') && !tree.kindOf(path));
    return { type: 'handed', lane, hand, since, base, absent } as const;
  });
}

/** Whether every planned task that a subagent can do is finished, or among `pending`. */
export function isAllWritten(scene: PlannedScene, pending: string[]): boolean {
  const finished = new Set([...finishedIn(scene), ...pending]);
  // No subagent can do a person's task or what waits for it, so those count as finished here.
  scene.graph.flow<true>((id, ahead) => {
    if (finished.has(id) || (ahead.length === 0 && !scene.graph.byId.get(id)!.manual)) return ahead;
    finished.add(id);
    return [true];
  });
  const lanes = scene.graph.schedule.rounds.flatMap((round) => round.lanes);
  return lanes.every(({ tasks }) => tasks.every((id) => finished.has(id)));
}
