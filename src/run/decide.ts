import { checksStanding, isVouchStale } from './checks.ts';
import { hasMenders, type PlannedScene } from './scene.ts';
import type { Live, Loss, Overlap, RunState } from './state.ts';
import { type Launch, type Obstacle, upcoming } from './upcoming.ts';

/** Something that a person must decide, or that the orchestrator must do, before the run goes on. */
export type Question =
  | { kind: 'overlap'; overlap: Overlap }
  | { kind: 'lost'; losses: Loss[] }
  | { kind: 'doubted'; id: string; reason: string }
  | { kind: 'gate'; gate: NonNullable<RunState['gate']> }
  | { kind: 'checks' }
  | { kind: 'obstacle'; obstacle: Obstacle };

export type BlockedBy = 'decision' | 'doubted' | 'lost' | 'gate' | 'tasks' | 'skipped';

/** What the run needs next. The terminal, `status` and the page all show this one decision. */
export type Decision =
  | { status: 'in_flight' }
  | { status: 'blocked'; reason: BlockedBy; questions: Question[] }
  /** The checks are due or running. */
  | { status: 'checks' }
  | { status: 'round'; launch: Launch }
  /** `outside` is what is pending beyond the plan's scope. */
  | { status: 'done'; outside: string[] };

const blocked = (reason: BlockedBy, questions: Question[]): Decision => ({ status: 'blocked', reason, questions });

/** `forced` are tasks to launch although they are held back. */
export function decide(scene: PlannedScene, forced?: ReadonlySet<string>): Decision {
  const { state, live } = scene;
  if (state.round) {
    const questions = roundQuestions(state);
    return questions.length > 0 ? blocked('decision', questions) : { status: 'in_flight' };
  }
  const doubted = doubtQuestions(state, live);
  if (doubted.length > 0) return blocked('doubted', doubted);
  if (state.losses.length > 0) return blocked('lost', lossQuestions(state));

  const { launch, obstacles } = upcoming(scene, forced);
  const asks = obstacles.map((obstacle): Question => ({ kind: 'obstacle', obstacle }));
  const open = obstacles.filter(({ id }) => !state.skipped[id]?.unblock);
  // Tests of work that lacks a part would only fail for that reason.
  if (!launch && open.some(({ why }) => why !== 'manual')) return blocked('tasks', asks);
  const held = heldByTests(scene, launch, obstacles.length > 0);
  if (held) return held;
  if (launch) return { status: 'round', launch };
  if (obstacles.length > 0) return blocked(open.length > 0 ? 'tasks' : 'skipped', asks);
  return { status: 'done', outside: [...live.keys()].filter((id) => !live.get(id)!.done) };
}

/** Between rounds the gate holds the next one. After the last, only a result about the tree as it is now will do. */
function heldByTests(scene: PlannedScene, launch: Launch | undefined, hasObstacles: boolean): Decision | undefined {
  const { state, rules, graph } = scene;
  const { gate } = state;
  if (!gate && (launch || hasObstacles)) return undefined;
  // A retry belongs to the round before it, and so does what a cap left of a plan whose parts import each other.
  const isRetry = launch?.lanes.some(({ tasks }) => tasks.some((id) => state.setbacks[id]));
  const isRest = hasMenders(scene) && !graph.schedule.settings.checkpoints;
  if (launch && (gate!.status === 'passed' || (gate!.status === 'due' && (isRetry || isRest)))) return undefined;
  if (gate?.status === 'failed' && gate.vouched !== undefined) return blocked('gate', [{ kind: 'gate', gate }]);

  const checks = checksStanding(scene);
  if (checks !== 'running' && state.mends.length > 0) return { status: 'round', launch: menders(scene) };
  if (checks === 'due' || checks === 'running') return { status: 'checks' };
  if (checks === 'failed') return blocked('gate', [{ kind: 'checks' }]);
  if (!gate || (checks === 'passed' && !rules.byHand)) return undefined;
  if (gate.status === 'failed' || (gate.status === 'due' && (state.gated || rules.byHand)))
    return blocked('gate', [{ kind: 'gate', gate }]);
  return isVouchStale(scene) ? blocked('gate', [{ kind: 'gate', gate: { ...gate, status: 'due' } }]) : undefined;
}

/** New lanes in place of those that had something to mend and are gone. They get no task: written work is not done twice. */
function menders({ state, graph }: PlannedScene): Launch {
  const owners = new Set(state.mends.map(({ owner }) => owner ?? graph.schedule.agents[0]!.id));
  return { round: state.last_round, lanes: [...owners].map((agent_id) => ({ agent_id, tasks: [] })) };
}

export const obstaclesIn = (questions: Question[]) =>
  questions.flatMap((question) => (question.kind === 'obstacle' ? [question.obstacle] : []));

const lossQuestions = ({ losses }: RunState): Question[] => (losses.length > 0 ? [{ kind: 'lost', losses }] : []);

export const roundQuestions = (state: RunState): Question[] => [
  ...lossQuestions(state),
  ...(state.round?.overlaps ?? []).map((overlap): Question => ({ kind: 'overlap', overlap })),
];

/** The doubted boxes that are still ticked. The loop never unticks one; it stops and asks. */
export const doubtQuestions = (state: RunState, live: Live): Question[] =>
  Object.entries(state.doubted).flatMap(([id, reason]) =>
    live.get(id)?.done ? [{ kind: 'doubted', id, reason }] : [],
  );

/** Between rounds a person may have mended a failed task and ticked it. That holds nothing up, but is worth saying. */
export const tickedDespiteFailure = (state: RunState, live: Live) =>
  Object.entries(state.setbacks).flatMap(([id, { failures, reason }]) =>
    live.get(id)?.done && failures > 0 && !state.doubted[id]
      ? [{ kind: 'doubted' as const, id, reason: `is ticked, although its last attempt failed: ${reason}` }]
      : [],
  );
