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
  const moves: Record<string, () => HTMLElement | undefined> = {
    Home: () => buttons[0],
    End: () => buttons.at(-1),
    ArrowUp: () => nearest(button, buttons, 'y', -1),
    ArrowDown: () => nearest(button, buttons, 'y', 1),
    // Past the edge, sideways goes on in reading order, so that no task is out of reach.
    ArrowLeft: () => nearest(button, buttons, 'x', -1) ?? buttons[buttons.indexOf(button) - 1],
    ArrowRight: () => nearest(button, buttons, 'x', 1) ?? buttons[buttons.indexOf(button) + 1],
  };
  const move = moves[event.key];
  if (!move) return;
  event.preventDefault();
  move()?.focus();
}

function nearest(from: HTMLElement, buttons: HTMLElement[], axis: 'x' | 'y', sign: 1 | -1): HTMLElement | undefined {
  const here = from.getBoundingClientRect();
  const ahead = buttons.flatMap((button) => {
    const there = button.getBoundingClientRect();
    const [across, down] = [there.x - here.x, there.y - here.y];
    const inLine = axis === 'y' || Math.abs(down) < here.height;
    const distance = Math.abs(across) + Math.abs(down);
    return inLine && sign * (there[axis] - here[axis]) > here.height / 2 ? [{ button, distance }] : [];
  });
  return ahead.sort((a, b) => a.distance - b.distance)[0]?.button;
}
