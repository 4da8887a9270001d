import { copyFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { Baseline, GitMarks } from '../loop/state.ts';
import { statOf } from './files.ts';
import { git, nulSeparated, type Repository } from './git.ts';

/** Snapshots are trees, not commits, under refs of this work tree alone: no log, branch list or push shows them. */
const REFS = 'refs/worktree/speckit-schedule/';
export const KEPT_SNAPSHOTS = 30;

export interface Snapshot {
  /** Its number and occasion, such as `12-next`. */
  name: string;
  tree: string;
}

/** The working tree as git trees. Call it under the feature's lock: its index lives in the feature's run folder. */
export class Snapshots {
  readonly repository: Repository;
  private readonly index: string;

  constructor(repository: Repository, runs: string) {
    this.repository = repository;
    this.index = join(runs, 'snapshot-index');
  }

  private git(args: string[], options: { input?: string; lenient?: boolean } = {}): Promise<string> {
    return git(this.repository.top, args, { ...options, index: this.index });
  }

  private dropIndex(): void {
    for (const path of [this.index, `${this.index}.lock`]) rmSync(path, { force: true });
  }

  /** Every file that git does not ignore, as it is now. */
  async currentTree(): Promise<string> {
    this.dropIndex();
    // A copy of the user's index spares git from reading unchanged files. Its time tells git which entries to distrust.
    const stats = statOf(this.repository.index);
    if (stats) {
      copyFileSync(this.repository.index, this.index);
      utimesSync(this.index, stats.atime, Math.floor(stats.mtimeMs / 1000));
    }
    await this.git(['add', '--all', '--ignore-errors'], { lenient: true });
    const tree = (await this.git(['write-tree'])).trim();
    this.dropIndex();
    return tree;
  }

  /** Oldest first. */
  async list(): Promise<Snapshot[]> {
    const lines = (await this.git(['for-each-ref', '--format=%(objectname) %(refname)', REFS]))
      .split('\n')
      .filter(Boolean);
    const all = lines.map((line) => ({ tree: line.split(' ')[0]!, name: line.split(REFS)[1]! }));
    return all.sort((a, b) => Number.parseInt(a.name, 10) - Number.parseInt(b.name, 10));
  }

  /** Names a tree, so that git keeps it, and lets the oldest snapshots go. */
  async keep(tree: string, occasion: string): Promise<Snapshot> {
    const all = await this.list();
    const name = `${Number.parseInt(all.at(-1)?.name ?? '0', 10) + 1}-${occasion}`;
    const pruned = all.slice(0, -(KEPT_SNAPSHOTS - 1)).map((old) => `delete ${REFS}${old.name}\n`);
    await this.git(['update-ref', '--stdin'], { input: [`update ${REFS}${name} ${tree}\n`, ...pruned].join('') });
    return { name, tree };
  }

  async marks(): Promise<GitMarks> {
    const answers = await this.git(['cat-file', '--batch-check=%(objectname)'], { input: 'HEAD\nrefs/stash\n' });
    const [head = null, stash = null] = answers.split('\n').map((line) => (/^[\da-f]+$/.test(line) ? line : null));
    return { head, stash, reflog_bytes: statOf(this.repository.reflog)?.size ?? 0 };
  }

  /** The files that differ, from the top of the repository. */
  async diff(from: string, to: string, filter = 'ADMT'): Promise<string[]> {
    if (from === to) return [];
    return nulSeparated(
      await this.git(['diff-tree', '-r', '-z', '--name-only', '--no-renames', `--diff-filter=${filter}`, from, to]),
    );
  }

  /** Files that held uncommitted work at `then` and are now back at the version committed at that time, or gone. */
  async reverted(then: Baseline, now: string): Promise<string[]> {
    const differing = await this.diff(then.tree, now);
    if (differing.length === 0) return [];
    const uncommitted = new Set(then.marks.head ? await this.diff(then.marks.head, now) : await this.filesOf(now));
    return differing.filter((file) => !uncommitted.has(file));
  }

  /** For each file that held uncommitted `lines` at `then` and has been edited since, about how many are `left`. */
  async survival({ marks: { head }, tree }: Baseline, now: string) {
    if (!head) return [];
    const [work, edits, total, fresh] = await Promise.all([
      this.linesAdded(head, tree, 'AM'),
      this.linesAdded(tree, now, 'M'),
      this.linesAdded(head, now, 'AM'),
      this.linesAdded(head, tree, 'A'),
    ]);
    return [...work]
      .filter(([file]) => edits.has(file) && total.has(file))
      .map(([file, lines]) => ({
        file,
        lines,
        left: total.get(file)! - edits.get(file)!,
        committed: !fresh.has(file),
      }));
  }

  /** A binary file counts no lines. */
  private async linesAdded(from: string, to: string, filter: string): Promise<Map<string, number>> {
    const args = ['diff-tree', '-r', '-z', '--numstat', '--no-renames', `--diff-filter=${filter}`, from, to];
    return new Map(
      nulSeparated(await this.git(args)).map((row) => {
        const [added, , ...name] = row.split('\t');
        return [name.join('\t'), Number(added) || 0];
      }),
    );
  }

  async filesOf(tree: string): Promise<string[]> {
    return nulSeparated(await this.git(['ls-tree', '-r', '-z', '--name-only', tree]));
  }

  async checkOut(tree: string, files: string[]): Promise<void> {
    this.dropIndex();
    await this.git(['read-tree', tree]);
    await this.git(['checkout-index', '--force', '-z', '--stdin'], { input: files.join('\0') });
    this.dropIndex();
  }
}
