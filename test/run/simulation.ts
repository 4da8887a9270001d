import { PlayedLane } from './played-lane.ts';
import { type Answer, Referee } from './referee.ts';
import { type Mode, STATE, World } from './world.ts';

/** Plays whole runs with good lanes, lying lanes, failing checks, kills and git commands. A calm run has only what is harmless. */

const PLAN_FLAGS: Record<Mode, string[]> = {
  rounds: ['--round-overhead', '10'],
  handovers: ['--handovers', '--round-overhead', '10'],
  interfaces: ['--agent-defaults'],
  alone: ['--agent-defaults', '--workers', '1'],
};

const HARMLESS: ((world: World) => void)[] = [
  (world) => world.git('switch', '-qC', `branch${world.below(3)}`),
  (world) => world.git('reset', '-q'),
  (world) => world.git('add', '-A'),
  (world) => world.git('commit', '-qam', 'work', '--allow-empty'),
  (world) => world.chance(0.3) && world.git('gc', '-q', '--prune=now'),
  (world) => (world.read('.notes.swp') ? world.remove('.notes.swp') : world.write('.notes.swp', 'swap')),
  (world) => {
    world.story.push('src/index.ts is formatted');
    world.write('src/index.ts', world.read('src/index.ts').replaceAll(/(?<!;)\n/g, ';\n'));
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

const MOST_TURNS = 30;
const MOST_ACTS = 600;

/** The orchestrator and the user. */
class Simulation {
  private readonly given: string[] = [];
  private isAborted = false;

  constructor(
    private readonly world: World,
    private readonly referee: Referee,
  ) {}

  async run(): Promise<void> {
    const { world, referee } = this;
    await referee.smoothCall('plan', ...PLAN_FLAGS[world.mode]);
    world.begin();
    // The agent commands ask for the gate. Without checks that is one more question, and nothing to simulate.
    const flags = world.keepsLanes && world.checks !== 'none' ? ['--require-gate'] : [];
    for (let turn = 0; turn < MOST_TURNS; turn++) {
      if (world.faults.length > 0 || this.isAborted) return;
      const next = await referee.smoothCall('next', ...flags);
      if (next.status === 'done') {
        if (world.calm && this.given.length !== world.files.size) world.faults.push('a task was given twice');
        return referee.judgeDone(next);
      }
      await (next.status === 'round' ? this.play(next) : this.answer(next));
    }
    world.faults.push('the run never ended');
  }

  /** The user, who always takes a safe choice. */
  private async answer({ reason, message = '', blocked, lost, lost_tasks }: Answer): Promise<void> {
    const { world, referee } = this;
    if (lost_tasks) {
      const again = lost_tasks.length > 0 && world.chance(0.3);
      const { restored } = await (again ? referee.call('mark', '--undo', ...lost_tasks) : referee.call('restore'));
      // What another commit has replaced is brought back only by name.
      if (restored?.length === 0) await referee.call('restore', ...lost!);
    } else if (reason === 'doubted') await referee.call('mark', '--undo', ...message.match(/^ {2}T\d+/gm)!);
    else if (reason === 'gate') await this.answerChecks(message);
    else if (reason === 'tasks') {
      const next = await referee.call('next', '--launch', blocked!.map(({ id }) => id).join());
      if (next.status === 'round') await this.play(next);
    } else {
      await referee.call('collect');
      await referee.call('release');
    }
  }

  private async answerChecks(question: string): Promise<void> {
    const { world, referee } = this;
    const choice = world.pick(['fix', 'fix', 'overrule', 'wave through']);
    if (choice === 'fix') for (const file of world.buggy()) world.fix(file);
    if (choice === 'overrule') referee.checks.overrule(question);
    const flags = { overrule: ['--pass', '--reason', 'it failed before'], 'wave through': ['--pass'] }[choice];
    await referee.call('gate', ...(flags ?? []));
    this.mayEditLate();
  }

  /** Someone breaks finished code while no lane is at work, perhaps after the checks have passed. */
  private mayEditLate(): void {
    const { world } = this;
    const finished = world.ticked().flatMap((id) => world.files.get(id)!);
    if (world.checks !== 'none' && finished.length > 0 && world.goesWrong(0.3))
      world.append(world.pick(finished), world.fresh('bug_lint'));
  }

  private async play(round: Answer): Promise<void> {
    const { world, referee } = this;
    const lanes = round.lanes.map((lane) => new PlayedLane(world, referee, lane, this.given));
    for (let acts = 0; world.faults.length === 0; acts++) {
      const live = lanes.filter(({ phase }) => phase !== 'ended');
      if (live.length === 0) break;
      if (acts === MOST_ACTS) world.faults.push('a round never ended');
      if (world.chance(0.12)) world.pick(HARMLESS)(world);
      if (world.goesWrong(0.04)) world.git(...world.pick(HARMFUL));
      if (world.goesWrong(0.006)) {
        this.isAborted = true;
        return referee.abort();
      }
      // A real wait blocks for longer than most steps take.
      const busy = live.filter(({ phase }) => phase !== 'waiting');
      if (referee.checks.running && world.chance(busy.length > 0 ? 0.3 : 0.7)) await referee.endChecks();
      else await world.pick(busy.length > 0 && world.chance(0.85) ? busy : live).act(lanes);
    }
    world.overwritten.clear();
    await referee.smoothCall('collect');
    if (JSON.parse(world.read(STATE)).round === null) this.mayEditLate();
  }
}

/** One run. `story` is all that happened in it, to explain any fault. */
export async function simulate(scratch: string, seed: number) {
  const world = new World(scratch, seed);
  const referee = new Referee(world);
  await new Simulation(world, referee).run();
  referee.checks.leave();
  world.remove('');
  const { calm, mode, checks, faults } = world;
  return {
    calm,
    mode,
    faults,
    story: [`${mode}, checks: ${checks}, ${JSON.stringify([...world.files])}`, ...world.story],
  };
}
