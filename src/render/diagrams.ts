import type { Schedule } from '../plan/schedule.ts';
import { timeline } from '../plan/timeline.ts';
import { flowcharts } from './flowchart.ts';
import { ganttCharts } from './gantt.ts';

export const GANTT = 'schedule-gantt';
export const DAG = 'schedule-dag';

/** Only this many tasks, the first to run, are drawn: a page with hundreds of diagrams stalls Markdown viewers. */
export const MOST_DRAWN = 500;

/**
 * The Gantt chart and the dependency graph of the planned tasks, each in as many parts as keep it readable.
 * A part's `source` is Mermaid, and its `name` that of its image files.
 */
export function diagrams(schedule: Schedule) {
  const slots = timeline(schedule).slice(0, MOST_DRAWN);
  return {
    gantt: named(GANTT, 'Gantt chart', ganttCharts(schedule, slots)),
    dag: named(DAG, 'Dependency graph', flowcharts(schedule, slots)),
  };
}

const named = (name: string, title: string, parts: { scope: string; source: string }[]) =>
  parts.map(({ scope, source }, index) => ({
    name: index === 0 ? name : `${name}-${index + 1}`,
    title: parts.length === 1 ? title : `${title} ${index + 1} of ${parts.length}: ${scope}`,
    source,
  }));
