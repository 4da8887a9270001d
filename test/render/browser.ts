import puppeteer, { type Browser } from 'puppeteer';
import { afterAll, beforeAll } from 'vitest';
import { findBrowser, launchOptions } from '../../src/host/browser.ts';

/** Tests that need a browser are skipped without one, except in CI, where they then fail. */
export const NO_BROWSER = !findBrowser() && !process.env.CI;

/** One browser for the enclosing suite. */
export function useBrowser(): () => Browser {
  let browser: Browser | undefined;
  beforeAll(async () => {
    browser = await puppeteer.launch(launchOptions());
  });
  afterAll(() => browser?.close());
  return () => browser!;
}
