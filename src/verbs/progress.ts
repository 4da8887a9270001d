import { groupBy } from '../collections.ts';
import type { Planned } from '../host/plan-files.ts';
import { agentCommand } from '../host/project.ts';
import type { TaskStanding } from '../plan/run-view.ts';
import type { Task } from '../read/task-list.ts';
import { shorten } from '../render/escape.ts';
import { isPlanned } from '../run/scene.ts';
import { staleTasks, standingsOf } from '../run/standing.ts';
import { some, someLines } from '../wording.ts';
import { noticeLines } from '../words/notices.ts';
import { viewOf } from '../words/view.ts';
import { Session, withSession } from './session.ts';
import type { Call } from './verb.ts';

/** Progress by story, or by phase for the tasks of no story. */
function partsOf(tasks: Task[]) {
  return [...groupBy(tasks, ({ story, phase }) => story ?? phase.title).values()].map((own) => {
    const { story, phase } = own[0]!;
    const name = story && !phase.stories.includes(story as never) ? story : phase.title || 'Tasks';
    return { name, story, done: own.filter(({ done }) => done).length, total: own.length };
  });
}

/** The part of `status` that is about the feature. Once work has been accepted, it looks whether that is still there. */
export async function progressOf(call: Call, planned: Planned) {
  // A feature that has neither a plan nor a run gets no run folder from a mere look.
  if (!planned.schedule) return progressIn(new Session(call, planned));
  return withSession(call, planned, (session) => {
    session.perform('status', {});
    return progressIn(session);
  });
}

function progressIn(session: Session) {
  const { call, feature, state, list, live, graph, outdated } = session;
  const schedule = graph?.schedule;
  const view = isPlanned(session) ? viewOf(call, session, outdated) : undefined;
  const standings = standingsOf(state, live);
  const having = (wanted: TaskStanding['state']) =>
    Object.keys(standings).filter((id) => standings[id]!.state === wanted);
  const [in_flight, failed, skipped] = [having('in_flight'), having('failed'), having('skipped')];
  const [written, checking, mending] = [having('written'), having('checking'), having('mending')];
  const done = list.tasks.filter((task) => task.done).map(({ id }) => id);
  const decision = outdated ? undefined : view?.decision;
  const upcoming = decision?.status === 'round' ? decision.launch.lanes.flatMap(({ tasks }) => tasks) : [];
  const forYou = (schedule?.tasks ?? [])
    .filter(({ id, manual }) => manual && standings[id]?.state === 'pending')
    .map(({ id }) => id);
  const stories = partsOf(list.tasks);
  const width = Math.min(60, Math.max(...stories.map(({ name }) => name.length)));
  const storyRow = ({ name, done, total }: (typeof stories)[number]) =>
    `${shorten(name, width).padEnd(width)}  ${done === total ? 'done' : `${done} of ${total}`}`;
  const command = agentCommand(feature.root, `speckit.schedule.${schedule && !outdated ? 'implement' : 'run'}`);
  const row = (label: string, text: string) => text !== '' && `  ${label}: ${text}`;
  return {
    lines: [
      `${feature.name}: ${done.length} of ${list.tasks.length} tasks done`,
      ...someLines(stories.map(storyRow), 20),
      view?.headline ?? 'There is no plan yet.',
      ...noticeLines(view?.notices ?? []),
      row('Being written', some(in_flight, 20)),
      row('Written', some(written, 20)),
      row('Being checked', some(checking, 20)),
      row('Being mended', some(mending, 20)),
      row('In that round', some(upcoming.toSorted(), 20)),
      row('Skipped', some(skipped)),
      row('For you, not a subagent', some(forYou)),
      done.length < list.tasks.length && `Next: ${command}${decision?.status === 'done' ? ' all' : ''}`,
    ],
    json: {
      feature: feature.name,
      plan: schedule ? (outdated ? 'outdated' : 'current') : 'missing',
      total: list.tasks.length,
      ...{ done, in_flight, written, checking, mending, failed, skipped, stories },
      stale: staleTasks(graph, state, live),
      blocked: decision?.status === 'blocked' ? decision.obstacles : [],
      next: upcoming,
      state: view?.state ?? null,
      notices: view?.notices ?? [],
      receipts: state.receipts,
    },
  };
}
