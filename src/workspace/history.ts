import type { Version } from '../run/state.ts';

export const KEPT_SNAPSHOTS = 30;

export interface Snapshot {
  /** Its number and occasion, such as `12-next`. */
  name: string;
  /** Its moment, which is close to the time in milliseconds. */
  mark: number;
}

export interface StoredHistory {
  format: 2;
  /** The moment of the latest look. */
  mark: number;
  /** Each file as last seen: its path, its version, and the size and times by which a change would show. */
  files: [path: string, version: string, stamp: string][];
  /** For each file that has changed: when, and what it was until then. Oldest first. */
  changes: [path: string, [moment: number, was: Version][]][];
  snapshots: Snapshot[];
  /** The permissions of files that are not readable by all, as last seen. */
  modes?: Record<string, number>;
}

/** The tree as last seen, and the way back from there. A snapshot is only a name for a moment, so it costs nothing. */
export class History {
  moment: number;
  snapshots: Snapshot[];
  readonly modes: Record<string, number>;
  readonly files: Map<string, StoredHistory['files'][number]>;
  private readonly changes: Map<string, [number, Version][]>;
  /** There is something to save. */
  dirty = false;
  /** Tells the files that the loop itself writes. They are kept, but are nobody's change. */
  protected isOurs = (_path: string) => false;

  constructor(stored?: StoredHistory) {
    this.moment = stored?.mark ?? 0;
    this.modes = stored?.modes ?? {};
    this.snapshots = stored?.snapshots ?? [];
    this.files = new Map(stored?.files.map((file) => [file[0], file]));
    this.changes = new Map(stored?.changes);
  }

  toJSON(): StoredHistory {
    const { moment: mark, snapshots, modes } = this;
    return { format: 2, mark, modes, files: [...this.files.values()], changes: [...this.changes], snapshots };
  }

  now = (path: string): Version => this.files.get(path)?.[1] ?? null;

  at(path: string, moment: number): Version {
    const later = this.changes.get(path)?.find(([when]) => when > moment);
    return later ? later[1] : this.now(path);
  }

  changedSince = (moment: number) =>
    [...this.changes.keys()].filter((path) => this.at(path, moment) !== this.now(path) && !this.isOurs(path)).sort();

  /** Every version that a file is known to have had, from a moment on. */
  versionsOf = (path: string, moment = -Infinity) => [
    ...(this.changes.get(path) ?? []).filter(([when]) => when > moment).map(([, was]) => was),
    this.now(path),
  ];

  filesAt(moment: number): Map<string, string> {
    const paths = [...new Set([...this.files.keys(), ...this.changes.keys()])].sort();
    return new Map(paths.filter((path) => this.at(path, moment)).map((path) => [path, this.at(path, moment)!]));
  }

  /** Notes what a file is now. `when` is the moment of the change; without one, the file is taken to have been so always. */
  record(path: string, version: Version, stamp: string, when: number | undefined): void {
    const was = this.now(path);
    if (was !== version && when !== undefined) {
      const changes = this.changes.get(path) ?? [];
      this.changes.set(path, [...changes, [Math.max(when, changes.at(-1)?.[0] ?? 0), was]]);
    }
    if (version === null) this.files.delete(path);
    else this.files.set(path, [path, version, stamp]);
    this.dirty = true;
  }

  /** Names a past moment that the user has been told of. Such snapshots are counted apart, so that they last. */
  keepPast(name: string, moment: number): void {
    if (this.snapshots.some((snapshot) => snapshot.name === name)) return;
    this.snapshots = [...this.snapshots, { name, mark: moment }].sort((a, b) => a.mark - b.mark);
    this.dirty = true;
  }

  /** Names the present moment. Returns whether the oldest snapshots went; nothing after `needed` is forgotten. */
  keep(occasion: string, needed: number): boolean {
    const isNumbered = ({ name }: Snapshot) => /^\d/.test(name);
    const number = Number.parseInt(this.snapshots.findLast(isNumbered)?.name ?? '0', 10) + 1;
    this.snapshots.push({ name: `${number}-${occasion}`, mark: this.moment });
    this.dirty = true;
    const kinds = [this.snapshots.filter(isNumbered), this.snapshots.filter((snapshot) => !isNumbered(snapshot))];
    const old = kinds.flatMap((snapshots) => snapshots.slice(0, -KEPT_SNAPSHOTS));
    if (old.length === 0) return false;
    this.snapshots = this.snapshots.filter((snapshot) => !old.includes(snapshot));
    const oldest = Math.min(needed, this.snapshots[0]!.mark);
    for (const [path, changes] of this.changes) {
      const later = changes.filter(([when]) => when > oldest);
      if (later.length > 0) this.changes.set(path, later);
      else this.changes.delete(path);
    }
    return true;
  }

  allVersions(): string[] {
    const earlier = [...this.changes.values()].flat().flatMap(([, was]) => was ?? []);
    return [...earlier, ...[...this.files.values()].map(([, version]) => version)];
  }
}
