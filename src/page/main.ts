// The script of schedule.html. It runs in the browser, from the page's head.
import { all, one, taskAt } from './dom.ts';
import { follow, isFramedCopy, report } from './follow.ts';
import { makeTabStop, onKey } from './keys.ts';
import { takePlace } from './place.ts';
import { showRun } from './run.ts';
import { onClick } from './selection.ts';
import { readTasks } from './tasks.ts';

if (isFramedCopy()) report();
else addEventListener('DOMContentLoaded', start);

function start(): void {
  readTasks();
  for (const group of all('[data-group]')) makeTabStop(all('[data-task]', group)[0]);
  addEventListener('focusin', ({ target }) => makeTabStop(taskAt(target)));
  addEventListener('click', onClick);
  addEventListener('keydown', onKey);
  showRun();
  new ResizeObserver(measureHeader).observe(one('header'));
  measureHeader();
  takePlace();
  follow();
}

/** The header wraps on a narrow screen, and the names of the lanes stick just below it. */
function measureHeader(): void {
  one('html').style.setProperty('--header', `${one('header').getBoundingClientRect().height}px`);
}
