import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { VERBS } from '../../src/cli/catalogue.ts';
import { SCALAR_KEYS } from '../../src/settings/schema.ts';
import { Project } from '../support/project.ts';

function withExamples(): Project {
  const p = new Project();
  cpSync('examples', p.path('examples'), { recursive: true });
  return p;
}

const NOTES = 'examples/team-notes/tasks.md';

test('the README shows real output', () => {
  expect(readFileSync('README.md', 'utf8')).toContain(withExamples().run('start', NOTES, '--plan-only').text);
});

test('the portfolio gives each task to an agent with its skill', () => {
  const plan = withExamples().json('plan', NOTES, '--config', 'examples/portfolio/schedule-config.yml');
  const lanes: { agent_id: string; tasks: string[] }[] = plan.rounds.flatMap(
    (round: { lanes: object[] }) => round.lanes,
  );
  expect(lanes.find((lane) => lane.tasks.includes('T005'))!.agent_id).toBe('architect');
  expect(lanes.filter((lane) => lane.agent_id === 'scribe' && lane.tasks.length > 3)).toEqual([]);
  expect(plan.stats.estimated_cost).toBeGreaterThan(0);
});

test('the re-plan takes in ticked, edited, removed and added tasks', () => {
  const p = withExamples();
  p.run('plan', 'examples/replan/tasks.md');
  p.write('examples/replan/tasks.md', p.read('examples/replan/tasks-later.md'));
  const { changes, rounds } = p.json('replan', 'examples/replan/schedule.json');
  expect(changes).toMatchObject({ added: ['T007'], removed: ['T006'], edited: ['T003'] });
  expect(rounds).toMatchObject([{ lanes: [{ tasks: ['T003', 'T004', 'T005', 'T007'] }] }]);
});

test("the workflow's stages run and answer in JSON", () => {
  const text = readFileSync('examples/workflow/schedule-workflow.yml', 'utf8');
  expect(parse(text).workflow.id).toBe('schedule-rounds');
  const p = withExamples();
  p.env.SPECIFY_FEATURE_DIRECTORY = 'examples/replan';
  const stages = [...text.matchAll(/run: node \S+mjs (.*)/g)].map(
    (match) => JSON.parse(p.run(...match[1]!.split(' ')).stdout).status,
  );
  expect(stages).toEqual([expect.toBeOneOf(['OPTIMAL', 'FEASIBLE']), 'round', 'blocked', 'released', 'idle']);
});

test('the manual names every verb, flag and setting', () => {
  const [cli, settings] = ['docs/cli.md', 'docs/settings.md'].map((path) => readFileSync(path, 'utf8'));
  const names = Object.entries(VERBS).flatMap(([name, verb]) => [
    `\`${name}`,
    ...Object.keys(verb.flags).map((flag) => `--${flag}`),
  ]);
  expect(names.filter((name) => !cli!.includes(name))).toEqual([]);
  expect(
    SCALAR_KEYS.filter((key) => !settings!.includes(key.replace(/^token_estimates.*/, 'token_estimates'))),
  ).toEqual([]);
});
