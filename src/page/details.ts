// What the panel says of a task.
import { some } from '../wording.ts';
import type { TaskDetail } from './data.ts';
import { all, make, one, prose, setText } from './dom.ts';
import { badge, chips, isUnwritten, page, showState, tasksIn } from './tasks.ts';

const SAFEGUARD = 'A safeguard is a need that the tasks themselves suggest and the review left out.';

export function describe(task: TaskDetail, close: () => void): HTMLElement[] {
  const { id, description, details, facts, file_paths: files, reasons } = task;
  const heading = make('h2', '', Object.assign(make('button', 'chip', 'Close'), { onclick: close }));
  const note = make('p', '', make('span', 'note'));
  note.dataset.task = id;
  showState(note);
  const at = page.tasks.indexOf(task);
  const neededBy = page.tasks.filter(({ after }) => after.some(([first, last]) => first <= at && at <= last));
  const fileList = make('ul', '', ...files.map((file) => make('li', '', make('code', '', file))));
  const needs = reasons.flatMap(({ reason, detail, file, line, tasks }) => [
    make(
      'p',
      '',
      make('b', '', reason),
      ...prose(detail && `: ${detail}`),
      ' ',
      make('span', 'quiet', `(${file}:${line})`),
    ),
    chips(tasksIn(tasks)),
  ]);
  if (reasons.some(({ reason }) => reason === 'safeguard')) needs.push(make('p', 'quiet', SAFEGUARD));
  return [
    Object.assign(badge(heading, task), { tabIndex: -1 }),
    note,
    make('p', 'description', ...prose(description)),
    ...(details ? [make('pre', '', details)] : []),
    make('dl', '', ...facts.flatMap(([label, value]) => [make('dt', '', label), make('dd', '', value)])),
    part('files', 'Files', files.length > 0 ? fileList : 'It names no file.'),
    part('waits', 'What it needs', make('p', 'now'), ...needs),
    part('holds-up', 'What needs it', neededBy.length > 0 ? chips(neededBy) : 'No task needs it.'),
  ];
}

const part = (name: string, title: string, ...content: (Node | string)[]) =>
  make('div', name, make('h3', '', title), ...content);

/** The reasons come from the plan and stay. This sentence above them follows the run. */
export function showNeeds(): void {
  const task = page.byId.get(all('#detail h2')[0]?.dataset.task);
  if (!task) return;
  const needs = new Set(tasksIn([...task.after, ...task.reasons.flatMap(({ tasks }) => tasks)]));
  const missing = page.tasks.filter((other) => needs.has(other) && isUnwritten(other)).map(({ id }) => id);
  const allThere = needs.size > 0 ? 'All that it needs is written.' : 'It needs no other task.';
  setText(one('#detail .now'), missing.length > 0 ? `Not written yet: ${some(missing, 6)}.` : allThere);
}
