// Selecting a task: its details in the panel, its lines in the graph, and its card in view.
import { describe, showNeeds } from './details.ts';
import { all, one, taskAt, withValue } from './dom.ts';
import { page } from './tasks.ts';

/** A task has a card in several sections. This is the selected task's, in the section where the reader is. */
let card: HTMLElement | undefined;

export const selectedCard = () => card;

/** A task's card in the given section, or else its first. */
export function cardOf(id: string | undefined, section: string | undefined): HTMLElement | undefined {
  const cards = all(`.task${withValue('task', id)}`);
  return cards.find((other) => other.closest('section')?.id === section) ?? cards[0];
}

export function onClick({ target }: MouseEvent): void {
  const button = taskAt(target);
  if (!button) return;
  const inPanel = button.closest('#detail');
  select(button.matches('.task') ? button : cardOf(button.dataset.task, card?.closest('section')?.id));
  // A button in the panel has just been replaced, and would take the focus with it.
  if (inPanel) one('#detail h2').focus({ preventScroll: true });
  card?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

export function select(chosen: HTMLElement | undefined): void {
  card = chosen;
  const id = card?.dataset.task;
  const task = page.byId.get(id);
  for (const other of all('[aria-current]')) other.removeAttribute('aria-current');
  for (const same of all(`.task${withValue('task', id)}`)) same.setAttribute('aria-current', 'true');
  one('#detail').hidden = !task;
  one('#detail').replaceChildren(...(task ? describe(task, closePanel) : []));
  showNeeds();
  one('aside').scrollTop = 0;
  const lines = [...linesOf(id, 'to', 'from'), ...linesOf(id, 'from', 'to')];
  all('#highlight')[0]?.replaceChildren(...lines.map((line) => line.cloneNode()));
}

export function closePanel(): void {
  if (document.activeElement?.closest('#detail')) card?.focus({ preventScroll: true });
  select(undefined);
}

/** The lines that have a task at their near end, followed through junctions. */
function linesOf(id: string | undefined, near: string, far: string): HTMLElement[] {
  return all(`svg > ${withValue(near, id)}`).flatMap((line) => [
    line,
    ...(page.byId.has(line.dataset[far]) ? [] : linesOf(line.dataset[far], near, far)),
  ]);
}
