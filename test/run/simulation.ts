import { type Answer, World } from './world.ts';

/** Plays whole runs with good lanes, lying lanes, kills and git commands. A calm run has only what is harmless. */

interface Lane {
  id: string;
  reportPath: string;
  hand: string[];
  /** The files as they were when it got its hand, for a lane that overwrites one from memory. */
  memory: Map<string, string>;
  phase: 'asking' | 'holding' | 'written' | 'ended';
  failed: string[];
  /** For each task of its hand, the files that it says it changed. None if it found the work done. */
  changed: Map<string, string[]>;
  extra: string[];
}

const HARMLESS: ((world: World) => void)[] = [
  (world) => world.git('switch', '-qC', `branch${world.below(3)}`),
  (world) => world.git('reset', '-q'),
  (world) => world.git('add', '-A'),
  (world) => world.git('commit', '-qam', 'work', '--allow-empty'),
  (world) => world.git('gc', '-q', '--prune=now'),
  (world) => (world.read('.notes.swp') ? world.remove('.notes.swp') : world.write('.notes.swp', 'swap')),
  (world) => {
    world.story.push('src/index.ts is formatted');
    world.write('src/index.ts', world.read('src/index.ts').replaceAll('\n', ';\n'));
  },
];

const HARMFUL = [
  ['stash', '-q'],
  ['stash', '-qu'],
  ['reset', '-q', '--hard'],
  ['checkout', '-q', '.'],
  ['checkout', '-q', 'HEAD', 'src/index.ts'],
  ['clean', '-qfd'],
];

const MOST_TURNS = 60;

class Simulation {
  readonly calm: boolean;
  private readonly handovers: boolean;
  private readonly given: string[] = [];
  /** Trouble ends after a while, so that every run can. */
  private trouble: number;

  constructor(readonly world: World) {
    this.calm = world.chance(0.3);
    this.handovers = world.chance(0.7);
    this.trouble = this.calm ? 0 : 1 + world.below(5);
  }

  private goesWrong(probability: number): boolean {
    const wrong = this.trouble > 0 && this.world.chance(probability);
    this.trouble -= Number(wrong);
    return wrong;
  }

  private async call(verb: string, ...args: string[]): Promise<Answer> {
    const answer = await this.world.call(verb, ...args);
    if (this.calm && answer.code !== 0) this.world.faults.push(`needless stop: ${verb}`);
    return answer;
  }

