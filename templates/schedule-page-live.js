// Following the page's own file while the loop rewrites it.
import { makeTabStop } from './schedule-page-keys.js';
import { select, showNote } from './schedule-page-panel.js';
import { all, badge, one, page, setText, showState, taskAt, withValue } from './schedule-page-state.js';

const POLL_MS = 2000;

/** Changes only what differs, so that selected text and focus stay where they are. */
export function showProgress() {
  all('[data-task]').forEach(showState);
  setText(one('#summary'), page.live.summary);
  one('progress').setAttribute('value', String(page.live.done));
  showNote();
  const active = page.plan.tasks.filter((_, at) =>
    ['in_flight', 'failed', 'stale'].includes(page.live.tasks[at]?.state ?? ''),
  );
  const wanted = new Set(active.map(({ id }) => id));
  const list = one('#active .chips');
  for (const chip of all('.chip', list)) {
    if (wanted.delete(chip.dataset.task ?? '')) continue;
    if (chip === document.activeElement)
      one(`main ${withValue('task', chip.dataset.task)}`).focus({ preventScroll: true });
    chip.remove();
  }
  list.append(...[...wanted].map((id) => badge('button', id)));
  makeTabStop(all('[tabindex="0"]', list)[0] ?? all('.chip', list)[0]);
  one('#active').hidden = active.length === 0;
}

export function follow() {
  /** @type {HTMLIFrameElement | undefined} */
  let frame;
  let unanswered = 0;
  const poll = () => {
    frame?.remove();
    if (document.hidden) return;
    if (unanswered++ > 2) setText(one('#following'), 'reload to update');
    frame = Object.assign(document.createElement('iframe'), { hidden: true, src: `?poll=${Date.now()}` });
    document.body.append(frame);
  };
  const timer = setInterval(poll, POLL_MS);
  setText(one('#following'), 'live');
  addEventListener('message', ({ source, data }) => {
    if (!frame || source !== frame.contentWindow) return;
    frame.remove();
    unanswered = 0;
    if (data.plan !== page.live.plan) return reloadInPlace();
    page.live = data;
    showProgress();
    setText(one('#following'), page.live.finished ? '' : 'live');
    if (page.live.finished) clearInterval(timer);
  });
}

/** A new plan needs a new page. The reader's place crosses over in the history entry. */
function reloadInPlace() {
  const button = taskAt(document.activeElement);
  const inPanel = document.activeElement?.closest('#detail') ? '#detail h2' : undefined;
  const focus = button ? `#${button.closest('section')?.id} button${withValue('task', button.dataset.task)}` : inPanel;
  const scrolls = scrollers().map(({ scrollLeft: left, scrollTop: top }) => ({ left, top }));
  history.replaceState({ selected: page.selected, focus, scrolls }, '');
  location.reload();
}

/** @param {{ selected?: string, focus?: string, scrolls: ScrollToOptions[] }} place */
export function restorePlace({ selected, focus, scrolls }) {
  select(selected);
  if (focus) all(focus)[0]?.focus({ preventScroll: true });
  for (const [index, scroller] of scrollers().entries()) scroller.scrollTo(scrolls[index]);
  history.replaceState(null, '');
}

function scrollers() {
  return [document.documentElement, one('aside'), ...all('#graph-scroller')];
}
