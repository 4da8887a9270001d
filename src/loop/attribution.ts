import { covers } from '../order/overlap.ts';
import type { ClaimedLane, ClaimedTask } from './state.ts';

/** Two lanes met on one file. */
export interface Overlap {
  path: string;
  /** shared: all the lanes report it. trespass: the first reports it, and it belongs to the others. */
  kind: 'shared' | 'trespass';
  lanes: string[];
}

export const names = (task: ClaimedTask, file: string) => task.files.some((path) => covers(path, file));
export const owns = (lane: ClaimedLane, file: string) => lane.tasks.some((task) => names(task, file));

/** Which lane changed which file, from what the lanes say and what their tasks name. */
export class Attribution {
  readonly overlaps: Overlap[] = [];
  /** Changes that no report lists. */
  readonly unreported: string[];
  private readonly changed: string[];
  private readonly reported = new Map<ClaimedLane, Set<string>>();

  /** `said` has each lane's reported paths. Without `changed`, as outside git, they are taken on trust. */
  constructor(lanes: ClaimedLane[], said: Map<ClaimedLane, string[]>, changed: string[] | null) {
    this.changed = changed ?? [...new Set([...said.values()].flat())];
    const real = new Set(this.changed);
    for (const lane of lanes) {
      const others = lanes.filter((other) => other !== lane);
      // A folder or a shortened path stands for the changes that no other lane accounts for. Where there are none, a
      // shortened path can only mean a file that another lane has too.
      const meant = (path: string) => {
        const free = this.changed.filter(
          (file) => covers(path, file) && !others.some((other) => said.get(other)?.includes(file) || owns(other, file)),
        );
        return free.length > 0 || owns(lane, path) ? free : this.changed.filter((file) => file.endsWith(`/${path}`));
      };
      this.reported.set(
        lane,
        new Set((said.get(lane) ?? []).flatMap((path) => (real.has(path) ? [path] : meant(path)))),
      );
    }
    const reporters = (file: string) => lanes.filter((lane) => this.reported.get(lane)!.has(file));
    this.unreported = this.changed.filter((file) => reporters(file).length === 0);
    for (const path of this.changed) {
      const [first, ...more] = reporters(path);
      if (!first) continue;
      const owners = owns(first, path) ? [] : lanes.filter((lane) => owns(lane, path));
      const kind = owners.length > 0 && more.length === 0 ? 'trespass' : 'shared';
      const involved = [...new Set([first, ...more, ...owners])];
      if (involved.length > 1) this.overlaps.push({ path, kind, lanes: involved.map((lane) => lane.agent_id) });
    }
  }

  /** What the lane changed, as far as can be told. */
  ofLane(lane: ClaimedLane): string[] {
    const unreported = new Set(this.unreported);
    return this.changed.filter(
      (file) => this.reported.get(lane)!.has(file) || (unreported.has(file) && owns(lane, file)),
    );
  }

  /** The changes that speak for a task: to its files or, if it names none, to any that its lane reports. */
  ofTask(lane: ClaimedLane, task: ClaimedTask): string[] {
    const reported = this.reported.get(lane)!;
    if (task.files.length === 0) return [...reported];
    // A task may spell a path with more folders in front than the project has.
    return this.ofLane(lane).filter(
      (file) => names(task, file) || (reported.has(file) && task.files.some((path) => path.endsWith(`/${file}`))),
    );
  }
}
