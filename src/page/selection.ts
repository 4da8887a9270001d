// Selecting a task: its details in the panel, its lines in the graph, and its card in view.
import type { TaskDetail } from './data.ts';
import template from './detail.html?raw';
import { all, one, taskAt } from './dom.ts';
import { chips, html, prose } from './markup.ts';
import { page, showStates, tasksIn } from './tasks.ts';

/** A task has a card in several sections. This is the selected task's, in the section where the reader is. */
let card: HTMLElement | undefined;

export const place = () => ({ id: card?.dataset.task, section: card?.closest('section')?.id });

export function onClick(event: MouseEvent): void {
  if ((event.target as Element).id === 'close') closePanel();
  const button = taskAt(event);
  if (!button) return;
  const inPanel = button.closest('#detail');
  const section = button.matches('.task') ? button.closest('section')!.id : place().section;
  select(button.dataset.task, section)?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  // A button in the panel has just been replaced, and would take the focus with it.
  if (inPanel) one('#detail h2').focus({ preventScroll: true });
}

/** Returns the task's card in the given section, or else its first. */
export function select(id?: string, section?: string): HTMLElement | undefined {
  const task = page.byId.get(id);
  for (const each of all('.task')) each.ariaCurrent = each.dataset.task === id ? 'true' : null;
  const cards = all('[aria-current]');
  card = cards.find((other) => other.closest('section')?.id === section) ?? cards[0];
  Object.assign(one('#detail'), { hidden: !task, innerHTML: task ? describe(task) : '' });
  showStates(one('#detail'));
  one('aside').scrollTop = 0;
  const lines = [...linesOf(id, 'to', 'from'), ...linesOf(id, 'from', 'to')];
  all('#highlight')[0]?.replaceChildren(...lines.map((line) => line.cloneNode()));
  return card;
}

export function closePanel(): void {
  if (document.activeElement?.closest('#detail')) card?.focus({ preventScroll: true });
  select();
}

function describe(task: TaskDetail): string {
  const at = page.tasks.indexOf(task);
  return html(template, {
    ...task,
    prose: prose(task.description),
    reasons: task.reasons.map((wait) => ({ ...wait, why: prose(wait.detail), chips: chips(tasksIn(wait.tasks)) })),
    neededBy: chips(page.tasks.filter(({ after }) => after.some(([first, last]) => first <= at && at <= last))),
  });
}

/** The lines that have a task at their near end, followed through junctions. */
function linesOf(id: string | undefined, near: string, far: string): HTMLElement[] {
  return all(`svg > [data-${near}="${CSS.escape(id ?? '')}"]`).flatMap((line) => [
    line,
    ...(page.byId.has(line.dataset[far]) ? [] : linesOf(line.dataset[far], near, far)),
  ]);
}
