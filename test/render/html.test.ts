import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { KeyInput, Page } from 'puppeteer';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { bundle } from '../../scripts/bundle.ts';
import type { Progress, Schedule } from '../../src/plan/schedule.ts';
import { NO_BROWSER, useBrowser } from './browser.ts';
import { feature, HOSTILE, hostile, idOf, layers, scheduleOf } from './schedules.ts';

let renderHtml: typeof import('../../src/render/html.ts').renderHtml;
let scratch: string;

// Vitest empties imported style sheets, so the page comes from a bundle, as it does for users.
beforeAll(async () => {
  scratch = mkdtempSync(join(tmpdir(), 'schedule-page-'));
  await bundle('src/render/html.ts', join(scratch, 'html.mjs'));
  ({ renderHtml } = await import(pathToFileURL(join(scratch, 'html.mjs')).href));
});
afterAll(() => rmSync(scratch, { recursive: true }));

it("type-checks the page's scripts", () => {
  const { stdout, status } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'test/render']);
  expect({ stdout: String(stdout), status }).toEqual({ stdout: '', status: 0 });
});

it('gives the same page for the same plan', () => {
  expect(renderHtml(feature(40))).toBe(renderHtml(feature(40)));
});

describe.skipIf(NO_BROWSER)('schedule.html in a browser', () => {
  const browser = useBrowser();
  let page: Page;
  let folder: string;
  let problems: unknown[];

  beforeEach(async () => {
    folder = mkdtempSync(join(scratch, 'odd name #'));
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

  const write = (schedule: Schedule, progress?: Progress) =>
    writeFileSync(join(folder, 'schedule.html'), renderHtml(schedule, progress));
  const open = async (schedule: Schedule, progress?: Progress) => {
    write(schedule, progress);
    await page.goto(pathToFileURL(join(folder, 'schedule.html')).href);
  };
  const texts = (selector: string) => page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent));
  const until = (selector: string, text: string) =>
    page.waitForFunction((at, wanted) => document.querySelector(at)?.textContent === wanted, {}, selector, text);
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
    await open(schedule, { T001: { state: 'failed', note: '</script><i>' } });
    expect(await page.title()).toBe('Schedule: </title><b>');
    expect(await texts('#warnings li')).toEqual(['<img src=x>']);
    expect(await texts('#rounds .label')).toEqual(HOSTILE);
    for (const [index, text] of HOSTILE.entries()) {
      await page.$eval(`#rounds [data-task=${idOf(index)}]`, (button) => (button as HTMLElement).click());
      expect(await texts('#note, #note + p, #detail pre, #detail code')).toEqual([
        index === 0 ? '</script><i>' : '',
        ...[text, text, text],
      ]);
    }
  });

  it('says why a task waits, and leads on to those tasks', async () => {
    await open(layers(30, 3));
    await page.click('#graph [data-task=T031]');
    expect(await texts('#detail p:has(> b)')).toEqual(['list order: listed after them (tasks.md:40)']);
    expect(await page.$$('#highlight path')).toHaveLength(31);
    await page.click('#detail .chips button:not([data-task])');
    expect(await page.$$('#detail .chips button')).toHaveLength(30);
    await page.click('#detail [data-task=T030]');
    expect(await place()).toMatchObject({ selected: 'T030', focus: 'detail T030' });
  });

  it('works by keyboard alone', async () => {
    await open(layers(3, 3));
    expect(await press('Tab', 'Tab', 'Tab', 'Tab')).toMatchObject({ focus: 'rounds T001' });
    expect(await press('ArrowRight', 'ArrowDown', 'Enter')).toMatchObject({ focus: 'rounds T005', selected: 'T005' });
    expect(await press('Tab')).toMatchObject({ focus: 'critical-path T001' });
    expect((await press('Tab')).focus).toMatch(/^graph/);
    expect(await press('Tab', 'Tab', 'Enter')).toMatchObject({ focus: 'detail T001', selected: 'T001' });
    const closed = await press('Escape');
    expect([closed.focus, closed.selected]).toEqual(['rounds T001', undefined]);
  });

  it('tells states apart without colour, and follows light and dark', async () => {
    const states = ['done', 'in_flight', 'failed', 'stale', 'skipped', 'pending'] as const;
    await open(layers(1, 1, 1, 1, 1, 1), Object.fromEntries(states.map((state, index) => [idOf(index), { state }])));
    expect(await texts('#rounds .word')).toEqual(states.map((state) => state.replace('_', ' ')));
    expect(new Set(await texts('#graph .mark')).size).toBe(6);
    const background = async (value: string) => {
      await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
      return page.$eval('body', (body) => getComputedStyle(body).backgroundColor);
    };
    expect([await background('light'), await background('dark')]).toEqual(['rgb(250, 250, 249)', 'rgb(20, 22, 25)']);
  });

  it('follows its file at 400 tasks without moving the reader, and stops at the end', async () => {
    const schedule = feature(400);
    await open(schedule);
    expect(await page.$$('#graph .task')).toHaveLength(400);
    await page.click('#graph [data-task=T300]');
    await page.$eval('#note + p', (text) => getSelection()?.selectAllChildren(text));
    const before = await place();
    expect(before.scroll).toBeGreaterThan(0);

    write(schedule, { T001: { state: 'done' }, T300: { state: 'failed', note: 'Tests fail' } });
    await until('#summary', '1 of 400 done, 1 failed');
    expect(await texts('#note, #detail h2 .word, #active .word')).toEqual(['failed', 'Tests fail', 'failed']);
    expect(await place()).toEqual(before);
    expect(await page.evaluate(() => String(getSelection()))).toBe(schedule.tasks[299]!.description);

    const stopped = await page.evaluateHandle(() => {
      const [timers, clear] = [[] as unknown[], clearInterval];
      Object.assign(window, { clearInterval: (timer: number) => timers.push(timer) && clear(timer) });
      return timers;
    });
    write(schedule, Object.fromEntries(schedule.tasks.map(({ id }) => [id, { state: 'done' }])));
    await until('#summary', '400 of 400 done');
    expect(await stopped.jsonValue()).toHaveLength(1);
    expect(await texts('#following, iframe')).toEqual(['']);
  });

  it("loads a new plan and keeps the reader's place", async () => {
    await open(feature(60));
    await page.click('#graph [data-task=T040]');
    const before = await place();
    write({ ...feature(60), feature: 'replanned' });
    await until('h1', 'replanned');
    await until('#following', 'live');
    expect(await place()).toEqual(before);
  });

  it('lists the tasks of a finished feature and does not refresh', async () => {
    await open(scheduleOf([{ done: true }, { done: true }]));
    await page.click('#ticked [data-task=T002]');
    expect(await texts('#summary, #following, #detail h2 .word')).toEqual(['2 of 2 done', '', 'done']);
  });

  it('fits a phone', async () => {
    await page.setViewport({ width: 380, height: 700 });
    await open(feature(25));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(380);
  });
});
