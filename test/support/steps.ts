import { setTimeout as sleep } from 'node:timers/promises';
import { outcomeOf } from '../../src/cli/run.ts';
import { Refusal } from '../../src/diagnostic.ts';
import { list } from './lists.ts';
import { CONFIG, DEPS, FEATURE, Project, TASKS } from './project.ts';

export const RUNS = '.specify/schedule/runs/001-demo';

/** A task's text and what it needs. Without a text, Tn creates src/Tn.ts. */
export type Tasks = Record<string, { text?: string; needs?: string[] }>;

/** T001 and T002 side by side, then T003 and T004, which need both. */
export const DIAMOND: Tasks = {
  T001: {},
  T002: {},
  T003: { needs: ['T001', 'T002'] },
  T004: { needs: ['T001', 'T002'] },
};

/** A committed project with a hand-over plan. Its verbs run in this process, which keeps the tests quick. */
export class Steps extends Project {
  lanes: string[] = [];

  constructor(tasks: Tasks = DIAMOND, files: Record<string, string> = {}) {
    const rows = Object.entries(tasks).map(([id, { text = `Create src/${id}.ts` }]) => `${id} [P] ${text}`);
    const review = Object.entries(tasks).map(([id, { needs = [] }]) => [id, { needs, effort: 500 }]);
    super({
      [TASKS]: list('## Phase 1: Build', ...rows),
      [DEPS]: JSON.stringify({ format: 1, tasks: Object.fromEntries(review) }),
      [`${FEATURE}/plan.md`]: '# Plan\n',
      'src/index.ts': 'start\n',
      ...files,
    });
    this.commit();
    // The loop starts its own script again to run the checks.
    process.argv[1] = this.bundle;
  }

  // biome-ignore lint/suspicious/noExplicitAny: each verb has its own JSON, and the tests check its shape.
  async call(verb: string, ...args: string[]): Promise<Record<string, any>> {
    try {
      const { exitCode = 0, json, lines } = await outcomeOf([verb, this.path(TASKS), ...args]);
      return { ...json, code: exitCode, text: lines.filter((line) => typeof line === 'string').join('\n') };
    } catch (error) {
      if (error instanceof Refusal) return { code: error.exitCode, text: error.message };
      throw error;
    }
  }

  /** Plans, and launches the round. Lanes come in the order of their first tasks. */
  async launch(...flags: string[]): Promise<[string, string]> {
    await this.call('plan', '--agent-defaults', '--workers', '2', ...flags);
    const { lanes } = await this.call('next');
    const sorted = (lanes as { lane_id: string; tasks: string[] }[]).sort((a, b) =>
      a.tasks[0]!.localeCompare(b.tasks[0]!),
    );
    this.lanes = sorted.map(({ lane_id }) => lane_id);
    return this.lanes as [string, string];
  }

  /** Launches, and has each lane ask for its first step. */
  async begin(...flags: string[]): Promise<[string, string]> {
    for (const lane of await this.launch(...flags)) await this.step(lane);
    return this.lanes as [string, string];
  }

  step = (lane: string, ...args: string[]) => this.call('step', lane, ...args, '--wait', '0');

  append = (path: string, text: string) => this.write(path, (this.has(path) ? this.read(path) : '') + text);

  /** Writes the tasks' own files and reports them. */
  finish(lane: string, ids: string[], ...args: string[]) {
    for (const id of ids) this.append(`src/${id}.ts`, `work_${id}\n`);
    return this.step(lane, '--done', ids.join(), '--touched', ...ids.map((id) => `src/${id}.ts`), ...args);
  }

  /** Lets one lane do all that it is given. Returns its last answer. */
  async runOut(lane: string) {
    let answer = await this.step(lane);
    while (answer.status === 'work' && answer.code === 0) answer = await this.finish(lane, answer.tasks);
    return answer;
  }
}

/** Fails on each file in src/ that holds BUG, and counts its runs in a folder that git ignores. */
const CHECK = `const fs = require('fs');
fs.mkdirSync('out', { recursive: true });
fs.appendFileSync('out/runs', 'x');
for (const name of fs.readdirSync('src')) {
  const isWrong = fs.readFileSync('src/' + name, 'utf8').includes('BUG');
  console.log(isWrong ? 'src/' + name + ':1: error' : '✓ src/' + name);
  if (isWrong) process.exitCode = 1;
}
`;

/** Two tasks with agreed interfaces and a check, planned as the agent commands plan them. */
export class Team extends Steps {
  constructor(files: Record<string, string> = {}, tasks: Tasks = { T001: {}, T002: {} }) {
    super(tasks, {
      [`${FEATURE}/schedule.interfaces.md`]: 'The names.\n',
      [DEPS]: JSON.stringify({ tasks: Object.fromEntries(Object.keys(tasks).map((id) => [id, { lines: 900 }])) }),
      [CONFIG]: 'checks: [node check.cjs]\n',
      '.gitignore': 'out/\n',
      'check.cjs': CHECK,
      ...files,
    });
  }

  override launch = (...flags: string[]) => super.launch('--ordering', 'interfaces', ...flags);

  runs = () => this.read('out/runs').length;

  /** Waits until no check is running. */
  async settled() {
    const isChecking = () => JSON.parse(this.read(`${RUNS}/state.json`)).checking !== null;
    while (isChecking()) await sleep(25);
  }

  /** Both lanes write and report, the first with `text` in its file, and the checks run. */
  async written(text = '', ...flags: string[]) {
    const [a, b] = await this.begin(...flags);
    this.append('src/T001.ts', text);
    await this.finish(a, ['T001']);
    await this.finish(b, ['T002']);
    await this.settled();
    return [a, b] as const;
  }

  /** Lets the lanes end, and asks what is next. */
  async end() {
    for (const lane of this.lanes) await this.step(lane);
    await this.call('collect');
    return this.call('next');
  }
}
