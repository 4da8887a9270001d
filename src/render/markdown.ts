import Mustache from 'mustache';
import defaultTemplate from '../../templates/schedule-template.md?raw';
import type { Schedule } from '../plan/schedule.ts';
import { markdownView, NAMES } from './markdown-view.ts';
import { checkTemplate } from './template-check.ts';

/** Where a project keeps its own template, from its root. */
export const TEMPLATE_OVERRIDE = '.specify/templates/overrides/schedule-template.md';

/** The formatter heeds this line only at the very top of the template, where no Mustache comment can hide it. */
const FORMATTER_NOTE = /^<!-- biome-ignore.*\r?\n/;

export interface MarkdownOptions {
  /** The text of the project's own template. A broken one is refused. */
  template?: string;
  /** Pictures beside schedule.md, to link under their diagrams. */
  images?: string[];
}

/** The text of schedule.md. */
export function renderMarkdown(schedule: Schedule, { template, images = [] }: MarkdownOptions = {}): string {
  if (template !== undefined) checkTemplate(template, NAMES, TEMPLATE_OVERRIDE);
  const text = (template ?? defaultTemplate).replace(FORMATTER_NOTE, '');
  // The view is escaped for Markdown already, so {{name}} and {{{name}}} are equally safe.
  return Mustache.render(text, markdownView(schedule, images), undefined, { escape: String });
}
