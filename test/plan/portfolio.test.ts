import { expect, test } from 'vitest';
import { normalQuantile } from '../../src/plan/effort.ts';
import { list, planOf } from '../support/lists.ts';

const efforts = async (config: string, ...texts: string[]) =>
  (await planOf(list(...texts.map((text, at) => `T00${at + 1} ${text}`)), config)).tasks.map((task) => task.effort);

test('effort comes from the verb', async () => {
  expect(await efforts('', 'Add a', 'Create b', '**Migrate** c', 'Audit d', 'Optimise e')).toEqual([
    15, 35, 60, 20, 60,
  ]);
  expect(
    await efforts('complexity_verbs: { complex: [Add] }\ntoken_estimates: { complex: 9050 }', 'Add a', 'Update b'),
  ).toEqual([91, 15]);
});

test('a task takes ceil(tokens / token_unit / speed_factor)', async () => {
  expect(await efforts('agents: [{ id: a, speed_factor: 0.7 }]', 'Create a', 'Add b')).toEqual([50, 22]);
  expect(await efforts('solver: { token_unit: 1000 }', 'Create a')).toEqual([4]);
});

test('a quantile plans for a pessimistic case', async () => {
  expect([normalQuantile(0.5), normalQuantile(0.975), normalQuantile(0.0001)].map((z) => z.toFixed(5))).toEqual([
    '0.00000',
    '1.95996',
    '-3.71902',
  ]);
  expect(
    await efforts(
      'token_estimates: { medium: { mean: 3500, std_dev: 1000 } }\nsolver: { stochastic_quantile: 0.9 }',
      'Create a',
    ),
  ).toEqual([48]);
});

test('a skill comes from a note, else the longest pattern, else the default', async () => {
  const rules =
    'skill_rules: [{ pattern: src/, skill: code }, { pattern: src/ui/, skill: web }, { pattern: .css, skill: style }]\ndefault_skill: misc';
  const tasks = list(
    'T001 Create src/ui/a.ts (by Friday, Skill: `art`)',
    'T002 Create src/ui/b.css',
    'T003 Create src/c.css',
    'T004 Think',
  );
  expect((await planOf(tasks, rules)).tasks.map((task) => task.skill)).toEqual(['art', 'web', 'code', 'misc']);
});

const pair = list('T001 [P] Create docs/a.md', 'T002 [P] Design src/b.ts');

test('lanes are the agents that have the skills, with their cost and load', async () => {
  const plan = await planOf(
    pair,
    `workers: 1
agents: [{ id: coder, skills: [code], price_per_1k_tokens: 2 }, { id: writer, skills: [docs], price_per_1k_tokens: 1 }]
skill_rules: [{ pattern: docs/, skill: docs }]
default_skill: code`,
  );
  expect(plan.rounds).toMatchObject([
    {
      lanes: [
        { agent_id: 'coder', tasks: ['T002'] },
        { agent_id: 'writer', tasks: ['T001'] },
      ],
    },
  ]);
  expect(plan.agents).toMatchObject([
    { load: 60, cost: 12 },
    { load: 35, cost: 3.5 },
  ]);
  expect([plan.stats.estimated_cost, plan.warnings.map((warning) => warning.code)]).toEqual([15.5, ['portfolio']]);
});

test.each([
  ['cost_weight: 0', 160, 41],
  ['cost_weight: 100', 195, 9.5],
])('cost_aware with %s', async (weight, time, cost) => {
  const agents = 'agents: [{ id: dear, price_per_1k_tokens: 10 }, { id: cheap, price_per_1k_tokens: 1 }]';
  const { stats, status } = await planOf(pair, `${agents}\nsolver: { objective: cost_aware, ${weight} }`);
  expect([status, stats.barrier_makespan, stats.estimated_cost]).toEqual(['OPTIMAL', time, cost]);
});

test.each([
  [
    'agents: [{ id: a, skills: [code] }]\ndefault_skill: docs',
    'tasks.md:1: INFEASIBLE: no agent has the skill "docs" that T001 needs.',
  ],
  [
    'agents: [{ id: a, context_budget: 4 }]',
    'tasks.md:2: INFEASIBLE: T002 needs 6000 tokens, more than the context_budget of a. Raise one context_budget to 6,',
  ],
])('%j is infeasible', async (config, message) => {
  await expect(planOf(pair, config)).rejects.toMatchObject({ exitCode: 1, message: expect.stringContaining(message) });
});

test('skills as people type them: with commas, in two words, before the verb, and by a pattern from the top', async () => {
  const plan = await planOf(
    list('T001 (skill: front end) Design a.ts', 'T002 Create ./docs/a.md', 'T003 Create src/docs/b.md'),
    'agents:\n  - id: a\n    skills: front end, docs\nskill_rules: [{ pattern: ./docs/, skill: docs }]',
  );
  expect(plan.tasks.map(({ skill, effort }) => [skill, effort])).toEqual([
    ['front end', 60],
    ['docs', 35],
    [null, 35],
  ]);
});
