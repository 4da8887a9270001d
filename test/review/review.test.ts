import { expect, test } from 'vitest';
import { idAt, list } from '../support/lists.ts';
import { DEPS, Project, TASKS } from '../support/project.ts';
import { RUNS } from '../support/steps.ts';

const CHAIN = list('T001 Create a.ts', 'T002 Create b.ts', 'T003 Update a.ts', 'T004 Add logging (depends on T002)');
const ANSWER =
  'tasks:\n  T001: { needs: [] }\n  T002: { needs: [] }\n  T003: { needs: [] }\n  T004: { needs: [], writes: [log.ts], effort: 20 }\n';

const project = (files = {}) => new Project({ [TASKS]: CHAIN, ...files });
const accept = (p: Project, input: string) => p.runIn({ input }, 'review', '--accept', '-');
const asked = (p: Project) => p.json('review').tasks.map(({ id }: { id: string }) => id);

test('the worksheet holds each task in full with its guessed files, and which of them exist', () => {
  const p = project({ [TASKS]: `${CHAIN}  - at debug level\n`, 'b.ts': '' });
  const { text } = p.run('review');
  expect(text).toContain(
    'T003 Update a.ts\n  > writes a.ts\nT004 Add logging (depends on T002)\n  - at debug level\n  > writes ?',
  );
  expect(text).toContain('These named files exist: b.ts');
  expect(p.json('review')).toMatchObject({
    tasks: [{ id: 'T001', line: 1, description: 'Create a.ts' }, {}, {}, {}],
    costly: expect.arrayContaining([{ from: 'T001', to: 'T002', cost: 35 }]),
  });
});

test('the worksheet shows what was read from prose, and the answer may dismiss it', () => {
  const p = project({ [TASKS]: `${CHAIN}## Dependencies\n- T001 blocks T002-T003\n` });
  expect(p.run('review').text).toContain('6: T001 blocks T002-T003\n  > T002-T003 after T001');
  expect(accept(p, 'T001-T004: []\ndismiss: 7').text).toContain(
    '-:2: dismiss lists 7, but no statement was read from such a line.',
  );
  expect(accept(p, 'T001-T004: []\ndismiss: 6').code).toBe(0);
  p.edit(TASKS, '## Dependencies', '\n## Dependencies');
  expect(p.json('explain', 'T001', 'T002').ordered).toBe(false);
  accept(p, 'T001-T004: []');
  expect(p.json('explain', 'T001', 'T002').ordered).toBe(true);
});

