import Mustache from 'mustache';
import page from '../../templates/schedule-page.html?raw';
import taskButton from '../../templates/schedule-page-task.html?raw';
import { describe } from '../diagnostic.ts';
import type { Progress, Schedule } from '../plan/schedule.ts';
import { htmlText, scriptJson, shorten } from './escape.ts';
import { agentRows, criticalPathNote, duration, estimateNote, figures } from './figures.ts';
import { BOX, layOutGraph } from './graph-layout.ts';
import { SCRIPT, STYLE } from './page-assets.ts';
import { type Live, live, planData, STATES } from './page-data.ts';

/** More than a card has room for; the panel has the whole text. */
const LABEL_LENGTH = 160;

/** The text of schedule.html: one page that needs no network and, while open, follows its own file. */
export function renderHtml(schedule: Schedule, progress: Progress = {}): string {
  const now = live(schedule, progress);
  const view = {
    ...planView(schedule, now),
    style: STYLE,
    script: SCRIPT,
    now,
    liveJson: scriptJson(now),
    planJson: scriptJson(planData(schedule)),
  };
  return Mustache.render(page, view, { task: taskButton.trim() }, { escape: (value) => htmlText(String(value)) });
}

function planView(schedule: Schedule, now: Live) {
  const critical = new Set(schedule.critical_path);
  const cards = new Map(
    schedule.tasks.map(({ id, description, manual }, index) => {
      const { state } = now.tasks[index]!;
      const label = shorten(description, LABEL_LENGTH);
      return [id, { id, label, manual, critical: critical.has(id), state, ...STATES[state] }];
    }),
  );
  const cardsOf = (ids: string[]) => ids.flatMap((id) => cards.get(id) ?? []);
  const graph = layOutGraph(schedule);
  return {
    feature: schedule.feature,
    total: schedule.tasks.length,
    estimateNote: estimateNote(schedule),
    figures: figures(schedule),
    warnings: schedule.warnings.map(describe),
    legend: Object.entries(STATES).map(([state, look]) => ({ state, ...look })),
    rounds: schedule.rounds.map((round) => ({
      round: round.round,
      time: duration(round.duration, schedule),
      lanes: round.lanes.map((lane) => ({ agent: lane.agent_id, tasks: cardsOf(lane.tasks) })),
    })),
    criticalPath: cardsOf(schedule.critical_path),
    criticalPathNote: criticalPathNote(schedule),
    graph: { ...graph, box: BOX, boxes: graph.boxes.map(({ id, x, y }) => ({ ...cards.get(id), x, y })) },
    agents: agentRows(schedule),
    ticked: cardsOf(schedule.tasks.filter((task) => task.done).map(({ id }) => id)),
  };
}
