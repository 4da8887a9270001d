import type { Graph } from './graph.ts';
import type { Live, Loss, Overlap, RunState } from './state.ts';
import { type Launch, type Obstacle, upcoming } from './upcoming.ts';

/** Something that a person must decide, or that the orchestrator must do, before the run goes on. */
export type Question =
  | { kind: 'overlap'; overlap: Overlap }
  | { kind: 'lost'; losses: Loss[] }
  | { kind: 'doubted'; id: string; reason: string }
  | { kind: 'gate'; gate: NonNullable<RunState['gate']> }
  | { kind: 'obstacle'; obstacle: Obstacle };

export type BlockedBy = 'decision' | 'doubted' | 'lost' | 'gate' | 'tasks' | 'skipped';

/** What the run needs next. The terminal, `status` and the page all show this one decision. */
export type Decision =
  | { status: 'in_flight' }
  | { status: 'blocked'; reason: BlockedBy; questions: Question[] }
  | { status: 'round'; launch: Launch }
  /** `outside` is what is pending beyond the plan's scope. */
  | { status: 'done'; outside: string[] };

export interface Wishes {
  /** Tasks to launch although they are held back. */
  forced?: ReadonlySet<string>;
  /** There is a `test_command`, so the tests run after each round. */
  tested?: boolean;
}

export function decide(graph: Graph, state: RunState, live: Live, { forced, tested }: Wishes = {}): Decision {
  const blocked = (reason: BlockedBy, questions: Question[]): Decision => ({ status: 'blocked', reason, questions });
  if (state.round) {
    const questions = roundQuestions(state);
    return questions.length > 0 ? blocked('decision', questions) : { status: 'in_flight' };
  }
  const doubted = doubtQuestions(state, live);
  if (doubted.length > 0) return blocked('doubted', doubted);
  if (state.losses.length > 0) return blocked('lost', lossQuestions(state));

  const { launch, obstacles } = upcoming(graph, state, live, forced);
  // A retry belongs to the round before it, whose tests run once it is whole.
  const retry = launch?.lanes.some(({ tasks }) => tasks.some((id) => state.setbacks[id]));
  const { gate } = state;
  if (gate?.status === 'failed' || (gate?.status === 'due' && !retry && (state.gated || tested)))
    return blocked('gate', [{ kind: 'gate', gate }]);
  if (launch) return { status: 'round', launch };
  if (obstacles.length === 0) return { status: 'done', outside: [...live.keys()].filter((id) => !live.get(id)!.done) };
  const open = obstacles.some(({ id }) => !state.skipped[id]?.unblock);
  return blocked(
    open ? 'tasks' : 'skipped',
    obstacles.map((obstacle) => ({ kind: 'obstacle', obstacle })),
  );
}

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
export const tickedDespiteFailure = (state: RunState, live: Live): Question[] =>
  Object.entries(state.setbacks).flatMap(([id, { failures, reason }]) =>
    live.get(id)?.done && failures > 0 && !state.doubted[id]
      ? [{ kind: 'doubted', id, reason: `is ticked, although its last attempt failed: ${reason}` }]
      : [],
  );