  async run(): Promise<void> {
    const { world } = this;
    await this.call('plan', ...(this.handovers ? ['--handovers'] : []), '--round-overhead', '10');
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'start'],
    ])
      world.git(...args);
    world.write('README.md', 'start\nthe_users_edit\n');
    for (let turn = 0; turn < MOST_TURNS && world.faults.length === 0; turn++) {
      const next = await this.call('next');
      if (next.status === 'done') return this.verify();
      if (next.status === 'round') await this.play(next);
      else await this.answer(next);
    }
    if (world.faults.length === 0) world.faults.push('the run never ended');
  }

  private verify(): void {
    const { world } = this;
    for (const id of world.files.keys()) if (!world.isDone(id)) world.faults.push(`lost edit: ${id}`);
    if (!world.read('README.md').includes('the_users_edit')) world.faults.push("lost edit: the user's");
    if (this.calm && this.given.length !== world.files.size) world.faults.push('a task was given twice');
  }

  /** The user, who always takes a safe choice. */
  private async answer({ reason, message = '', blocked, lost_tasks }: Answer): Promise<void> {
    if (lost_tasks) {
      const again = lost_tasks.length > 0 && this.world.chance(0.3);
      await (again ? this.call('mark', '--undo', ...lost_tasks) : this.call('restore'));
    } else if (reason === 'doubted') await this.call('mark', '--undo', ...message.match(/^ {2}T\d+/gm)!);
    else if (reason === 'tasks')
      await this.play(await this.call('next', '--launch', blocked!.map(({ id }) => id).join()));
    else {
      await this.call('collect');
      await this.call('release');
    }
  }

  private async play(round: Answer): Promise<void> {
    const { world } = this;
    const lanes = round.lanes.map(({ lane_id, report_path, tasks }) => {
      const lane: Lane = {
        id: lane_id,
        reportPath: report_path,
        hand: [],
        memory: new Map(),
        phase: 'asking',
        failed: [],
        changed: new Map(),
        extra: [],
      };
      if (!this.handovers) this.take(lane, tasks);
      return lane;
    });
    for (;;) {
      const live = lanes.filter(({ phase }) => phase !== 'ended');
      if (live.length === 0 || world.faults.length > 0) break;
      if (world.chance(0.15)) world.pick(HARMLESS)(world);
      if (this.goesWrong(0.08)) world.git(...world.pick(HARMFUL));
      await this.act(world.pick(live), lanes);
    }
    world.overwritten.clear();
    await this.call('collect');
  }

  private take(lane: Lane, tasks: string[]): void {
    const { world } = this;
    if (tasks.join() !== lane.hand.join()) this.given.push(...tasks);
    for (const [at, id] of tasks.entries()) {
      const early = world.needs.get(id)!.find((need) => !world.isDone(need) && !tasks.slice(0, at).includes(need));
      if (early && this.calm) world.faults.push(`${id} began before ${early} ended`);
    }
    const memory = new Map([...world.files.values()].flat().map((file) => [file, world.read(file)]));
    Object.assign(lane, { hand: tasks, memory, phase: 'holding', failed: [], extra: [] });
  }

  private async act(lane: Lane, lanes: Lane[]): Promise<void> {
    const { world } = this;
    if (lane.extra.length === 0 && this.goesWrong(0.04)) {
      world.story.push(`${lane.id} dies`);
      // The orchestrator launches it again, releases it, or does not notice.
      lane.phase = this.handovers && world.chance(0.4) ? 'asking' : 'ended';
      if (lane.phase === 'ended' && world.chance(0.5)) await this.call('release', lane.id);
    } else if (lane.phase === 'holding') this.write(lane, lanes);
    else if (lane.phase === 'asking') await this.step(lane, []);
    else await this.report(lane);
  }

  private write(lane: Lane, lanes: Lane[]): void {
    const { world } = this;
    lane.phase = 'written';
    lane.changed = new Map(lane.hand.map((id) => [id, world.files.get(id)!]));
    if (this.goesWrong(0.12)) return void world.story.push(`${lane.id} lies`);
    if (this.goesWrong(0.06)) lane.failed = lane.hand.slice(-1);
    for (const id of lane.hand) if (!lane.failed.includes(id)) lane.changed.set(id, world.work(id));
    const filesOf = ({ hand }: Lane) => hand.flatMap((id) => world.files.get(id)!);
    const theirs = lanes.flatMap(filesOf).filter((file) => !filesOf(lane).includes(file) && lane.memory.get(file));
    if (theirs.length === 0 || !this.goesWrong(0.1)) return;
    const file = world.pick(theirs);
    world.story.push(`${lane.id} overwrites ${file}`);
    world.write(file, `${lane.memory.get(file)}stray${world.story.length}\n`);
    lane.extra.push(file);
    world.overwritten.add(file);
  }

  private async report(lane: Lane): Promise<void> {
    const { world } = this;
    const sound = lane.hand.filter((id) => !lane.failed.includes(id));
    const unneeded = sound.filter((id) => lane.changed.get(id)!.length === 0);
    const done = sound.filter((id) => !unneeded.includes(id));
    const touched = [...done.flatMap((id) => lane.changed.get(id)!), ...lane.extra];
    if (!this.handovers && world.chance(0.6)) {
      const failed = [
        ...lane.failed.map((id) => `FAILED: ${id} no driver\n`),
        ...unneeded.map((id) => `NO-CHANGE: ${id} it was there\n`),
      ].join('');
      world.write(lane.reportPath, `DONE: ${done.join(' ') || '-'}\n${failed}TOUCHED: ${touched.join(' ')}\n`);
      world.story.push(`${lane.id} reports ${done}`);
      lane.phase = 'ended';
      return;
    }
    const flags = Object.entries({
      '--done': done,
      '--failed': lane.failed,
      '--no-change': unneeded,
      '--touched': touched,
      '--reason': ['as found'],
    });
    const args = flags.flatMap(([flag, values]) => values.flatMap((value) => [flag, value]));
    if (this.goesWrong(0.06)) await world.killedCall('step', lane.id, ...args, '--wait', '0');
    else if (world.chance(0.1)) await this.call('step', lane.id, ...args, '--wait', '0');
    await this.step(lane, args);
  }

  private async step(lane: Lane, args: string[]): Promise<void> {
    const { status, tasks } = await this.call('step', lane.id, ...args, '--wait', '0');
    if (status === 'work') this.take(lane, tasks);
    else Object.assign(lane, { hand: [], phase: status === 'wait' ? 'asking' : 'ended' });
  }
}

/** One run. `story` is all that happened in it, to explain any fault. */
export async function simulate(scratch: string, seed: number) {
  const world = new World(scratch, seed);
  const simulation = new Simulation(world);
  await simulation.run();
  world.remove('');
  return { calm: simulation.calm, faults: world.faults, story: [JSON.stringify([...world.files]), ...world.story] };
}
