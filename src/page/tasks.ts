// What the page knows of its tasks, and the elements that show their state.
import { some } from '../wording.ts';
import { type Live, type Range, STATES, type TaskDetail, type Tone } from './data.ts';
import { all, one, setText } from './dom.ts';

export const page = {
  live: JSON.parse(one('#live-data').textContent) as Live,
  /** In document order. Both are filled once the whole page has loaded. */
  tasks: [] as TaskDetail[],
  byId: new Map<string | undefined, TaskDetail>(),
};

export const tasksIn = (ranges: Range[]) => ranges.flatMap(([first, last]) => page.tasks.slice(first, last + 1));
export const standingOf = ({ id, done }: TaskDetail) => page.live.tasks[id] ?? { state: done ? 'done' : 'pending' };
const isUnwritten = (task: TaskDetail) => !STATES[standingOf(task).state].written;
export const setTone = (element: HTMLElement, tone: Tone) => element.style.setProperty('--tone', `var(--${tone})`);

/** Every element with `data-task` shows that task's state, in whichever of the parts below it has. */
export const showStates = (root?: HTMLElement) => all('[data-task]', root).forEach(showState);

function showState(element: HTMLElement): void {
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
