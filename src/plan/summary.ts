import { describe } from '../diagnostic.ts';
import { shorten } from '../render/escape.ts';
import { agentRows, duration, estimateNote, figures } from '../render/figures.ts';
import { count, percent, some, someLines } from '../wording.ts';
import type { Schedule } from './schedule.ts';

/** Below this speed-up, the launches are hardly worth their tokens. */
export const WORTHWHILE = 1.15;
const NOTICEABLE = 0.03;

/** The plan in a screenful. */
export function summaryOf(schedule: Schedule, verbose: boolean): (string | false)[] {
  const { feature, tasks, rounds, stats, settings } = schedule;
  const warnings = schedule.warnings.length > 0 && [
    `${count(schedule.warnings.length, 'warning')}:`,
    ...someLines(
      schedule.warnings.map((warning) => (verbose ? describe(warning) : shorten(describe(warning), 400))),
      verbose ? Infinity : 8,
    ),
  ];
  if (rounds.length === 0)
    return [`${feature}: all ${tasks.length} tasks are ticked, so there is nothing to plan.`, ...(warnings || [])];

  const byId = new Map(tasks.map((task) => [task.id, task]));
  const pending = tasks.filter((task) => !task.done);
  const manual = pending.filter((task) => task.manual).map((task) => task.id);
  const time = (units: number) => duration(units, schedule);
  const headline = figures(schedule);
  const cost = headline.find(({ label }) => label === 'Estimated cost');
  const row = (label: string, text: string) => `${label.padEnd(10)}${text}`;
  return [
    `${feature}: ${schedule.status} (${headline[0]!.note})`,
    row(
      'Tasks',
      `${pending.length} to do${pending.length < tasks.length ? `, ${tasks.length - pending.length} ticked` : ''}`,
    ),
    row(
      'Rounds',
      `${count(rounds.length, 'round')} × ${count(settings.workers, settings.portfolio ? 'agent' : 'worker')}, ${count(stats.launches, 'launch', 'launches')}`,
    ),
    row(
      'Speed-up',
      `${stats.speedup.toFixed(2)}× against one agent: ${time(stats.barrier_makespan)} instead of ${time(stats.sequential_duration)}`,
    ),
    row('Review', reviewLine(schedule)),
    !settings.portfolio && row('Workers', workersLine(schedule)),
    cost !== undefined && row('Cost', `${cost.value} ${cost.note}`),
    ...agentRows(schedule).map(({ id, model, launches, load, cost: own }) =>
      row(
        'Agent',
        `${id}${model && ` (${model})`}: ${load} in ${count(launches, 'launch', 'launches')}${own && `, cost ${own}`}`,
      ),
    ),
    manual.length > 0 && row('For you', `${some(manual)}: work for a person`),
    estimateNote(schedule),
    stats.speedup < WORTHWHILE &&
      `Parallel work gains little here${reviewHelps(schedule) ? ' without a review' : ''}, and every launch costs tokens: ${stats.speedup < 1 ? 'one agent of normal speed would be faster' : 'one agent working down the list is about as fast'}.`,
    '',
    `Critical path: ${count(schedule.critical_path.length, 'task')}, ${percent(stats.critical_path_effort / stats.total_effort)} of the effort`,
    ...someLines(
      schedule.critical_path.map((id) => `${id} ${shorten(byId.get(id)!.description, 90)}`),
      verbose ? Infinity : 10,
    ),
    ...(warnings || []),
  ];
}

const reviewHelps = ({ review, stats }: Schedule) =>
  (review.likely_makespan ?? Infinity) < stats.barrier_makespan * (1 - NOTICEABLE);

function reviewLine(schedule: Schedule): string {
  const { review, stats, settings } = schedule;
  const speedup = (time: number) => `${(stats.sequential_duration / time).toFixed(2)}×`;
  const prospect = reviewHelps(schedule)
    ? `a review is likely to reach about ${speedup(review.likely_makespan!)}`
    : 'a review is unlikely to gain much time';
  if (review.reviewed === 0)
    return `not reviewed; ${settings.ordering === 'loose' ? 'a review would make this order safe' : prospect}`;
  const safer =
    review.unreviewed_makespan! < stats.barrier_makespan
      ? ', which would miss needs or files that the review found'
      : '';
  const gain = `${speedup(review.unreviewed_makespan!)} without it${safer}`;
  return review.reviewed === review.pending
    ? `reviewed; ${gain}`
    : `${review.reviewed} of ${review.pending} tasks reviewed; ${gain}; for the rest, ${prospect}`;
}

function workersLine({ stats, rounds, settings }: Schedule): string {
  const gain = 1 - (stats.one_more_worker_makespan ?? stats.barrier_makespan) / stats.barrier_makespan;
  const widest = rounds.reduce((most, round) => Math.max(most, round.lanes.length), 0);
  if (gain >= NOTICEABLE)
    return `one more would save about ${percent(gain)} of the time (--workers ${settings.workers + 1})`;
  const unused = widest < settings.workers ? `, and no round has use for more than ${widest}` : '';
  return `one more would save ${gain > 0 ? `under ${percent(NOTICEABLE)}` : 'nothing'}${unused}`;
}
