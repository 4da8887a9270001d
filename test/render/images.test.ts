import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { launchOptions } from '../../src/host/browser.ts';
import { writeImages } from '../../src/host/images.ts';
import { list } from '../support/lists.ts';
import { Project, TASKS } from '../support/project.ts';
import { NO_BROWSER } from './browser.ts';
import { layers, scheduleOf } from './schedules.ts';

let root: string;
let folder: string;

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'schedule images $'));
  folder = join(root, 'specs');
  mkdirSync(folder);
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  rmSync(root, { recursive: true });
});

/** A mermaid-cli in `bin` that only fails with the given words. */
function installFailingCli(words: string, bin = join(root, 'node_modules/.bin')): void {
  mkdirSync(bin, { recursive: true });
  const script = `#!/usr/bin/env node\nconsole.error(${JSON.stringify(words)}); process.exit(1);`;
  writeFileSync(join(bin, 'mmdc'), script, { mode: 0o755 });
  writeFileSync(join(bin, 'mmdc.cmd'), '@node "%~dp0mmdc"');
}

it.skipIf(NO_BROWSER)('writes each diagram as PNG and SVG, and removes only its own stale parts', () => {
  for (const file of ['schedule-dag-2.png', 'schedule-dag-mine.png']) writeFileSync(join(folder, file), '');
  const files = ['schedule-gantt.png', 'schedule-gantt.svg', 'schedule-dag.png', 'schedule-dag.svg'];
  expect(writeImages(layers(1, 2), folder, root)).toEqual({ files, warnings: [] });
  expect(readdirSync(folder).sort()).toEqual([...files, 'schedule-dag-mine.png'].sort());
  expect(readFileSync(join(folder, 'schedule-dag.png'), 'latin1').slice(1, 4)).toBe('PNG');
  expect(readFileSync(join(folder, 'schedule-gantt.png')).readUInt32BE(16)).toBe(2100);
  expect(readFileSync(join(folder, 'schedule-gantt.svg'), 'utf8')).toContain('aria-roledescription="gantt"');
  expect(readFileSync(join(folder, 'schedule-dag.svg'), 'utf8')).toContain('T003 Create part 3');
});

it('removes the pictures of a finished feature', () => {
  writeFileSync(join(folder, 'schedule-gantt.svg'), '');
  expect(writeImages(scheduleOf([{ done: true }]), folder, root)).toEqual({ files: [], warnings: [] });
  expect(readdirSync(folder)).toEqual([]);
});

it('says how to add a browser', () => {
  vi.stubEnv('PUPPETEER_EXECUTABLE_PATH', join(root, 'no-such-browser'));
  const { files, warnings } = writeImages(layers(1), folder, root);
  expect(files).toEqual([]);
  expect(warnings).toMatchObject([{ code: 'no-browser', fix: expect.stringContaining('Install Chrome') }]);
});

it("prefers the project's mermaid-cli, and keeps earlier pictures when it fails", () => {
  installFailingCli('\nError: out of ink\n    at draw');
  writeFileSync(join(folder, 'schedule-dag-2.png'), '');
  expect(writeImages(layers(1), folder, root)).toMatchObject({
    files: [],
    warnings: [{ code: 'images-failed', message: 'The pictures could not be written: Error: out of ink.' }],
  });
  expect(readdirSync(folder)).toEqual(['schedule-dag-2.png']);
});

it.each([
  ['Error: Failed to launch the browser process', /^The browser did not start\. Set PUPPETEER_EXECUTABLE_PATH/],
  ["error: unknown option '--scale'", /^It takes mermaid-cli 11, or 12 on Node 22 or later/],
])('gives advice that fits %j', (words, advice) => {
  installFailingCli(words);
  expect(writeImages(layers(1), folder, root).warnings[0]?.fix).toMatch(advice);
});

it('once installed apart from node_modules, asks for mermaid-cli and then finds a global one', () => {
  const project = new Project({ [TASKS]: list('## Phase 1: Core', 'T001 Design src/a.ts') });
  const node = join(root, 'elsewhere/bin/node');
  project.env.PATH = dirname(node);
  // Keeps out a mermaid-cli that is installed beside the real Node.
  project.write('elsewhere.cjs', `process.execPath = ${JSON.stringify(node)};`);
  project.nodeArgs = ['--require', project.path('elsewhere.cjs')];
  expect(project.run('plan', '--images')).toMatchObject({ code: 0, text: expect.stringContaining('npm install -g') });

  installFailingCli('Error: the global one', dirname(node));
  project.nodeArgs = [];
  expect(project.run('render', '--images').text).toContain('the global one');
});

it.skipIf(!process.getuid)("turns Chromium's sandbox off only for root", () => {
  const user = vi.spyOn(process as { getuid(): number }, 'getuid');
  user.mockReturnValue(1000);
  expect(launchOptions().args).not.toContain('--no-sandbox');
  user.mockReturnValue(0);
  expect(launchOptions().args).toEqual(expect.arrayContaining(['--no-sandbox', '--disable-background-networking']));
});
