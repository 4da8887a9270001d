import { driftOf } from '../host/drift.ts';
import { shown } from '../host/files.ts';
import type { Planned } from '../host/plan-files.ts';
import { loadSettings } from '../host/settings-files.ts';
import type { Notice, RunView } from '../plan/run-view.ts';
import type { TaskList } from '../read/task-list.ts';
import { type BlockedBy, type Decision, decide, doubtQuestions, tickedDespiteFailure } from '../run/decide.ts';
import { Graph } from '../run/graph.ts';
import { staleTasks, standingsOf } from '../run/standing.ts';
import { inHand, outstanding, type RunState } from '../run/state.ts';
import { count, some } from '../wording.ts';
import { noticesOf, staleNotices } from './notices.ts';
import type { Call } from './verb.ts';

export const HEADLINES: Record<BlockedBy, string> = {
  decision: 'A decision is needed before this round can end.',
  doubted: 'A box is ticked for work that may not be done.',
  lost: 'Accepted work has been lost.',
  gate: 'The tests hold the run.',
  tasks: 'No task can be given to a subagent.',
  skipped: 'Only skipped tasks are left.',
};

function summary(decision: Decision, state: RunState, total: number): Pick<RunView, 'state' | 'headline'> {
  if (decision.status === 'in_flight')
    return { state: 'running', headline: `Round ${state.round!.number} is running.` };
  if (decision.status === 'round')
    return { state: 'ready', headline: `Round ${decision.launch.round} is ready to start.` };
  if (decision.status === 'blocked') {
    const asks = ['decision', 'doubted', 'lost'].includes(decision.reason);
    return { state: asks ? 'decision' : 'blocked', headline: HEADLINES[decision.reason] };
  }
  const { outside } = decision;
  const left = `The planned part is done. Left outside it: ${some(outside)}.`;
  return { state: 'done', headline: outside.length > 0 ? left : `All ${count(total, 'task')} ticked.` };
}

/** Where a planned run stands, for `status` and the page. */
export function viewOf(
  call: Call,
  { feature, schedule }: Planned,
  state: RunState,
  list: TaskList,
): RunView & { decision: Decision } {
  const graph = new Graph(schedule!);
  const live = new Map(list.tasks.map((task) => [task.id, task]));
  const decision = decide(graph, state, live, {
    tested: Boolean(loadSettings(feature.root, schedule!.settings.flags).settings.test_command?.length),
  });
  const tasks = standingsOf(state, live);
  const questions = decision.status === 'blocked' ? decision.questions : [];
  const outdated = driftOf(feature, schedule!, list);
  const replan: Notice[] = outdated
    ? [{ text: outdated, tasks: [], choices: [{ label: 'plan what is left', command: call.command('replan') }] }]
    : [];
  const notices = [
    ...replan,
    ...noticesOf(call, state.round ? [...questions, ...doubtQuestions(state, live)] : questions, state, live),
    ...noticesOf(call, tickedDespiteFailure(state, live), state, live),
    ...staleNotices(call, staleTasks(graph, state, live)),
  ];
  const held = outdated && !state.round && { state: 'blocked' as const, headline: 'The plan is out of date.' };
  return { ...(held || summary(decision, state, list.tasks.length)), notices, tasks, decision };
}

/** The page is read later and elsewhere, so its commands name the plan, and are for the project root. */
export function pageViewOf(call: Call, planned: Planned, state: RunState, list: TaskList): RunView {
  const { root } = planned.feature;
  const command = (verb: string, ...args: string[]) =>
    call.commandFrom(root, verb, shown(planned.planPath, root), ...args);
  const { decision: _, ...view } = viewOf({ ...call, command }, planned, state, list);
  return view;
}

/** What a new plan must know of the run so far. */
export function runContext(state: RunState, rescoped: boolean) {
  // A new scope applies at once to the tasks that no lane has in hand.
  const lanes = [...outstanding(state)].map(([lane, tasks]) => ({
    agent_id: lane.agent_id,
    tasks: rescoped ? inHand(lane) : tasks,
  }));
  const inFlight = lanes.filter(({ tasks }) => tasks.length > 0);
  return {
    firstRound: state.last_round + Number(inFlight.length === 0),
    inFlight,
    handingOver: state.round?.handovers ?? false,
  };
}
