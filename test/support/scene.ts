import { keyOf } from '../../src/run/checks.ts';
import type { StepCommand } from '../../src/run/commands/step.ts';
import { Graph } from '../../src/run/graph.ts';
import { type Command, type CommandName, handle, type Result } from '../../src/run/handle.ts';
import type { Rules } from '../../src/run/scene.ts';
import { type CheckResult, freshState, inHand, type Live, type Report } from '../../src/run/state.ts';
import type { Tree } from '../../src/run/tree.ts';
import type { Given, RunFiles } from '../../src/run/turn.ts';
import { History } from '../../src/workspace/history.ts';
import { list, planOf, read } from './lists.ts';

/** A tree with no disk and no git. Nothing in it is committed, and a file's version is its text. */
export class MemoryTree implements Tree {
  private readonly history = new History();

  /** `null` deletes the file. */
  write(path: string, text: string | null): void {
    this.history.record(path, text, '', ++this.history.moment);
  }

  look(): this {
    this.history.moment++;
    return this;
  }

  get moment() {
    return this.history.moment;
  }

  get visible() {
    return new Set(this.history.files.keys());
  }

  now = this.history.now;
  at = (path: string, moment: number) => this.history.at(path, moment);
  versionsOf = this.history.versionsOf;
  changedSince = this.history.changedSince;
  kindOf = (path: string) => (this.now(path) !== null ? 'file' : this.isFolder(path) ? 'folder' : undefined);
  isFresh = () => false;
  real = (path: string) => path;
  text = (version: string) => version;
  remembers = () => true;
  committed = () => null;
  uncommitted = () => ({});
  tips = () => [];
  isIn = () => false;
  isFrom = () => false;
  offeredSince = () => [];

  private isFolder = (path: string) => [...this.visible].some((file) => file.startsWith(path.replace(/\/?$/, '/')));
}

const CHECK = { run: 'npm test' };
const FILES: RunFiles = {
  root: '/project',
  tasks: 'tasks.md',
  plan: 'schedule.json',
  runs: 'runs',
  isOurs: () => false,
  read: () => undefined,
};

/** A run in memory, with one check. Lanes are named by any task that was planned for them. */
export class MemoryScene implements Given {
  state = freshState();
  now = Date.UTC(2030);
  readonly files = FILES;
  readonly tree = new MemoryTree();
  readonly rules: Rules = { checks: [CHECK], byHand: undefined, commitsEachRound: false, patience: 10 };

  constructor(
    readonly graph: Graph,
    public live: Live,
  ) {}

  see = () => this.tree.look();
  ticked = () => [...this.live].flatMap(([id, { done }]) => (done ? [id] : []));
  laneOf = (task: string) => this.state.round!.lanes.find(({ planned }) => planned.includes(task))!;

  perform<Name extends CommandName>(name: Name, command: Command<Name>): Result<Name> {
    const { result, after } = handle(this, name, command);
    Object.assign(this, { state: after.state, live: after.live });
    return result;
  }

  next(requireGate = false) {
    return this.perform('next', { requireGate, accept: false, forced: [], salt: 'salt', rival: undefined });
  }

  collect = () => this.perform('collect', { accept: false });

  release(...lanes: string[]) {
    return this.perform('release', { lanes, tasks: [], skip: false, unblock: false, unskip: false });
  }

  /** Returns the lane's status afterwards. */
  step(task: string, command: Partial<StepCommand> = {}) {
    this.perform('step', { lane: this.laneOf(task).id, isOutOfTime: false, ...command });
    return this.laneOf(task).status;
  }

  /** The lane adds a line to each file, and reports them with all that it has in hand, or as its mend. */
  write(task: string, ...touched: string[]) {
    for (const path of touched) this.edit(path);
    return this.report(task, ...touched);
  }

  report(task: string, ...touched: string[]) {
    const lane = this.laneOf(task);
    return this.step(task, { report: this.reportOf(inHand(lane), touched), mended: lane.status === 'mending' });
  }

  reportOf(done: string[], touched: string[]): Report {
    const at = new Date(this.now).toISOString();
    return { via: 'step', at, done, no_change: {}, failed: {}, touched, reason: '', note: '' };
  }

  edit = (path: string) => this.tree.write(path, `${this.tree.now(path) ?? ''}line_${this.tree.moment}\n`);

  /** The check ends. It fails if its output names any file. */
  endChecks(...files: string[]): void {
    const named = Object.fromEntries(files.map((file) => [file, `${file} is wrong`]));
    const outcome = files.length > 0 ? 'failed' : 'passed';
    const [key, output] = [keyOf(CHECK), Object.values(named).join('\n')];
    const result: CheckResult = { key, outcome, seconds: 60, log: 'log', output, named, found_no_tests: false };
    this.perform('checksEnded', {
      id: this.state.checking!.id,
      results: [result],
    });
  }
}

/** A round that has just been launched. Each row is a task large enough for a lane of its own. `change` comes before the launch. */
export async function sceneOf(
  rows: string[],
  config = 'ordering: interfaces',
  change = (_: MemoryScene) => {},
): Promise<MemoryScene> {
  const { tasks } = read(...rows);
  const review = { format: 1, tasks: Object.fromEntries(tasks.map(({ id }) => [id, { needs: [], effort: 400 }])) };
  const schedule = await planOf(list(...rows), config, JSON.stringify(review));
  const scene = new MemoryScene(new Graph(schedule), new Map(tasks.map((task) => [task.id, task])));
  change(scene);
  scene.next();
  return scene;
}
