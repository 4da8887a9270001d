import type { Schedule } from '../plan/schedule.ts';
import { timeline } from '../plan/timeline.ts';
import { flowcharts } from './flowchart.ts';
import { ganttCharts } from './gantt.ts';

export interface Diagram {
  /** The name of its image files, without the extension. */
  name: string;
  title: string;
  /** Mermaid. */
  source: string;
}

export const GANTT = 'schedule-gantt';
export const DAG = 'schedule-dag';

/** Only this many tasks, the first to run, are drawn: a page with hundreds of diagrams stalls Markdown viewers. */
export const MOST_DRAWN = 500;

/** The Gantt chart and the dependency graph of the planned tasks, each in as many parts as keep it readable. */
export function diagrams(schedule: Schedule): Diagram[] {
  const slots = timeline(schedule).slice(0, MOST_DRAWN);
  return [
    ...named(GANTT, 'Gantt chart', ganttCharts(schedule, slots)),
    ...named(DAG, 'Dependency graph', flowcharts(schedule, slots)),
  ];
}

function named(name: string, title: string, parts: { scope: string; source: string }[]): Diagram[] {
  return parts.map(({ scope, source }, index) => ({
    name: index === 0 ? name : `${name}-${index + 1}`,
    title: parts.length === 1 ? title : `${title} ${index + 1} of ${parts.length}: ${scope}`,
    source,
  }));
}
