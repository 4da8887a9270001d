// Selecting a task: its details in the panel and its lines in the graph.
import { all, badge, make, one, page, positionOf, setText, withValue } from './schedule-page-state.js';

/** @typedef {import('../src/render/page-data.ts').TaskDetail} TaskDetail */

const MOST_CHIPS = 24;

/** @param {HTMLElement | undefined} button */
export function choose(button) {
  if (!button) return;
  const [inPanel, inActive] = [button.closest('#detail'), button.closest('#active')];
  select(button.dataset.task);
  // A button in the panel has just been replaced, and would take the focus with it.
  if (inPanel) one('#detail h2').focus();
  if (inActive) one('main [aria-current]').scrollIntoView({ block: 'center' });
}

/** @param {string | undefined} id */
export function select(id) {
  const task = page.plan.tasks[positionOf(id)];
  page.selected = task?.id;
  for (const button of all('[aria-current]')) button.ariaCurrent = null;
  for (const button of all(`main ${withValue('task', page.selected)}`)) button.ariaCurrent = 'true';
  one('#detail').hidden = !task;
  one('#detail').replaceChildren(...(task ? describe(task) : []));
  one('aside').scrollTop = 0;
  showNote();
  document.querySelector('#highlight')?.replaceChildren(...linesOf(page.selected).map((line) => line.cloneNode()));
}

export function closePanel() {
  if (document.activeElement?.closest('#detail')) one('main [aria-current]').focus();
  select(undefined);
}

export function showNote() {
  if (page.selected) setText(one('#note'), page.live.tasks[positionOf(page.selected)]?.note ?? '');
}

/** The lines that touch a task, followed through junctions. @param {string | undefined} id */
function linesOf(id) {
  return /** @type {const} */ ([
    ['to', 'from'],
    ['from', 'to'],
  ]).flatMap(([near, far]) => {
    const touching = (name = '') => all(`svg > ${withValue(near, name)}`);
    return touching(id).flatMap((line) => [
      line,
      ...(page.positions.has(line.dataset[far]) ? [] : touching(line.dataset[far])),
    ]);
  });
}

/** @param {TaskDetail} task */
function describe({ id, description, details, facts, files, waits }) {
  const heading = Object.assign(badge('h2', id), { tabIndex: -1 });
  heading.append(Object.assign(make('button', 'chip', 'Close'), { onclick: closePanel }));
  return [
    heading,
    Object.assign(make('p', ''), { id: 'note' }),
    make('p', '', description),
    ...(details ? [make('pre', '', details)] : []),
    make('dl', '', ...facts.flatMap(([label, value]) => [make('dt', '', label), make('dd', '', value)])),
    make('h3', '', 'Files'),
    files.length > 0
      ? make('ul', '', ...files.map((file) => make('li', '', make('code', '', file))))
      : make('p', 'quiet', 'It names no file.'),
    make('h3', '', 'Why it waits'),
    ...(waits.length > 0 ? [] : [make('p', 'quiet', 'It waits for no task.')]),
    ...waits.flatMap(({ reason, detail, place, runs }) => [
      make('p', '', make('b', '', reason), detail && `: ${detail}`, ' ', make('span', 'quiet', `(${place})`)),
      chips(runs.flatMap(([first, last]) => page.plan.tasks.slice(first, last + 1))),
    ]),
  ];
}

/** @param {TaskDetail[]} tasks */
function chips(tasks) {
  const chip = (/** @type {TaskDetail} */ task) => Object.assign(badge('button', task.id), { title: task.description });
  const more = make('button', 'chip', `${tasks.length - MOST_CHIPS} more`);
  more.onclick = () => {
    const rest = tasks.slice(MOST_CHIPS).map(chip);
    more.replaceWith(...rest);
    rest[0]?.focus();
  };
  return make('p', 'chips', ...tasks.slice(0, MOST_CHIPS).map(chip), ...(tasks.length > MOST_CHIPS ? [more] : []));
}
