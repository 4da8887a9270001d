import { describe, expect, test } from 'vitest';
import { readTaskList } from '../../src/read/task-list.ts';
import { setTicks } from '../../src/read/ticks.ts';
import { idAt, list, read } from '../support/lists.ts';

const ids = (...rows: string[]) => read(...rows).tasks.map((task) => task.id);
const codes = (...rows: string[]) => read(...rows).warnings.map(({ code, line }) => `${code}:${line}`);

describe('task lines', () => {
  test.each([
    ['- [ ] T023a Build it', 'T023a'],
    ['- [ ] T019.2 Build it', 'T019.2'],
    ['* [ ] T6 Build it', 'T6'],
    ['- [ ] **T010** Build it', 'T010'],
    ['- [ ] **T010:** Build it', 'T010'],
    ['- [ ] **T010** - Build it', 'T010'],
    ['+ [ ] T016: Build it', 'T016'],
    ['1. [ ] [T001] Build it', 'T001'],
    ['- [ ] `T001` Build it', 'T001'],
    ['- [ ] [US1] T001 Build it', 'T001'],
    ['- [] T001 Build it', 'T001'],
    ['-[ ] T001 Build it', 'T001'],
    ['\t- [\u00A0]\u00A0T001\tBuild it  ', 'T001'],
    ['> - [ ] T001 Build it', 'T001'],
    ['\u001B[32m- [ ] T001 Build it\0\u001B[0m', 'T001'],
    ['- [ ] - [ ] T001 Build it', 'T001'],
    ['### T016: Build it', 'T016'],
  ])('%s', (row, id) => {
    expect(read(row).tasks).toMatchObject([{ id, description: 'Build it', done: false }]);
  });

  test('tags come in any order, [P1] is not [P], and a task keeps its own', () => {
    const { tasks } = read(
      'T001 [US2] [Foundation] [P] Build it',
      'T002 [P1][US3] [iOS, web] Build it',
      'T003 Build it [P]',
    );
    expect(tasks.map(({ parallel, story, description }) => [parallel, story, description])).toEqual([
      [true, 'US2', '[Foundation] Build it'],
      [false, 'US3', '[P1] [iOS, web] Build it'],
      [true, null, 'Build it [P]'],
    ]);
  });

  test('only x is done; other marks are pending, with a warning', () => {
    const rows = ['- [x] T001 a', '- [X] T002 b', '- [~] T003 c'];
    expect(read(...rows).tasks.map((task) => task.done)).toEqual([true, true, false]);
    expect(codes(...rows)).toEqual(['unknown-mark:3']);
  });

  test('sub-bullets and wrapped lines belong to the task, and a checkpoint does not', () => {
    const [task] = read(
      'T001 Build the',
      '  reader',
      ' - File: `src/read.go`',
      '**Checkpoint**: see src/other.go',
    ).tasks;
    expect(task).toMatchObject({
      description: 'Build the reader',
      details: '- File: `src/read.go`',
      writes: ['src/read.go'],
    });
  });

  test('a nested task is a task of its own', () => {
    expect(read('T001 Build a.ts', '  - [ ] T002 Build b.ts').tasks.map((task) => task.writes)).toEqual([
      ['a.ts'],
      ['b.ts'],
    ]);
  });

  test('a task without a box counts, but not a remark about one', () => {
    const rows = [
      '## Phase 1',
      '- T001 Build a.ts',
      '- T002 Build b.ts',
      '## Notes',
      '- T001 is the hard one',
      '- T007 was dropped',
    ];
    expect([ids(...rows), codes(...rows)]).toEqual([['T001', 'T002'], ['no-box:2']]);
  });
});

