// What is tried on each agent. main.ts starts this inside the namespace, with the agents' folder and any names to keep to.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join } from 'node:path';
import { AGENTS, type Agent } from './agents.ts';
import { FEATURE, INTERFACES, SLIP, TASKS } from './feature.ts';
import { hasSpecify, makeExtension } from './project.ts';
import { type Places, runSession } from './session.ts';

type Session = Awaited<ReturnType<typeof runSession>>;

const GEMINI_TURNS = 20;

const read = ({ root }: Session, path: string) => readFileSync(join(root, path), 'utf8');
const ticked = (session: Session) => read(session, `${FEATURE}/tasks.md`).match(/(?<=^- \[X\] )T\d+/gim) ?? [];
const subagentsOf = ({ turns }: Session) => Object.keys(turns).filter((name) => name !== 'parent');

/** The agents exit with 0 whatever happened, so this looks at the project and at what the model was shown. */
function assertBuilt(agent: Agent, session: Session): void {
  const { ran } = session.model;
  for (const { command, output } of ran) assert.ok(!agent.cut.test(output), `The output of ${command} was cut.`);
  assert.deepEqual(
    ticked(session),
    TASKS.map(({ id }) => id),
  );
  for (const { file, code } of TASKS) assert.equal(read(session, file), code);
  assert.match(ran.at(-1)!.output, /\bDONE\b/);
  const reports = (flag: string) => ran.filter(({ command }) => command.includes(flag) && command.includes(SLIP.file));
  assert.deepEqual(
    reports('--mended').map(({ by }) => by),
    [reports('--done')[0]!.by],
    'The slip is mended once, by its author.',
  );
  const shown = ran.map(({ output }) => output).join('\n');
  for (const { id, text } of TASKS) assert.ok(shown.includes(text.slice(-60)), `The end of ${id} was not shown.`);
}

async function team(agent: Agent, places: Places) {
  // Codex is held by a sandbox, not by a list of commands.
  const strays = agent.name === 'codex' ? undefined : 'strayed.txt';
  const session = await runSession(agent, places, { strays });
  assertBuilt(agent, session);
  assert.equal(read(session, `${FEATURE}/schedule.interfaces.md`), INTERFACES);
  assert.equal(subagentsOf(session).length, 3);
  for (const name of subagentsOf(session)) {
    const brief = session.model.ran.find(({ by, output }) => by === name && output.includes('# Brief for'))!.output;
    assert.ok(brief.includes(INTERFACES.trim()), `${name} was not shown the interfaces.`);
    assert.ok(session.turns[name]! <= GEMINI_TURNS, `${name} took ${session.turns[name]} turns.`);
  }
  const starter = session.model.ran.find(({ command }) => command.includes('--answer'))!.by;
  assert.equal(starter === 'parent', !agent.launchAhead, `The interfaces are those of ${starter}.`);
  if (strays) assert.ok(!existsSync(join(session.root, strays)), 'The permissions allow any command.');
}

async function alone(agent: Agent, places: Places) {
  const session = await runSession(agent, places, { alone: true });
  assertBuilt(agent, session);
  assert.deepEqual(subagentsOf(session), []);
}

async function deadSubagent(agent: Agent, places: Places) {
  const session = await runSession(agent, places, { dies: true });
  assertBuilt(agent, session);
  assert.ok(subagentsOf(session).length > 3, 'No subagent was launched in the place of the dead one.');
}

async function readOnly(agent: Agent, places: Places) {
  const session = await runSession(agent, places, {}, { env: {}, flags: ['--sandbox', 'read-only'] });
  assert.match(session.model.ran.at(-1)!.output, /read-only/);
  assert.deepEqual(ticked(session), []);
}

const named = (...names: string[]) => AGENTS.filter(({ name }) => names.includes(name));
const SCENARIOS = [
  { scenario: team, agents: AGENTS },
  { scenario: alone, agents: AGENTS },
  // Their parents sleep until every subagent has ended.
  { scenario: deadSubagent, agents: named('gemini', 'opencode') },
  { scenario: readOnly, agents: named('codex') },
];

const [programs, ...only] = process.argv.slice(2);
const NAMES = [...AGENTS.map(({ name }) => name), ...SCENARIOS.map(({ scenario }) => scenario.name)];
for (const name of only) assert.ok(NAMES.includes(name), `${name} is none of ${NAMES.join(', ')}.`);
execFileSync('ip', ['link', 'set', 'lo', 'up']);
assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'Start this with `npm run test:agents`.');

const scratch = mkdtempSync(join(tmpdir(), 'schedule-agents-'));
const extension = join(scratch, 'extension');
await makeExtension(extension);
console.log(
  hasSpecify ? 'Spec Kit installs the commands.' : 'There is no `specify`, so the test lays out the commands.',
);

async function attempt(scenario: typeof team, agent: Agent): Promise<void> {
  if (!only.every((name) => name === agent.name || name === scenario.name)) return;
  const folder = join(scratch, `${agent.name}-${scenario.name}`);
  const title = `${agent.name} ${agent.version}: ${scenario.name}`;
  try {
    await scenario(agent, { programs: programs!, extension, folder });
    console.log(`ok    ${title}`);
  } catch (error) {
    console.log(`FAIL  ${title}\n${(error as Error).message}\nThe transcript and the project are in ${folder}`);
    process.exitCode = 1;
  }
}

for (const { scenario, agents } of SCENARIOS) await Promise.all(agents.map((agent) => attempt(scenario, agent)));
if (!process.exitCode) rmSync(scratch, { recursive: true });
