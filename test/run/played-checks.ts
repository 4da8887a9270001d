import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { background } from '../../src/checks/background.ts';
import type { Planned } from '../../src/host/plan-files.ts';
import { loadState } from '../../src/host/run-store.ts';
import { keyOf, PASSED_TOO_EARLY } from '../../src/run/checks.ts';
import type { CheckResult } from '../../src/run/state.ts';
import { withSession } from '../../src/verbs/session.ts';
import type { Call } from '../../src/verbs/verb.ts';
import { CHECKS, STATE, type World } from './world.ts';

const KEYS = CHECKS.map((run) => keyOf({ run }));
const [LINT] = KEYS;
/** Only the page's commands are worded from it. */
const CALL = { commandFrom: (_: string, ...words: string[]) => words.join(' ') } as Call;

/** By the name of their world's folder, since several worlds may be played at once. */
const players = new Map<string, PlayedChecks>();
const nameOf = (root: string) => root.split(/[\\/]/).at(-1)!;
background.start = (planned) => players.get(nameOf(planned.feature.root))!.start(planned);
background.isAlive = (planned) => players.get(nameOf(planned.feature.root))!.isAlive();

/** What a check read, and the files in which it found a bug. */
interface Reading {
  contents: string;
  buggy: string[];
}

/** Plays the checks' process: a quick linter that reads every file, and slow tests that read only code. */
export class PlayedChecks {
  running:
    | { planned: Planned; id: string; keys: string[]; hasty: boolean; first: Reading[]; early?: string }
    | undefined;
  /** Called when a command starts the checks or asks after them. */
  onNeeded = () => {};
  /** For each check, the contents on which it passed or was overruled. */
  private readonly cleared = KEYS.map(() => new Set<string>());

  constructor(private readonly world: World) {
    players.set(nameOf(world.root), this);
  }

  leave = () => players.delete(nameOf(this.world.root));

  private read(): Reading[] {
    const { world } = this;
    return KEYS.map((key) => {
      const files = world.paths.filter((file) => key === LINT || !file.endsWith('.md'));
      const finds = (file: string) => world.read(file).includes(key === LINT ? 'bug_lint' : 'bug_test');
      return { contents: JSON.stringify(files.map(world.read)), buggy: files.filter(finds) };
    });
  }

  holdNow = () => this.read().every(({ contents }, at) => this.cleared[at]!.has(contents));

  /** The user's word is about the failures that there are now, and about passes on older files if they were asked that. */
  overrule(question: string): void {
    for (const [at, { contents, buggy }] of this.read().entries())
      if (buggy.length > 0 || question.includes(PASSED_TOO_EARLY)) this.cleared[at]!.add(contents);
  }

  start(planned: Planned): void {
    this.world.story.push('the checks start');
    this.running = { planned, ...loadState(planned.feature).checking!, first: this.read() };
    this.onNeeded();
  }

  isAlive(): boolean {
    this.onNeeded();
    return this.running !== undefined;
  }

  /** One check fails and names no file, and the others go on. */
  private async failEarly(key: string): Promise<void> {
    const { planned, id } = Object.assign(this.running!, { early: key });
    this.world.story.push('a check fails early');
    const result: CheckResult = {
      key,
      outcome: 'failed',
      seconds: 2,
      log: 'check.log',
      output: '',
      named: {},
      found_no_tests: false,
    };
    await withSession(CALL, planned, (session) => session.perform('checksFailed', { id, results: [result] }));
  }

  async end(): Promise<void> {
    const { world, running } = this;
    if (!running) return;
    if (world.goesWrong(0.1)) {
      world.story.push('the checks vanish');
      this.running = undefined;
      // A waiting command would find out by itself, but only after some seconds.
      return utimesSync(join(world.root, STATE), 0, world.story.length);
    }
    const early = running.keys.find((key) => running.first[KEYS.indexOf(key)]!.buggy.length > 0);
    if (early && running.hasty && !running.early && world.chance(0.3)) return this.failEarly(early);
    const readings = running.early || world.chance(0.5) ? running.first : this.read();
    if (world.goesWrong(0.1)) {
      const file = world.pick(world.paths);
      world.story.push(`a check overwrites ${file}`);
      world.write(file, `${world.fresh('generated')}\n`);
    }
    // Someone edits code while they run.
    if (world.goesWrong(0.1)) world.append(world.pick(world.paths), world.fresh('bug_test'));
    if (world.chance(0.1)) world.write('coverage.txt', world.fresh('coverage'));
    let hasFailed = false;
    const results = running.keys.map((key): CheckResult => {
      const { contents, buggy } = readings[KEYS.indexOf(key)]!;
      const isCut = hasFailed && key !== running.early && running.hasty && world.chance(0.5);
      const outcome = isCut ? 'cut' : buggy.length > 0 ? 'failed' : 'passed';
      hasFailed ||= outcome === 'failed';
      if (outcome === 'passed') this.cleared[KEYS.indexOf(key)]!.add(contents);
      const files = outcome === 'failed' && key !== running.early && world.chance(0.85) ? buggy : [];
      const named = Object.fromEntries(files.map((file) => [file, `${file}:1 is wrong`]));
      const output = Object.values(named).join('\n');
      return { key, outcome, seconds: key === LINT ? 2 : 60, log: 'check.log', output, named, found_no_tests: false };
    });
    world.story.push(
      `the checks end: ${results.map(({ outcome, named }) => [outcome, ...Object.keys(named)].join(' '))}`,
    );
    await withSession(CALL, running.planned, (session) => {
      this.running = undefined;
      session.perform('checksEnded', { id: running.id, results });
    });
  }
}