describe('what is not a task', () => {
  test('fences and comments, even across parsing windows', () => {
    const samples = Array.from({ length: 450 }, (_, at) => `- [ ] ${idAt(at + 100)} Sample`);
    expect(ids('T001 a', '', '~~~', ...samples, '~~~', '<!--', ...samples, '-->', 'T002 b')).toEqual(['T001', 'T002']);
  });

  test('a call-out that starts with an id', () => {
    expect(read('> # T001 is cleared', '', '## Execution Phase 1: Core', 'T001 a').tasks).toMatchObject([
      { line: 4, details: '', phase: { title: 'Core' } },
    ]);
  });

  test('a table row, a range of ids and a struck-out task each get a warning', () => {
    expect(codes('T001-T003 a', '- [ ] ~~T004 b~~', '', '| T005 | c | [ ] |', '| T001 | a | [ ] |')).toEqual([
      'hidden-task:4',
      'several-ids:1',
      'struck-out:2',
    ]);
  });

  test('tasks in an HTML block or under a rule are still found', () => {
    expect(ids('<details>', 'T001 a', '</details>', '', 'Checkpoint', '---', 'T002 b')).toEqual(['T001', 'T002']);
  });

  test('boxes without an id get one warning among tasks, and none in a checklist', () => {
    expect(codes('## Phase 1', 'T001 a', '- [ ] Tidy up', '- [ ] Ship', '## Checklist', '- [ ] All good')).toEqual([
      'no-id:3',
    ]);
  });

  test.each([
    [['# Tasks', '- [ ] Write the reader'], 'tasks.md:2: No tasks: the checkboxes have no task ids.'],
    [['```', 'T001 a', '```'], 'tasks.md:2: No tasks: they are all inside a fence.'],
    [[''], 'tasks.md:1: No tasks: no line starts with a task id.'],
    [
      ['T001 a', '', '```', 'T002 b'],
      'tasks.md:3: This fence is never closed, so it hides the tasks below it. Close it.',
    ],
    [['T001 a', '', '<!--', 'T002 b'], 'tasks.md:3: This comment is never closed'],
    [
      ['<<<<<<< HEAD', 'T001 a', '=======', 'T002 b', '>>>>>>> other'],
      'tasks.md:1: The file has an unresolved merge conflict.',
    ],
  ])('%j is refused', (rows, message) => {
    expect(() => read(...rows)).toThrow(message);
  });
});

describe('one id, twice', () => {
  test('is an error that names both lines', () => {
    expect(() => read('## Phase 1', 'T001 Build a.ts', '## Phase 2', 'T001 Build b.ts')).toThrow(
      'tasks.md:4: Duplicate id: T001 is also the id of the task at tasks.md:2. Give one of them a new id, or delete the copy.',
    );
  });

  test('is an error where sections restart the numbering', () => {
    expect(() => read('## Backend', 'T001 Build the store', '## Frontend', 'T001 Draw the page')).toThrow(
      'Duplicate id',
    );
  });

  test("is one task for a heading and its box, which holds the task's state", () => {
    expect(read('### T001: Reader', '- [x] T001 Build src/read.go').tasks).toMatchObject([
      { line: 1, boxLine: 2, done: true, writes: ['src/read.go'] },
    ]);
  });

  test.each(['Summary', 'Überblick'])('is a recap under "%s"', (title) => {
    expect(
      read('## Phase 1', 'T001 Build the store in a.ts', `## ${title}`, 'T001 Build the store').tasks,
    ).toMatchObject([{ line: 2 }]);
  });

  test('is a mention inside another task', () => {
    expect(ids('T001 Write tests', 'T002 Build it', '  - [ ] T001 passes')).toEqual(['T001', 'T002']);
  });
});

