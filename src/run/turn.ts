import { type Event, reduce } from './events.ts';
import { audit, watchedPaths } from './losses.ts';
import type { Scene } from './scene.ts';
import { type Lane, type Live, type Loss, type RunState, readsAs } from './state.ts';
import type { Tree } from './tree.ts';

/** Where the run's own files are. Paths are from the project root. */
export interface RunFiles {
  root: string;
  tasks: string;
  plan: string;
  runs: string;
  /** Whether the loop or Spec Kit writes a file by itself. */
  isOurs(path: string): boolean;
  /** A brief or a report, and when it was written. */
  read(path: string): { text: string; at: string } | undefined;
}

/** What a command is handled against. Looking at the tree is the dear part of a call, so it is done on demand. */
export interface Given extends Omit<Scene, 'tree'> {
  readonly files: RunFiles;
  /** The tree as it is now, with `paths` in it even if git ignores them. */
  see(paths: string[]): Tree | undefined;
}

/** One command's view of the run: what was given, with the events so far applied. It writes nothing. */
export class Turn implements Scene {
  readonly events: Event[] = [];
  readonly graph: Scene['graph'];
  readonly now: number;
  state: RunState;
  tree: Tree | undefined;
  private ticked: Live | undefined;

  constructor(readonly given: Given) {
    this.graph = given.graph;
    this.now = given.now;
    this.state = given.state;
  }

  /** The list and the settings are read only on demand, so that a command which needs neither works if they are broken. */
  get live() {
    return this.ticked ?? this.given.live;
  }

  get rules() {
    return this.given.rules;
  }

  apply(...events: Event[]): void {
    this.events.push(...events);
    this.state = reduce(this.state, ...events);
  }

  log(event: string, facts: object): void {
    this.apply({ type: 'logged', event, facts });
  }

  /** Logs how long a lane took over something. `calibrate` learns from that. */
  logTime(event: string, { id, agent_id, since }: Lane, facts: object = {}, until = this.now): void {
    const seconds = (until - Date.parse(since)) / 1000;
    this.log(event, { round: this.state.round!.number, lane_id: id, agent_id, seconds, ...facts });
  }

  /** Looks at the tree, and notes any work that it has lost. A round that began outside git stays there. */
  look(paths: string[] = [], options?: Parameters<typeof audit>[2]): void {
    if (this.state.round?.base === null) return;
    this.tree = this.given.see([...watchedPaths(this.state), ...paths]);
    if (this.tree) this.apply(...audit(this.state, this.tree, options));
  }

  /** A snapshot that lacks accepted work is named apart, so that it is never a default for `restore`. */
  snapshot(occasion: 'next' | 'collect' | 'mark' | 'checks'): void {
    if (this.tree) this.apply({ type: 'snapshot', occasion: this.state.losses.length > 0 ? 'disturbed' : occasion });
  }

  /** Goes on without lost work. Returns what that was. */
  acceptLosses(): Loss[] {
    const { losses } = this.state;
    if (losses.length === 0) return [];
    const users = losses.filter(({ task }) => task === null).map(({ path }) => path);
    this.apply(
      { type: 'written_off', losses, remark: 'the run went on without its work in' },
      { type: 'remarked', remarks: users.map((path) => `The run went on without your uncommitted edit of ${path}`) },
    );
    this.log('accept', { lost: losses.map(({ task, path }) => ({ task, path })) });
    return losses;
  }

  setBoxes(wanted: string[], done: boolean): void {
    const ids = wanted.filter((id) => this.live.get(id)?.done === !done);
    if (ids.length === 0) return;
    this.ticked = new Map([...this.live, ...ids.map((id) => [id, { ...this.live.get(id)!, done }] as const)]);
    this.apply({ type: 'boxes', ids, done });
  }

  /** Ticks those of some tasks, by default the round's, whose receipts hold, also where a lane or a reset has cleared the box since. */
  tickSound(ids = this.state.round!.lanes.flatMap(({ done }) => done)): void {
    const { receipts, losses, written, doubted, round } = this.state;
    const held = new Set([...written, ...Object.keys(doubted), ...losses.map(({ task }) => task)]);
    // Where two lanes met on a file, the change in a receipt may be the other lane's.
    const isDisputed = (id: string) => round?.overlaps.some(({ path }) => receipts[id]!.files.includes(path));
    const isSound = (id: string) => !held.has(id) && readsAs(this.live, id, receipts[id]?.hash) && !isDisputed(id);
    this.setBoxes(ids.filter(isSound), true);
  }
}
