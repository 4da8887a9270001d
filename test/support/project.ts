import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inject } from 'vitest';
import type { Schedule } from '../../src/plan/schedule.ts';

export const FEATURE = 'specs/001-demo';
export const TASKS = `${FEATURE}/tasks.md`;
export const PLAN = `${FEATURE}/schedule.json`;
export const DEPS = `${FEATURE}/schedule.deps.yml`;
export const CONFIG = '.specify/schedule/schedule-config.yml';

const inherited = Object.entries(process.env).filter(([name]) => !/^(?:SPECIFY_|SPECKIT_|GIT_)/.test(name));

/** A scratch Spec Kit project, driven through the built bundle. */
export class Project {
  readonly root = mkdtempSync(join(inject('scratch'), 'project-'));
  env: Record<string, string | undefined> = Object.fromEntries(inherited);
  /** Arguments for Node itself. */
  nodeArgs: string[] = [];
  bundle = inject('bundle');

  constructor(files: Record<string, string | Buffer> = {}) {
    this.write('.specify/feature.json', JSON.stringify({ feature_directory: FEATURE }));
    for (const [path, text] of Object.entries(files)) this.write(path, text);
  }

  path = (path: string) => join(this.root, path);
  has = (path: string) => existsSync(this.path(path));
  read = (path: string) => readFileSync(this.path(path), 'utf8');

  write(path: string, text: string | Buffer): void {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), text);
  }

  edit(path: string, from: string | RegExp, to: string): void {
    this.write(path, this.read(path).replace(from, to));
  }

  runIn(options: { cwd?: string; input?: string }, ...args: string[]) {
    const { status, stdout, stderr } = spawnSync(process.execPath, [...this.nodeArgs, this.bundle, ...args], {
      cwd: this.path(options.cwd ?? ''),
      input: options.input,
      env: this.env,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    // The script's path differs from machine to machine.
    return { code: status, stdout, text: (stdout + stderr).replace(/node \S*schedule\.mjs'?/g, 'schedule') };
  }

  run = (...args: string[]) => this.runIn({}, ...args);
  json = (...args: string[]) => JSON.parse(this.run(...args, '--format', 'json').stdout);

  /** Starts a verb without waiting. Resolves to its exit code. */
  start(...args: string[]): Promise<number | null> {
    const child = spawn(process.execPath, [this.bundle, ...args], { cwd: this.root, env: this.env, stdio: 'ignore' });
    return new Promise((done) => child.on('close', done));
  }

  plan(...flags: string[]): Schedule {
    const { code, text } = this.run('plan', ...flags);
    if (code !== 0) throw new Error(text);
    return JSON.parse(this.read(PLAN));
  }

  git(...args: string[]): string {
    const identity = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false', 'core.autocrlf=false'];
    return spawnSync('git', [...identity.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: this.root,
      env: this.env,
      encoding: 'utf8',
    }).stdout;
  }

  commit(): this {
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'work'],
    ])
      this.git(...args);
    return this;
  }

  ticked = () => [...this.read(TASKS).matchAll(/\[[xX]\] (T\d+)/g)].map((match) => match[1]);
}
