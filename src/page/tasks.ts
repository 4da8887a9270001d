// What the page knows of its tasks, and the elements that show their state.
import { some } from '../wording.ts';
import { type Live, type Range, STATES, type TaskDetail, type Tone } from './data.ts';
import { make, one, setText } from './dom.ts';

const MOST_CHIPS = 24;

export const page = {
  live: JSON.parse(one('#live-data').textContent) as Live,
  tasks: [] as TaskDetail[],
  positions: new Map<string | undefined, number>(),
};

/** Only once the whole page has loaded. */
export function readTasks(): void {
  page.tasks = JSON.parse(one('#plan-data').textContent);
  page.positions = new Map(page.tasks.map(({ id }, index) => [id, index]));
}

export const positionOf = (id: string | undefined) => page.positions.get(id) ?? -1;
export const positionsIn = (ranges: Range[]) =>
  ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, offset) => first + offset));

export const isUnwritten = (position: number) => !STATES[page.live.tasks[position]!.state].written;
export const setTone = (element: HTMLElement, tone: Tone) => element.style.setProperty('--tone', `var(--${tone})`);

export function showState(element: HTMLElement): void {
  const position = positionOf(element.dataset.task);
  const { agent: planned, handovers } = page.tasks[position]!;
  const { state, note, agent_id: agent } = page.live.tasks[position]!;
  const awaited = state === 'pending' ? positionsIn(handovers).filter(isUnwritten) : [];
  const names = awaited.map(
    (at) => `${page.tasks[at]!.id} (${page.live.tasks[at]!.agent_id ?? page.tasks[at]!.agent})`,
  );
  const notes = [note, agent && agent !== planned && `Taken by ${agent}.`, names[0] && `Waits for ${some(names, 3)}.`];
  setText(element.querySelector('.note'), notes.filter(Boolean).join(' '));
  if (element.dataset.state === state) return;
  element.dataset.state = state;
  setTone(element, STATES[state].tone);
  setText(element.querySelector('.mark'), STATES[state].mark);
  setText(element.querySelector('.word'), STATES[state].word);
}

/** Makes an element show the id and the state of a task from now on. */
export function badge(element: HTMLElement, id: string): HTMLElement {
  element.prepend(Object.assign(make('span', 'mark'), { ariaHidden: 'true' }), id, ' ', make('span', 'word'));
  element.dataset.task = id;
  showState(element);
  return element;
}

function chip(position: number): HTMLElement {
  const { id, description } = page.tasks[position]!;
  return Object.assign(badge(make('button', 'chip'), id), { title: description });
}

/** A row of tasks to select, of which a long one shows only the start until asked. */
export function chips(tasks: number[]): HTMLElement {
  const more = make('button', 'chip', `${tasks.length - MOST_CHIPS} more`);
  more.onclick = () => {
    const rest = tasks.slice(MOST_CHIPS).map(chip);
    more.replaceWith(...rest);
    rest[0]?.focus();
  };
  return make('p', 'chips', ...tasks.slice(0, MOST_CHIPS).map(chip), ...(tasks.length > MOST_CHIPS ? [more] : []));
}
