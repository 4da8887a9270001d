// What the panel says of a task.
import type { Range, TaskDetail } from './data.ts';
import { make, prose } from './dom.ts';
import { badge, chips, page, positionOf, showState } from './tasks.ts';

const SAFEGUARD = 'A safeguard is a wait that the tasks themselves suggest and the review left out.';

const tasksIn = (ranges: Range[]) => ranges.flatMap(([first, last]) => page.tasks.slice(first, last + 1));

export function describe(task: TaskDetail, close: () => void): HTMLElement[] {
  const { id, description, details, facts, files, reasons } = task;
  const heading = make('h2', '', Object.assign(make('button', 'chip', 'Close'), { onclick: close }));
  const note = make('p', '', make('span', 'note'));
  note.dataset.task = id;
  showState(note);
  const at = positionOf(id);
  const heldUp = page.tasks.filter(({ after }) => after.some(([first, last]) => first <= at && at <= last));
  const fileList = make('ul', '', ...files.map((file) => make('li', '', make('code', '', file))));
  const waits = reasons.flatMap(({ reason, detail, place, tasks }) => [
    make('p', '', make('b', '', reason), ...prose(detail && `: ${detail}`), ' ', make('span', 'quiet', `(${place})`)),
    chips(tasksIn(tasks)),
  ]);
  if (reasons.some(({ reason }) => reason === 'safeguard')) waits.push(make('p', 'quiet', SAFEGUARD));
  return [
    Object.assign(badge(heading, id), { tabIndex: -1 }),
    note,
    make('p', 'description', ...prose(description)),
    ...(details ? [make('pre', '', details)] : []),
    make('dl', '', ...facts.flatMap(([label, value]) => [make('dt', '', label), make('dd', '', value)])),
    part('files', 'Files', files.length > 0 ? [fileList] : [], 'It names no file.'),
    part('waits', 'Why it waits', waits, 'It waits for no task.'),
    part('holds-up', 'What it holds up', heldUp.length > 0 ? [chips(heldUp)] : [], 'No task waits for it.'),
  ];
}

function part(name: string, title: string, content: HTMLElement[], otherwise: string): HTMLElement {
  return make('div', name, make('h3', '', title), ...(content.length > 0 ? content : [make('p', 'quiet', otherwise)]));
}