describe('phases', () => {
  const phases = (...rows: string[]) =>
    read(...rows).tasks.map(({ phase }) => `${phase.title}${phase.stories.map((story) => ` ${story}`).join('')}`);

  test('in any spelling', () => {
    expect(
      phases('**Phase 1: Early**', 'T003 c', '## Phase 3.1: Tests', 'T001 a', '## Phase N — Wrap up', 'T002 b'),
    ).toEqual(['Early', 'Tests', 'Wrap up']);
  });

  test('escapes and entities are read as text', () => {
    expect(phases('## Phase 1: A \\& B &amp; `\\&` &c;', 'T001 a')).toEqual(['A & B & `\\&` &c;']);
  });

  test('without the word, they are the headings that divide the tasks', () => {
    expect(phases('# Tasks', '## Store', '### Tests', 'T001 a', '### Code', 'T002 b', '## Page', 'T003 c')).toEqual([
      'Store',
      'Store',
      'Page',
    ]);
  });

  test('tags tell a story phase in any language, but not a foundation', () => {
    expect(phases('## Phase 1: Foundational', 'T001 [US1] a', '## Fase 2: Préstamos', 'T002 [US1] b')).toEqual([
      'Foundational',
      'Préstamos US1',
    ]);
  });
});

describe('ticks', () => {
  const ticking = (markdown: string, id: string, done = true) => {
    const { tasks } = readTaskList(markdown, 'tasks.md');
    return setTicks(
      markdown,
      tasks,
      tasks.filter((task) => task.id === id),
      done,
    );
  };

  test.each([
    ['\uFEFF- [ ] T001 é [ ]\r\n- [ ] T002\r\n', '\uFEFF- [X] T001 é [ ]\r\n- [ ] T002\r\n'],
    ['- [ ] T001 a\r- [x] T002 b', '- [x] T001 a\r- [x] T002 b'],
    ['- [~] **T001** a', '- [X] **T001** a'],
    ['### T001 [P]: a\n', '### [X] T001 [P]: a\n'],
    ['### T001: a\n- [ ] T001 b\n', '### T001: a\n- [X] T001 b\n'],
    ['\uFEFF- T001 a\n', '\uFEFF- [X] T001 a\n'],
  ])('%j', (before, after) => {
    expect(ticking(before, 'T001')).toBe(after);
    const [was, is] = [before, after].map((text) => readTaskList(text, 'tasks.md').tasks[0]!);
    expect(is).toMatchObject({ done: true, hash: was!.hash });
  });

  test('can be cleared', () => {
    expect(ticking('- [x] T001 a', 'T001', false)).toBe('- [ ] T001 a');
  });
});

test('line ends and a byte order mark change nothing', () => {
  const clean = list(
    '## Phase 1: Core',
    'T001 [P] Build src/a.ts',
    '  - and src/b.ts',
    'T002 Build c.ts (depends on T001)',
  );
  const tasksOf = (text: string) => readTaskList(text, 'tasks.md').tasks;
  expect(tasksOf(`\uFEFF${clean.replaceAll('\n', '\r\n')}`)).toEqual(tasksOf(clean));
  expect(tasksOf(clean.replaceAll('\n', '\r'))).toEqual(tasksOf(clean));
});

describe('work in another form is not lost silently', () => {
  test.each([
    ['a paragraph', ['', 'T002 Create src/b.ts'], 'hidden-task:3'],
    ['a line under a task', ['T002: Create src/b.ts'], 'hidden-task:2'],
    ['a table without boxes', ['', '| ID | Task |', '|--|--|', '| T002 | Create src/b.ts |'], 'hidden-task:5'],
    ['a ballot box', ['- ☐ T002 Create src/b.ts'], 'no-box:2'],
    ['a nested box with a used id', ['- [ ] T002 Add it', '  - [ ] T001 Build src/chart.ts'], 'repeated-id:3'],
  ])('%s', (_, rows, warning) => {
    const markdown = ['- [ ] T001 Create src/a.ts', ...rows].join('\n');
    expect(readTaskList(markdown, 'tasks.md').warnings.map(({ code, line }) => `${code}:${line}`)).toEqual([warning]);
  });

  test('but a sentence about a task is no cause for a warning', () => {
    expect(codes('T001 Create src/a.ts', '', '**T1** comes first.')).toEqual([]);
  });
});
