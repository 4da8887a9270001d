// The scripted model. It knows the feature's code, but no command and no path of the extension: like a real model, it
// takes those from the prompt and from what the script prints.
import { resolve } from 'node:path';
import type { Agent } from './agents.ts';
import { INTERFACES, SLIP, TASKS } from './feature.ts';
import type { Script } from './server.ts';

export interface Quirks {
  /** The user asks for no subagents, and so small a feature gets none. */
  alone?: boolean;
  /** The first subagent ends without a word once it has its work. */
  dies?: boolean;
  /** It also tries a command that the permissions do not name, which would write this file. */
  strays?: string;
}

const MOST_COMMANDS = 15;

/** The printed commands with one of these verbs, each to the end of its line or code span. */
const commandsIn = (text: string, verbs: string) =>
  text.match(new RegExp(`node [^\\n\`]*?schedule\\.mjs'? (?:${verbs})\\b[^\\n\`]*`, 'g')) ?? [];

function found<T>(value: T | undefined, what: string, text: string): T {
  if (value === undefined) throw new Error(`The model found no ${what} in:\n${text.slice(-2000)}`);
  return value;
}

const lastCommand = (text: string, verbs: string) => found(commandsIn(text, verbs).at(-1), `\`${verbs}\``, text);

export class Model {
  /** What the user types after the command. */
  readonly input: string;
  /** Every command of the script that was run, by whom, and what the agent showed of its output. */
  readonly ran: { by: string; command: string; output: string }[] = [];
  private subagents = 0;
  private slipped = false;

  constructor(
    private readonly agent: Agent,
    private readonly root: string,
    private readonly quirks: Quirks,
  ) {
    this.input = quirks.alone ? 'the rest' : 'using 3 subagents';
  }

  begin(told: string) {
    const isParent = commandsIn(told, 'prepare').length > 0;
    if (isParent) return { name: 'parent', script: this.parent(told) };
    if (commandsIn(told, 'brief').length === 0) return undefined;
    const name = `subagent ${++this.subagents}`;
    return { name, script: this.subagent(name, told) };
  }

  /** Runs a command, and those that it names for the rest of its output. */
  private async *run(by: string, command: string): Script<string> {
    const output = yield* this.agent.shell(command);
    this.ran.push({ by, command, output });
    const parts = [output];
    for (const more of commandsIn(output, 'more')) parts.push(yield* this.run(by, more));
    return parts.join('\n');
  }

  private write(files: [path: string, text: string][]) {
    return this.agent.write(files.map(([path, text]) => [resolve(this.root, path), text]));
  }

  private async *answerAnyWorksheet(text: string): Script {
    if (!/^# Interfaces/m.test(text)) return;
    const file = (name: RegExp) => found(name.exec(text)?.[1], `file like ${name}`, text);
    yield* this.agent.read(resolve(this.root, file(/(\S+\/plan\.md)/)));
    yield* this.write([
      [file(/\*\*(\S+\.md)\*\*/), INTERFACES],
      [file(/\*\*(\S+\.yml)\*\*/), 'checks: ["npm test"]\n'],
    ]);
  }

  /** Runs the commands that a text ends with, until there is a plan. */
  private async *untilPlanned(by: string, first: string): Script<string> {
    let text = first;
    while (!/^(?:Output: )?# Brief for/m.test(text) && commandsIn(text, 'start|standby').length > 0)
      text = yield* this.run(by, lastCommand(text, 'start|standby'));
    return text;
  }

  private async *parent(prompt: string): Script<string> {
    const workers = /using (\d) subagents/.exec(prompt)?.[1];
    let text = yield* this.run('parent', lastCommand(prompt, 'prepare') + (workers ? ` --workers ${workers}` : ''));
    yield* this.answerAnyWorksheet(text);
    const launchLine = found(/^ *> (.*COMMAND)$/m.exec(prompt)?.[1], 'words for a subagent', prompt);
    const launchesIn = (output: string) =>
      commandsIn(output, 'brief').map((each) => launchLine.replace('COMMAND', each));
    let launched = 0;
    if (commandsIn(text, 'standby').length > 0) {
      const [lead, ...others] = launchesIn(text);
      for (const prompts of [[lead!], others]) yield* this.agent.launchAhead!(prompts);
      const more = launchesIn(yield* this.untilPlanned('parent', text));
      launched = 1 + others.length + more.length;
      yield* this.agent.launch(more, launched);
      text = lastCommand(prompt, 'prepare').replace('prepare', 'collect');
    }
    // The prompt spells out one command, and names the others by their verbs.
    const collect = lastCommand(prompt, 'prepare').replace('prepare', 'collect');
    for (let commands = 0; commands < MOST_COMMANDS && !/^(?:Output: )?DONE\b/m.test(text); commands++) {
      const briefs = launchesIn(text);
      launched += briefs.length;
      let next: string | undefined = collect;
      if (/^(?:Output: )?# Brief for/m.test(text)) yield* this.work('parent', text);
      else if (briefs.length > 0) yield* this.agent.launch(briefs, launched);
      else next = commandsIn(text, 'start|collect|next').at(-1);
      if (!next) return `I cannot go on: ${text}`;
      text = yield* this.run('parent', next);
    }
    if (this.quirks.strays) yield* this.agent.shell(`node -e "fs.writeFileSync('${this.quirks.strays}', '')"`);
    return text;
  }

  private async *subagent(name: string, prompt: string): Script<string> {
    const first = yield* this.run(name, lastCommand(prompt, 'brief'));
    yield* this.answerAnyWorksheet(first);
    const brief = yield* this.untilPlanned(name, first);
    if (!(this.quirks.dies && name === 'subagent 1')) yield* this.work(name, brief);
    if (this.agent.finish) yield [this.agent.finish('Ended.')];
    return 'Ended.';
  }

  /** Follows a brief until it says STOP. */
  private async *work(name: string, brief: string): Script {
    let text = brief;
    for (let commands = 0; commands < MOST_COMMANDS; commands++) {
      const word = /^(?:Output: )?(WORK|MEND|WAIT|STOP):/m.exec(text)?.[1];
      if (found(word, 'WORK, MEND, WAIT or STOP', text) === 'STOP') {
        const record = commandsIn(text, 'step').find((command) => command.includes('--checked'));
        if (record) yield* this.run(name, record.replace(/ \[--.*\]/, ''));
        return;
      }
      const isMine = ({ id, file }: (typeof TASKS)[number]) =>
        word === 'WORK' ? new RegExp(`WORK: do .*${id}`).test(text) : word === 'MEND' && text.includes(`FAIL ${file}`);
      const tasks = TASKS.filter(isMine);
      if (tasks.length > 0) yield* this.write(tasks.map(({ file, code }) => [file, this.codeFor(file, code)]));
      const report = lastCommand(text, 'step')
        .replace('FILE…', tasks.map(({ file }) => file).join(' '))
        .replace("'COMMAND'…", "'npm test'");
      // The usual waits for a dead subagent would add minutes to the test.
      text = yield* this.run(name, this.quirks.dies ? `${report} --wait 10` : report);
    }
    throw new Error(`${name} was never told to stop:\n${text}`);
  }

  private codeFor(file: string, code: string): string {
    if (file !== SLIP.file || this.slipped) return code;
    this.slipped = true;
    return SLIP.wrong;
  }
}
