// Showing where the run stands. Only what differs is changed, so that selected text and focus stay where they are.
import type { Notice, RunView } from '../plan/run-view.ts';
import { all, make, one, prose, setText } from './dom.ts';
import { makeTabStop } from './keys.ts';
import { cardOf } from './selection.ts';
import { chip, chips, page, positionOf, showState } from './tasks.ts';

const WORDS: Record<RunView['state'], string> = {
  ready: 'Ready',
  running: 'Running',
  checking: 'Checking',
  mending: 'Mending',
  blocked: 'Blocked',
  decision: 'Decision needed',
  done: 'Done',
};

let shownWords = '';

export function showRun(): void {
  const { state, headline, notices, summary, done, total } = page.live;
  const unread = notices.length === 1 ? '1 notice' : `${notices.length} notices`;
  const word = notices.length > 0 ? `${WORDS[state]} · ${unread}` : WORDS[state];
  document.body.dataset.run = state;
  document.body.classList.toggle('noticed', notices.length > 0);
  setText(one('title'), `${word} · ${one('h1').textContent}`);
  setText(one('#state'), word);
  setText(one('#summary'), summary);
  Object.assign(one('progress'), { max: Math.max(total, 1), value: done });
  const words = JSON.stringify([headline, notices]);
  if (words !== shownWords) {
    shownWords = words;
    one('#headline').replaceChildren(...prose(headline));
    one('#notices').replaceChildren(...notices.map(noticeOf));
  }
  all('[data-task]').forEach(showState);
  showActive();
}

function noticeOf({ text, tasks, choices }: Notice): HTMLElement {
  const known = tasks.flatMap((id) => page.tasks[positionOf(id)] ?? []);
  const commands = choices.flatMap(({ label, command }) => [
    make('dt', '', ...prose(label)),
    make('dd', '', make('code', '', command)),
  ]);
  return make('li', '', make('p', 'text', ...prose(text)), chips(known), make('dl', '', ...commands));
}

function showActive(): void {
  const active = page.tasks.filter((_, at) => page.live.tasks[at]?.state === 'in_flight');
  const missing = new Set(active);
  const list = one('#active .chips');
  for (const old of all('.chip', list)) {
    if (missing.delete(page.tasks[positionOf(old.dataset.task)]!)) continue;
    if (old === document.activeElement) cardOf(old.dataset.task, 'rounds')?.focus({ preventScroll: true });
    old.remove();
  }
  list.append(...[...missing].map(chip));
  makeTabStop(all('[tabindex="0"]', list)[0] ?? all('.chip', list)[0]);
  one('#active').hidden = active.length === 0;
}
