import type { Schedule } from '../plan/schedule.ts';
import { byLane, type Slot } from '../plan/timeline.ts';
import { mermaidLabel, mermaidName, mermaidText, shorten } from './escape.ts';
import { splitUntil } from './parts.ts';

const MOST_BARS = 50;

/** Mermaid knows only dates, so one unit of the axis is drawn as one second after 1970 and the axis prints seconds. */
const TICK = 1000;

/** In seconds. For less work than this, whole minutes would leave the axis nearly bare. */
const SHORT_PLAN = 300;

/** Gantt charts with a bar per task and a section per lane, cut by time. */
export function ganttCharts(schedule: Schedule, slots: Slot[]): { scope: string; source: string }[] {
  return splitUntil(slots, (part) => part.length <= MOST_BARS).map((part) => {
    const [first, last] = [part[0]!.round, part.at(-1)!.round];
    const scope = first === last ? `round ${first}` : `rounds ${first} to ${last}`;
    return { scope, source: chart(schedule, part, scope) };
  });
}

function chart(schedule: Schedule, slots: Slot[], scope: string): string {
  const seconds = schedule.stats.seconds_per_unit;
  const work = schedule.rounds.reduce((sum, { duration }) => sum + duration, 0);
  const clock = seconds && (work * seconds < SHORT_PLAN ? 'seconds' : 'minutes');
  const instant = (units: number) => Math.round((units * TICK * (seconds ?? 1)) / (clock === 'minutes' ? 60 : 1));
  const span = Math.max(...slots.map(({ end }) => end)) - slots[0]!.start;
  const sectionOf = ({ round, agent }: Slot) => `Round ${round} · ${shorten(agent, 20)}`;
  const longestSection = Math.max(...slots.map((slot) => sectionOf(slot).length));
  const look = {
    gantt: { leftPadding: 30 + 6 * longestSection, numberSectionStyles: 2 },
    themeVariables: { critBkgColor: '#d9480f', critBorderColor: '#a5370b' },
    themeCSS: '.tick line { opacity: 0.15 }',
  };
  const critical = new Set(schedule.critical_path);
  /** A bar that follows the one above it gives only its length, so that an added task leaves its line as it is. */
  const bar = ({ task, start, end }: Slot, before: Slot | undefined) => {
    const follows = before && instant(before.end) === instant(start);
    const fields = [
      ...(critical.has(task.id) ? ['crit'] : []),
      ...(follows ? [] : [mermaidName(task.id), instant(start)]),
      `${instant(end - start) / TICK}s`,
    ];
    return `  ${mermaidLabel(task)} :${fields.join(', ')}`;
  };
  return [
    `%%{init: ${JSON.stringify(look)}}%%`,
    'gantt',
    `  title Estimated ${clock || 'units of effort'}, ${scope}`,
    '  dateFormat x',
    '  axisFormat %s',
    '  todayMarker off',
    // Left to itself, a short axis ticks in fractions and prints each number several times.
    ...(instant(span) < 10 * TICK ? ['  tickInterval 1second'] : []),
    ...byLane(slots).flatMap((lane) => [
      `  section ${mermaidText(sectionOf(lane[0]!))}`,
      ...lane.map((slot, index) => bar(slot, lane[index - 1])),
    ]),
  ].join('\n');
}
