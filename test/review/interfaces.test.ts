import { expect, test } from 'vitest';
import { readAnswer } from '../../src/review/answer.ts';
import { mergeAnswer } from '../../src/review/merge.ts';
import { parseReview, readReview, unanswered } from '../../src/review/review.ts';
import { graphOf, list, read } from '../support/lists.ts';
import { CONFIG, DEPS, FEATURE, PLAN, Project, TASKS } from '../support/project.ts';
import { Steps } from '../support/steps.ts';

const ROWS = ['T001 Create src/types.ts', 'T002 Create src/store.ts', 'T003 Create src/routes.ts'];
const SHEET = `${FEATURE}/schedule.interfaces.md`;

function store(answer: string, { rows = ROWS, before = '', agreed = true } = {}) {
  const tasks = read(...rows);
  const asked = agreed ? unanswered(tasks, readReview(before, '-', tasks)) : [];
  const given = readAnswer(answer, '-', tasks, asked, agreed);
  expect(given.errors).toEqual([]);
  return mergeAnswer(before, '-', given, tasks);
}

test('an empty answer covers every task, so that later only new and changed ones are asked about', () => {
  const later = read(ROWS[0]!, 'T002 Create src/cache.ts', ROWS[2]!, 'T004 Create src/cli.ts');
  expect(unanswered(later, readReview(store(''), '-', later))).toEqual([1, 3]);
});

test('it frees nothing in a cautious plan', () => {
  const stored = store('T003: { needs: T001 }');
  expect(graphOf(list(...ROWS), stored, 'interfaces').waits('T003')).toBe('T001');
  expect(graphOf(list(...ROWS), stored).waits('T003')).toBe('T001 T002');
});

test("it overrides an earlier review's imports without losing them, but not a person's needs", () => {
  const reviewed = store('T001: []\nT002: [T001]', { agreed: false, before: 'tasks: { T003: { needs: [T001] } }' });
  const stored = store('', { before: reviewed });
  const { waits } = graphOf(list(...ROWS), stored, 'interfaces');
  expect([waits('T002'), waits('T003'), graphOf(list(...ROWS), stored).waits('T002')]).toEqual(['', 'T001', 'T001']);
});

test('checks outlive an answer without any, and changing them changes no hash', () => {
  const first = store('checks: [npm test, { run: make, in: api }]\nT002: { lines: 300 }');
  const [kept, changed] = ['', 'checks: npm run ci'].map((answer) =>
    parseReview(store(answer, { before: first }), '-'),
  );
  expect([kept!.checks, changed!.checks]).toEqual([
    [{ run: 'npm test' }, { run: 'make', in: 'api' }],
    [{ run: 'npm run ci' }],
  ]);
  expect([kept!.sha256, changed!.sha256]).toEqual(Array(2).fill(parseReview(first, '-').sha256));
});

test('what is given twice adds up', () => {
  const answer =
    'checks: a\nT003: [T001]\nT003: { needs: T002, writes: a.ts }\ntasks:\n  T003: { writes: b.ts }\n  T003: { lines: 9 }\nchecks: [b]';
  const { entries, commands } = readAnswer(answer, '-', read(...ROWS), []);
  expect(entries.get(2)).toMatchObject({ needs: ['T001', 'T002'], writes: ['a.ts', 'b.ts'], lines: 9 });
  expect(commands.checks).toEqual([{ run: 'a' }, { run: 'b' }]);
});

test('a second answer dismisses a safeguard, and keeps the rest of the entry', () => {
  const first = store('T001-T003: []', { agreed: false });
  const second = store('T002: { not_needs: T001 }', { agreed: false, before: first });
  expect([first, second].map((stored) => graphOf(list(...ROWS), stored).waits('T002'))).toEqual(['T001', '']);
});

test('the agent commands use interfaces once they are written, within what the coding agent can launch', () => {
  const p = new Project({ [TASKS]: list(...ROWS) });
  expect(p.run('plan', '--ordering', 'interfaces')).toMatchObject({ code: 2, text: expect.stringContaining(SHEET) });
  p.write(SHEET, 'openStore(path): Store\n');
  expect(p.plan('--agent-defaults')).toMatchObject({
    format: 3,
    settings: { workers: 6, shaping: { max_tasks_per_worker: '0' } },
  });
  expect([p.plan().format, p.plan('--agent-defaults', '--no-handovers').format]).toEqual([1, 1]);
  p.write('.specify/integration.json', '{"integration":"copilot"}');
  expect(p.plan('--agent-defaults').settings.workers).toBe(2);
});

test('the summary shows the checks, no file holds them, and explain says what ties two tasks', () => {
  const p = new Project({
    [TASKS]: list(...ROWS, 'T004 Write tests/store.test.ts', 'T005 Extend src/store.ts'),
    [SHEET]: 'openStore(path): Store\n',
    [CONFIG]: 'test_command: npm test\nchecks: [{ run: lint --key hunter2, in: web/ }]',
  });
  const input = 'checks: [npm  test, npx tsc]\nwalkthrough: { file: walk.mjs, run: node walk.mjs }';
  expect(p.runIn({ input }, 'review', '--accept', '-').code).toBe(0);
  const { text } = p.run('plan', '--agent-defaults', '--html');
  expect(text).toContain(
    ['Checks     npm test', 'lint --key hunter2 (in web)', 'npx tsc', 'node walk.mjs\n'].join(`\n${' '.repeat(11)}`),
  );
  expect(text).toContain('several times the tool calls');
  expect([PLAN, `${FEATURE}/schedule.md`, `${FEATURE}/schedule.html`].map(p.read).join()).not.toContain('hunter2');
  expect(p.run('explain', 'T004', 'T005').text).toBe(`T004 and T005 both go to worker-2:
  T002 and T004: tests/store.test.ts tests src/store.ts
  T002 and T005: both write src/store.ts
`);
});

test('the commands after a worksheet on dependencies keep to dependencies, though there are interfaces', async () => {
  const run = new Steps({ T001: {}, T002: {} }, { [DEPS]: '' });
  expect((await run.call('review')).next).not.toContain('--ordering');
  run.write(SHEET, 'openStore(path): Store\n');
  const { next, text } = await run.call('review');
  expect([next, text]).toEqual([expect.stringMatching(/--ordering cautious$/), expect.stringContaining(next)]);
  run.write('answer.yml', 'T001: []\nT002: [T001]\n');
  const accepted = await run.call('review', '--accept', run.path('answer.yml'), ...next.split(' ').slice(-2));
  for (const said of [accepted.next, accepted.text]) expect(said).toMatch(/ plan .*--ordering cautious$/);
  expect((await run.call('review')).status).toBe('reviewed');
});
