// The script of schedule.html. It runs in the browser, from the page's head.
import { all, taskAt } from './dom.ts';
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
  takePlace();
  follow();
}
