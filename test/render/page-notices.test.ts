import type { Page } from 'puppeteer';
import { afterEach, describe, expect, it } from 'vitest';
import { list } from '../support/lists.ts';
import { CONFIG, FEATURE } from '../support/project.ts';
import { Run, TWO_ROUNDS } from '../support/rounds.ts';
import { NO_BROWSER, textsIn, useBrowser, visit } from './browser.ts';

/** The first task alone, and two that need it. */
const FORK = list(
  ...['## Phase 1: Core', 'T001 Design src/T001.ts'],
  ...['## Phase 2: Polish', 'T002 [P] Design src/T002.ts', 'T003 [P] Design src/T003.ts'],
);

/** These tests hold the page to what it tells, and not to the sentences that it uses. */
describe.skipIf(NO_BROWSER)('the page, when a run goes wrong', () => {
  const browser = useBrowser();
  let page: Page;
  afterEach(() => page.close());

  /** Opens the page as the last command has left it. */
  async function look(run: Run) {
    page = await browser().newPage();
    await visit(page, run.path(`${FEATURE}/schedule.html`));
    const notices = await page.$$eval('#notices li', (items) =>
      items.map((item) => ({
        text: item.querySelector('.text')!.textContent,
        tasks: [...item.querySelectorAll<HTMLElement>('[data-task]')].map((chip) => chip.dataset.task),
        output: item.querySelector('.output')?.textContent,
        commands: [...item.querySelectorAll('dd')].map((command) => command.textContent).join('\n'),
      })),
    );
    return {
      state: (await textsIn(page, '#state'))[0],
      notices,
      about: (id: string) => notices.find(({ tasks }) => tasks.includes(id)),
      card: (id: string) => textsIn(page, `#rounds [data-task=${id}] :is(.word, .note)`),
    };
  }

  function watched(tasks: string, files: Record<string, string> = {}): Run {
    const run = new Run(tasks, { '.gitignore': 'schedule.html\n', ...files });
    run.run('render', '--html');
    return run;
  }

  /** A round in which T001 fails and the other lanes do their tasks. */
  function failFirstTask(run: Run, ...flags: string[]): void {
    const [first, ...others] = run.claim(...flags);
    run.play(first, { files: [], says: 'FAILED: T001 no database' });
    run.playAll(...others);
    run.run('collect');
  }

  it('shows a task that failed once as failed, with why and what comes next', async () => {
    const run = watched(TWO_ROUNDS);
    failFirstTask(run);
    const { about, card } = await look(run);
    expect(await card('T001')).toEqual(['failed', expect.stringContaining('no database')]);
    expect(about('T001')?.text).toContain('no database');
    expect(about('T001')?.commands).toMatch(/ next\b/);
  });

  it('asks what to do with a task that failed three times, though the tests are due too', async () => {
    const run = watched(TWO_ROUNDS);
    for (let tries = 0; tries < 3; tries++) failFirstTask(run, '--require-gate');
    const { state, about } = await look(run);
    expect(state).toMatch(/^(Blocked|Decision needed)/);
    expect(about('T001')?.text).toContain('no database');
    expect(about('T001')?.commands).toMatch(/ next .*--launch T001/);
    expect(about('T001')?.commands).toMatch(/ mark .*T001/);
  });

  it('asks what to do with a skipped task, though the tests are due too', async () => {
    const run = watched(FORK);
    run.playAll(...run.claim('--require-gate'));
    run.run('collect');
    run.run('release', '--skip', 'T002', 'T003');
    const { state, about, card } = await look(run);
    expect(state).toMatch(/^(Blocked|Decision needed)/);
    expect((await card('T002'))[0]).toBe('skipped');
    expect(about('T002')?.commands).toMatch(/ release .*--unskip T002/);
  });

  it('says what a skipped task holds up, while other tasks can still run', async () => {
    const run = watched(TWO_ROUNDS);
    run.run('release', '--skip', 'T001');
    const { state, about } = await look(run);
    expect(state).toMatch(/^Ready/);
    expect(about('T001')?.tasks).toEqual(['T001', 'T004', 'T005', 'T006']);
    expect(about('T001')?.commands).toMatch(/ release .*--unskip T001/);
  });

  it('gives the command that clears a failure of tests that the agent ran', async () => {
    const run = watched(TWO_ROUNDS);
    run.round();
    run.run('gate', '--fail', 'the build breaks');
    const { state, notices } = await look(run);
    expect(state).toMatch(/^(Blocked|Decision needed)/);
    expect(notices.find(({ text }) => text.includes('the build breaks'))?.commands).toMatch(/ gate .*--pass/);
  });

  it('shows what a failed check printed, and the commands that run it again or overrule it', async () => {
    const run = watched(TWO_ROUNDS, {
      [CONFIG]: 'test_command: node check.cjs --token=hunter2',
      'check.cjs': "console.log('src/T002.ts:1: <b>wrong</b>'); process.exit(1);",
    });
    expect(run.read(`${FEATURE}/schedule.html`)).not.toContain('hunter2');
    run.round();
    run.run('gate');
    const failure = (await look(run)).notices.find(({ output }) => output);
    expect(failure?.output).toContain('src/T002.ts:1: <b>wrong</b>');
    expect(failure?.commands).toMatch(/ gate \S+schedule\.json$/m);
    expect(failure?.commands).toMatch(/ gate .*--pass --reason/);
    expect(run.read(`${FEATURE}/schedule.html`)).not.toContain('hunter2');
  });
});
