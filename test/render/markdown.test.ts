import { readFileSync } from 'node:fs';
import { Lexer, type Tokens } from 'marked';
import { describe, expect, it } from 'vitest';
import { Refusal } from '../../src/diagnostic.ts';
import { renderMarkdown } from '../../src/render/markdown.ts';
import { NAMES, TEMPLATE_OVERRIDE } from '../../src/render/template-check.ts';
import {
  agreed,
  type Edge,
  feature,
  HOSTILE,
  handingOver,
  hostile,
  idOf,
  layers,
  scheduleOf,
  scoped,
} from './schedules.ts';

/** They have tests of their own. */
const FIGURES = /\{\{#figures}}.*\{\{\/figures}}\n| ?\{\{(estimate|critical_path)_note}}/gs;

const halfDone = () =>
  scheduleOf(
    [
      { description: 'Set up the project', done: true },
      { description: 'Design the model', file_paths: ['src/__init__.py', 'src/note.py'], effort: 60 },
      { description: 'Ask legal for approval', manual: true },
      { description: 'Add the route', file_paths: ['src/api.py'], effort: 15 },
    ],
    [
      ['T001', 'T002'],
      ['T002', 'T004'],
      ['T003', 'T004'],
    ],
  );

describe('schedule.md', () => {
  it('plans the rest of a half-done feature', async () => {
    const schedule = halfDone();
    schedule.warnings = [{ code: 'no-files', file: 'tasks.md', line: 12, message: 'No <path>.', fix: 'Name one.' }];
    const template = readFileSync('templates/schedule-template.md', 'utf8').replace(FIGURES, '');
    await expect(renderMarkdown(schedule, { template })).toMatchFileSnapshot('half-done.md.snap');
  });

  it('says only that nothing is left when every task is ticked', () => {
    expect(renderMarkdown(scheduleOf([{ done: true }]))).toBe(
      '# Schedule: 004-team-notes\n\nEvery task in `tasks.md` is ticked. There is nothing left to schedule.\n',
    );
  });

  it('gives minutes once calibrated', () => {
    const schedule = halfDone();
    schedule.stats.seconds_per_unit = 6;
    const markdown = renderMarkdown(schedule);
    expect(markdown).toContain('### Round 1 (6 min)');
    expect(markdown).toContain('T002 Design the model :crit, t_T002, 1000, 6s');
  });

  it("shows a portfolio's load and cost", () => {
    const schedule = halfDone();
    schedule.settings.portfolio = true;
    schedule.stats.estimated_cost = 1.5;
    schedule.agents = [
      { id: 'a|b', provider: null, model: 'small', speed_factor: 1, launches: 2, load: 75, tokens: 7500, cost: 0.0042 },
    ];
    const markdown = renderMarkdown(schedule);
    expect(markdown).toContain('| a\\|b |  | small | 2 | 75 units | 7500 | 0.0042 |');
  });

  it('keeps every description and file in its own cell', () => {
    const rows = Lexer.lex(renderMarkdown(hostile())).flatMap((token) =>
      token.type === 'table' ? (token as Tokens.Table).rows : [],
    );
    const text = ({ tokens }: Tokens.TableCell) =>
      tokens.map((token) => (/^<\/?code>$/.test(token.raw) ? '' : (token as Tokens.Text).text)).join('');
    expect(rows.map((row) => text(row[1]!).replace(/^T\d+( ◆)? /, ''))).toEqual(
      HOSTILE.with(1, 'code and two ` ticks'),
    );
    expect(rows.map((row) => text(row[2]!))).toEqual(HOSTILE);
  });

  it('says who waits for whom, in a round of any number', () => {
    const markdown = renderMarkdown(handingOver(layers(2, 1), 2, 4));
    expect(markdown).toContain(
      [
        '### Round 4 (90 units)\n',
        '| Subagent | Task | Waits for | Files | Time |',
        '|---|---|---|---|--:|',
        '| worker-1 | **T001** ◆ Create part 1 |  |  | 35 units |',
        '|  | **T003** ◆ Create part 3 | T002 (worker-2) |  | 35 units |',
        '| worker-2 | **T002** Create part 2 |  |  | 35 units |',
      ].join('\n'),
    );
    expect(markdown).toContain('  T003 Create part 3 :crit, 45s\n');
    expect(markdown).toContain('  t_T001 --> t_T003\n  t_T002 --> t_T003\n');
  });

  it('tells a task that the checks meet from one that runs alone', () => {
    const markdown = renderMarkdown(agreed());
    expect(markdown).toContain('**T005** ◆ _(runs alone)_ Create part 5');
    expect(markdown).toContain('**T006** _(met by the checks)_ Run the tests');
  });

  it('keeps the tasks outside its scope apart', () => {
    const schedule = scoped(2);
    schedule.tasks[3]!.manual = true;
    const [planned, later] = renderMarkdown(schedule).split('## Left for later\n\n');
    expect(planned).toContain('This plan is for "US1", which also needs T001. It leaves 2 tasks for later.');
    expect(planned).not.toMatch(/T003|T004/);
    expect(later).toBe('- **T003** Create part 3\n- **T004** Create part 4\n');
    expect(renderMarkdown(scoped(0))).toContain('It leaves 4 tasks for later. All that it covers is ticked.');
  });

  it('changes in few lines when a task is added near the top', () => {
    const lines = (order: number[]) => {
      const name = (number: number) => `T${100 + number}`;
      const drafts = order.map((number) => ({ description: name(number) }));
      const edges = order.slice(1).map((_, at): Edge => [idOf(at), idOf(at + 1)]);
      const text = JSON.stringify(handingOver(scheduleOf(drafts, edges), 1));
      const renamed = text.replace(/T0(\d\d)/g, (_, at) => name(order[Number(at) - 1]!));
      return renderMarkdown(JSON.parse(renamed)).split('## Rounds')[1]!.split('\n');
    };
    const numbers = Array.from({ length: 30 }, (_, at) => at);
    const before = new Set(lines(numbers));
    const changed = lines(numbers.toSpliced(2, 0, 99)).filter((line) => !before.has(line));
    expect(changed.filter((line) => !line.includes('T199')).map((line) => line.slice(0, 11))).toEqual([
      '### Round 1',
      'The longest',
    ]);
  });

  it('links each picture under its own diagram', () => {
    const images = ['schedule-dag.png', 'schedule-dag.svg', 'schedule-dag-2.png'];
    const markdown = renderMarkdown(feature(60), { images });
    expect(markdown.match(/^\[schedule.*/gm)).toEqual([
      '[schedule-dag.png](schedule-dag.png) · [schedule-dag.svg](schedule-dag.svg)',
      '[schedule-dag-2.png](schedule-dag-2.png)',
    ]);
  });

  it('lists all of 5,000 tasks with 490,000 edges, and says that the diagrams do not', () => {
    const markdown = renderMarkdown(layers(...Array(50).fill(100)));
    expect(markdown.match(/^\|.*\*\*T\d+\*\*/gm)).toHaveLength(5000);
    expect(markdown).toContain('The diagrams show the first 500 of 5000 tasks to run.');
  });
});

describe("a project's own template", () => {
  const render = (template: string) => renderMarkdown(halfDone(), { template });

  it('replaces the default', () => {
    expect(
      render('{{rounds.length}}:{{#rounds}}{{#lanes}}{{#tasks}} {{id}}@{{round}}{{/tasks}}{{/lanes}}{{/rounds}}'),
    ).toBe('2: T002@1 T003@1 T004@2');
  });

  it('may use the numbers and headings that the default does without', () => {
    expect(
      render('{{#critical_path}}{{step}}.{{id}} {{/critical_path}}{{#dag}}{{^split}}whole{{/split}}{{/dag}}'),
    ).toBe('1.T002 2.T004 whole');
  });

  it('may be a copy of the default', () => {
    expect(render(readFileSync('templates/schedule-template.md', 'utf8'))).toBe(renderMarkdown(halfDone()));
  });

  it.each([
    ['a\n{{#rounds}}\nb', '3: The template is not valid Mustache: Unclosed section "rounds". '],
    ['a\n{{/rounds}}', '2: The template is not valid Mustache: Unopened section "rounds". '],
    ['a\n\n{{featur}}', '3: The template has no value "featur" here. Did you mean feature? '],
    ['{{#rounds}}{{description}}{{/rounds}}', '1: The template has no value "description" here. '],
    ['{{>header}}', '1: The template includes "header", but partials are not supported. '],
  ])('is refused as %j', (template, message) => {
    expect(() => render(template)).toThrow(Refusal);
    expect(() => render(template)).toThrow(
      `${TEMPLATE_OVERRIDE}:${message}Correct the template, or delete it to get the default.`,
    );
  });
});

it('documents every template name', () => {
  const manual = readFileSync('docs/outputs.md', 'utf8');
  const names = JSON.stringify(NAMES).match(/\w+/g)!;
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
