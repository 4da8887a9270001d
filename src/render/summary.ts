import { describe } from '../diagnostic.ts';
import { type Schedule, WORTHWHILE } from '../plan/schedule.ts';
import type { Check } from '../settings/schema.ts';
import { count, some, someLines } from '../wording.ts';
import { shorten } from './escape.ts';
import { chainSize, duration, estimateNote, expectedOf, figures, plannedOf, times } from './figures.ts';

/** A smaller gain is within the error of the simulated runs. */
const NOTICEABLE = 1.03;

const row = (label: string, text: string) => `${label.padEnd(11)}${text}`;

/** The plan in a screenful. The checks are shown whole, since they run with the user's rights. */
export function summaryOf(schedule: Schedule, verbose: boolean, checks: Check[] = []): (string | false)[] {
  const { feature, tasks, rounds, stats, settings, scope } = schedule;
  const most = (lines: number) => (verbose ? Infinity : lines);
  const said = schedule.warnings.map((warning) => (verbose ? describe(warning) : shorten(describe(warning), 400)));
  const warnings = said.length > 0 ? [`${count(said.length, 'warning')}:`, ...someLines(said, most(8))] : [];
  const planned = plannedOf(schedule);
  const ticked = tasks.filter((task) => task.done).length;
  const outside = tasks.length - ticked - planned.length;
  const later = `${count(outside, 'task')} left for later; --only all plans the rest`;
  if (rounds.length === 0) {
    const what = outside > 0 ? `all of ${scope?.only} is ticked` : `all ${tasks.length} tasks are ticked`;
    return [`${feature}: ${what}, so there is nothing to plan.`, outside > 0 && `${later}.`, ...warnings];
  }

  const manual = planned.filter((task) => task.manual).map((task) => task.id);
  const { status, rounds: team, launches: price, time, speedup, cost } = figures(schedule);
  const first = rounds[0]!.round;
  const alone = stats.launches === 1 && !settings.portfolio;
  const agreed = settings.ordering === 'interfaces';
  const allowance = `${agreed ? `the ${duration(stats.round_overhead, schedule)} of agreeing, launching and checking, and for ` : ''}tasks that run long or short`;
  const met = planned.filter((task) => task.met_by_checks).map((task) => task.id);
  const teams = (stats.other_workers ?? []).map(
    ({ workers, expected_speedup }) => `--workers ${workers} gives about ${times(expected_speedup)}`,
  );
  return [
    `${feature}: ${status.value} (${status.note})`,
    row('Tasks', `${planned.length} to do${ticked > 0 ? `, ${ticked} ticked` : ''}`),
    scope !== undefined && row('Only', `${scope.only}${outside > 0 ? `: ${later}` : ', which is all that is left'}`),
    !!scope?.added.length && row('Added', `${some(scope.added, most(20))}, needed by what you asked for`),
    row('Rounds', `${rounds.length}${first > 1 ? `, from round ${first}` : ''}, with ${team.note}`),
    !alone && row('Speed-up', `about ${speedup.value} against one agent, allowing for ${allowance}`),
    row('Time', `${time.value} ${time.note}`),
    stats.launches > 1 && row('Launches', `${stats.launches}: ${price.note}`),
    !alone && teams.length > 0 && row('Subagents', teams.join('; ')),
    !agreed && row('Review', reviewLine(schedule)),
    ...checks.map(({ run, in: folder }, at) =>
      row(at === 0 ? 'Checks' : '', `${[run].flat().join(' ')}${folder ? ` (in ${folder})` : ''}`),
    ),
    agreed && checks.length === 0 && row('Checks', 'none is named, so nothing tries the parts together'),
    met.length > 0 && row('Met', `${some(met)}: by the checks`),
    cost !== undefined && row('Cost', `${cost.value} ${cost.note}`),
    manual.length > 0 && row('For you', `${some(manual)}: work for a person`),
    estimateNote(schedule),
    smallGain(schedule),
    '',
    ...(agreed
      ? laneLines(schedule)
      : [`Longest chain: ${chainSize(schedule)}`, `  ${some(schedule.critical_path, most(20))}`]),
    ...warnings,
  ];
}

function laneLines({ rounds, walkthrough }: Schedule): string[] {
  const lines = rounds.flatMap(({ round, lanes }, at) =>
    lanes.map(({ agent_id: id, tasks }) => {
      const also = at === rounds.length - 1 && walkthrough?.agent_id === id ? `; also ${walkthrough.file}` : '';
      return `${rounds.length > 1 ? `round ${round}, ` : ''}${id}: ${some(tasks, 10)}${also}`;
    }),
  );
  return ['Who does what:', ...someLines(lines, 12)];
}

const reviewHelps = (schedule: Schedule) => (schedule.review.likely_speedup ?? 0) > expectedOf(schedule) * NOTICEABLE;

function smallGain(schedule: Schedule): string | false {
  const { stats, agents } = schedule;
  const lead = `Parallel work gains little here${reviewHelps(schedule) ? ' without a review' : ''}`;
  if (stats.declined_speedup !== undefined)
    return `${lead} (several subagents would give about ${times(stats.declined_speedup)}), so ${stats.launches > 1 ? 'one subagent works at a time' : 'one agent does it all'}.`;
  if (expectedOf(schedule) >= WORTHWHILE) return false;
  if (agents.every((agent) => agent.speed_factor < 1) && expectedOf(schedule) < 1)
    return `${lead}, and every launch costs tokens: one agent of normal speed would be faster.`;
  if (stats.launches === 1) return schedule.settings.workers > 1 && `${lead}, so one agent does it all.`;
  return `${lead}, and every launch costs tokens: one agent working down the list is ${expectedOf(schedule) < 0.95 ? 'faster' : 'about as fast'}.`;
}

function reviewLine(schedule: Schedule): string {
  const { review, settings } = schedule;
  const prospect = reviewHelps(schedule)
    ? `a review is likely to reach about ${times(review.likely_speedup!)}`
    : 'a review is unlikely to gain much time';
  if (review.reviewed === 0)
    return `not reviewed; ${settings.ordering === 'loose' ? 'a review would make this order safe' : prospect}`;
  const without = review.unreviewed_speedup;
  const gain = without === undefined ? '' : `; ${times(without)} without it, which may miss needs`;
  return review.reviewed === review.pending
    ? `reviewed${gain}`
    : `${review.reviewed} of ${review.pending} tasks reviewed${gain}; for the rest, ${prospect}`;
}
