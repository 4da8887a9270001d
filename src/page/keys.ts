// Moving between tasks by keyboard.
import { all, taskAt } from './dom.ts';
import { closePanel } from './selection.ts';

/** A section is one stop for the Tab key, however many tasks it has. */
export function makeTabStop(button: HTMLElement | null | undefined): void {
  const group = button?.closest('[data-group]');
  if (!button || !group) return;
  for (const other of all('[data-task]:not([tabindex="-1"])', group)) other.tabIndex = -1;
  button.tabIndex = 0;
}

export function onKey(event: KeyboardEvent): void {
  if (event.key === 'Escape') closePanel();
  const button = taskAt(event);
  const group = button?.closest('[data-group]');
  if (!button || !group || event.altKey || event.ctrlKey || event.metaKey) return;
  const buttons = all('[data-task]', group);
  const at = buttons.indexOf(button);
  const [before, after] = [buttons[at - 1], buttons[at + 1]];
  const moves = { ArrowUp: before, ArrowLeft: before, ArrowDown: after, ArrowRight: after };
  const targets = new Map(Object.entries({ ...moves, Home: buttons[0], End: buttons.at(-1) }));
  if (targets.has(event.key)) event.preventDefault();
  targets.get(event.key)?.focus();
}
