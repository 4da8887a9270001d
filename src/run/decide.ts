import { checksStanding, isVouchStale } from './checks.ts';
import { hasMenders, type PlannedScene } from './scene.ts';
import { awaitsDecision, type Live, type RunState } from './state.ts';
import { type Launch, type Obstacle, upcoming } from './upcoming.ts';

/** decision: a loss or an overlap holds a round. gate: an agent must vouch for the tests. checks: the script's have failed. */
export type BlockedBy = 'decision' | 'doubted' | 'lost' | 'gate' | 'checks' | 'tasks' | 'skipped';

/** What the run needs next. The terminal, `status` and the page all show this one decision. */
export type Decision =
  | { status: 'in_flight' }
  | { status: 'blocked'; reason: BlockedBy; obstacles: Obstacle[] }
  /** The checks are due or running. */
  | { status: 'checks' }
  | { status: 'round'; launch: Launch }
  /** `outside` is what is pending beyond the plan's scope. */
  | { status: 'done'; outside: string[] };

const blocked = (reason: BlockedBy, obstacles: Obstacle[] = []): Decision => ({ status: 'blocked', reason, obstacles });

/** `forced` are tasks to launch although they are held back. */
export function decide(scene: PlannedScene, forced?: ReadonlySet<string>): Decision {
  const { state, live } = scene;
  if (state.round) return awaitsDecision(state) ? blocked('decision') : { status: 'in_flight' };
  if (doubts(state, live).length > 0) return blocked('doubted');
  if (state.losses.length > 0) return blocked('lost');

  const { launch, obstacles } = upcoming(scene, forced);
  const open = obstacles.filter(({ id }) => !state.skipped[id]?.unblock);
  // Tests of work that lacks a part would only fail for that reason.
  if (!launch && open.some(({ why }) => why !== 'manual')) return blocked('tasks', obstacles);
  const held = heldByTests(scene, launch, obstacles.length > 0);
  if (held) return held;
  if (launch) return { status: 'round', launch };
  if (obstacles.length > 0) return blocked(open.length > 0 ? 'tasks' : 'skipped', obstacles);
  return { status: 'done', outside: [...live.keys()].filter((id) => !live.get(id)!.done) };
}

/** Between rounds the gate holds the next one. After the last, only a result about the tree as it is now will do. */
function heldByTests(scene: PlannedScene, launch: Launch | undefined, hasObstacles: boolean): Decision | undefined {
  const { state, rules, graph } = scene;
  const { gate } = state;
  if (!gate && (launch || hasObstacles)) return undefined;
  // Tests would fail for the missing part before a retry, or before the tasks that did not fit a capped first round.
  const isRetry = launch?.lanes.some(({ tasks }) => tasks.some((id) => state.setbacks[id]));
  const isRest = hasMenders(scene) && !graph.schedule.settings.checkpoints;
  if (launch && (gate!.status === 'passed' || (gate!.status === 'due' && (isRetry || isRest)))) return undefined;
  if (gate?.status === 'failed' && gate.vouched !== undefined) return blocked('gate');

  const checks = checksStanding(scene);
  if (checks !== 'running' && state.mends.length > 0) return { status: 'round', launch: menders(scene) };
  if (checks === 'due' || checks === 'running') return { status: 'checks' };
  if (checks === 'failed') return blocked('checks');
  if (!gate || (checks === 'passed' && !rules.byHand)) return undefined;
  const isAsked = gate.status === 'due' && (state.gated || rules.byHand);
  return gate.status === 'failed' || isAsked || isVouchStale(scene) ? blocked('gate') : undefined;
}

/** New lanes in place of those that had something to mend and are gone. They get no task: written work is not done twice. */
function menders({ state, graph }: PlannedScene): Launch {
  const owners = new Set(state.mends.map(({ owner }) => owner ?? graph.schedule.agents[0]!.id));
  return { round: state.last_round, lanes: [...owners].map((agent_id) => ({ agent_id, tasks: [] })) };
}

/** The doubted boxes that are still ticked. The loop never unticks one; it stops and asks. */
export const doubts = (state: RunState, live: Live) =>
  Object.entries(state.doubted).flatMap(([id, reason]) => (live.get(id)?.done ? [{ id, reason }] : []));

/** Between rounds a person may have mended a failed task and ticked it. That holds nothing up, but is worth saying. */
export const tickedDespiteFailure = (state: RunState, live: Live) =>
  Object.entries(state.setbacks)
    .filter(([id, { failures }]) => live.get(id)?.done && failures > 0 && !state.doubted[id])
    .map(([id, { reason }]) => ({ id, reason: `is ticked, although its last attempt failed: ${reason}` }));
