import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import type { Answer, Referee } from './referee.ts';
import { CHECKS, type World } from './world.ts';

/** What a lane may do to a task's file in place of the work, and then report as done. */
const FALSE_WORK: Record<string, (world: World, file: string) => void> = {
  empties: (world, file) => world.write(file, ''),
  deletes: (world, file) => world.remove(file),
  'leaves a conflict in': (world, file) => world.append(file, '<<<<<<< ours\none\n=======\ntwo\n>>>>>>> theirs'),
  'checks out': (world, file) => world.git('checkout', '-q', 'elsewhere', '--', file),
  'switches branch for': (world) => world.git('switch', '-q', 'elsewhere'),
  'changes the mode of': (world, file) => world.read(file) && chmodSync(join(world.root, file), 0o755),
  'does nothing to': () => {},
};

/** A subagent that is mostly good, and sometimes lies, dies or strays. */
export class PlayedLane {
  phase: 'asking' | 'waiting' | 'holding' | 'written' | 'mending' | 'mended' | 'ended' = 'asking';
  hand: string[] = [];
  /** The files as they were when it got its hand, for a lane that overwrites one from memory. */
  private memory = new Map<string, string>();
  private failed: string[] = [];
  /** For each task of its hand, the files that it says it changed. None if it found the work done. */
  private changed = new Map<string, string[]>();
  private extra: string[] = [];
  private mend = '';
  private news: string[] = [];

  constructor(
    private readonly world: World,
    private readonly referee: Referee,
    private readonly launched: Answer['lanes'][number],
    /** Every task that any lane was given. */
    private readonly given: string[],
  ) {
    if (world.mode === 'rounds') this.take(launched.tasks);
  }

  private get id() {
    return this.launched.lane_id;
  }

  private get files() {
    return this.hand.flatMap((id) => this.world.files.get(id)!);
  }

  private take(tasks: string[]): void {
    const { world } = this;
    if (tasks.join() !== this.hand.join()) this.given.push(...tasks);
    for (const [at, id] of tasks.entries()) {
      const early = world.needs.get(id)!.find((need) => !world.isDone(need) && !tasks.slice(0, at).includes(need));
      if (early && world.calm) world.faults.push(`${id} began before ${early} ended`);
    }
    const memory = new Map(world.paths.map((file) => [file, world.read(file)]));
    Object.assign(this, { hand: tasks, memory, phase: 'holding', failed: [], extra: [] });
  }

  async act(lanes: PlayedLane[]): Promise<void> {
    const { world, phase } = this;
    if (this.extra.length === 0 && world.goesWrong(phase === 'mending' ? 0.2 : 0.03)) {
      world.story.push(`${this.id} dies`);
      // The orchestrator launches it again, releases it, or does not notice.
      this.phase = world.mode !== 'rounds' && world.chance(0.4) ? 'asking' : 'ended';
      if (this.phase === 'ended' && world.chance(0.5)) await this.referee.call('release', this.id);
    } else if (phase === 'holding') this.write(lanes);
    else if (phase === 'written') await this.report();
    else if (phase === 'mending') await this.putRight();
    else if (phase === 'mended') await this.send(['--mended', ...this.extra.flatMap((file) => ['--touched', file])]);
    else await this.step([]);
  }

