import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import { specifyIn } from '../host/specify.ts';
import { list } from '../support/lists.ts';
import { CONFIG, PLAN, Project, TASKS } from '../support/project.ts';
import { install } from './installed.ts';

const WORKFLOW = readFileSync('examples/workflow/schedule-workflow.yml', 'utf8');
const IDS = Array.from({ length: 16 }, (_, at) => `T${String(at + 1).padStart(3, '0')}`);
const phase = (ids: string[]) => ids.map((id) => `${id} [P] Design src/${id}.ts`);
const TWO_PHASES = list('## Phase 1: Core', ...phase(IDS.slice(0, 8)), '## Phase 2: Polish', ...phase(IDS.slice(8)));

/** A project whose agent is a script, allowed to work as the workflow's first lines say. */
async function unattended(context: TestContext, agent: string, settings: string) {
  const p = new Project({ [TASKS]: TWO_PHASES, [CONFIG]: settings, 'schedule-workflow.yml': WORKFLOW });
  const specify = specifyIn(p, context);
  await specify.init(agent);
  install(p).commit();
  const outside = new Project({ 'log.jsonl': '' });
  const variable = `SPECKIT_INTEGRATION_${agent.toUpperCase()}_EXTRA_ARGS`;
  const permission = new RegExp(`${variable}="(.*)"`).exec(WORKFLOW)![1]!;
  p.env[variable] = permission;
  p.env[variable.replace('EXTRA_ARGS', 'EXECUTABLE')] = resolve('test/package/stand-in.mjs');
  p.env.STAND_IN_LOG = outside.path('log.jsonl');
  const logged = (key: string): string[][] =>
    (outside.read('log.jsonl').match(/.+/g) ?? []).map((line) => JSON.parse(line)[key]).filter(Boolean);
  return { p, variable, permission, logged, run: () => specify.run('workflow', 'run', './schedule-workflow.yml') };
}

const COMPLETED = { ok: true, text: expect.stringContaining('Status: completed') };

test('more workers than the default hand work over in one round, and the tests run', async (context) => {
  const settings = "workers: 4\ntest_command: [node, -e, \"fs.writeFileSync('.git/tested', '')\"]";
  const { p, permission, logged, run } = await unattended(context, 'claude', settings);
  expect(await run()).toEqual(COMPLETED);
  expect([p.ticked(), logged('built').flat().sort(), p.has('.git/tested')]).toEqual([IDS, IDS, true]);
  expect(JSON.parse(p.read(PLAN))).toMatchObject({ format: 2, rounds: [{}] });
  expect(logged('args').map((args) => args.slice(2).join(' '))).toEqual(Array(4).fill(permission));
  const [id] = readdirSync(p.path('.specify/workflows/runs'));
  const { collect } = JSON.parse(p.read(`.specify/workflows/runs/${id}/state.json`)).step_results;
  expect(JSON.parse(collect.output.stdout)).toMatchObject({ status: 'collected', unreported: [] });
});

test('each agent gets its model, and the work of one that crashes is done again', async (context) => {
  // At the default cost of a step, so short a list would go to one agent.
  const team = 'agents: [{ id: a, model: large }, { id: b, model: small }]\nhandover_cost: 10';
  const { p, logged, run } = await unattended(context, 'codex', team);
  p.env.STAND_IN_CRASH = 'T002';
  expect(await run()).toEqual(COMPLETED);
  expect([p.ticked(), logged('built').flat().sort(), logged('crashed')]).toEqual([IDS, IDS, ['T002']]);
  expect(new Set(logged('args').map((args) => args.slice(-2).join(' ')))).toEqual(
    new Set(['--model large', '--model small']),
  );
});

test('an agent that always crashes is given up on', async (context) => {
  const { p, logged, run } = await unattended(context, 'gemini', 'workers: 1');
  p.env.STAND_IN_CRASH = 'always';
  expect(await run()).toEqual({ ok: false, text: expect.stringContaining('three-launches-finished-no-task') });
  expect([p.ticked(), logged('args').length]).toEqual([[], 3]);
  delete p.env.STAND_IN_CRASH;
  expect([await run(), p.ticked()]).toEqual([COMPLETED, IDS]);
});

test('nothing is launched without permission, nor into a round that others may be working on', async (context) => {
  const { p, variable, permission, logged, run } = await unattended(context, 'claude', '');
  delete p.env[variable];
  expect(await run()).toEqual({ ok: false, text: expect.stringContaining(`needs-${variable}`) });
  p.env[variable] = permission;
  p.plan('--handovers');
  p.run('next');
  expect(await run()).toEqual({ ok: false, text: expect.stringContaining('collect-earlier-round') });
  expect([logged('args'), p.json('next').status]).toEqual([[], 'in_flight']);
});
