// Following the page's own file. A file:// page may not fetch itself, but it may frame itself.
import type { Live } from './data.ts';
import { one } from './dom.ts';
import { showRun } from './run.ts';
import { place, select } from './selection.ts';
import { page } from './tasks.ts';

const POLL_MS = 2000;
const MOST_UNANSWERED = 3;
const QUERY = '?poll=';

export const isFramedCopy = () => location.search.startsWith(QUERY) && parent !== window;

/** The framed copy reports and loads no further. */
export function report(): void {
  parent.postMessage(page.live, location.protocol === 'file:' ? '*' : location.origin);
  window.stop();
}

/** It never stops: a tick can be taken back, and a finished list can grow. */
export function follow(): void {
  takePlace();
  let frame: HTMLIFrameElement | undefined;
  let unanswered = 0;
  const poll = () => {
    frame?.remove();
    if (document.hidden) return;
    one('#behind').hidden = unanswered++ < MOST_UNANSWERED;
    frame = Object.assign(document.createElement('iframe'), { hidden: true, src: `${QUERY}${Date.now()}` });
    document.body.append(frame);
  };
  setInterval(poll, POLL_MS);
  addEventListener('visibilitychange', poll);
  addEventListener('message', ({ source, data }: MessageEvent<Live>) => {
    if (!frame || source !== frame.contentWindow) return;
    frame.remove();
    unanswered = 0;
    one('#behind').hidden = true;
    if (data.plan !== page.live.plan) return reloadInPlace();
    if (JSON.stringify(data) === JSON.stringify(page.live)) return;
    page.live = data;
    showRun();
  });
}

/** A new plan needs a new page. The reader's place crosses over in the history entry. */
function reloadInPlace(): void {
  history.replaceState({ ...place(), top: scrollY }, '');
  location.reload();
}

function takePlace(): void {
  if (!history.state) return;
  select(history.state.id, history.state.section)?.focus();
  scrollTo(0, history.state.top);
  history.replaceState(null, '');
}
