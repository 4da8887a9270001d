import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { outcomeOf } from '../../src/cli/run.ts';
import { Refusal } from '../../src/diagnostic.ts';
import { PlayedChecks } from './played-checks.ts';
import { FEATURE, STATE, type World } from './world.ts';

export interface Answer {
  code: number;
  status: string;
  reason?: string;
  tasks: string[];
  lanes: { lane_id: string; tasks: string[]; report_path: string }[];
  blocked?: { id: string }[];
  lost?: string[];
  restored?: string[];
  lost_tasks?: string[];
  message?: string;
  text: string;
  granted?: boolean;
  refused?: { id: string; reason: string }[];
  remarks: string[];
  checks: object[];
  mixed: string[];
  others: string[];
}

/** Makes every call to the product, and holds what it does against the world's truth. */
export class Referee {
  readonly checks: PlayedChecks;
  private readonly everTicked = new Set<string>();

  constructor(private readonly world: World) {
    this.checks = new PlayedChecks(world);
  }

  /** Runs a verb in this process. `next` and `gate` wait for the checks, so those are played meanwhile. */
  async call(verb: string, ...args: string[]): Promise<Answer> {
    const { world, checks } = this;
    let before = world.ticked();
    const needed = () => new Promise<void>((resolve) => Object.assign(checks, { onNeeded: resolve }));
    let need = needed();
    let answer: Answer | undefined;
    const answered = outcomeOf([verb, join(world.root, FEATURE, 'tasks.md'), ...args])
      .then(
        ({ exitCode = 0, json }) => ({ ...json, code: exitCode }) as Answer,
        (error) => {
          world.faults.push(error instanceof Refusal ? `refusal: ${error.message}` : `crash: ${error.stack}`);
          return { code: 2, status: 'error' } as Answer;
        },
      )
      .then((given) => {
        answer = given;
      });
    while (!answer) {
      await Promise.race([answered, ...(['next', 'gate'].includes(verb) ? [need] : [])]);
      await setImmediate();
      if (answer) break;
      need = needed();
      this.judgeTicks(before);
      await this.endChecks();
      before = world.ticked();
    }
    const detail = verb === 'step' ? [answer.tasks, ...(answer.refused ?? []).map(({ reason }) => reason)] : [];
    world.story.push(
      `${verb} ${args.join(' ')} -> ${answer.code} ${answer.status} ${answer.reason ?? detail.join(' ')}`,
    );
    this.judgeTicks(before);
    return answer;
  }

  /** As `call`, for what no calm run may refuse or stop at. */
  async smoothCall(verb: string, ...args: string[]): Promise<Answer> {
    const answer = await this.call(verb, ...args);
    if (this.world.calm && answer.code !== 0) this.world.faults.push(`needless stop: ${verb}`);
    return answer;
  }

  /** A call that is killed after its ticks and before it saves the state, which is its last write. */
  async killedCall(verb: string, ...args: string[]): Promise<void> {
    const [state, { running }] = [this.world.read(STATE), this.checks];
    await this.call(verb, ...args);
    this.world.write(STATE, state);
    this.checks.running = running;
    this.world.story.push('killed');
  }

  async endChecks(): Promise<void> {
    const before = this.world.ticked();
    await this.checks.end();
    this.judgeTicks(before);
  }

  private judgeTicks(before: string[]): void {
    const { world } = this;
    for (const id of world.ticked().filter((each) => !before.includes(each))) {
      const isSound = (file: string) => world.overwritten.has(file) || this.isThere(file, `work_${id}`);
      if (!world.files.get(id)!.every(isSound)) world.faults.push(`false tick: ${id}`);
      // A box that a reset has cleared is ticked again for what was shown before.
      const awaitsChecks = world.mode === 'interfaces' && world.checks !== 'none' && !this.everTicked.has(id);
      if (awaitsChecks && !this.checks.holdNow()) world.faults.push(`false tick: ${id}, before the checks`);
      this.everTicked.add(id);
    }
  }

  private isThere = (file: string, word: string) => this.world.read(file).includes(word);

  async judgeDone({ remarks, checks }: Answer): Promise<void> {
    const { world } = this;
    if (world.ticked().length < world.files.size) world.faults.push('untrue DONE: a box is open');
    const hasChecks = world.checks === 'review' || checks.length > 0;
    if (hasChecks && !this.checks.holdNow()) world.faults.push('untrue DONE: the checks did not pass on this');
    const tasks = [...world.files].flatMap(([id, files]) => files.map((file) => [file, `work_${id}`] as const));
    await this.judgeLosses([...tasks, ...world.users], remarks);
  }

  /** A word that has gone is not lost if the user is told a command that brings it back. */
  private async judgeLosses(words: (readonly [string, string])[], remarks: string[]): Promise<void> {
    for (const [file, word] of words.filter((each) => !this.isThere(...each))) {
      const told = remarks.filter((remark) => remark.includes(file));
      for (const name of told.flatMap((remark) => remark.match(/(?<=restore --from )\S+/) ?? []))
        if (!this.isThere(file, word)) await this.call('restore', '--from', name, file);
      if (!this.isThere(file, word)) this.world.faults.push(`lost edit: ${word} in ${file}`);
    }
  }

  /** Throws the run away. No box and no work may stay unless the user is told, and the user's words must. */
  async abort(): Promise<void> {
    const { world } = this;
    const users = [...world.users].filter((each) => this.isThere(...each));
    const { mixed, others } = await this.call('abort', '--yes');
    if (world.ticked().length > 0) world.faults.push('false tick: it outlived an abort');
    for (const file of world.paths)
      if (this.isThere(file, 'work_') && ![...mixed, ...others].includes(file))
        world.faults.push(`abort left work in ${file}`);
    await this.judgeLosses(users, []);
  }
}