test('the worksheet lists a small project, and asks for a look only if it has code', () => {
  const p = project({ 'package.json': '{}' });
  p.git('init', '-q');
  expect(p.run('review').text).toContain('no code yet, so there is nothing to look up.\nIts files: package.json\n');
  p.write('src/old.ts', '');
  expect(p.run('review').text).toMatch(/look at it first[^#]*Its files: package.json src\/old.ts\n/);
});

test('a long worksheet comes in parts, and goes to a file', () => {
  const p = project({
    [TASKS]: list(...Array.from({ length: 600 }, (_, at) => `${idAt(at)} Create src/part${at}.ts`)),
  });
  const { text } = p.run('review');
  const rest = [...text.matchAll(/ more (\S+)/g)].map(([, part]) => p.run('more', part!).text.replace(/\n$/, ''));
  expect(rest.length).toBeGreaterThan(0);
  expect([text.split('\nThis is part 1')[0]!.slice(0, -1), ...rest, '\n'].join('')).toBe(
    p.read(`${RUNS}/review-worksheet.md`).replace(/node \S*schedule\.mjs'?/g, 'schedule'),
  );
});

test('an accepted answer shapes the plan, the summary and explain', () => {
  const p = project();
  expect(p.run('plan').text).toContain('not reviewed');
  expect(accept(p, `\`\`\`yaml\n${ANSWER.replace('T004: { needs: []', 'T004: { needs: [T002]')}\`\`\``).code).toBe(0);
  expect(p.run('plan').text).toContain('reviewed; 1.00× without it');
  expect(p.plan().rounds).toMatchObject([{ duration: 55, lanes: [{}, {}] }]);
  expect(p.run('explain', 'T004').text).toContain(`T002 (reviewed: the review says so, ${DEPS}:8)`);
  expect(p.plan('--no-review').rounds).toMatchObject([{ duration: 100 }]);
  expect(asked(p)).toEqual([]);
});

test('every fault of an answer is told at once, and nothing is stored', () => {
  const p = project();
  const { code, text } = accept(
    p,
    'tasks:\n  T001: { needs: [T003] }\n  T002: { needs: [T040], writes: [../x.ts, /etc/y] }\n  T003: { need: [] }\n  T009: []\n',
  );
  expect([code, p.has(DEPS)]).toEqual([2, false]);
  for (const fault of [
    '-:1: The answer leaves out T004.',
    '-:2: A cycle: T001 needs T003, but T003 waits for T001 (same file: both write a.ts, tasks.md:3).',
    '-:3: T002 lists T040 under needs, but that is not a task.',
    '-:3: T002.writes.0 must be a path inside the project',
    '-:3: T002.writes.1 must be a path inside the project',
    '-:4: T003.need is not a known key. Did you mean needs?',
    '-:5: T009 is not a task.',
  ]) {
    expect(text).toContain(fault);
  }
});

test("people's entries and comments outlive a review, and its stamps", () => {
  const p = project({
    [DEPS]: '# Ours.\ntasks:\n  # The hard one.\n  T002:\n    needs: [T001] # really\n  T004: { effort: 90 }\n',
  });
  expect(asked(p)).toEqual(['T001', 'T003', 'T004']);
  expect(accept(p, ANSWER).text).toContain('Left as a person wrote them: T002.');
  expect(p.read(DEPS)).toContain('# Ours.\ntasks:\n  # The hard one.\n  T002:\n    needs: [T001] # really\n');
  expect(p.plan().tasks[3]).toMatchObject({ effort: 90, file_paths: ['log.ts'] });
  p.edit(TASKS, 'Add logging', 'Add tracing');
  expect(p.plan()).toMatchObject({
    tasks: [{}, {}, {}, { effort: 90, file_paths: [] }],
    warnings: [{ code: 'stale-review' }],
  });
});

test.each(['# one\n# two\n', 'tasks: # one\n# two\n', 'tasks:\n  T001: # one\n  # two\n'])(
  'the comments of %j are kept',
  (text) => {
    const p = project({ [DEPS]: text });
    expect([accept(p, ANSWER).code, asked(p)]).toEqual([0, []]);
    expect(p.read(DEPS)).toMatch(/# one[\s\S]*# two/);
  },
);

test('after an edit only new and changed tasks are asked about, with who now needs them', () => {
  const p = project();
  accept(p, ANSWER);
  p.edit(TASKS, '[ ] T001 Create a.ts', '[x] T001 Create a.ts\n- [ ] T001a Create shared.ts');
  p.edit(TASKS, 'Update a.ts', 'Rename a.ts');
  expect(asked(p)).toEqual(['T001a', 'T003']);
  expect(p.run('review').text).toContain('`needed_by`');
  expect(p.run('review').text.length).toBeLessThan(2400);
  // Until then, the review cannot have ruled the new task out.
  expect(p.json('explain', 'T001a', 'T002').ordered).toBe(true);
  expect(accept(p, 'tasks:\n  T001a: { needs: [], needed_by: [T004] }\n  T003: []').code).toBe(0);
  expect([p.json('explain', 'T001a', 'T002').ordered, p.json('explain', 'T001a', 'T004').ordered]).toEqual([
    false,
    true,
  ]);
});

test('a removed task leaves the review, and those that needed it are asked about again', () => {
  const p = project({ [TASKS]: list('T001 Create a.ts', 'T002 Create b.ts') });
  accept(p, 'tasks: { T001: [], T002: [T001] }');
  p.write(TASKS, list('T002 Create b.ts'));
  expect(asked(p)).toEqual(['T002']);
  accept(p, 'tasks: { T002: [] }');
  expect(p.read(DEPS)).not.toContain('T001');
});

test('an edge that a safeguard adds is told', () => {
  const p = project({ [TASKS]: list('T001 Create src/types.ts', 'T002 Create src/store.ts') });
  expect(accept(p, 'tasks: { T001: [], T002: [] }').text).toContain(
    'T002 waits for T001: it probably imports their shared types or helpers',
  );
});

test('a task that the answer frees without saying what it writes is named, until the answer does', () => {
  const p = new Project({
    [TASKS]: list('T001 Create a.ts', 'T002 Add logging', 'T003 Verify the output', 'T004 Run the full test suite'),
  });
  const answer = (second: string) => `tasks: { T001: [], T002: ${second}, T003: [T002], T004: [] }`;
  expect(accept(p, answer('[]')).text).toContain('No file is known for T002, so');
  expect(accept(p, answer('{ needs: [], writes: [a.ts] }')).text).not.toContain('No file is known');
  expect(p.json('explain', 'T001', 'T002').ordered).toBe(true);
});

test('the worksheet shows which tasks share the manifest by installing packages', () => {
  const p = new Project({ [TASKS]: list('T001 Create package.json', 'T002 Install the dependencies') });
  expect(p.run('review').text).toContain('T002 Install the dependencies\n  > writes ?; installs packages');
});
