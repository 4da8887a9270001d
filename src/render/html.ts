import { createHash } from 'node:crypto';
import Mustache from 'mustache';
import { parse } from 'valibot';
import { describe } from '../diagnostic.ts';
import type { Live } from '../page/data.ts';
import script from '../page/main.ts?bundled';
import { prose } from '../page/markup.ts';
import page from '../page/page.html?raw';
import style from '../page/style.css?bundled';
import taskButton from '../page/task.html?raw';
import { packed } from '../plan/groups.ts';
import type { RunView } from '../plan/run-view.ts';
import { type Schedule, scheduleSchema } from '../plan/schedule.ts';
import { tasksById, timeline } from '../plan/timeline.ts';
import { plainLines, scriptJson, shorten } from './escape.ts';
import { BOX, layOutGraph } from './graph-layout.ts';
import { taskDetails } from './page-data.ts';
import { planView } from './view.ts';

/** More than a card has room for; the panel has the whole text. */
const LABEL_LENGTH = 160;

/**
 * The text of schedule.html: one page that needs no network and, while open, follows its own file.
 * All that the run changes is one piece of JSON, so an `earlier` page of the same plan is not drawn again.
 */
export function renderHtml(schedule: Schedule, run: RunView, earlier = ''): string {
  // A plan that was just made has its keys in another order than one read from its file. Parsing gives both the same.
  const stored = JSON.stringify(parse(scheduleSchema, packed(schedule)));
  const plan = createHash('sha256').update([script, style, page, taskButton, stored].join()).digest('hex');
  const notices = run.notices.map((notice) => ({ ...notice, output: notice.output && plainLines(notice.output) }));
  const live = scriptJson({ plan, ...run, notices } satisfies Live);
  const at = earlier.indexOf(`{"plan":"${plan}"`);
  if (at >= 0 && earlier.trimEnd().endsWith('</html>'))
    return earlier.slice(0, at) + live + earlier.slice(earlier.indexOf('</script>', at));
  const values = { ...pageView(schedule), style, script, live };
  return Mustache.render(page, values, { task: taskButton.trim() });
}

function pageView(schedule: Schedule) {
  const slots = timeline(schedule);
  const label = (text: string) => prose(shorten(text, LABEL_LENGTH));
  // Mustache escapes the other values as it fills the page.
  const { view, taskView } = planView(schedule, slots, { text: String, prose: label, code: String });
  const byId = tasksById(schedule);
  const graph = layOutGraph(schedule, slots);
  const boxes = graph.boxes.map((box) => ({ ...taskView(byId.get(box.id)!), ...box }));
  return {
    ...view,
    warnings: schedule.warnings.map(describe),
    graph: boxes.length > 0 && { ...graph, box: BOX, boxes, unlinked: slots.length - boxes.length },
    unplanned: [
      { section: 'later', title: 'Left for later', tasks: view.later_tasks },
      {
        section: 'ticked',
        title: 'Ticked before this plan',
        tasks: schedule.tasks.filter((task) => task.done).map(taskView),
      },
    ].filter(({ tasks }) => tasks.length > 0),
    details: scriptJson(taskDetails(schedule, slots)),
  };
}
