// Moving between tasks by keyboard.
import { closePanel } from './schedule-page-panel.js';
import { all, taskAt } from './schedule-page-state.js';

/** A section is one stop for the Tab key, however many tasks it has. @param {HTMLElement | undefined} button */
export function makeTabStop(button) {
  const group = button?.closest('[data-group]');
  if (!button || !group) return;
  for (const other of all('[data-task]:not([tabindex="-1"])', group)) other.tabIndex = -1;
  button.tabIndex = 0;
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  if (event.key === 'Escape') closePanel();
  const button = taskAt(event.target);
  const group = button?.closest('[data-group]');
  if (!button || !group || event.altKey || event.ctrlKey || event.metaKey) return;
  const buttons = all('[data-task]', group);
  /** @type {Record<string, () => HTMLElement | undefined>} */
  const moves = {
    Home: () => buttons[0],
    End: () => buttons.at(-1),
    ArrowUp: () => nearest(button, buttons, 'y', -1),
    ArrowDown: () => nearest(button, buttons, 'y', 1),
    // Past the edge, sideways goes on in reading order, so that no task is out of reach.
    ArrowLeft: () => nearest(button, buttons, 'x', -1) ?? buttons[buttons.indexOf(button) - 1],
    ArrowRight: () => nearest(button, buttons, 'x', 1) ?? buttons[buttons.indexOf(button) + 1],
  };
  if (!moves[event.key]) return;
  event.preventDefault();
  moves[event.key]?.()?.focus();
}

/** @param {HTMLElement} from @param {HTMLElement[]} buttons @param {'x' | 'y'} axis @param {1 | -1} sign */
function nearest(from, buttons, axis, sign) {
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
