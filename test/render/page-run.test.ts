import { readFileSync } from 'node:fs';
import type { Page } from 'puppeteer';
import { afterEach, describe, expect, it } from 'vitest';
import type { Wait } from '../../src/plan/schedule.ts';
import { list } from '../support/lists.ts';
import { CONFIG, DEPS, FEATURE, Project, TASKS } from '../support/project.ts';
import { Run, TWO_ROUNDS } from '../support/rounds.ts';
import { NO_BROWSER, pollNow, textsIn, untilText, useBrowser, visit } from './browser.ts';

/** Waits for the test's word, then names each source file that holds a bug. */
const CHECK = `const fs = require('fs');
const giveUp = Date.now() + 60000;
setInterval(() => {
  if (!fs.existsSync('.git/go') && Date.now() < giveUp) return;
  const bad = fs.readdirSync('src').filter((name) => fs.readFileSync('src/' + name, 'utf8').includes('BUG'));
  for (const name of bad) console.log('src/' + name + ':1: <b>a bug</b>');
  process.exit(bad.length);
}, 50);
`;

const STOPPED = /^(Blocked|Decision needed)/;

it.each(['cautious', 'interfaces'])('puts no check, which may hold a secret, on the page of a %s plan', (ordering) => {
  const project = new Project({
    [TASKS]: TWO_ROUNDS,
    [CONFIG]: 'test_command: npm test --token=hunter2\nchecks: ["TOKEN=hunter2 lint"]',
    [DEPS]: 'format: 1\ntasks: {}\nchecks: [{ run: [build, hunter2], in: src }]',
    [`${FEATURE}/schedule.interfaces.md`]: 'src/T001.ts: open(path)\n',
  });
  project.plan('--html', '--ordering', ordering);
  const page = project.read(`${FEATURE}/schedule.html`);
  expect(page).not.toContain('hunter2');
  // The page is the same from the stored plan, or an open one would reload at the next command.
  project.run('render');
  expect(project.read(`${FEATURE}/schedule.html`)).toBe(page);
});

