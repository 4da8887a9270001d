import type { Schedule } from '../plan/schedule.ts';
import { rounded } from '../solve/numbers.ts';
import { count, percent } from '../wording.ts';

/** A span of time units in words: minutes once calibrated. */
export function duration(units: number, { stats }: Schedule): string {
  if (stats.seconds_per_unit === null) return count(rounded(units, 1), 'unit');
  const minutes = (units * stats.seconds_per_unit) / 60;
  if (minutes < 1) return `${Math.ceil(minutes * 60)} s`;
  return `${rounded(minutes, minutes < 10 ? 1 : 0)} min`;
}

/** Prices carry no currency, and a cheap model's must not round to nothing. */
export function cost(amount: number): string {
  return amount > 0 && amount < 0.01 ? String(Number(amount.toPrecision(2))) : amount.toFixed(2);
}

export function estimateNote({ stats, format }: Schedule): string {
  if (format === 3) return 'Times and speed-ups are estimates from the lines to be written, not clock time.';
  return stats.seconds_per_unit === null
    ? 'Times and speed-ups are estimates from units of effort, not clock time. An ordinary task is 35 units by default.'
    : `Times and speed-ups are estimates, not clock time. Minutes assume ${Number(stats.seconds_per_unit.toPrecision(3))} s per unit of effort.`;
}

function statusNote(schedule: Schedule): string {
  const { gap, lower_bound, objective_value, declined_speedup } = schedule.stats;
  // Rounded up, so that an unproven plan never shows a gap of zero.
  const gapWords = `gap ${Math.ceil(rounded(gap * 1000, 6)) / 10}%`;
  if (schedule.format === 3)
    return gap === 0
      ? 'no other sharing of these groups of tasks is better'
      : `${gapWords} on the largest share of the work`;
  const onTime = objective_value === undefined;
  const paused =
    schedule.settings.checkpoints || (schedule.format === 2 && plannedOf(schedule).some((task) => task.manual));
  // With hand-overs the proof covers plans in stages. Where a team was declined, it covers plans for one agent.
  const kind = declined_speedup !== undefined ? ' for one agent' : schedule.format === 2 ? ' in stages' : '';
  const rivals = `no plan${kind} with these dependencies${paused ? ' and pauses' : ''}`;
  if (schedule.status === 'OPTIMAL') return onTime ? `${rivals} is faster` : 'no plan scores better on the objective';
  return `${gapWords}${onTime ? `: ${rivals} beats ${duration(lower_bound, schedule)}` : ' on the objective'}`;
}

export const times = (speedup: number) => `${speedup.toFixed(2)}×`;

/** The speed-up that people are shown. Plans of earlier releases have only the one for exact estimates. */
export const expectedOf = ({ stats }: Schedule) => stats.expected_speedup ?? stats.speedup;

/** The tasks that the rounds hold. */
export function plannedOf({ tasks, scope }: Schedule): Schedule['tasks'] {
  const inScope = new Set(scope?.tasks);
  return tasks.filter((task) => (scope ? inScope.has(task.id) : !task.done));
}

function subagentsNote({ rounds, format }: Schedule): string {
  const widths = rounds.map((round) => round.lanes.length);
  const most = Math.max(...widths);
  const handsOver = rounds.some(({ lanes }) =>
    lanes.some(({ steps }) => steps?.some((step) => step.waits_for.length > 0)),
  );
  const how = format === 3 && most > 1 ? ' that write at once' : handsOver ? ' that hand work to each other' : '';
  return `${widths.some((width) => width < most) ? 'up to ' : ''}${count(most, 'subagent')}${how}`;
}

/** The headline figures of a plan that has rounds, for the summary, schedule.md and schedule.html. */
export function figures(schedule: Schedule) {
  const { format, stats, rounds, tasks, review, settings, scope } = schedule;
  const figure = (label: string, value: string | number, note: string) => ({ label, value: String(value), note });
  const ticked = tasks.filter((task) => task.done).length;
  const notes = [
    scope && `only ${scope.only}`,
    ticked > 0 && `${ticked} more already ticked`,
    `${settings.ordering} ordering${review.reviewed > 0 ? `, ${review.reviewed} reviewed` : ''}`,
  ];
  // Only a team with interfaces has been timed against its plan, and its slowest lane is always late.
  const isTimed = format === 3 && stats.launches > 1;
  const launchCost = isTimed
    ? 'a team makes several times the tool calls of one agent'
    : 'each spends tokens on reading the documents and some code';
  const time = duration(isTimed ? stats.sequential_duration / expectedOf(schedule) : stats.barrier_makespan, schedule);
  const alone = stats.launches === 1 ? '' : `; one agent takes ${duration(stats.sequential_duration, schedule)}`;
  const price = stats.estimated_cost;
  return {
    status: figure('Status', schedule.status, statusNote(schedule)),
    tasks: figure('Tasks planned', plannedOf(schedule).length, notes.filter(Boolean).join('; ')),
    rounds: figure('Rounds', rounds.length, subagentsNote(schedule)),
    launches: figure('Launches', stats.launches, launchCost),
    time: figure('Estimated time', time, `${isTimed ? 'as such teams have run' : 'if every estimate holds'}${alone}`),
    speedup: figure('Speed-up', times(expectedOf(schedule)), 'an estimate, against one agent'),
    ...(price !== null && { cost: figure('Estimated cost', cost(price), "at the agents' prices") }),
  };
}

export function chainSize(schedule: Schedule): string {
  const { critical_path_effort: effort, total_effort: total } = schedule.stats;
  const share = total > 0 ? `, ${percent(effort / total)} of the effort` : '';
  return `${count(schedule.critical_path.length, 'task')}, ${duration(effort, schedule)}${share}`;
}
