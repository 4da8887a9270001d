// What the page knows of its tasks, and the elements that show their state.
import { type Live, STATES, type TaskDetail } from './data.ts';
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

export function showState(element: HTMLElement): void {
  const position = positionOf(element.dataset.task);
  const standing = page.live.tasks[position];
  if (!standing) return;
  const { state, note, agent_id: agent } = standing;
  const moved = agent && agent !== page.tasks[position]!.agent && `Taken by ${agent}.`;
  setText(element.querySelector('.note'), [moved, note].filter(Boolean).join(' '));
  if (element.dataset.state === state) return;
  element.dataset.state = state;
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

export function chip({ id, description }: TaskDetail): HTMLElement {
  return Object.assign(badge(make('button', 'chip'), id), { title: description });
}

/** A row of tasks to select, of which a long one shows only the start until asked. */
export function chips(tasks: TaskDetail[]): HTMLElement {
  const more = make('button', 'chip', `${tasks.length - MOST_CHIPS} more`);
  more.onclick = () => {
    const rest = tasks.slice(MOST_CHIPS).map(chip);
    more.replaceWith(...rest);
    rest[0]?.focus();
  };
  return make('p', 'chips', ...tasks.slice(0, MOST_CHIPS).map(chip), ...(tasks.length > MOST_CHIPS ? [more] : []));
}
