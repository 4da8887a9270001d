import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { KeyInput, Page } from 'puppeteer';
import { afterEach, beforeEach, describe, expect, inject, it } from 'vitest';
import { STATES } from '../../src/page/data.ts';
import type { RunView, TaskStanding } from '../../src/plan/run-view.ts';
import type { Schedule } from '../../src/plan/schedule.ts';
import { renderHtml } from '../../src/render/html.ts';
import { FIREFOX, inView, NO_BROWSER, NO_FIREFOX, pollNow, textsIn, untilText, useBrowser, visit } from './browser.ts';
import { agreed, feature, HOSTILE, handingOver, hostile, idOf, layers, scheduleOf, scoped } from './schedules.ts';

const viewOf = (view: Partial<RunView> = {}): RunView => ({
  ...{ state: 'running', headline: 'Round 1 is running.', notices: [], tasks: {} },
  ...view,
});

let page: Page;
let file: string;
beforeEach(() => {
  file = join(mkdtempSync(join(inject('scratch'), 'odd name #')), 'schedule.html');
});

const write = (schedule: Schedule, view?: Partial<RunView>) => writeFileSync(file, renderHtml(schedule, viewOf(view)));
const open = async (schedule: Schedule, view?: Partial<RunView>) => {
  write(schedule, view);
  await visit(page, file);
};
const texts = (selector: string) => textsIn(page, selector);
const until = async (selector: string, text: string) => {
  await pollNow(page);
  await untilText(page, selector, text);
};

it('gives the same page whether it draws anew or updates an earlier one', () => {
  const later = viewOf({ headline: '$& </script>', tasks: { T001: { state: 'done' } } });
  const whole = renderHtml(feature(40), later);
  const earlier = renderHtml(feature(40), viewOf());
  for (const text of [earlier, earlier.slice(0, 5000), renderHtml(feature(39), later), 'other']) {
    expect(renderHtml(feature(40), later, text)).toBe(whole);
  }
  expect(renderHtml(feature(40), later, earlier.replace('<h1>', '<h1 id="kept">'))).toContain('<h1 id="kept">');
});

describe.each([
  { name: 'Chromium', missing: NO_BROWSER, options: undefined },
  { name: 'Firefox', missing: NO_FIREFOX, options: FIREFOX },
])('from a file URL in $name', ({ missing, options }) => {
  describe.skipIf(missing)('the page', () => {
    const browser = useBrowser(options);

    it('follows a finished run through an undone tick and a new plan', async () => {
      page = await browser().newPage();
      const finished = scheduleOf([{ done: true }, { done: true }]);
      await open(finished, { state: 'done' });
      await page.click('#ticked [data-task=T002]');
      expect(await texts('#state, #summary, #detail h2 .word')).toEqual(['Done', '2 of 2 ticked', 'ticked']);
      write(finished, { state: 'ready', tasks: { T002: { state: 'pending' } } });
      await untilText(page, '#state, #summary', 'Ready\n1 of 2 ticked');
      write(scheduleOf([{ done: true }, {}, {}]));
      await until('#summary, #detail h2 .word', '1 of 3 ticked\nto do');
      expect(await texts('#rounds [aria-current] b')).toEqual(['T002']);
    });

    it.each([1280, 420])("keeps a lane's name and a task's state in view at %i px, far down a plan", async (width) => {
      page = await browser().newPage();
      await page.setViewport({ width, height: 700 });
      const schedule = handingOver(layers(120), 6);
      schedule.tasks[89]!.details = 'A long explanation.\n'.repeat(80);
      await open(schedule, { tasks: { T090: { state: 'mending' } } });
      const card = '#rounds [data-task=T090]';
      await page.$eval(card, (node) => node.scrollIntoView({ block: 'center' }));
      await page.click(card);
      await page.$eval('aside', (panel) => panel.scrollTo(0, 500));
      expect(await inView(page, '.lane:has([data-task=T090]) li')).toBe(false);
      const kept = ['#state', '.lane:has([data-task=T090]) h4', `${card} .word`, '#detail h2 .word'];
      expect(await texts(kept.join())).toEqual(['Writing', 'worker-2', 'mending', 'mending']);
      for (const selector of kept) expect(await inView(page, selector), selector).toBe(true);
      const right = await page.$$eval('#rounds .word', (all) => all.map((word) => word.getBoundingClientRect().right));
      expect(Math.max(...right)).toBeLessThan(width);
    });
  });
});

