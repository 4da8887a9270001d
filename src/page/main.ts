// The script of schedule.html. It runs in the browser, from the page's head.
import { all, one, taskAt } from './dom.ts';
import { follow, isFramedCopy, report } from './follow.ts';
import { makeTabStop, onKey } from './keys.ts';
import { showRun } from './run.ts';
import { onClick } from './selection.ts';
import { page } from './tasks.ts';

if (isFramedCopy()) report();
else addEventListener('DOMContentLoaded', start);

function start(): void {
  page.tasks = JSON.parse(one('#plan-data').textContent);
  page.byId = new Map(page.tasks.map((task) => [task.id, task]));
  for (const group of all('[data-group]')) makeTabStop(all('[data-task]', group)[0]);
  addEventListener('focusin', (event) => makeTabStop(taskAt(event)));
  addEventListener('click', onClick);
  addEventListener('keydown', onKey);
  showRun();
  // The header wraps on a narrow screen, and the names of the lanes stick just below it.
  const header = one('header');
  const measure = () => one('html').style.setProperty('--header', `${header.getBoundingClientRect().height}px`);
  new ResizeObserver(measure).observe(header);
  // On a narrow screen the graph's top left corner is empty.
  const first = all('.canvas > div')[0];
  const graph = first?.closest('.scroller');
  if (first && graph) graph.scrollLeft = first.offsetLeft + (first.offsetWidth - graph.clientWidth) / 2;
  follow();
}
