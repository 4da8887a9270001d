import type { Schedule } from '../plan/schedule.ts';
import { mermaidText, shorten } from './escape.ts';
import { splitUntil } from './parts.ts';
import type { Slot } from './timeline.ts';

const MOST_BARS = 50;
const LABEL_LENGTH = 44;

/** Mermaid knows only dates, so one unit or minute is drawn as one second after 1970 and the axis prints seconds. */
const TICK = 1000;

/** Gantt charts with a bar per task and a section per lane, cut between rounds where possible. */
export function ganttCharts(schedule: Schedule, slots: Slot[]): { scope: string; source: string }[] {
  const parts = splitUntil(
    slots,
    (part) => part.length <= MOST_BARS,
    (slot) => slot.round,
  );
  return parts.map((part) => {
    const [first, last] = [part[0]!.round, part.at(-1)!.round];
    const scope = first === last ? `round ${first}` : `rounds ${first} to ${last}`;
    return { scope, source: chart(schedule, part, scope) };
  });
}

function chart(schedule: Schedule, slots: Slot[], scope: string): string {
  const { seconds_per_unit } = schedule.stats;
  const instant = (units: number) => Math.round(units * TICK * (seconds_per_unit === null ? 1 : seconds_per_unit / 60));
  const span = Math.max(...slots.map(({ end }) => end)) - Math.min(...slots.map(({ start }) => start));
  const critical = new Set(schedule.critical_path);
  const sections = slots.map(({ round, agent }) => `Round ${round} · ${shorten(agent, 20)}`);
  const longestSection = Math.max(...sections.map((section) => section.length));
  const look = {
    gantt: { leftPadding: 30 + 6 * longestSection, numberSectionStyles: 2 },
    themeVariables: { critBkgColor: '#d9480f', critBorderColor: '#a5370b' },
    themeCSS: '.tick line { opacity: 0.15 }',
  };
  const lines = [
    `%%{init: ${JSON.stringify(look)}}%%`,
    'gantt',
    `  title Estimated ${seconds_per_unit === null ? 'time units' : 'minutes'}, ${scope}`,
    '  dateFormat x',
    '  axisFormat %s',
    '  todayMarker off',
    // Left to itself, a short axis ticks in fractions and prints each number several times.
    ...(instant(span) < 10 * TICK ? ['  tickInterval 1second'] : []),
  ];
  slots.forEach(({ task, round, agent, start, end }, index) => {
    const before = slots[index - 1];
    if (before?.round !== round || before.agent !== agent) lines.push(`  section ${mermaidText(sections[index]!)}`);
    // The id comes first because a label that starts with a keyword or a date is not read as a task.
    const label = mermaidText(shorten(`${task.id} ${task.description}`, LABEL_LENGTH));
    lines.push(`  ${label} :${critical.has(task.id) ? 'crit, ' : ''}t${index}, ${instant(start)}, ${instant(end)}`);
  });
  return lines.join('\n');
}
