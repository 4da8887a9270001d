import type { Schedule } from '../plan/schedule.ts';
import { rounded } from '../solve/numbers.ts';
import { count } from '../wording.ts';

export interface Figure {
  label: string;
  value: string;
  note: string;
}

/** What a subagent is assumed to read before its first task: its instructions, the brief, the documents and some code. */
const LAUNCH_TOKENS = 30_000;

/** A span of time units in words: minutes once calibrated. */
export function duration(units: number, { stats }: Schedule): string {
  if (stats.seconds_per_unit === null) return count(rounded(units, 1), 'unit');
  const minutes = (units * stats.seconds_per_unit) / 60;
  if (minutes < 1) return `${Math.ceil(minutes * 60)} s`;
  return `${rounded(minutes, minutes < 10 ? 1 : 0)} min`;
}

/** Prices carry no currency, and a cheap model's must not round to nothing. */
function cost(amount: number): string {
  return amount > 0 && amount < 0.01 ? String(Number(amount.toPrecision(2))) : amount.toFixed(2);
}

export function estimateNote({ stats, format }: Schedule): string {
  if (format === 3) return 'Times and speed-ups are estimates from the lines to be written, not clock time.';
  return stats.seconds_per_unit === null
    ? 'Times and speed-ups are estimates from units of effort, not clock time. An ordinary task is 35 units by default.'
    : `Times and speed-ups are estimates, not clock time. Minutes assume ${Number(stats.seconds_per_unit.toPrecision(3))} s per unit of effort.`;
}

export function statusNote(schedule: Schedule): string {
  const { gap, lower_bound, objective_value, declined_speedup } = schedule.stats;
  // Rounded up, so that an unproven plan never shows a gap of zero.
  const percent = Math.ceil(rounded(gap * 1000, 6)) / 10;
  if (schedule.format === 3)
    return gap === 0
      ? 'no other sharing of these groups of tasks is better'
      : `gap ${percent}% on the largest share of the work`;
  const onTime = objective_value === undefined;
  const paused =
    schedule.settings.checkpoints || (schedule.format === 2 && plannedOf(schedule).some((task) => task.manual));
  // With hand-overs the proof covers plans in stages. Where a team was declined, it covers plans for one agent.
  const kind = declined_speedup !== undefined ? ' for one agent' : schedule.format === 2 ? ' in stages' : '';
  const rivals = `no plan${kind} with these dependencies${paused ? ' and pauses' : ''}`;
  if (schedule.status === 'OPTIMAL') return onTime ? `${rivals} is faster` : 'no plan scores better on the objective';
  return `gap ${percent}%${onTime ? `: ${rivals} beats ${duration(lower_bound, schedule)}` : ' on the objective'}`;
}

export const times = (speedup: number) => `${speedup.toFixed(2)}×`;

/** The speed-up that people are shown. Plans of earlier releases have only the one for exact estimates. */
export const expectedOf = ({ stats }: Schedule) => stats.expected_speedup ?? stats.speedup;

/** The tasks that the rounds hold. */
export function plannedOf({ tasks, scope }: Schedule): Schedule['tasks'] {
  const inScope = new Set(scope?.tasks);
  return tasks.filter((task) => (scope ? inScope.has(task.id) : !task.done));
}

export function subagentsNote({ rounds, format }: Schedule): string {
  const widths = rounds.map((round) => round.lanes.length);
  const most = Math.max(...widths);
  const handsOver = rounds.some(({ lanes }) =>
    lanes.some(({ steps }) => steps?.some((step) => step.waits_for.length > 0)),
  );
  const how = format === 3 && most > 1 ? ' that write at once' : handsOver ? ' that hand work to each other' : '';
  return `${widths.some((width) => width < most) ? 'up to ' : ''}${count(most, 'subagent')}${how}`;
}

export function launchCost({ stats, format }: Schedule): string {
  if (format === 3 && stats.launches > 1) return 'a team makes several times the tool calls of one agent';
  const tokens = (launches: number) => String(launches * LAUNCH_TOKENS).replace(/\B(?=(?:\d{3})+$)/g, ',');
  return `roughly ${tokens(stats.launches)} tokens besides the tasks, if a subagent reads ${tokens(1)} to get started`;
}

export function timeFigure(schedule: Schedule): Figure {
  const { barrier_makespan: planned, sequential_duration: alone, launches } = schedule.stats;
  // Only a team with interfaces has been timed against its plan, and its slowest lane is always late.
  const isTimed = schedule.format === 3 && launches > 1;
  const condition = isTimed ? 'as such teams have run' : 'if every estimate holds';
  return {
    label: 'Estimated time',
    value: duration(isTimed ? alone / expectedOf(schedule) : planned, schedule),
    note: launches === 1 ? condition : `${condition}; one agent takes ${duration(alone, schedule)}`,
  };
}

export const costFigure = ({ stats }: Schedule): Figure | undefined =>
  stats.estimated_cost === null
    ? undefined
    : { label: 'Estimated cost', value: cost(stats.estimated_cost), note: "at the agents' prices" };

/** The headline figures of a plan that has rounds, shared by schedule.md and schedule.html. */
export function figures(schedule: Schedule): Figure[] {
  const { stats, rounds, tasks, review, settings, scope } = schedule;
  if (rounds.length === 0) return [];
  const ticked = tasks.filter((task) => task.done).length;
  const notes = [
    scope && `only ${scope.only}`,
    ticked > 0 && `${ticked} more already ticked`,
    `${settings.ordering} ordering${review.reviewed > 0 ? `, ${review.reviewed} reviewed` : ''}`,
  ];
  return [
    { label: 'Status', value: schedule.status, note: statusNote(schedule) },
    { label: 'Tasks planned', value: String(plannedOf(schedule).length), note: notes.filter(Boolean).join('; ') },
    { label: 'Rounds', value: String(rounds.length), note: subagentsNote(schedule) },
    { label: 'Launches', value: String(stats.launches), note: launchCost(schedule) },
    timeFigure(schedule),
    { label: 'Speed-up', value: times(expectedOf(schedule)), note: 'an estimate, against one agent' },
    costFigure(schedule),
  ].filter((figure) => figure !== undefined);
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
  return `The longest chain of tasks that wait for each other: ${size}. More subagents cannot shorten it.`;
}
