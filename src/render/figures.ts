import type { Schedule } from '../plan/schedule.ts';
import { count } from '../wording.ts';

export interface Figure {
  label: string;
  value: string;
  note: string;
}

const rounded = (value: number, digits: number) => Number(value.toFixed(digits));

/** A span of time units in words: minutes once calibrated. */
export function duration(units: number, { stats }: Schedule): string {
  if (stats.seconds_per_unit === null) return count(rounded(units, 1), 'unit');
  const minutes = (units * stats.seconds_per_unit) / 60;
  if (minutes > 0 && minutes < 0.1) return 'under 0.1 min';
  return `${rounded(minutes, minutes < 10 ? 1 : 0)} min`;
}

/** Prices carry no currency, and a cheap model's must not round to nothing. */
function cost(amount: number): string {
  return amount > 0 && amount < 0.01 ? String(Number(amount.toPrecision(2))) : amount.toFixed(2);
}

export function estimateNote({ stats }: Schedule): string {
  return stats.seconds_per_unit === null
    ? 'Times are estimates in units of effort, not clock time.'
    : `Times are estimates in minutes, at ${Number(stats.seconds_per_unit.toPrecision(3))} s per unit of effort.`;
}

function statusNote(schedule: Schedule): string {
  const { gap, lower_bound, objective_value } = schedule.stats;
  const onTime = objective_value === undefined;
  if (schedule.status === 'OPTIMAL')
    return onTime ? 'no plan with these dependencies is faster' : 'no plan scores better on the objective';
  // Rounded up, so that an unproven plan never shows a gap of zero.
  const percent = Math.ceil(rounded(gap * 1000, 6)) / 10;
  return `gap ${percent}%${onTime ? `; no plan beats ${duration(lower_bound, schedule)}` : ' on the objective'}`;
}

/** The headline figures of a plan that has rounds, shared by schedule.md and schedule.html. */
export function figures(schedule: Schedule): Figure[] {
  const { stats, rounds, tasks, review, settings } = schedule;
  if (rounds.length === 0) return [];
  const ticked = tasks.filter((task) => task.done).length;
  const lanes = rounds.reduce((most, round) => Math.max(most, round.lanes.length), 0);
  const ordering = `${settings.ordering} ordering${review.reviewed > 0 ? `, ${review.reviewed} reviewed` : ''}`;
  const all = [
    { label: 'Status', value: schedule.status, note: statusNote(schedule) },
    {
      label: 'Tasks planned',
      value: String(tasks.length - ticked),
      note: ticked > 0 ? `${ticked} more already ticked; ${ordering}` : ordering,
    },
    {
      label: 'Rounds',
      value: String(rounds.length),
      note: `${lanes > 1 ? 'up to ' : ''}${count(lanes, 'lane')}, ${count(stats.launches, 'launch', 'launches')}`,
    },
    {
      label: 'Estimated time',
      value: duration(stats.barrier_makespan, schedule),
      note: `one agent takes ${duration(stats.sequential_duration, schedule)}`,
    },
    { label: 'Speed-up', value: `${stats.speedup.toFixed(2)}×`, note: 'against one agent' },
  ];
  if (stats.estimated_cost === null) return all;
  return [...all, { label: 'Estimated cost', value: cost(stats.estimated_cost), note: "at the agents' prices" }];
}

/** The load and cost of a portfolio's agents. Plain workers are interchangeable, so they get no rows. */
export function agentRows(schedule: Schedule) {
  return (schedule.settings.portfolio ? schedule.agents : []).map((agent) => ({
    id: agent.id,
    provider: agent.provider ?? '',
    model: agent.model ?? '',
    launches: agent.launches,
    load: duration(agent.load, schedule),
    tokens: Math.round(agent.tokens),
    cost: schedule.stats.estimated_cost === null ? '' : cost(agent.cost),
  }));
}

export function criticalPathNote(schedule: Schedule): string {
  const { critical_path_effort: effort, total_effort: total } = schedule.stats;
  const share = total > 0 ? `, ${Math.round((100 * effort) / total)}% of the effort` : '';
  const size = `${count(schedule.critical_path.length, 'task')}, ${duration(effort, schedule)}${share}`;
  return `The longest chain of tasks that wait for each other: ${size}. More workers cannot shorten it.`;
}
