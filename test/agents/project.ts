// A Spec Kit project with the feature, and the extension installed for one agent.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { bundle } from '../../scripts/bundle.ts';
import { installedFiles } from '../../scripts/installed-files.ts';
import { FILES } from './feature.ts';

const SPECIFY = process.env.SPECIFY ?? 'specify';
export const hasSpecify = !spawnSync(SPECIFY, ['--version']).error;

export function writeFiles(folder: string, files: Record<string, string | Buffer>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** What a clone has for installing, with a bundle of today's source. */
export async function makeExtension(folder: string): Promise<void> {
  const sources = installedFiles().filter((file) => !file.startsWith('dist/'));
  for (const file of [...sources, '.extensionignore', 'scripts/install.mjs']) cpSync(file, join(folder, file));
  await bundle('src/main.ts', join(folder, 'dist/schedule.mjs'));
}

/** The files that Spec Kit writes for the implement command. */
function commandFiles(agent: string): Record<string, string> {
  const [, head, prompt] = /^---\n(.*?)\n---\n(.*)$/s.exec(readFileSync('commands/implement.md', 'utf8'))!;
  const description = JSON.stringify(parse(head!).description);
  const invoke_separator = agent === 'claude' || agent === 'codex' ? '-' : '.';
  const body = prompt!.replace(/__SPECKIT_COMMAND_(\w+?)__/g, (_, name: string) =>
    `${agent === 'codex' ? '$' : '/'}speckit_${name}`.toLowerCase().replaceAll('_', invoke_separator),
  );
  const skill = `---\nname: speckit-schedule-implement\ndescription: ${description}\n---\n${body}`;
  const [path, text] = {
    claude: ['.claude/skills/speckit-schedule-implement/SKILL.md', skill],
    codex: ['.agents/skills/speckit-schedule-implement/SKILL.md', skill],
    gemini: [
      '.gemini/commands/speckit.schedule.implement.toml',
      `description = ${description}\nprompt = ${JSON.stringify(body.replaceAll('$ARGUMENTS', '{{args}}'))}\n`,
    ],
    opencode: ['.opencode/commands/speckit.schedule.implement.md', `---\ndescription: ${description}\n---\n${body}`],
  }[agent]!;
  const integration = { default_integration: agent, integration_settings: { [agent]: { invoke_separator } } };
  return { [path!]: text!, '.specify/integration.json': JSON.stringify(integration) };
}

/** `extension` is a folder that holds what is to be installed. */
export function makeProject(root: string, agent: string, extension: string, env: NodeJS.ProcessEnv): void {
  mkdirSync(root);
  const options = { cwd: root, env: { ...env, SPECIFY } };
  const run = (program: string, ...args: string[]) => execFileSync(program, args, options);
  if (hasSpecify) {
    run(SPECIFY, 'init', '--here', '--force', '--ignore-agent-tools', '--script', 'sh', '--integration', agent);
    execFileSync(process.execPath, [join(extension, 'scripts/install.mjs')], { ...options, input: 'y\n' });
  } else {
    cpSync(extension, join(root, '.specify/extensions/schedule'), { recursive: true });
    writeFiles(root, commandFiles(agent));
  }
  writeFiles(root, FILES);
  run('git', 'init', '-q');
  run('git', 'add', '-A');
  run('git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Specify the feature');
}