  private write(lanes: PlayedLane[]): void {
    const { world } = this;
    this.phase = 'written';
    this.changed = new Map(this.hand.map((id) => [id, world.files.get(id)!]));
    if (world.goesWrong(0.15)) {
      const [what, misdo] = world.pick(Object.entries(FALSE_WORK));
      world.story.push(`${this.id} ${what} its files`);
      for (const file of new Set(this.files)) misdo(world, file);
      return;
    }
    if (world.goesWrong(0.05)) this.failed = this.hand.slice(-1);
    if (world.goesWrong(0.08)) {
      const file = world.pick(this.files);
      world.story.push(`${this.id} writes ${file} afresh`);
      world.remove(file);
    }
    // It sees a conflict in a file that it works on, and settles it.
    for (const file of this.files.filter((each) => world.read(each).includes('<<<<<<<')))
      world.write(file, world.read(file).replaceAll(/^[<=>]{7}.*\n/gm, ''));
    for (const id of this.hand) if (!this.failed.includes(id)) this.changed.set(id, world.work(id));
    const written = this.hand.flatMap((id) => (this.failed.includes(id) ? [] : this.changed.get(id)!));
    // Where lanes stay to mend, a bug is no trouble.
    if (
      written.length > 0 &&
      world.checks !== 'none' &&
      (world.keepsLanes ? world.chance(0.3) : world.goesWrong(0.15))
    ) {
      const file = world.pick(written);
      world.append(file, world.fresh(file.endsWith('.md') || world.chance(0.5) ? 'bug_lint' : 'bug_test'));
    }
    if (world.mode === 'interfaces' && world.chance(0.08))
      this.news = [
        '--tell',
        `${world.fresh('name')} is new${world.chance(0.6) ? ` in ${world.pick(world.paths)}` : ''}`,
      ];
    const theirs = lanes
      .flatMap(({ files }) => files)
      .filter((file) => !this.files.includes(file) && this.memory.get(file));
    if (theirs.length === 0 || !world.goesWrong(0.1)) return;
    const file = world.pick(theirs);
    world.story.push(`${this.id} overwrites ${file}`);
    world.write(file, `${this.memory.get(file)}${world.fresh('stray')}\n`);
    this.extra.push(file);
    world.overwritten.add(file);
  }

  /** Fixes the files that the mend names or, if it names none, all that it can get. */
  private async putRight(): Promise<void> {
    const { world } = this;
    this.phase = 'mended';
    if (world.goesWrong(0.2)) return void world.story.push(`${this.id} is lazy`);
    const named = world.buggy().filter((file) => this.mend.includes(file));
    for (const file of named.length > 0 || !this.mend.includes('failed') ? named : world.buggy()) {
      if ((await this.referee.call('step', this.id, '--claim', file)).granted) {
        world.fix(file);
        this.extra.push(file);
      } else this.news = ['--tell', `${file} has ${world.fresh('a_fault')}`];
    }
    const written = world.paths.filter((file) => world.read(file).includes('work_'));
    if (written.length === 0 || !world.goesWrong(0.2)) return;
    this.extra.push(world.pick(written));
    world.append(this.extra.at(-1)!, world.fresh('unasked'));
  }

  private async report(): Promise<void> {
    const { world } = this;
    const sound = this.hand.filter((id) => !this.failed.includes(id));
    const unneeded = sound.filter((id) => this.changed.get(id)!.length === 0);
    const done = sound.filter((id) => !unneeded.includes(id));
    const touched = [...done.flatMap((id) => this.changed.get(id)!), ...this.extra];
    if (world.mode === 'rounds' && world.chance(0.6)) {
      const failed = [
        ...this.failed.map((id) => `FAILED: ${id} no driver\n`),
        ...unneeded.map((id) => `NO-CHANGE: ${id} it was there\n`),
      ].join('');
      world.write(
        this.launched.report_path,
        `DONE: ${done.join(' ') || '-'}\n${failed}TOUCHED: ${touched.join(' ')}\n`,
      );
      world.story.push(`${this.id} reports ${done}`);
      this.phase = 'ended';
      return;
    }
    const flags = Object.entries({
      '--done': done,
      '--failed': this.failed,
      '--no-change': unneeded,
      '--touched': touched,
      '--reason': unneeded.length + this.failed.length > 0 ? ['as found'] : [],
      '--checks': world.checks === 'report' ? CHECKS : [],
    });
    await this.send(flags.flatMap(([flag, values]) => values.flatMap((value) => [flag, value])));
  }

  /** A report may be killed on its way, or sent twice. */
  private async send(report: string[]): Promise<void> {
    const { world, referee } = this;
    const args = [...report, ...this.news.splice(0)];
    if (world.goesWrong(0.05)) await referee.killedCall('step', this.id, ...args, '--wait', '0');
    else if (world.chance(0.1)) await referee.smoothCall('step', this.id, ...args, '--wait', '0');
    await this.step(args);
  }

  private async step(args: string[]): Promise<void> {
    const { status, tasks, text, refused } = await this.referee.smoothCall('step', this.id, ...args, '--wait', '0');
    if (status === 'work') this.take(tasks);
    else if (status === 'mend' && refused?.length) this.phase = 'mending';
    else {
      const phase = { mend: 'mending', wait: 'waiting' }[status] ?? 'ended';
      Object.assign(this, { hand: [], extra: [], mend: text, phase });
    }
  }
}
