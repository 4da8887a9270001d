import { driftOf } from '../host/drift.ts';
import type { Planned } from '../host/plan-files.ts';
import { agentCommand } from '../host/project.ts';
import { loadState } from '../host/run-store.ts';
import type { TaskStanding } from '../plan/run-view.ts';
import type { Task } from '../read/task-list.ts';
import { shorten } from '../render/escape.ts';
import { staleTasks, standingsOf } from '../run/standing.ts';
import { some, someLines } from '../wording.ts';
import { noticeLines } from './notices.ts';
import { viewOf } from './run-view.ts';
import { Session, withSession } from './session.ts';
import type { Call } from './verb.ts';

/** Progress by story, or by phase for the tasks of no story. */
function partsOf(tasks: Task[]) {
  const parts = new Map<string, { name: string; story: string | null; done: number; total: number }>();
  for (const { story, phase, done } of tasks) {
    const key = story ?? phase.title;
    const name = story && !phase.stories.includes(story as never) ? story : phase.title || 'Tasks';
    const part = parts.get(key) ?? { name, story, done: 0, total: 0 };
    parts.set(key, { ...part, done: part.done + Number(done), total: part.total + 1 });
  }
  return [...parts.values()];
}

/** The part of `status` that is about the feature. Once work has been accepted, it looks whether that is still there. */
export function progressOf(call: Call, planned: Planned) {
  // A feature that has neither a plan nor a run gets no run folder from a mere look.
  if (!planned.schedule) return progressIn(call, new Session(planned, loadState(planned.feature)));
  return withSession(call, planned, (session) => {
    // While lanes work, a file may be away for a moment.
    if (!session.state.round && Object.values(session.state.receipts).some(({ watched }) => watched)) session.look();
    return progressIn(call, session);
  });
}

function progressIn(call: Call, { planned, feature, state, list, live, graph }: Session) {
  const { schedule } = planned;
  const view = schedule && viewOf(call, planned, state, list);
  const standings = standingsOf(state, live);
  const having = (wanted: TaskStanding['state']) =>
    Object.keys(standings).filter((id) => standings[id]!.state === wanted);
  const [in_flight, failed, skipped] = [having('in_flight'), having('failed'), having('skipped')];
  const done = list.tasks.filter((task) => task.done).map(({ id }) => id);
  const outdated = schedule && driftOf(feature, schedule, list);
  const decision = outdated ? undefined : view?.decision;
  const upcoming = decision?.status === 'round' ? decision.launch.lanes.flatMap(({ tasks }) => tasks) : [];
  const questions = decision?.status === 'blocked' ? decision.questions : [];
  const forYou = (schedule?.tasks ?? [])
    .filter(({ id, manual }) => manual && standings[id]?.state === 'pending')
    .map(({ id }) => id);
  const stories = partsOf(list.tasks);
  const width = Math.min(60, Math.max(...stories.map(({ name }) => name.length)));
  const command = agentCommand(
    feature.root,
    schedule && !outdated ? 'speckit.schedule.implement' : 'speckit.schedule.run',
  );
  const row = (label: string, text: string) => text !== '' && `  ${label}: ${text}`;
  return {
    lines: [
      `${feature.name}: ${done.length} of ${list.tasks.length} tasks done`,
      ...someLines(
        stories.map(
          ({ name, done: ticked, total }) =>
            `${shorten(name, width).padEnd(width)}  ${ticked === total ? 'done' : `${ticked} of ${total}`}`,
        ),
        20,
      ),
      view?.headline ?? 'There is no plan yet.',
      ...noticeLines(view?.notices ?? []),
      row('With subagents now', some(in_flight, 20)),
      row('In that round', some(upcoming.toSorted(), 20)),
      ...failed.slice(0, 8).map((id) => row(`${id} failed`, shorten(standings[id]!.note ?? '', 160))),
      row('Skipped', some(skipped)),
      row('For you, not a subagent', some(forYou)),
      done.length < list.tasks.length && `Next: ${command}${decision?.status === 'done' ? ' all' : ''}`,
    ],
    json: {
      feature: feature.name,
      plan: schedule ? (outdated ? 'outdated' : 'current') : 'missing',
      total: list.tasks.length,
      ...{ done, in_flight, failed, skipped, stories },
      stale: staleTasks(graph, state, live),
      blocked: questions.flatMap((question) => (question.kind === 'obstacle' ? [question.obstacle] : [])),
      next: upcoming,
      state: view?.state ?? null,
      notices: view?.notices ?? [],
      gate: state.gate,
      receipts: state.receipts,
    },
  };
}
