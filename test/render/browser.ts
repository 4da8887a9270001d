import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import puppeteer, { type Browser, type LaunchOptions, type Page } from 'puppeteer';
import { afterAll, beforeAll, expect } from 'vitest';
import { launchOptions, placesOf } from '../../src/host/browser.ts';

const firefox = placesOf(['firefox-esr', 'firefox']).find(existsSync);

/** Puppeteer's own preferences already turn off updates, telemetry and safe browsing. */
export const FIREFOX: LaunchOptions = {
  browser: 'firefox',
  executablePath: firefox,
  extraPrefsFirefox: {
    // Puppeteer lets files read each other, which a user's Firefox does not.
    'security.fileuri.strict_origin_policy': true,
    'network.dns.disabled': true,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
    'network.prefetch-next': false,
    'dom.push.connection.enabled': false,
    'media.gmp-manager.updateEnabled': false,
    'browser.region.update.enabled': false,
  },
};

/** Tests that need a browser are skipped without one, except in CI, where they then fail. */
export const NO_BROWSER = !launchOptions().executablePath && !process.env.CI;
export const NO_FIREFOX = !firefox && !process.env.CI;

/** One browser for the enclosing suite. */
export function useBrowser(options: LaunchOptions = launchOptions()): () => Browser {
  let browser: Browser | undefined;
  beforeAll(async () => {
    browser = await puppeteer.launch(options);
  });
  afterAll(() => browser?.close());
  return () => browser!;
}

export const visit = (page: Page, file: string) => page.goto(pathToFileURL(file).href);

export const textsIn = (page: Page, selector: string) =>
  page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent));

/** Waits until the page has read its file again, through a reload if there is one. */
export async function untilText(page: Page, selector: string, text: string | RegExp): Promise<void> {
  const now = async () => (await textsIn(page, selector)).join('\n');
  const seen = expect.poll(now, { timeout: 15_000, interval: 100 });
  await (typeof text === 'string' ? seen.toBe(text) : seen.toMatch(text));
}

/** Asks the page to read its file now, which saves waiting for its timer. */
export const pollNow = (page: Page) => page.evaluate(() => dispatchEvent(new Event('visibilitychange')));

/** Whether nothing covers or cuts off the element's corners. */
export const inView = (page: Page, selector: string) =>
  page.$eval(selector, (node) => {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    const corners = [document.elementFromPoint(left + 6, top + 6), document.elementFromPoint(right - 6, bottom - 6)];
    return corners.every((found) => node.contains(found));
  });
