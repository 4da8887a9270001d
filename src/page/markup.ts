// Pieces of HTML in which Mustache has escaped every text. Only these may stand between a template's triple braces.
import Mustache from 'mustache';
import { codeSpans } from './code-spans.ts';

const MOST_CHIPS = 24;
const SPAN = '{{#code}}<code>{{text}}</code>{{/code}}{{^code}}{{text}}{{/code}}';
const CHIP = '<button class="chip" data-task="{{id}}" title="{{description}}">{{>badge}}</button>';
/** A task's id, with room for its state. */
const badge = '<span class="mark" aria-hidden="true"></span>{{id}} <span class="word"></span>';

export const html = (template: string, view: object) => Mustache.render(template, view, { badge });
const each = (template: string, views: object[]) => views.map((view) => html(template, view)).join('');

export const prose = (line: string) => each(SPAN, codeSpans(line));

/** A row of tasks to select, of which a long one shows only the start until asked. */
export function chips(tasks: { id: string; description: string }[]): string {
  const rest = tasks.slice(MOST_CHIPS);
  const more = rest.length > 0 ? `<details><summary>${rest.length} more</summary>${each(CHIP, rest)}</details>` : '';
  return tasks.length > 0 ? `<div class="chips">${each(CHIP, tasks.slice(0, MOST_CHIPS))}${more}</div>` : '';
}
