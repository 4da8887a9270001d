import { createHash } from 'node:crypto';
import Mustache from 'mustache';
import { parse } from 'valibot';
import { describe } from '../diagnostic.ts';
import { codeSpans } from '../page/code-spans.ts';
import script from '../page/main.ts?bundled';
import page from '../page/page.html?raw';
import style from '../page/style.css?bundled';
import taskButton from '../page/task.html?raw';
import { packed } from '../plan/groups.ts';
import type { RunView } from '../plan/run-view.ts';
import { type PlannedTask, type Schedule, scheduleSchema } from '../plan/schedule.ts';
import { byLane, laterTasks, timeline } from '../plan/timeline.ts';
import { htmlText, scriptJson, shorten } from './escape.ts';
import { agentRows, criticalPathNote, duration, estimateNote, figures } from './figures.ts';
import { BOX, layOutGraph } from './graph-layout.ts';
import { roundsNote, scopeNote } from './notes.ts';
import { liveData, taskDetails } from './page-data.ts';

/** More than a card has room for; the panel has the whole text. */
const LABEL_LENGTH = 160;

/**
 * The text of schedule.html: one page that needs no network and, while open, follows its own file.
 * All that the run changes is one piece of JSON, so an `earlier` page of the same plan is not drawn again.
 */
export function renderHtml(schedule: Schedule, view: RunView, earlier = ''): string {
  // A plan that was just made has its keys in another order than one read from its file. Parsing gives both the same.
  const stored = JSON.stringify(parse(scheduleSchema, packed(schedule)));
  const plan = createHash('sha256').update([script, style, page, taskButton, stored].join()).digest('hex');
  const live = scriptJson(liveData(schedule, view, plan));
  const at = earlier.indexOf(`{"plan":"${plan}"`);
  if (at >= 0 && earlier.trimEnd().endsWith('</html>'))
    return earlier.slice(0, at) + live + earlier.slice(earlier.indexOf('</script>', at));
  const values = { ...planView(schedule), style, script, live };
  return Mustache.render(page, values, { task: taskButton.trim() }, { escape: (value) => htmlText(String(value)) });
}

function planView(schedule: Schedule) {
  const critical = new Set(schedule.critical_path);
  const cards = new Map(
    schedule.tasks.map(({ id, description, manual, met_by_checks }) => [
      id,
      { id, label: codeSpans(shorten(description, LABEL_LENGTH)), manual, met_by_checks, critical: critical.has(id) },
    ]),
  );
  const slots = timeline(schedule);
  const lanesOf = byLane(slots);
  const listOf = (section: string, title: string, tasks: PlannedTask[]) =>
    tasks.length > 0 ? [{ section, title, tasks: tasks.map(({ id }) => cards.get(id)) }] : [];
  const ticked = schedule.tasks.filter((task) => task.done);
  const graph = layOutGraph(schedule);
  const boxes = graph.boxes.map(({ id, x, y }) => ({ ...cards.get(id), x, y }));
  return {
    feature: schedule.feature,
    estimateNote: estimateNote(schedule),
    scopeNote: scopeNote(schedule),
    figures: figures(schedule),
    warnings: schedule.warnings.map(describe),
    roundsNote: roundsNote(schedule, slots),
    rounds: schedule.rounds.map(({ round, duration: time }) => ({
      round,
      time: duration(time, schedule),
      lanes: lanesOf.get(round)?.map((lane) => ({
        agent: lane[0]!.agent,
        tasks: lane.map(({ task }) => cards.get(task.id)),
      })),
    })),
    criticalPath: schedule.critical_path.flatMap((id) => cards.get(id) ?? []),
    criticalPathNote: criticalPathNote(schedule),
    graph: boxes.length > 0 && { ...graph, box: BOX, boxes, unlinked: slots.length - boxes.length },
    agents: agentRows(schedule),
    unplanned: [
      ...listOf('later', 'Left for later', laterTasks(schedule)),
      ...listOf('ticked', 'Ticked before this plan', ticked),
    ],
    details: scriptJson(taskDetails(schedule, slots)),
  };
}