describe.skipIf(NO_BROWSER)('an open page, while the bundle runs a feature', () => {
  const browser = useBrowser();
  let page: Page;
  afterEach(() => page.close());

  async function watch(project: Project, ...flags: string[]): Promise<void> {
    project.plan('--html', ...flags);
    page = await browser().newPage();
    await visit(page, project.path(`${FEATURE}/schedule.html`));
  }

  async function shows(state: string | RegExp, words: RegExp): Promise<void> {
    await pollNow(page);
    await untilText(page, '#run', words);
    await untilText(page, '#state', state);
  }

  const card = (id: string) => textsIn(page, `:is(#rounds, #ticked) [data-task=${id}] :is(.word, .note)`);

  it.each(['--no-handovers', '--handovers'])('stays as the reader has it when a run starts: %s', async (flag) => {
    const run = new Run();
    await watch(run, flag);
    await page.click('#graph [data-task=T005]');
    await page.$eval('.description', (text) => getSelection()?.selectAllChildren(text));
    const place = () =>
      page.$eval('#graph [aria-current]', (card) => ({
        loaded: performance.timeOrigin,
        top: Math.round(card.getBoundingClientRect().top),
        scrolled: scrollY > 0,
        focused: card === document.activeElement,
        selected: String(getSelection()),
      }));
    const before = await place();
    expect(before).toMatchObject({ scrolled: true, focused: true, selected: 'Design src/T005.ts' });
    run.run('next');
    await shows('Writing', /./);
    expect(await place()).toEqual(before);
  });

  it('says what stops the run, with the choices', async () => {
    const run = new Run();
    await watch(run);
    await shows('Ready', /Round 1/);
    const [first, second, third] = run.claim();
    await shows('Writing', /Round 1/);

    run.play(first, { files: ['src/T001.ts', 'src/index.ts'] });
    run.play(second, { files: ['src/T002.ts', 'src/index.ts'] });
    run.play(third);
    run.run('collect');
    await shows(/^Decision needed/, /src\/index\.ts.*collect \S+schedule\.json --accept/s);
    run.run('collect', '--accept');

    run.run('gate', '--fail', 'the build breaks');
    await shows(STOPPED, /the build breaks.*gate/s);
    run.run('gate', '--pass');

    run.git('clean', '-f', 'src/T003.ts');
    run.run('next');
    await shows(/^Decision needed/, /T003.*restore/s);
    expect((await card('T003'))[0]).toBe('in doubt');
    run.run('restore');
    await shows('Ready', /Round 2/);

    const lanes = run.claim();
    run.play(lanes[0], { files: [], says: 'FAILED: T004 no database' });
    run.playAll(...lanes.slice(1));
    run.edit(TASKS, '[ ] T004', '[x] T004');
    run.run('collect');
    await shows(/^Decision needed/, /T004/);
    expect(await textsIn(page, '#summary')).toEqual(['5 of 6 ticked, 1 in doubt']);
  });

  it('is blocked by a skip, by three failures and by work for a person, and follows past the last tick', async () => {
    const run = new Run(
      list(
        '## Phase 1: Core',
        'T001 Design src/T001.ts',
        'T002 Manually approve the design',
        'T003 Design src/T003.ts',
      ),
    );
    await watch(run);
    run.run('release', '--skip', 'T001');
    await shows(STOPPED, /T001.*skipped.*--unskip/s);
    run.run('release', '--unskip', 'T001');

    for (let attempt = 0; attempt < 3; attempt++) {
      run.play(run.claim()[0], { files: [], says: 'FAILED: T001 no database' });
      run.run('collect');
    }
    await shows(STOPPED, /T001.*no database.*--launch/s);
    expect((await card('T001'))[0]).toBe('failed');

    run.run('mark', 'T001', '--reason', 'did it myself');
    await shows(STOPPED, /T002.*person.*mark \S+schedule\.json T002/s);
    expect(await card('T001')).toEqual(['by hand', expect.stringContaining('did it myself')]);

    run.run('mark', 'T002', 'T003');
    await shows('Done', /3 tasks/);
    run.run('mark', '--undo', 'T003');
    await shows('Ready', /ready/);
    run.run('mark', 'T003');
    run.write(TASKS, `${run.read(TASKS)}\n- [ ] T004 Design src/T004.ts\n`);
    run.run('next');
    await shows(STOPPED, /out of date.*replan/s);
    run.run('replan');
    await shows('Ready', /Round 2/);
    expect(await textsIn(page, '#rounds h3')).toEqual([expect.stringMatching(/^Round 2 /)]);
    expect(await textsIn(page, '#rounds b, #summary')).toEqual(['3 of 4 ticked (3 by hand)', 'T004']);
  });

  it('follows the steps of subagents that hand work over', async () => {
    const run = new Run();
    await watch(run, '--handovers');
    const { lanes } = run.json('next');
    const step = (...flags: string[]) => run.json('step', lanes[0].lane_id, '--wait', '0', ...flags);
    const [id] = step().tasks;
    await pollNow(page);
    await untilText(page, `#rounds [data-task=${id}] .word`, 'writing');
    run.write(`src/${id}.ts`, '// done\n');
    step('--done', id, '--touched', `src/${id}.ts`);
    await untilText(page, '#summary', /^1 of 6 ticked/);
    await shows('Writing', /Round 1/);
  });

  it('tells writing, checking, mending and ticked apart, and shows what the failed check printed', async () => {
    const project = new Project({
      [TASKS]: list('## Phase 1: Core', 'T001 Create src/a.ts', 'T002 Create src/b.ts'),
      [DEPS]: 'format: 1\nchecks: [node check.cjs]\ntasks: { T001: { effort: 900 }, T002: { effort: 900 } }',
      [`${FEATURE}/schedule.interfaces.md`]: 'src/a.ts: open(path)\n',
      'check.cjs': CHECK,
    }).commit();
    await watch(project, '--ordering', 'interfaces');
    const lanes: { lane_id: string; tasks: string[] }[] = project.json('next').lanes;
    const laneOf = (id: string) => lanes.find(({ tasks }) => tasks.includes(id))!.lane_id;
    const step = (id: string, ...flags: string[]) => project.json('step', laneOf(id), '--wait', '0', ...flags);
    const report = (id: string, file: string, text: string, ...flags: string[]) => {
      project.write(file, text);
      step(id, ...flags, '--touched', file);
    };
    const stands = async (...words: string[]) => {
      await pollNow(page);
      await untilText(page, '#state, #rounds [data-task] .word', new RegExp(`^${words.join('.*\\n')}$`));
    };
    const [first, second] = lanes.map(({ tasks }) => tasks[0]!) as [string, string];
    const fileOf = (id: string) => (id === 'T001' ? 'src/a.ts' : 'src/b.ts');

    for (const id of [first, second]) step(id);
    report(first, fileOf(first), 'BUG\n', '--done', first);
    await stands('Writing', 'written', 'writing');
    report(second, fileOf(second), 'fine\n', '--done', second);
    await stands('Checking', 'checking', 'checking');

    project.write('.git/go', '');
    await expect.poll(() => step(first).status, { timeout: 20_000 }).toBe('mend');
    await stands('Mending', 'mending', 'written');
    expect(await textsIn(page, '.output')).toEqual([expect.stringContaining(`${fileOf(first)}:1: <b>a bug</b>`)]);

    report(first, fileOf(first), 'mended\n', '--mended');
    await expect.poll(() => step(first).status, { timeout: 20_000 }).not.toBe('wait');
    await stands('\\w+', 'ticked', 'ticked');
    expect(await textsIn(page, '.output')).toEqual([]);
  });

  it('gives the reasons that explain gives, and the tasks that need one', async () => {
    const example = (file: string) => readFileSync(`examples/team-notes/${file}`, 'utf8');
    const project = new Project({ [TASKS]: example('tasks.md'), [DEPS]: example('schedule.deps.yml') });
    await watch(project, '--handovers');
    const ids = (selector: string) => page.$$eval(selector, (all) => all.map((chip) => chip.getAttribute('data-task')));
    for (const id of ['T001', 'T007', 'T012', 'T022', 'T025']) {
      const explained: { waits_for: Wait[]; holds_up: string[] } = project.json('explain', id);
      await page.$eval(`#rounds [data-task=${id}]`, (button) => (button as HTMLElement).click());
      expect(await textsIn(page, '.waits b')).toEqual(explained.waits_for.map(({ reason }) => reason));
      expect(await ids('.waits .chip')).toEqual(explained.waits_for.flatMap(({ tasks }) => tasks));
      expect(await ids('.holds-up .chip')).toEqual(explained.holds_up);
    }
  });
});
