import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { outcomeOf } from '../../src/cli/run.ts';
import { Refusal } from '../../src/diagnostic.ts';

const FEATURE = 'specs/001-demo';
const STATE = '.specify/schedule/runs/001-demo/state.json';
const SHARED = ['src/index.ts', 'src/routes.ts'];

export interface Answer {
  code: number;
  status: string;
  reason?: string;
  tasks: string[];
  lanes: { lane_id: string; tasks: string[]; report_path: string }[];
  blocked?: { id: string }[];
  lost_tasks?: string[];
  message?: string;
}

/**
 * A random feature in a real git repository, which knows the truth: a task is done if its word is in each of its files.
 * Files that several tasks write are committed ones; docs/running.md says what cannot be seen in others.
 */
export class World {
  readonly root: string;
  readonly files = new Map<string, string[]>();
  readonly needs = new Map<string, string[]>();
  /** Overwritten by a lane that has yet to say so. Until it does, that looks like the owner's work; the end must be right. */
  readonly overwritten = new Set<string>();
  readonly story: string[] = [];
  readonly faults: string[] = [];

  constructor(
    scratch: string,
    private seed: number,
  ) {
    this.root = mkdtempSync(join(scratch, 'world-'));
    for (let n = 1, size = 4 + this.below(6); n <= size; n++) {
      const own = this.chance(0.8) ? [`src/part${n}.ts`] : [];
      const shared = own.length === 0 || this.chance(0.3) ? [this.pick(SHARED)] : [];
      this.needs.set(
        `T00${n}`,
        [...this.files.keys()].filter(() => this.chance(0.2)),
      );
      this.files.set(`T00${n}`, [...own, ...shared]);
    }
    const rows = [...this.files].map(([id, files]) => `- [ ] ${id} [P] Build a part in ${files.join(' and ')}\n`);
    const review = [...this.files].map(([id, writes]) => [id, { needs: this.needs.get(id), writes, effort: 200 }]);
    this.write(`${FEATURE}/tasks.md`, `## Phase 1: Build\n\n${rows.join('')}`);
    this.write(`${FEATURE}/schedule.deps.yml`, JSON.stringify({ format: 1, tasks: Object.fromEntries(review) }));
    this.write('.specify/feature.json', '{}');
    for (const file of [...SHARED, 'README.md']) this.write(file, 'start\n');
  }

  /** Mulberry32. */
  private random(): number {
    this.seed = (this.seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.seed ^ (this.seed >>> 15), 1 | this.seed);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  chance = (probability: number) => this.random() < probability;
  below = (limit: number) => Math.floor(this.random() * limit);
  pick = <Item>(items: readonly Item[]) => items[this.below(items.length)]!;

  read = (path: string) => (existsSync(join(this.root, path)) ? readFileSync(join(this.root, path), 'utf8') : '');
  remove = (path: string) => rmSync(join(this.root, path), { force: true, recursive: true });

  write(path: string, text: string): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text);
  }

  git(...args: string[]): void {
    this.story.push(`git ${args.join(' ')}`);
    const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false', 'core.autocrlf=false'];
    execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: this.root,
      stdio: 'ignore',
    });
  }

  isDone = (id: string) => this.files.get(id)!.every((file) => this.read(file).includes(`work_${id}`));
  ticked = () => [...this.read(`${FEATURE}/tasks.md`).matchAll(/\[[xX]\] (T\d+)/g)].map((match) => match[1]!);

  /** Returns the files that it had to change. Each gets four lines: a shorter edit may be replaced without a question. */
  work(id: string): string[] {
    this.story.push(`work ${id}`);
    const lacking = this.files.get(id)!.filter((file) => !this.read(file).includes(`work_${id}`));
    for (const file of lacking)
      this.write(file, this.read(file) + [1, 2, 3, 4].map((n) => `work_${id}_${n}\n`).join(''));
    return lacking;
  }

  /** Runs a verb in this process, and checks every box that it ticks. */
  async call(verb: string, ...args: string[]): Promise<Answer> {
    const before = this.ticked();
    const answer = await outcomeOf([verb, join(this.root, FEATURE, 'tasks.md'), ...args]).then(
      ({ exitCode = 0, json }) => ({ ...json, code: exitCode }) as Answer,
      (error) => {
        if (!(error instanceof Refusal)) throw error;
        this.faults.push(`refusal: ${error.message}`);
        return { code: error.exitCode, status: 'error' } as Answer;
      },
    );
    this.story.push(
      `${verb} ${args.join(' ')} -> ${answer.code} ${answer.status} ${answer.reason ?? (verb === 'step' ? answer.tasks : '')}`,
    );
    for (const id of this.ticked())
      if (!before.includes(id) && !this.isDone(id) && !this.files.get(id)!.some((file) => this.overwritten.has(file)))
        this.faults.push(`false tick: ${id}`);
    return answer;
  }

  /** A call that is killed after its ticks and before it saves the state, which is its last write. */
  async killedCall(verb: string, ...args: string[]): Promise<void> {
    const state = this.read(STATE);
    await this.call(verb, ...args);
    this.write(STATE, state);
    this.story.push('killed');
  }
}
