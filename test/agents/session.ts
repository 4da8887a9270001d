// One run of an agent's command line in a fresh project, with a scratch home and none of the caller's variables.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, openSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'shell-quote';
import type { Agent } from './agents.ts';
import { Model, type Quirks } from './model.ts';
import { makeProject, writeFiles } from './project.ts';
import { serve } from './server.ts';

const LIMIT_SECONDS = 300;

export interface Places {
  /** The node_modules that holds the agents. */
  programs: string;
  /** What is to be installed. */
  extension: string;
  /** A new folder, for the project, the home and the logs. */
  folder: string;
}

/** The manual's command line for an agent: the variables before its name, and the flags after. */
export function permissionsInManual(agent: string) {
  const section = readFileSync('docs/agents.md', 'utf8').split('\n## Least permissions\n')[1]!.split('\n## ')[0]!;
  const words = [...section.matchAll(/^```sh\n(.*?)\n```$/gms)]
    .map(([, line]) => parse(line!.replaceAll('\\\n', '')) as string[])
    .find((words) => words.includes(agent))!;
  const at = words.indexOf(agent);
  const variables = words.slice(0, at).map((word) => word.split(/=(.*)/s, 2));
  return { env: Object.fromEntries(variables) as Record<string, string>, flags: words.slice(at + 1) };
}

export async function runSession(
  agent: Agent,
  { programs, extension, folder }: Places,
  quirks: Quirks = {},
  permissions = permissionsInManual(agent.name),
) {
  const [root, HOME, TMPDIR] = ['project', 'home', 'tmp'].map((name) => join(folder, name)) as [string, string, string];
  for (const each of [HOME, TMPDIR]) mkdirSync(each, { recursive: true });
  const PATH = `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`;
  // Without `offline`, opencode spends over a minute on trying to fetch its plugin package.
  const plain = { PATH, HOME, TMPDIR, LANG: 'C.UTF-8', npm_config_offline: 'true' };
  // Codex runs commands in a login shell, which sets PATH anew.
  writeFiles(HOME, { '.profile': `export PATH='${PATH}'\n` });
  makeProject(root, agent.name, extension, { ...plain, PATH: process.env.PATH });

  const model = new Model(agent, root, quirks);
  const server = await serve(agent.protocol, (told) => model.begin(told), join(folder, 'transcript.txt'));
  const { env, home = {} } = agent.setup(server.url);
  writeFiles(HOME, home);
  const log = openSync(join(folder, 'output.txt'), 'w');
  const child = spawn(join(programs, agent.program), [...agent.args(model.input), ...permissions.flags], {
    cwd: root,
    env: { ...plain, PWD: root, ...env, ...permissions.env },
    stdio: ['ignore', log, log],
    timeout: LIMIT_SECONDS * 1000,
  });
  await once(child, 'exit');
  server.close();
  if (server.errors.length > 0) throw server.errors[0];
  if (child.killed) throw new Error(`${agent.name} had not ended after ${LIMIT_SECONDS} s.`);
  return { root, model, turns: server.turns() };
}
