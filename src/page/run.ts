// Showing where the run stands. Only what differs is changed, so that selected text and focus stay where they are.
import type { Notice, RunView } from '../plan/run-view.ts';
import { count } from '../wording.ts';
import { STATES, type Tone } from './data.ts';
import { all, one, setText } from './dom.ts';
import { chips, html, prose } from './markup.ts';
import template from './notice.html?raw';
import { page, setTone, showStates, standingOf } from './tasks.ts';

const LOOKS: Record<RunView['state'], { word: string; tone: Tone }> = {
  ready: { word: 'Ready', tone: 'quiet' },
  running: { word: 'Writing', tone: 'accent' },
  checking: { word: 'Checking', tone: 'accent' },
  mending: { word: 'Mending', tone: 'warning' },
  blocked: { word: 'Blocked', tone: 'failed' },
  decision: { word: 'Decision needed', tone: 'failed' },
  done: { word: 'Done', tone: 'done' },
};

let shown = '';

export function showRun(): void {
  const { state, headline, notices } = page.live;
  const { word, tone } = LOOKS[state];
  const words = notices.length > 0 ? `${word} · ${count(notices.length, 'notice')}` : word;
  for (const part of all('#state, #run')) setTone(part, notices.length > 0 && tone !== 'failed' ? 'warning' : tone);
  setText(one('title'), `${words} · ${one('h1').textContent}`);
  setText(one('#state'), words);
  showProgress();
  if (JSON.stringify([headline, notices]) !== shown) {
    shown = JSON.stringify([headline, notices]);
    one('#headline').innerHTML = prose(headline);
    one('#notices').innerHTML = notices.map(noticeOf).join('');
  }
  showStates();
}

function showProgress(): void {
  // A task that `--only` leaves for later counts once something happens to it.
  const counted = page.tasks.filter((task) => task.agent || task.done || standingOf(task).state !== 'pending');
  const tally = (state: string) => counted.filter((task) => standingOf(task).state === state).length;
  const { pending, done, marked, ...others } = STATES;
  const ticked = tally('done') + tally('marked');
  const summary = [
    `${ticked} of ${counted.length} ticked${tally('marked') > 0 ? ` (${tally('marked')} by hand)` : ''}`,
    ...Object.entries(others).map(([state, { word }]) => tally(state) && `${tally(state)} ${word}`),
    counted.length < page.tasks.length && `${page.tasks.length - counted.length} more for later`,
  ];
  setText(one('#summary'), summary.filter(Boolean).join(', '));
  Object.assign(one('progress'), { max: Math.max(counted.length, 1), value: ticked });
}

function noticeOf({ text, tasks, output, choices }: Notice): string {
  const known = tasks.flatMap((id) => page.byId.get(id) ?? []);
  const worded = choices.map(({ label, command }) => ({ label: prose(label), command }));
  return html(template, { prose: prose(text), output, choices: worded, chips: chips(known) });
}
