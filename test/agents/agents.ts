// The four agents: how each is installed and started, and how a model uses its tools.
import { anthropic, type Call, google, type Protocol, responses } from './protocols.ts';
import type { Script } from './server.ts';

export interface Agent {
  /** The name of its program, and of its integration in Spec Kit. */
  name: string;
  package: string;
  version: string;
  /** From node_modules. Install scripts are not run, so this is the program itself where they would link it. */
  program: string;
  protocol: Protocol;
  /** Runs the implement command, without a terminal. The permissions come from the manual. */
  args(input: string): string[];
  /** Variables, and files in the home folder, that point it at the model. */
  setup(url: string): { env: Record<string, string>; home?: Record<string, string> };
  /** What it leaves in the place of output that it has cut. */
  cut: RegExp;
  shell(command: string): Script<string>;
  read(path: string): Script<string>;
  write(files: [path: string, text: string][]): Script<string[]>;
  /** Starts a subagent for each prompt, all at once, and waits until all have ended. `launched` counts the session's. */
  launch(prompts: string[], launched: number): Script;
  /** Starts them and goes on, where the agent can. A later `launch` waits for these too. */
  launchAhead?(prompts: string[]): Script;
  /** The call by which a subagent ends, where its last words are not enough. */
  finish?(response: string): Call;
}

const KEY = 'dummy';
const PLATFORM = `linux-${process.arch}`;

async function* all(calls: Call[]): Script<string[]> {
  return (yield calls).results;
}

async function* one(name: string, input: unknown): Script<string> {
  return (yield [{ name, input }]).results[0]!;
}

const occurrences = (text: string, part: string) => text.split(part).length - 1;

const agentCalls = (prompts: string[]) =>
  prompts.map((prompt) => ({ name: 'Agent', input: { description: 'Build a part', prompt } }));

const claude: Agent = {
  name: 'claude',
  package: '@anthropic-ai/claude-code',
  version: '2.1.358',
  program: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
  protocol: anthropic,
  args: (input) => ['-p', `/speckit-schedule-implement ${input}`],
  setup: (url) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
    },
  }),
  cut: /<persisted-output>|\[\d+ (?:characters|lines) truncated\]/,
  shell: (command) => one('Bash', { command }),
  read: (file_path) => one('Read', { file_path }),
  write: (files) => all(files.map(([file_path, content]) => ({ name: 'Write', input: { file_path, content } }))),
  async *launch(prompts, launched) {
    let { told } = yield prompts.length > 0 ? agentCalls(prompts) : 'Waiting.';
    // Subagents run in the background, and the end of each wakes the model.
    while (occurrences(told, '<task-notification>') < launched) ({ told } = yield 'Waiting.');
  },
  async *launchAhead(prompts) {
    yield agentCalls(prompts);
  },
};

const gemini: Agent = {
  name: 'gemini',
  package: '@google/gemini-cli',
  version: '0.72.0',
  program: '.bin/gemini',
  protocol: google,
  args: (input) => ['-m', 'gemini-2.5-pro', '-p', `/speckit.schedule.implement ${input}`],
  setup: (url) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    home: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      }),
    },
  }),
  cut: /Output too large|characters omitted|has been truncated|<tool_output_masked>/,
  shell: (command) => one('run_shell_command', { command }),
  read: (file_path) => one('read_file', { file_path }),
  write: (files) => all(files.map(([file_path, content]) => ({ name: 'write_file', input: { file_path, content } }))),
  async *launch(prompts) {
    yield prompts.map((prompt) => ({ name: 'invoke_agent', input: { agent_name: 'generalist', prompt } }));
  },
  finish: (response) => ({ name: 'complete_task', input: { result: { response } } }),
};

/** Codex's model calls its tools from JavaScript. */
async function* codexTool(tool: string, input: unknown): Script<string> {
  let text = yield* one('functions.exec', `text(await tools.${tool}(${JSON.stringify(input)}))`);
  for (;;) {
    const cell_id = /^Script running with cell ID (\S+)/.exec(text)?.[1];
    if (!cell_id) return text;
    text = yield* one('functions.wait', { cell_id });
  }
}

let spawned = 0;

const codex: Agent = {
  name: 'codex',
  package: '@openai/codex',
  version: '0.177.4',
  program: '.bin/codex',
  protocol: responses,
  args: (input) => ['exec', `$speckit-schedule-implement ${input}`],
  setup: (url) => ({
    env: { SCRIPTED_KEY: KEY },
    home: {
      '.codex/config.toml': `model = "gpt-6.3-astra"
model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
`,
    },
  }),
  cut: /\d+ (?:tokens|chars) truncated|truncated output/,
  async *shell(cmd) {
    let output = '';
    let text = yield* codexTool('exec_command', { cmd });
    // Codex returns after 10 s, with a session to ask for the rest.
    for (;;) {
      const result = /^\{.*\}$/m.exec(text);
      if (!result || codex.cut.test(text)) return output + text;
      const { session_id, output: more } = JSON.parse(result[0]);
      output += more;
      if (session_id === undefined) return output;
      text = yield* codexTool('write_stdin', { session_id, yield_time_ms: 300_000 });
    }
  },
  read: (path) => codex.shell(`cat '${path}'`),
  async *write(files) {
    const added = files.map(([path, text]) => `*** Add File: ${path}\n${text.trimEnd().replace(/^/gm, '+')}\n`);
    return [yield* codexTool('apply_patch', `*** Begin Patch\n${added.join('')}*** End Patch`)];
  },
  async *launch(prompts) {
    const ended = (told: string) => told.match(/^Message Type: FINAL_ANSWER$/gm)?.length ?? 0;
    let { told, results } = yield prompts.map((message) => ({
      name: 'collaboration.spawn_agent',
      input: { task_name: `part_${++spawned}`, message, fork_turns: 'none' },
    }));
    const refused = results.find((result) => !result.includes('/root/part_'));
    if (refused) throw new Error(`Codex started no subagent: ${refused}`);
    for (const expected = ended(told) + prompts.length; ended(told) < expected; )
      ({ told } = yield [{ name: 'collaboration.wait_agent', input: { timeout_ms: 300_000 } }]);
  },
};

const opencode: Agent = {
  name: 'opencode',
  package: 'opencode-ai',
  version: '1.19.5',
  program: `opencode-${PLATFORM}/bin/opencode`,
  protocol: anthropic,
  args: (input) => ['run', '--command', 'speckit.schedule.implement', input],
  setup: (url) => ({
    env: Object.fromEntries(
      ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'SHARE'].map((feature) => [
        `OPENCODE_DISABLE_${feature}`,
        '1',
      ]),
    ),
    home: {
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'anthropic/claude-sonnet-4-5',
        provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY } } },
      }),
    },
  }),
  cut: /output truncated|(?:bytes|lines) truncated|Output capped/,
  shell: (command) => one('bash', { command }),
  read: (filePath) => one('read', { filePath }),
  write: (files) => all(files.map(([filePath, content]) => ({ name: 'write', input: { filePath, content } }))),
  async *launch(prompts) {
    const input = { description: 'Build a part', subagent_type: 'general' };
    yield prompts.map((prompt) => ({ name: 'task', input: { ...input, prompt } }));
  },
};

export const AGENTS = [claude, gemini, codex, opencode];
