import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const FEATURE = 'specs/001-demo';
export const STATE = '.specify/schedule/runs/001-demo/state.json';
export const SHARED = ['src/index.ts', 'src/routes.ts'];
export const CHECKS = ['npm run lint', 'npm test'];

export type Mode = 'rounds' | 'handovers' | 'interfaces' | 'alone';

/** A random feature in a real git repository, which knows the truth: a task is done if its word is in each of its files. */
export class World {
  readonly root: string;
  readonly calm: boolean;
  readonly mode: Mode;
  /** Where the project's checks are written down. An agent that works alone may name them in its report. */
  readonly checks: 'none' | 'review' | 'report';
  readonly files = new Map<string, string[]>();
  readonly needs = new Map<string, string[]>();
  /** The user's uncommitted words, by file. */
  readonly users = new Map<string, string>();
  /** Overwritten by a lane that has yet to say so. Until it does, that looks like the owner's work; the end must be right. */
  readonly overwritten = new Set<string>();
  readonly story: string[] = [];
  readonly faults: string[] = [];
  /** Trouble ends after a while, so that every run can. */
  private trouble: number;

  constructor(
    scratch: string,
    private seed: number,
  ) {
    this.root = mkdtempSync(join(scratch, 'world-'));
    this.calm = this.chance(0.3);
    this.trouble = this.calm ? 0 : 1 + this.below(5);
    this.mode = this.pick(['rounds', 'handovers', 'handovers', 'interfaces', 'interfaces', 'interfaces', 'alone']);
    const isNamedLate = this.mode === 'alone' && this.chance(0.5);
    this.checks = isNamedLate ? 'report' : this.chance(this.keepsLanes ? 0.9 : 0.4) ? 'review' : 'none';
    for (let n = 1, size = 4 + this.below(6); n <= size; n++) {
      const own = this.chance(0.8) ? [this.chance(0.12) ? `docs/part${n}.md` : `src/part${n}.ts`] : [];
      const shared = own.length === 0 || this.chance(0.3) ? [this.pick(SHARED)] : [];
      this.needs.set(
        `T00${n}`,
        [...this.files.keys()].filter(() => this.chance(this.mode === 'interfaces' ? 0.08 : 0.2)),
      );
      this.files.set(`T00${n}`, [...own, ...shared]);
    }
    const rows = [...this.files].map(([id, files]) => `- [ ] ${id} [P] Build a part in ${files.join(' and ')}\n`);
    const review = [...this.files].map(([id, writes]) => [id, { needs: this.needs.get(id), writes, effort: 200 }]);
    const checks = this.checks === 'review' ? CHECKS : undefined;
    this.write(`${FEATURE}/tasks.md`, `## Phase 1: Build\n\n${rows.join('')}`);
    this.write(
      `${FEATURE}/schedule.deps.yml`,
      JSON.stringify({ format: 1, checks, tasks: Object.fromEntries(review) }),
    );
    if (this.mode === 'interfaces') this.write(`${FEATURE}/schedule.interfaces.md`, 'Each part exports `run()`.\n');
    this.write('.specify/feature.json', '{}');
    for (const file of [...SHARED, 'README.md']) this.write(file, 'start\n');
  }

  /** The agent commands' own modes, in which lanes stay to mend. */
  get keepsLanes(): boolean {
    return this.mode === 'interfaces' || this.mode === 'alone';
  }

  get paths(): string[] {
    return [...new Set([...SHARED, ...[...this.files.values()].flat()])];
  }

  goesWrong(probability: number): boolean {
    const wrong = this.trouble > 0 && this.chance(probability);
    this.trouble -= Number(wrong);
    return wrong;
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

  /** Git may refuse, as when a switch would overwrite an edit. Then nothing has happened. */
  git(...args: string[]): void {
    this.story.push(`git ${args.join(' ')}`);
    const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false', 'core.autocrlf=false'];
    const quick = ['maintenance.auto=false', 'core.fsync=none'];
    spawnSync('git', [...[...settings, ...quick].flatMap((setting) => ['-c', setting]), ...args], {
      cwd: this.root,
      stdio: 'ignore',
    });
  }

  /** Commits the start, with an older branch to stray to, and leaves uncommitted words of the user's. */
  begin(): void {
    this.git('init', '-q', '--template=');
    for (const text of this.calm ? ['start\n'] : ['start\nfrom_elsewhere\n', 'start\n']) {
      for (const file of SHARED) this.write(file, text);
      this.git('add', '-A');
      this.git('commit', '-qm', 'start');
      if (text !== 'start\n') this.git('branch', 'elsewhere');
    }
    // In a file that is not committed it is a draft, and in one that is, an edit of one line.
    for (const file of ['README.md', ...(this.chance(0.4) ? [this.pick(this.paths)] : [])]) {
      this.users.set(file, 'the_users_edit');
      this.append(file, 'the_users_edit');
    }
  }

  append(file: string, line: string): void {
    this.story.push(`${file} gets ${line}`);
    this.write(file, `${this.read(file)}${line}\n`);
  }

  /** A word that no file has had. */
  fresh = (kind: string) => `${kind}_${this.story.length}`;
  isDone = (id: string) => this.files.get(id)!.every((file) => this.read(file).includes(`work_${id}`));
  ticked = () => [...this.read(`${FEATURE}/tasks.md`).matchAll(/\[[xX]\] (T\d+)/g)].map((match) => match[1]!);
  buggy = () => this.paths.filter((file) => /^bug_/m.test(this.read(file)));

  /** Returns the files that it had to change. */
  work(id: string): string[] {
    this.story.push(`work ${id}`);
    const lacking = this.files.get(id)!.filter((file) => !this.read(file).includes(`work_${id}`));
    for (const file of lacking)
      this.write(file, this.read(file) + [1, 2, 3, 4].map((n) => `work_${id}_${n}\n`).join(''));
    return lacking;
  }

  fix(file: string): void {
    this.story.push(`${file} is fixed`);
    this.write(file, this.read(file).replaceAll(/^bug_/gm, 'fixed_'));
  }
}
