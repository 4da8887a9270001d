import { groupBy } from '../collections.ts';
import type { PlannedTask, Schedule } from '../plan/schedule.ts';
import { byLane, handoverWords, hasHandovers, type Slot, tasksById } from '../plan/timeline.ts';
import { sum } from '../solve/numbers.ts';
import { count, some } from '../wording.ts';
import { chainSize, cost, duration, estimateNote, figures, plannedOf } from './figures.ts';

/** How a format takes in users' words: as they are, with their code spans, or as code. */
type Markup = Record<'text' | 'prose' | 'code', (text: string) => string>;

/** What the templates of schedule.md and schedule.html are filled with. docs/outputs.md describes the names. */
export function planView(schedule: Schedule, slots: Slot[], { text, prose, code }: Markup) {
  const { rounds, critical_path: chain } = schedule;
  const byId = tasksById(schedule);
  const critical = new Set(chain);
  const lanesOf = groupBy(byLane(slots), (lane) => lane[0]!.round);
  const planned = new Set(plannedOf(schedule));
  const pending = schedule.tasks.filter((task) => !task.done);
  const later = pending.filter((task) => !planned.has(task));
  const manual = pending.filter((task) => task.manual && planned.has(task));
  const filesOf = (tasks: PlannedTask[]) => [...new Set(tasks.flatMap((task) => task.file_paths))].map(code).join(', ');
  const taskView = (task: PlannedTask, index = 0) => ({
    id: text(task.id),
    description: prose(task.description),
    phase: prose(task.phase),
    line: task.line,
    time: duration(task.effort, schedule),
    files: filesOf([task]),
    manual: task.manual,
    whole_tree: task.whole_tree && !task.met_by_checks,
    met_by_checks: task.met_by_checks ?? false,
    critical: critical.has(task.id),
    step: index + 1,
    first: index === 0,
  });
  const laneView = (lane: Slot[]) => ({
    agent: text(lane[0]!.agent),
    time: duration(sum(lane.map(({ task }) => task.effort)), schedule),
    files: filesOf(lane.map(({ task }) => task)),
    tasks: lane.map((slot, index) => ({ ...taskView(slot.task, index), waits_for: text(handoverWords(slot)) })),
  });
  const shown = rounds.length > 0 ? Object.values(figures(schedule)) : [];
  const view = {
    feature: text(schedule.feature),
    tasks_md: code(schedule.source.tasks_md),
    status: schedule.status,
    estimate_note: estimateNote(schedule),
    critical_path_note: `The longest chain of tasks that wait for each other: ${chainSize(schedule)}. More subagents cannot shorten it.`,
    rounds_note: roundsNote(schedule, slots),
    scope_note: text(scopeNote(schedule, later)),
    has_handovers: hasHandovers(slots),
    has_later: later.length > 0,
    has_rounds: rounds.length > 0,
    has_warnings: schedule.warnings.length > 0,
    has_manual: manual.length > 0,
    has_agents: schedule.settings.portfolio && rounds.length > 0,
    figures: shown.map((figure) => ({ ...figure, note: text(figure.note) })),
    warnings: schedule.warnings.map(({ file, line, ...warning }) => ({
      code: text(warning.code),
      place: file ? code(line ? `${file}:${line}` : file) : '',
      message: prose(warning.message),
      fix: prose(warning.fix ?? ''),
    })),
    manual_tasks: manual.map(taskView),
    later_tasks: later.map(taskView),
    rounds: rounds.map(({ round, duration: units }) => ({
      round,
      time: duration(units, schedule),
      lanes: lanesOf.get(round)?.map(laneView),
    })),
    critical_path: chain.flatMap((id) => byId.get(id) ?? []).map(taskView),
    // Plain workers are interchangeable, so only a portfolio's agents get rows.
    agents: (schedule.settings.portfolio ? schedule.agents : []).map((agent) => ({
      id: text(agent.id),
      provider: text(agent.provider ?? ''),
      model: text(agent.model ?? ''),
      launches: agent.launches,
      load: duration(agent.load, schedule),
      tokens: Math.round(agent.tokens),
      cost: schedule.stats.estimated_cost === null ? '' : cost(agent.cost),
    })),
  };
  return { view, taskView };
}

function roundsNote({ rounds, format, walkthrough }: Schedule, slots: Slot[]): string {
  const agreed = format === 3;
  const start = agreed
    ? 'The subagents write at once, against the agreed interfaces. Then the checks run, and each mends its own files.'
    : 'The subagents of a round start together, and each works through its tasks from top to bottom.';
  const sentences = [
    rounds.some(({ lanes }) => lanes.length > 1) ? start : 'One agent works through the tasks from top to bottom.',
    hasHandovers(slots) &&
      `One waits where it needs another's task${agreed ? '' : ', or takes over a task that is ready'}.`,
    walkthrough && 'The walk-through is written meanwhile, and runs with the checks.',
    rounds.length > 1 && 'The next round starts when all of them have ended.',
  ];
  return sentences.filter(Boolean).join(' ');
}

function scopeNote({ scope }: Schedule, later: PlannedTask[]): string {
  if (!scope) return '';
  const added = scope.added.length > 0 ? `, which also needs ${some(scope.added)}` : '';
  const left = later.length > 0 ? ` It leaves ${count(later.length, 'task')} for later.` : '';
  return `This plan is for "${scope.only}"${added}.${left}`;
}
