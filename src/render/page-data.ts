import { cached } from '../collections.ts';
import { type Live, type Range, STATES, type TaskDetail } from '../page/data.ts';
import type { RunView, TaskStanding } from '../plan/run-view.ts';
import type { Schedule } from '../plan/schedule.ts';
import { laterTasks, type Slot } from '../plan/timeline.ts';
import { plainLines } from './escape.ts';
import { duration } from './figures.ts';

const WORTH_COUNTING = [
  'in_flight',
  'written',
  'checking',
  'mending',
  'failed',
  'doubted',
  'stale',
  'skipped',
] as const;

export function liveData(schedule: Schedule, view: RunView, plan: string): Live {
  const standings = new Map(Object.entries(view.tasks));
  const tasks = schedule.tasks.map(
    ({ id, done }): TaskStanding => standings.get(id) ?? { state: done ? 'done' : 'pending' },
  );
  const tally = (wanted: TaskStanding['state']) => tasks.filter(({ state }) => state === wanted).length;
  const later = laterTasks(schedule).filter(({ id }) => (standings.get(id)?.state ?? 'pending') === 'pending').length;
  const [done, total] = [tally('done') + tally('marked'), tasks.length - later];
  const summary = [
    `${done} of ${total} ticked${tally('marked') > 0 ? ` (${tally('marked')} by hand)` : ''}`,
    ...WORTH_COUNTING.filter(tally).map((state) => `${tally(state)} ${STATES[state].word}`),
    ...(later > 0 ? [`${later} more for later`] : []),
  ].join(', ');
  const notices = view.notices.map((notice) => ({ ...notice, output: notice.output && plainLines(notice.output) }));
  return { plan, state: view.state, headline: view.headline, notices, summary, done, total, tasks };
}

export function taskDetails(schedule: Schedule, timeline: Slot[]): TaskDetail[] {
  const position = new Map(schedule.tasks.map(({ id }, index) => [id, index]));
  const slots = new Map(timeline.map((slot) => [slot.task, slot]));
  // Thousands of tasks may share one list.
  const ranges = cached((ids: string[]) => rangesOf(ids, position));
  const critical = new Set(schedule.critical_path);
  return schedule.tasks.map((task) => {
    const slot = slots.get(task);
    const notes = [
      critical.has(task.id) && 'on the critical path',
      task.manual && 'work for a person',
      task.met_by_checks && 'ticked when the checks pass',
      task.whole_tree && !task.met_by_checks && 'works on the whole project, so runs alone',
      task.fails_until.length > 0 && 'a test written before its code',
    ];
    const unplanned = task.done ? '' : 'not in this plan';
    const facts: TaskDetail['facts'] = [
      ['Planned', slot ? `round ${slot.round}, ${slot.agent}` : unplanned],
      ['Estimate', duration(task.effort, schedule)],
      ['Phase', task.phase],
      ['Skill', task.skill ?? ''],
      ['Source', `${schedule.source.tasks_md}:${task.line}`],
      ['Notes', notes.filter(Boolean).join('; ')],
    ];
    return {
      id: task.id,
      description: task.description,
      details: task.details,
      agent: slot?.agent,
      facts: facts.filter(([, value]) => value !== ''),
      files: task.file_paths,
      reasons: (task.reasons ?? task.waits_for).map(({ reason, detail, file, line, tasks }) => ({
        reason,
        detail,
        place: `${file}:${line}`,
        tasks: ranges(tasks),
      })),
      after: task.waits_for.flatMap(({ tasks }) => ranges(tasks)),
      handovers: ranges(slot?.handovers.map((other) => other.task.id) ?? []),
    };
  });
}

function rangesOf(ids: string[], position: Map<string, number>): Range[] {
  const ranges: Range[] = [];
  for (const id of ids) {
    const index = position.get(id);
    if (index === undefined) continue;
    const last = ranges.at(-1);
    if (last?.[1] === index - 1) last[1] = index;
    else ranges.push([index, index]);
  }
  return ranges;
}
