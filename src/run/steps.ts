import type { Board, BoardLane } from '../dispatch/board.ts';
import { nextStep } from '../dispatch/next-step.ts';
import { hasSkill } from '../plan/team.ts';
import type { Graph } from './graph.ts';
import { heldFiles, namesOf } from './lane-work.ts';
import { isLeftToChecks, keepsLanes, type PlannedScene, type Scene } from './scene.ts';
import { type StepAnswer, shareOf } from './shares.ts';
import { type HeldTask, inHand, isAtWork, isMarked, type Lane, type RunState, readsAs } from './state.ts';
import type { Tree } from './tree.ts';

/** The tasks that the round counts as behind it. A box that a lane ticked by itself is not among them. */
export function finishedIn(scene: PlannedScene): Set<string> {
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
  const numbers = new Map(ids.map((id, at) => [id, at]));
  const numbered = (list: readonly string[]) => list.flatMap((id) => numbers.get(id) ?? []);
  const shared = new Map<readonly string[], number[]>();
  const needsOf = (id: string) => {
    const lists = graph.needs(id).map((list) => shared.get(list) ?? shared.set(list, numbered(list)).get(list)!);
    return lists.length === 1 ? lists[0]! : lists.flat();
  };
  const busy = busyFiles(state, tree, asking);
  const met = (id: string) => state.setbacks[id]?.kind === 'overlap';
  // Tasks whose lanes met on a file would meet there again, so only one lane at a time has any.
  const retrying = lanes.some((lane) => inHand(lane).some(met));
  const tasks = ids.map((id) => {
    const { effort, tokens, file_paths: files } = graph.byId.get(id)!;
    const inUse = files.some((path) => namesOf(path, tree).some((name) => busy.has(name)));
    return { needs: needsOf(id), effort, tokens, files, held: shaky.has(id) || inUse || (retrying && met(id)) };
  });

  if (keepsLanes(scene)) return shareOf(scene, asking, ids, new Set(ids.filter((_, at) => tasks[at]!.held)));

  const boardLane = (lane: Lane): BoardLane => {
    const agent = graph.schedule.agents.find(({ id }) => id === lane.agent_id);
    const had = [...lane.done, ...lane.rejected, ...inHand(lane)].flatMap((id) => graph.byId.get(id) ?? []);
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
  const board: Board = {
    tasks,
    lanes: lanes.map(boardLane),
    stepCost: graph.schedule.stats.handover_cost ?? 0,
    keepPlan: graph.schedule.settings.objective === 'cost_aware',
  };
  const answer = nextStep(
    board,
    lanes.findIndex(({ id }) => id === asking.id),
  );
  if (answer.status === 'work') return { status: 'work', tasks: answer.tasks.map((task) => ids[task]!) };
  return answer;
}

/** The tasks as a lane holds them. `pending` tells which predecessors can still fail. */
export function heldTasks(
  graph: Graph,
  { state, live }: Pick<Scene, 'state' | 'live'>,
  ids: string[],
  pending: (id: string) => boolean,
): HeldTask[] {
  const given = new Set(ids);
  const nearest = new Map<string, readonly string[]>();
  graph.flow<string>((id, inherited) => {
    if (given.has(id)) nearest.set(id, inherited);
    return pending(id) ? [id] : inherited;
  });
  return ids.map((id) => {
    const { hash, file_paths, check_only, complexity, tokens } = graph.byId.get(id)!;
    // Folders that a task only makes order nothing, so the plan leaves them out. They are its evidence all the same.
    const folders = check_only ? [] : (live.get(id)?.writes ?? []).filter((path) => path.endsWith('/'));
    const files = file_paths.length > 0 ? file_paths : folders;
    return {
      id,
      hash,
      files,
      check_only,
      after: [...nearest.get(id)!],
      retry: id in state.setbacks,
      complexity,
      tokens,
    };
  });
}

/** The named paths of some tasks that do not exist. */
export const absentPaths = (tasks: HeldTask[], tree: Tree | undefined) =>
  [...new Set(tasks.flatMap(({ files }) => files))].filter((path) => tree && !path.includes('*') && !tree.kindOf(path));

/** Whether every planned task that a subagent can do is finished, or among `pending`. */
export function isAllWritten(scene: PlannedScene, pending: string[]): boolean {
  const finished = new Set([...finishedIn(scene), ...pending]);
  const planned = scene.graph.schedule.rounds.flatMap((round) => round.lanes.flatMap(({ tasks }) => tasks));
  const behindPerson = new Set<string>();
  scene.graph.flow<true>((id, ahead) => {
    if (finished.has(id) || (ahead.length === 0 && !scene.graph.byId.get(id)!.manual)) return ahead;
    behindPerson.add(id);
    return [true];
  });
  return planned.every((id) => finished.has(id) || behindPerson.has(id));
}
