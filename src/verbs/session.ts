import { dirname, posix, relative } from 'node:path';
import { didYouMean, Refusal } from '../diagnostic.ts';
import { readIfThere, shown, slashed, statOf, writeText } from '../host/files.ts';
import { isInRepository } from '../host/git.ts';
import { refreshPage } from '../host/outputs.ts';
import { findPlanned, type Planned } from '../host/plan-files.ts';
import type { Feature } from '../host/project.ts';
import { current, saveState, storedState, withLock } from '../host/run-store.ts';
import { loadTasks } from '../host/task-files.ts';
import type { Schedule } from '../plan/schedule.ts';
import type { Task, TaskList } from '../read/task-list.ts';
import { setTicks } from '../read/ticks.ts';
import type { Event } from '../run/events.ts';
import { Graph } from '../run/graph.ts';
import type { Scene } from '../run/judge.ts';
import { audit, watchedPaths } from '../run/losses.ts';
import { reduce } from '../run/reduce.ts';
import type { RunState } from '../run/state.ts';
import type { Snapshot } from '../workspace/history.ts';
import { Workspace } from '../workspace/workspace.ts';
import { pageViewOf } from './run-view.ts';
import type { Call } from './verb.ts';

export const fromRoot = ({ root }: Feature, path: string) => slashed(relative(root, path));

/** One verb's hold on a run: its state, its task list and, once looked at, the working tree. */
export class Session implements Scene {
  readonly feature: Feature;
  readonly graph: Graph | undefined;
  tree: Workspace | undefined;
  private loaded: (ReturnType<typeof loadTasks> & { live: Map<string, Task> }) | undefined;

  constructor(
    readonly planned: Planned,
    public state: RunState,
  ) {
    this.feature = planned.feature;
    this.graph = planned.schedule && new Graph(planned.schedule);
  }

  private get tasks() {
    if (!this.loaded) {
      const loaded = loadTasks(this.feature);
      this.loaded = { ...loaded, live: liveOf(loaded.list) };
    }
    return this.loaded;
  }

  get list(): TaskList {
    return this.tasks.list;
  }

  get live(): ReadonlyMap<string, Task> {
    return this.tasks.live;
  }

  apply(...events: Event[]): void {
    this.state = reduce(this.state, ...events);
  }

  /** The files that the loop and Spec Kit write by themselves. */
  isOurs = (path: string): boolean => {
    const tasksPath = fromRoot(this.feature, this.feature.tasks);
    const output = /(?:^|\/)schedule(?:\.(?:md|json|html|deps\.yml)|-(?:gantt|dag)[\d-]*\.\w+)$/.test(path);
    return (
      path === tasksPath ||
      /^\.specify\/(?:schedule|workflows)\/runs\//.test(path) ||
      (output && posix.dirname(path) === posix.dirname(tasksPath))
    );
  };

  /** Looks at the tree, `paths` included, and notes any work that it has lost. Outside git there is nothing to look at. */
  look(paths: string[] = [], options?: Parameters<typeof audit>[2]): void {
    const { root } = this.feature;
    const base = this.state.round?.base;
    if (base === null || (base === undefined && !isInRepository(root))) return;
    this.tree ??= new Workspace(root, this.isOurs);
    this.tree.look([...watchedPaths(this.state), ...paths]);
    this.apply(...audit(this.state, this.tree, options));
  }

  /** Takes a snapshot. One that lacks accepted work is never a default for `restore`. */
  keep(occasion: 'next' | 'collect' | 'mark' | 'before-restore'): Snapshot | undefined {
    const { round, losses, receipts } = this.state;
    const edits = [...Object.values(receipts).flatMap(({ blobs }) => Object.values(blobs ?? {})), ...losses];
    const pinned = [...edits.flatMap(({ before, after }) => [before, after]), ...losses.map(({ sound }) => sound)];
    const name = losses.length > 0 && occasion !== 'before-restore' ? 'disturbed' : occasion;
    return this.tree?.keep(
      name,
      round?.base ?? Infinity,
      pinned.filter((version) => version !== null),
    );
  }

  /** Sets boxes in tasks.md as it is at this moment. */
  tick(ids: string[], done = true): void {
    if (ids.length === 0) return;
    if (readIfThere(this.feature.tasks) !== this.loaded?.markdown) this.loaded = undefined;
    const { tasks } = this;
    const chosen = [...new Set(ids)].flatMap((id) => tasks.live.get(id) ?? []);
    const markdown = setTicks(tasks.markdown, tasks.list.tasks, chosen, done);
    if (markdown !== tasks.markdown) writeText(this.feature.tasks, markdown);
    tasks.markdown = markdown;
    for (const task of chosen) task.done = done;
  }

  /** Ticks what the round has accepted, also where a lane or a reset has cleared the box since. */
  tickAccepted(): void {
    const lost = new Set(this.state.losses.map(({ task }) => task));
    const done = this.state.round!.lanes.flatMap((lane) => lane.done);
    this.tick(done.filter((id) => !lost.has(id) && this.live.get(id)?.hash === this.state.receipts[id]?.hash));
  }
}

/** Runs `work` under the project's lock. If it ends well the state is saved; either way the page is kept true. */
export function withSession<Result>(call: Call, planned: Planned, work: (session: Session) => Result): Promise<Result> {
  const { feature, planPath, schedule } = planned;
  return withLock(feature, async (check) => {
    const stored = storedState(feature.runs);
    const session = new Session(planned, current(stored));
    let saved = session.state;
    try {
      // The snapshots of format 1 can only be placed while the state still names them.
      if (stored.format === 1) session.look();
      const result = work(session);
      check();
      if (session.state !== stored) saveState(feature, session.state);
      saved = session.state;
      return result;
    } finally {
      session.state = saved;
      if (statOf(feature.tasks))
        await refreshPage(dirname(planPath), schedule, () => pageViewOf(call, planned, saved, session.list));
    }
  });
}

export function requirePlan(call: Call): Planned & { schedule: Schedule } {
  const { schedule, ...rest } = findPlanned(call.path, call.values.feature);
  if (schedule) return { ...rest, schedule };
  // A missing task list is the deeper fault, and has another fix.
  loadTasks(rest.feature);
  throw new Refusal({
    code: 'no-plan',
    file: shown(rest.planPath),
    message: 'There is no plan yet.',
    fix: `Make one: ${call.command('plan')}`,
  });
}

/** The tasks that arguments name: ids and ranges, which may be joined by commas. */
export function tasksNamed(words: string[], { tasks, index, file }: TaskList): Task[] {
  const found = words
    .flatMap((word) => word.split(/[\s,]+/))
    .filter(Boolean)
    .map((word) => index.expand(word));
  const unknown = found.flatMap((each) => each.unknown);
  if (unknown.length === 0) return [...new Set(found.flatMap((each) => each.tasks))].map((at) => tasks[at]!);
  throw new Refusal(
    unknown.map((id) => ({
      code: 'unknown-task',
      file,
      message: `There is no task ${id}.`,
      fix: `${didYouMean(id, index.ids)}Check the id.`,
    })),
  );
}

const liveOf = ({ tasks }: TaskList) => new Map(tasks.map((task) => [task.id, task]));
