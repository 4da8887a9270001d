import Mustache from 'mustache';
import defaultTemplate from '../../templates/schedule-template.md?raw';
import type { Schedule } from '../plan/schedule.ts';
import { timeline } from '../plan/timeline.ts';
import { diagrams, MOST_DRAWN } from './diagrams.ts';
import { markdownCode as code, markdownProse as prose, markdownText as text } from './escape.ts';
import { checkTemplate } from './template-check.ts';
import { planView } from './view.ts';

/** The formatter heeds this line only at the very top of the template, where no Mustache comment can hide it. */
const FORMATTER_NOTE = /^<!-- biome-ignore.*\r?\n/;

/** The text of schedule.md, from the project's own template if it has one, with links to the `images` beside it. */
export function renderMarkdown(schedule: Schedule, { template = defaultTemplate, images = [] as string[] } = {}) {
  checkTemplate(template);
  const slots = timeline(schedule);
  const { gantt, dag } = diagrams(schedule);
  const linksTo = (name: string) =>
    images.flatMap((file) => (file.startsWith(`${name}.`) ? `[${file}](${file})` : [])).join(' · ');
  const partsOf = (parts: typeof dag) =>
    parts.map((part) => ({ ...part, title: text(part.title), split: parts.length > 1, links: linksTo(part.name) }));
  const cut = `The diagrams show the first ${MOST_DRAWN} of ${slots.length} tasks to run. \`--html\` draws them all.`;
  const { view } = planView(schedule, slots, { text, prose, code });
  const drawn = { gantt: partsOf(gantt), dag: partsOf(dag), diagram_note: slots.length > MOST_DRAWN ? cut : '' };
  // The view is escaped for Markdown already, so {{name}} and {{{name}}} are equally safe.
  return Mustache.render(template.replace(FORMATTER_NOTE, ''), { ...view, ...drawn }, undefined, { escape: String });
}
