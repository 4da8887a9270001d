import { readFileSync } from 'node:fs';
import { Lexer, type Tokens } from 'marked';
import { describe, expect, it } from 'vitest';
import { Refusal } from '../../src/diagnostic.ts';
import { scheduleSchema } from '../../src/plan/schedule.ts';
import { renderMarkdown, TEMPLATE_OVERRIDE } from '../../src/render/markdown.ts';
import { NAMES } from '../../src/render/markdown-view.ts';
import { feature, HOSTILE, hostile, layers, scheduleOf } from './schedules.ts';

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
    await expect(renderMarkdown(schedule)).toMatchFileSnapshot('half-done.md.snap');
  });

  it('says only that nothing is left when every task is ticked', () => {
    expect(renderMarkdown(scheduleOf([{ done: true }]))).toBe(
      '# Schedule: 004-team-notes\n\nEvery task in `tasks.md` is ticked. There is nothing left to schedule.\n',
    );
  });

  it('gives the gap of an unproven plan, never as zero', () => {
    const schedule = { ...halfDone(), status: 'FEASIBLE' as const };
    Object.assign(schedule.stats, { gap: 0.0002, lower_bound: 90 });
    expect(renderMarkdown(schedule)).toContain('**Status:** FEASIBLE (gap 0.1%; no plan beats 90 units)');
    Object.assign(schedule.stats, { gap: 0.07, objective_value: 100, objective_bound: 93 });
    expect(renderMarkdown(schedule)).toContain('**Status:** FEASIBLE (gap 7% on the objective)');
  });

  it('gives minutes once calibrated', () => {
    const schedule = halfDone();
    schedule.stats.seconds_per_unit = 6;
    const markdown = renderMarkdown(schedule);
    expect(markdown).toContain('Times are estimates in minutes, at 6 s per unit of effort.');
    expect(markdown).toContain('**Estimated time:** 9.5 min (one agent takes 12 min)');
    expect(markdown).toContain('T002 Design the model :crit, t0, 1000, 7000');
  });

  it("shows a portfolio's load and cost", () => {
    const schedule = halfDone();
    schedule.settings.portfolio = true;
    schedule.stats.estimated_cost = 1.5;
    schedule.agents = [
      { id: 'a|b', provider: null, model: 'small', speed_factor: 1, launches: 2, load: 75, tokens: 7500, cost: 0.0042 },
    ];
    const markdown = renderMarkdown(schedule);
    expect(markdown).toContain('**Estimated cost:** 1.50');
    expect(markdown).toContain('| a\\|b |  | small | 2 | 75 units | 7500 | 0.0042 |');
  });

  it('keeps every description and file in its own cell', () => {
    const rows = Lexer.lex(renderMarkdown(hostile())).flatMap((token) =>
      token.type === 'table' ? (token as Tokens.Table).rows : [],
    );
    const text = ({ tokens }: Tokens.TableCell) => tokens.map((token) => (token as Tokens.Text).text).join('');
    expect(rows.map((row) => text(row[1]!).replace(/^1\. T\d+( ◆)? /, ''))).toEqual(HOSTILE);
    expect(rows.map((row) => text(row[2]!))).toEqual(HOSTILE);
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

it('documents every template name and every field of schedule.json', () => {
  const manual = readFileSync('docs/outputs.md', 'utf8');
  const { entries } = scheduleSchema;
  const objects = [scheduleSchema, entries.source, entries.settings, entries.review, entries.stats];
  const items = [entries.tasks, entries.rounds, entries.agents, entries.warnings].map(({ item }) => item);
  const fields = [...objects, ...items].flatMap((object) => Object.keys(object.entries));
  const names = JSON.stringify(NAMES).match(/\w+/g)!;
  expect([...names, ...fields].filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
