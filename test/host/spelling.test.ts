import { expect, test } from 'vitest';
import { agentCommand } from '../../src/host/project.ts';
import { Project } from '../support/project.ts';
import { specifyIn } from './specify.ts';

const stored = (agent: string, invoke_separator: string) =>
  JSON.stringify({ default_integration: agent, integration_settings: { [agent]: { invoke_separator } } });

test.each([
  [stored('claude', '-'), '/speckit-schedule-run'],
  [stored('gemini', '.'), '/speckit.schedule.run'],
  [`\uFEFF${stored('gemini', '.')}`, '/speckit.schedule.run'],
  [stored('codex', '-'), '$speckit-schedule-run'],
  [stored('zcode', '-'), '$speckit-schedule-run'],
  [stored('command-code', '-'), '$speckit-schedule-run'],
  [stored('kimi', '-'), '/skill:speckit-schedule-run'],
  ['{"integration": "codex"}', '$speckit-schedule-run'],
  ['{"default_integ', '/speckit-schedule-run'],
])('%s is spelt %s', (text, spelt) => {
  expect(agentCommand(new Project({ '.specify/integration.json': text }).root, 'speckit.schedule.run')).toBe(spelt);
});

const OTHER_LAYOUTS = [
  ['copilot', '--integration-options=--commands'],
  ['bob', '--integration-options=--legacy-commands'],
  ['generic', '--integration-options=--commands-dir .agent/commands'],
];

test('every integration is spelt as Spec Kit spells it in its own templates', { timeout: 600_000 }, async (context) => {
  const specify = specifyIn(new Project(), context);
  await specify.init('claude');
  const agents = (await specify.must('integration', 'list')).match(/(?<=^│ )[a-z][\w-]*/gm)!;
  expect(agents.length).toBeGreaterThan(30);
  const setups = [...agents.filter((agent) => agent !== 'generic').map((agent) => [agent]), ...OTHER_LAYOUTS];
  for (const [agent, ...flags] of setups) {
    const p = new Project();
    await specifyIn(p, context).init(agent!, ...flags);
    const [theirs] = p.read('.specify/templates/plan-template.md').match(/[/$][a-z:]*speckit[.-]plan/)!;
    expect.soft(agentCommand(p.root, 'speckit.plan'), agent).toBe(theirs);
  }
});
