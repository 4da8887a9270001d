import { expect, test } from 'vitest';
import { idAt, list } from '../support/lists.ts';
import { CONFIG, FEATURE, Project, TASKS } from '../support/project.ts';
import { RUNS } from '../support/steps.ts';

const INTERFACES = `${FEATURE}/schedule.interfaces.md`;
const ANSWER = `${RUNS}/review-answer.yml`;
const separate = (at: number) => `src/${idAt(at)}.ts`;

function feature(files: Record<string, string> = {}, fileOf = separate): Project {
  const rows = Array.from({ length: 24 }, (_, at) => `${idAt(at)} Implement the service in ${fileOf(at)}`);
  return new Project({
    '.specify/integration.json': '{"integration": "claude"}',
    [`${FEATURE}/plan.md`]: '# Plan\n',
    [TASKS]: list('## Phase 1: Core', ...rows),
    ...files,
  }).commit();
}

const idsIn = (text: string) => [...text.matchAll(/brief .*(lane-\S+)/g)].map((match) => match[1]!);
const prepare = (project: Project, ...flags: string[]) => idsIn(project.run('prepare', ...flags).text);

/** Answers the worksheet, and runs the command that the first subagent's brief ends with. */
function answer(project: Project, brief: string, entries = '') {
  project.write(INTERFACES, 'The agreed names.\n');
  project.write(ANSWER, `checks: [node --version]\n${entries}`);
  return project.run(.../schedule (start .*)/.exec(brief)![1]!.split(' '));
}
const lead = (project: Project, id: string, entries = '') => answer(project, project.run('brief', id).text, entries);

test('the team is launched first, and gets its shares once one of it has agreed the interfaces', async () => {
  const project = feature();
  const [first, second, ...others] = prepare(project, '--workers', '3') as [string, string, ...string[]];
  expect(others).toHaveLength(1);
  expect(project.run('brief', first).text).toMatch(/ignore files.*# Interfaces.*T024/s);
  expect(project.run('brief', second).text).toMatch(new RegExp(`plan\\.md.*standby ${second}\\n$`, 's'));
  for (const who of [[second], []]) expect(project.run('standby', ...who, '--wait', '0').text).toMatch(/^WAIT/);

  const waiting = project.start('standby', second, '--wait', '60');
  expect(lead(project, first).text).toMatch(/^# Brief for worker-1.*The agreed names.*WORK: do T001/s);
  expect(await waiting).toBe(0);
  expect(project.json('step', second, '--wait', '0')).toMatchObject({ status: 'work' });
  // One that is launched again, or comes late, has the same command.
  expect(project.run('brief', others[0]!).text).toMatch(/^# Brief for worker-3.*WORK/s);
  const { code, text } = project.run('standby');
  expect([code, idsIn(text)]).toEqual([0, []]);
  expect(text).toMatch(/Checks +node --version.*with 3 subagents.*collect\n$/s);
});

test('a plan with work for more has them launched, and one with work for fewer sends the rest away', () => {
  const [narrow, wide] = [feature({}, (at) => (at < 23 ? separate(at % 2) : 'src/data.json')), feature()];
  const two = prepare(narrow, '--workers', '3');
  expect(two).toHaveLength(2);
  lead(narrow, two[0]!, 'T024: { lines: 400 }');
  const more = idsIn(narrow.run('standby').text);
  expect(more).toHaveLength(1);
  expect(narrow.run('brief', more[0]!).text).toContain('WORK');

  const six = prepare(wide);
  expect(lead(wide, six[0]!, 'T002-T024: { with: T001 }').text).toContain('WORK');
  expect(six.slice(1).map((id) => wide.json('standby', id).status)).toEqual(Array(5).fill('stop'));
  expect(wide.run('standby').text).toContain('with 1 subagent.');
});

test('a refused answer leaves the team waiting, and a run that cannot begin is put to its launcher', () => {
  const project = feature();
  const [first, second] = prepare(project) as [string, string];
  expect(lead(project, first, 'T999: { lines: 5 }').code).toBe(2);
  expect(project.json('standby', second, '--wait', '0').status).toBe('wait');
  expect(lead(project, first, 'T001-T024: { manual: true }').text).toMatch(/^STOP/);
  expect(project.json('standby', second).status).toBe('stop');
  expect(project.run('standby')).toMatchObject({ code: 3, text: expect.stringContaining('BLOCKED') });
});

test('a second `prepare` sends the first team away, so no share has two writers', () => {
  const project = feature();
  const [first, second] = prepare(project) as [string, string];
  const brief = project.run('brief', first).text;
  const again = prepare(project);
  expect(again).not.toContain(first);
  expect(project.json('standby', second).status).toBe('stop');
  expect([answer(project, brief).text, project.has(`${RUNS}/state.json`)]).toEqual([
    expect.stringMatching(/^STOP/),
    false,
  ]);
  expect(project.json('standby', again[1]!, '--wait', '0').status).toBe('wait');
});

test('subagents give up if no plan comes', () => {
  const project = feature();
  let args = ['standby', prepare(project)[1]!];
  const answers: string[] = [];
  while (answers.length < 10 && answers.at(-1) !== 'STOP') {
    const { text } = project.run(...args, '--wait', '0');
    answers.push(text.slice(0, 4));
    args = /schedule (standby .*)/.exec(text)?.[1]?.split(' ') ?? [];
  }
  expect(answers).toEqual([...Array(5).fill('WAIT'), 'STOP']);
});

test.each<[string, Record<string, string>, string[]]>([
  ['the agent sleeps while subagents run', { '.specify/integration.json': '{"integration": "gemini"}' }, []],
  ['the plan chooses the models', { [CONFIG]: 'agents: [{ id: a, model: x }, { id: b, model: y }]\n' }, []],
  ['there are interfaces already', { [INTERFACES]: 'Names.\n' }, []],
  ['only a plan is wanted', {}, ['--plan-only']],
  ['a program asks', {}, ['--format', 'json']],
])('the agent answers the worksheet itself where %s', (_, files, flags) => {
  const project = feature(files);
  const { text } = project.run('prepare', ...flags);
  expect([idsIn(text), text.includes('# Interfaces'), text.includes('--lane')]).toEqual([[], true, false]);
  expect(project.run('standby')).toMatchObject({ code: 3, text: expect.stringContaining('prepare') });
});