describe.skipIf(NO_BROWSER)('schedule.html in a browser', () => {
  const browser = useBrowser();
  let problems: unknown[];

  beforeEach(async () => {
    problems = [];
    page = await browser().newPage();
    await page.setViewport({ width: 1300, height: 800 });
    page.on('pageerror', (error) => problems.push(error));
    page.on('request', (request) => {
      if (!/^data:|^file:.*\/schedule\.html(\?|$)/.test(request.url())) problems.push(request.url());
    });
  });

  afterEach(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });

  const boxes = (selector: string) =>
    page.$$eval(selector, (nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON() as DOMRect));
  const place = () =>
    page.evaluate(() => ({
      scroll: scrollY,
      focus: `${document.activeElement?.closest('section')?.id} ${document.activeElement?.getAttribute('data-task')}`,
      selected: document.querySelector('#detail h2')?.getAttribute('data-task'),
    }));
  const press = async (...keys: KeyInput[]) => {
    for (const key of keys) await page.keyboard.press(key);
    return place();
  };

  it('shows hostile text as text', async () => {
    const schedule = { ...hostile(), feature: '</title><b>' };
    schedule.warnings = [{ code: 'odd', message: '<img src=x>' }];
    const notices = [{ text: '<u>', tasks: ['T001', '"]'], choices: [{ label: '<s>', command: '</script><q>' }] }];
    await open(schedule, { headline: '<p>', notices, tasks: { T001: { state: 'failed', note: '</script><i>' } } });
    const shown = HOSTILE.with(1, 'code and two ` ticks');
    expect(await page.title()).toBe('Writing · 1 notice · </title><b>');
    expect(await texts('#headline, #notices :is(.text, dt, dd)')).toEqual(['<p>', '<u>', '<s>', '</script><q>']);
    expect(await texts('#warnings li')).toEqual(['<img src=x>']);
    expect(await texts('#rounds .label')).toEqual(shown);
    for (const [index, text] of HOSTILE.entries()) {
      await page.$eval(`#rounds [data-task=${idOf(index)}]`, (button) => (button as HTMLElement).click());
      expect(await texts('#detail :is(.note, .description, pre, .files code)')).toEqual([
        ...[index === 0 ? '</script><i>' : '', shown[index], text, text],
      ]);
    }
  });

  it('gives every reason for a need, and the tasks that need this one', async () => {
    const schedule = layers(1, 1, 1, 2);
    const stated = { tasks: ['T001'], reason: 'declared' as const, detail: 'its note', file: 'tasks.md', line: 3 };
    schedule.tasks[2]!.reasons = [stated, ...schedule.tasks[2]!.waits_for];
    await open(schedule);
    await page.click('#rounds [data-task=T003]');
    expect(await texts('.waits :is(p, .chip)')).toEqual([
      ...['declared: its note (tasks.md:3)', '○T001 to do'],
      ...['list order: listed after them (tasks.md:12)', '○T002 to do'],
    ]);
    expect(await texts('.holds-up .chip')).toEqual(['○T004 to do', '○T005 to do']);
  });

  it("shows a failed check's output as text, without a terminal's codes", async () => {
    await page.setViewport({ width: 420, height: 800 });
    const lines = ['\t</script><img src=x> `a`', 'x'.repeat(400), ...Array(200).fill('at src/a.ts:1')];
    const output = `\u001b[31mFAIL\u001b[0m\u202e\u0007\r\n${lines.join('\n')}\n`;
    const notices = [{ text: 'A check failed.', tasks: [], output, choices: [{ label: 'again', command: 'gate' }] }];
    await open(layers(1), { state: 'mending', notices });
    expect(await texts('#state, .output')).toEqual(['Mending · 1 notice', ['FAIL', ...lines].join('\n')]);
    expect(await page.$$('.output *')).toEqual([]);
    expect([await inView(page, '.output'), await inView(page, '#notices dd')]).toEqual([true, true]);
  });

  it('says what a selected task still waits for, as the run goes on', async () => {
    const schedule = handingOver(layers(3, 1));
    const said = '#rounds [data-task=T004] .note';
    await open(schedule);
    await page.click('#rounds [data-task=T004]');
    await until(said, 'Waits for T002 (worker-2), T003 (worker-3).');
    write(schedule, { tasks: { T001: { state: 'done' }, T002: { state: 'written' }, T003: { state: 'failed' } } });
    await until(said, 'Waits for T003 (worker-3).');
    write(schedule, { tasks: { T001: { state: 'done' }, T002: { state: 'checking' }, T003: { state: 'marked' } } });
    await until('.waits .word', 'ticked\nchecking\nby hand');
    expect(await texts(said)).toEqual(['']);
    expect((await texts('#detail'))[0]).not.toMatch(/wait/i);
  });

  it('shows who waits for whom, and who took a task over', async () => {
    const tasks = { T001: { state: 'in_flight', agent_id: 'worker-3' } } as const;
    await open(handingOver(layers(1, 1, 1), 3, 7), { tasks });
    expect(await texts('#rounds :is(h3, .note)')).toEqual([
      ...['Round 7 135 units', 'Taken by worker-3.', 'Waits for T001 (worker-3).', 'Waits for T002 (worker-2).'],
    ]);
  });

  it('with interfaces agreed, graphs only the tasks that wait or are needed, and names what the checks meet', async () => {
    await open(agreed());
    expect(await texts('#rounds b')).toHaveLength(6);
    expect(await texts('#graph b')).toEqual(['T001', 'T002', 'T005']);
    expect(await texts('#rounds [data-task=T006] .label')).toEqual(['By the checks: Run the tests']);
    await open(agreed(layers(3)));
    expect(await texts('nav a, main h2')).toEqual(['Rounds', 'Rounds']);
  });

  it('keeps the tasks outside its scope apart, and selectable', async () => {
    await open(scoped(2), { tasks: { T001: { state: 'marked', note: 'Done last week' } } });
    expect(await texts('#summary')).toEqual(['1 of 2 ticked (1 by hand), 2 more for later']);
    expect(await texts('#rounds [data-task=T001] :is(.word, .note)')).toEqual(['by hand', 'Done last week']);
    await page.click('#graph [data-task=T002]');
    await page.click('.holds-up .chip');
    expect(await inView(page, '#later [data-task=T003]')).toBe(true);
    expect((await texts('#detail dd'))[0]).toBe('not in this plan');
  });

  it.each([1300, 420])('at %i px, shows the task that is followed, and stays when the details close', async (width) => {
    await page.setViewport({ width, height: 800 });
    const schedule = layers(6, ...Array(30).fill(1));
    schedule.tasks[35]!.reasons = schedule.tasks[6]!.waits_for;
    await open(schedule);
    await page.click('#graph [data-task=T036]');
    expect(await inView(page, '#graph [data-task=T036]')).toBe(true);
    await page.click('#detail [data-task=T006]');
    expect(await inView(page, '#graph [data-task=T006]')).toBe(true);
    const { scroll } = await place();
    await page.click('#detail h2 button');
    expect(await place()).toEqual({ scroll, focus: 'graph T006', selected: undefined });
  });

  it('says why a task waits, and leads on to those tasks', async () => {
    await open(layers(30, 3));
    await page.click('#graph [data-task=T031]');
    expect(await texts('#detail p:has(> b)')).toEqual(['list order: listed after them (tasks.md:40)']);
    expect(await page.$$('#highlight path')).toHaveLength(31);
    const shown = () => page.$$eval('.waits .chip', (chips) => chips.filter((chip) => chip.checkVisibility()).length);
    expect(await shown()).toBe(24);
    await page.click('.waits summary');
    expect(await shown()).toBe(30);
    await page.click('#detail [data-task=T030]');
    expect(await place()).toMatchObject({ selected: 'T030', focus: 'detail T030' });
  });

  it('works by keyboard alone', async () => {
    await open(layers(3, 3));
    expect(await press('Tab', 'Tab', 'Tab', 'Tab')).toMatchObject({ focus: 'rounds T001' });
    expect(await press('End', 'ArrowUp', 'ArrowLeft', 'ArrowDown', 'Enter')).toMatchObject({
      focus: 'rounds T005',
      selected: 'T005',
    });
    expect((await press('Tab')).focus).toMatch(/^graph/);
    expect(await press('Tab', 'Tab', 'Enter')).toMatchObject({ focus: 'detail T001', selected: 'T001' });
    const closed = await press('Escape');
    expect([closed.focus, closed.selected]).toEqual(['rounds T001', undefined]);
  });

  it('tells states apart without colour, and follows light and dark', async () => {
    const states = Object.keys(STATES) as TaskStanding['state'][];
    const tasks = Object.fromEntries(states.map((state, index) => [idOf(index), { state }]));
    await open(layers(...states.map(() => 1)), { tasks });
    for (const part of ['#rounds .word', '#graph .mark']) expect(new Set(await texts(part)).size).toBe(states.length);
    expect(await texts('#summary')).toEqual([
      '2 of 11 ticked (1 by hand), 1 writing, 1 written, 1 checking, 1 mending, 1 failed, 1 in doubt, 1 reworded, 1 skipped',
    ]);
    const background = async (value: string) => {
      await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
      return page.$eval('body', (body) => getComputedStyle(body).backgroundColor);
    };
    expect([await background('light'), await background('dark')]).toEqual(['rgb(250, 250, 249)', 'rgb(20, 22, 25)']);
  });

  it('follows its file at 400 tasks without moving the reader', async () => {
    const schedule = feature(400);
    await open(schedule);
    expect(await page.$$('#graph .task')).toHaveLength(400);
    await page.click('#graph [data-task=T300]');
    await page.$eval('.description', (text) => getSelection()?.selectAllChildren(text));
    const before = await place();
    expect(before.scroll).toBeGreaterThan(0);

    const [{ top }] = (await boxes('#graph [data-task=T300]')) as [DOMRect];

    const notices = [{ text: 'T300 failed.', tasks: ['T300'], choices: [{ label: 'Try again', command: 'retry' }] }];
    const tasks = { T001: { state: 'done' }, T300: { state: 'failed', note: 'Tests fail' } } as const;
    write(schedule, { state: 'blocked', notices, tasks });
    await until('#state, #summary', 'Blocked · 1 notice\n1 of 400 ticked, 1 failed');
    expect(await texts('#detail :is(.note, h2 .word)')).toEqual(['failed', 'Tests fail']);
    expect(await inView(page, '#state')).toBe(true);
    expect(Math.abs((await boxes('#graph [data-task=T300]'))[0]!.top - top)).toBeLessThan(2);
    expect(await place()).toMatchObject({ focus: before.focus, selected: 'T300' });
    expect(await page.evaluate(() => String(getSelection()))).toBe(schedule.tasks[299]!.description);
  });

  it("loads a new plan and keeps the reader's place", async () => {
    await open(feature(60));
    await page.click('#graph [data-task=T040]');
    const before = await place();
    write({ ...feature(60), feature: 'replanned' });
    await until('h1, #state', 'replanned\nWriting');
    expect(await place()).toEqual(before);
  });

  it.each([1280, 420])('fits six subagents to the window at %i px', async (width) => {
    await page.setViewport({ width, height: 800 });
    const schedule = handingOver(layers(1, 6, 6), 6);
    await open(schedule);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    const lanes = await boxes('.lane');
    expect(new Set(lanes.map(({ top }) => top)).size).toBe(width > 420 ? 1 : 6);
    if (width > 420) expect(lanes[5]!.right).toBeLessThan((await boxes('aside'))[0]!.left);
    await page.click('nav [href="#graph"]');
    expect(await inView(page, '#graph [data-task=T001]')).toBe(true);
  });
});
