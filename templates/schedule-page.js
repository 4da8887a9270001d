// Starts schedule.html.
import { makeTabStop, onKey } from './schedule-page-keys.js';
import { follow, restorePlace, showProgress } from './schedule-page-live.js';
import { choose } from './schedule-page-panel.js';
import { all, one, page, taskAt } from './schedule-page-state.js';

// A file:// page may not fetch itself, but it may frame itself. The framed copy reports and loads no further.
if (location.search.startsWith('?poll=') && parent !== window) {
  parent.postMessage(page.live, location.protocol === 'file:' ? '*' : location.origin);
  window.stop();
} else {
  addEventListener('DOMContentLoaded', start);
}

function start() {
  page.plan = JSON.parse(one('#plan-data').textContent);
  page.positions = new Map(page.plan.tasks.map(({ id }, index) => [id, index]));
  for (const group of all('[data-group]')) makeTabStop(all('[data-task]', group)[0]);
  addEventListener('focusin', ({ target }) => makeTabStop(taskAt(target)));
  addEventListener('click', ({ target }) => choose(taskAt(target)));
  addEventListener('keydown', onKey);
  showProgress();
  if (history.state) restorePlace(history.state);
  if (!page.live.finished) follow();
}
