// What the page knows of its tasks, and the elements that show their state.
import { some } from '../wording.ts';
import { type Live, type Range, STATES, type TaskDetail, type Tone } from './data.ts';
import { make, one, setText } from './dom.ts';

const MOST_CHIPS = 24;

export const page = {
  live: JSON.parse(one('#live-data').textContent) as Live,
  /** In document order. Both are filled once the whole page has loaded. */
  tasks: [] as TaskDetail[],
  byId: new Map<string | undefined, TaskDetail>(),
};

export const tasksIn = (ranges: Range[]) => ranges.flatMap(([first, last]) => page.tasks.slice(first, last + 1));
export const standingOf = ({ id, done }: TaskDetail) => page.live.tasks[id] ?? { state: done ? 'done' : 'pending' };
export const isUnwritten = (task: TaskDetail) => !STATES[standingOf(task).state].written;
export const setTone = (element: HTMLElement, tone: Tone) => element.style.setProperty('--tone', `var(--${tone})`);

export function showState(element: HTMLElement): void {
  const task = page.byId.get(element.dataset.task)!;
  const { state, note, agent_id: agent } = standingOf(task);
  const awaited = state === 'pending' ? tasksIn(task.handovers).filter(isUnwritten) : [];
  const names = awaited.map((other) => `${other.id} (${standingOf(other).agent_id ?? other.agent})`);
  const notes = [
    note,
    agent && agent !== task.agent && `Taken by ${agent}.`,
    names[0] && `Waits for ${some(names, 3)}.`,
  ];
  setText(element.querySelector('.note'), notes.filter(Boolean).join(' '));
  if (element.dataset.state === state) return;
  element.dataset.state = state;
  setTone(element, STATES[state].tone);
  setText(element.querySelector('.mark'), STATES[state].mark);
  setText(element.querySelector('.word'), STATES[state].word);
}

/** Makes an element show the id and the state of a task from now on. */
export function badge(element: HTMLElement, { id, description }: TaskDetail): HTMLElement {
  element.prepend(Object.assign(make('span', 'mark'), { ariaHidden: 'true' }), id, ' ', make('span', 'word'));
  element.dataset.task = id;
  element.title = description;
  showState(element);
  return element;
}

/** A row of tasks to select, of which a long one shows only the start until asked. */
export function chips(tasks: TaskDetail[]): HTMLElement {
  const chip = (task: TaskDetail) => badge(make('button', 'chip'), task);
  const more = make('button', 'chip', `${tasks.length - MOST_CHIPS} more`);
  more.onclick = () => {
    const rest = tasks.slice(MOST_CHIPS).map(chip);
    more.replaceWith(...rest);
    rest[0]?.focus();
  };
  return make('p', 'chips', ...tasks.slice(0, MOST_CHIPS).map(chip), ...(tasks.length > MOST_CHIPS ? [more] : []));
}
