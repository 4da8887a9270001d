import type { PlannedTask, Schedule } from '../plan/schedule.ts';
import { byLane, handoverWords, hasHandovers, laterTasks, type Slot, tasksById, timeline } from '../plan/timeline.ts';
import { DAG, diagrams, GANTT, MOST_DRAWN } from './diagrams.ts';
import { markdownCode, markdownProse, markdownText } from './escape.ts';
import { agentRows, criticalPathNote, duration, estimateNote, figures } from './figures.ts';
import { roundsNote, scopeNote } from './notes.ts';
import type { Names } from './template-check.ts';

const KINDS = ['manual', 'whole_tree', 'met_by_checks', 'critical'];
const TASK = ['id', 'description', 'phase', 'line', 'time', 'files', ...KINDS];
const DIAGRAM = ['title', 'source', 'links', 'split'];

/** Every name that a template may use. docs/outputs.md describes them. */
export const NAMES: Names = [
  ...['feature', 'tasks_md', 'status'],
  ...['estimate_note', 'critical_path_note', 'diagram_note', 'rounds_note', 'scope_note'],
  ...['has_rounds', 'has_warnings', 'has_manual', 'has_agents', 'has_handovers', 'has_later'],
  {
    figures: ['label', 'value', 'note'],
    warnings: ['code', 'place', 'message', 'fix'],
    manual_tasks: TASK,
    later_tasks: TASK,
    rounds: [
      'round',
      'time',
      { lanes: ['agent', 'time', 'files', { tasks: [...TASK, 'step', 'first', 'waits_for'] }] },
    ],
    critical_path: [...TASK, 'step'],
    agents: ['id', 'provider', 'model', 'launches', 'load', 'tokens', 'cost'],
    gantt: DIAGRAM,
    dag: DIAGRAM,
  },
];

/** What the template of schedule.md is filled with. Every text in it is already Markdown. */
export function markdownView(schedule: Schedule, images: string[]) {
  const byId = tasksById(schedule);
  const lookUp = (ids: string[]) => ids.flatMap((id) => byId.get(id) ?? []);
  const critical = new Set(schedule.critical_path);
  const slots = timeline(schedule);
  const lanesOf = byLane(slots);
  const later = new Set(laterTasks(schedule));
  const manual = schedule.tasks.filter((task) => task.manual && !task.done && !later.has(task));
  const taskView = (task: PlannedTask, index: number) => ({
    id: markdownText(task.id),
    description: markdownProse(task.description),
    phase: markdownProse(task.phase),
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
    agent: markdownText(lane[0]!.agent),
    time: duration(
      lane.reduce((sum, { task }) => sum + task.effort, 0),
      schedule,
    ),
    files: filesOf(lane.map(({ task }) => task)),
    tasks: lane.map((slot, index) => ({ ...taskView(slot.task, index), waits_for: markdownText(handoverWords(slot)) })),
  });
  return {
    feature: markdownText(schedule.feature),
    tasks_md: markdownCode(schedule.source.tasks_md),
    status: schedule.status,
    estimate_note: estimateNote(schedule),
    critical_path_note: criticalPathNote(schedule),
    diagram_note:
      slots.length > MOST_DRAWN
        ? `The diagrams show the first ${MOST_DRAWN} of ${slots.length} tasks to run. \`--html\` draws them all.`
        : '',
    rounds_note: roundsNote(schedule, slots),
    scope_note: markdownText(scopeNote(schedule)),
    has_handovers: hasHandovers(slots),
    has_later: later.size > 0,
    has_rounds: schedule.rounds.length > 0,
    has_warnings: schedule.warnings.length > 0,
    has_manual: manual.length > 0,
    has_agents: schedule.settings.portfolio && schedule.rounds.length > 0,
    figures: figures(schedule),
    warnings: schedule.warnings.map(({ code, file, line, message, fix }) => ({
      code: markdownText(code),
      place: file ? markdownCode(line ? `${file}:${line}` : file) : '',
      message: markdownProse(message),
      fix: markdownProse(fix ?? ''),
    })),
    manual_tasks: manual.map(taskView),
    later_tasks: [...later].map(taskView),
    rounds: schedule.rounds.map((round) => ({
      round: round.round,
      time: duration(round.duration, schedule),
      lanes: (lanesOf.get(round.round) ?? []).map(laneView),
    })),
    critical_path: lookUp(schedule.critical_path).map(taskView),
    agents: agentViews(schedule),
    ...diagramViews(schedule, images),
  };
}

function filesOf(tasks: PlannedTask[]): string {
  return [...new Set(tasks.flatMap((task) => task.file_paths))].map(markdownCode).join(', ');
}

function agentViews(schedule: Schedule) {
  return agentRows(schedule).map((row) => ({
    ...row,
    id: markdownText(row.id),
    provider: markdownText(row.provider),
    model: markdownText(row.model),
  }));
}

function diagramViews(schedule: Schedule, images: string[]) {
  const all = diagrams(schedule);
  const views = (kind: string) =>
    all
      .filter(({ name }) => name.startsWith(kind))
      .map(({ name, title, source }, _, parts) => ({
        title: markdownText(title),
        source,
        split: parts.length > 1,
        links: images
          .filter((file) => file.startsWith(`${name}.`))
          .map((file) => `[${markdownText(file)}](${encodeURIComponent(file)})`)
          .join(' · '),
      }));
  return { gantt: views(GANTT), dag: views(DAG) };
}
