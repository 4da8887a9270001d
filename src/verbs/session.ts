import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { background } from '../checks/background.ts';
import { didYouMean, Refusal } from '../diagnostic.ts';
import { driftOf } from '../host/drift.ts';
import { readIfThere, shown, statOf, writeText } from '../host/files.ts';
import { isInRepository } from '../host/git.ts';
import { withLock } from '../host/lock.ts';
import { refreshPage } from '../host/outputs.ts';
import { findPlanned, type Planned, type WithPlan } from '../host/plan-files.ts';
import { type Feature, statePathOf } from '../host/project.ts';
import { logEvent, saveState, storedState } from '../host/run-store.ts';
import { loadTasks } from '../host/task-files.ts';
import type { RunView } from '../plan/run-view.ts';
import { checkSchedule } from '../plan/schedule-check.ts';
import type { Task, TaskList } from '../read/task-list.ts';
import { setTicks } from '../read/ticks.ts';
import type { Event } from '../run/events.ts';
import { Graph } from '../run/graph.ts';
import { type Command, type CommandName, handle, type Result } from '../run/handle.ts';
import { migrate } from '../run/old-states.ts';
import { keptName } from '../run/overwrites.ts';
import type { PlannedScene, Rules, Scene } from '../run/scene.ts';
import type { RunState } from '../run/state.ts';
import type { RunFiles } from '../run/turn.ts';
import { viewOf, withoutCommands } from '../words/view.ts';
import type { Snapshot } from '../workspace/history.ts';
import { Workspace } from '../workspace/workspace.ts';
import { rulesOf } from './rules.ts';
import { fromRoot, runFilesOf, voiceOf } from './surroundings.ts';
import type { Call, Outcome, Run } from './verb.ts';

export const POLL_MS = 100;
/** A file may come free, or the checks' process vanish, without any change of state. */
const RECHECK_MS = 5000;

/** One verb's hold on a run. It gives the handler what it asks for, and is the only writer of what the handler decides. */
export class Session implements Scene {
  readonly feature: Feature;
  readonly graph: Graph | undefined;
  readonly files: RunFiles;
  readonly now = Date.now();
  state: RunState;
  tree: Workspace | undefined;
  /** The snapshots of format 1 can only be placed while the state still names them. */
  readonly hasOldSnapshots: boolean;
  private loaded: (ReturnType<typeof loadTasks> & { live: Map<string, Task> }) | undefined;
  private loadedRules: Rules | undefined;

  /** `confirm` throws unless this process holds the lock. Without it, a session is only for reading. */
  constructor(
    readonly call: Call,
    readonly planned: Planned,
    private readonly confirm?: () => void,
  ) {
    this.feature = planned.feature;
    this.graph = planned.schedule && new Graph(planned.schedule);
    this.files = runFilesOf(planned);
    const stored = storedState(planned.feature.runs);
    this.state = migrate(stored);
    this.hasOldSnapshots = stored.format === 1;
  }

  private get tasks() {
    if (!this.loaded) {
      const loaded = loadTasks(this.feature);
      this.loaded = { ...loaded, live: new Map(loaded.list.tasks.map((task) => [task.id, task])) };
    }
    return this.loaded;
  }

  get list(): TaskList {
    return this.tasks.list;
  }

  get live(): ReadonlyMap<string, Task> {
    return this.tasks.live;
  }

  get rules(): Rules {
    this.loadedRules ??= rulesOf(this.planned);
    return this.loadedRules;
  }

  /** Why the plan no longer fits, if there is one and it does not. */
  get outdated(): string | undefined {
    return this.planned.schedule && driftOf(this.feature, this.planned.schedule, this.list);
  }

  get voice() {
    return voiceOf(this.call, this.planned);
  }

  /** Outside git there is no tree to see. */
  see(paths: string[]): Workspace | undefined {
    const { root, folder } = this.feature;
    // In a round that began in git, git's failure must stop the command, and never read as "no repository".
    if (typeof this.state.round?.base !== 'number' && !isInRepository(root)) return undefined;
    this.tree ??= new Workspace(root, this.files.isOurs, fromRoot(this.feature, folder));
    this.tree.look(paths);
    return this.tree;
  }

  /** Handles a command and commits its events. Nothing is written if the handler throws. */
  perform<Name extends CommandName>(name: Name, command: Command<Name>): Result<Name> {
    const { events, result, after } = handle(this, name, command);
    this.commit(events, after.state);
    return result;
  }

  /** The state is written after the boxes, so that a command that is killed in between can be run again. */
  private commit(events: Event[], state: RunState): void {
    const before = this.state;
    this.confirm!();
    this.state = state;
    for (const event of events) {
      if (event.type === 'boxes') this.setBoxes(event.ids, event.done);
      else if (event.type === 'snapshot') this.keep(event.occasion);
      else if (event.type === 'kept') this.tree!.keepPast(keptName(event.moment), event.moment);
    }
    this.tree?.save();
    if (state !== before) saveState(this.feature, state);
    for (const event of events) if (event.type === 'logged') logEvent(this.feature, event.event, event.facts);
    if (state.checking && state.checking.id !== before.checking?.id) background.start(this.planned);
  }

  /** Takes a snapshot. The history is kept back to the start of the run, with every version that the state names. */
  keep(occasion: string): Snapshot | undefined {
    const { round, losses, receipts, edits, began } = this.state;
    const named = [...Object.values(receipts).flatMap(({ blobs }) => Object.values(blobs ?? {})), ...losses, ...edits];
    const versions = [...named.flatMap(({ before, after }) => [before, after]), ...losses.map(({ sound }) => sound)];
    const pinned = versions.filter((version) => version !== null);
    const needed = Math.min(round?.base ?? Infinity, began?.over === false ? began.moment : Infinity);
    return this.tree?.snapshot(occasion, needed, pinned);
  }

  /** Sets boxes in tasks.md as it is at this moment. */
  private setBoxes(ids: string[], done: boolean): void {
    if (readIfThere(this.feature.tasks) !== this.loaded?.markdown) this.loaded = undefined;
    const { tasks } = this;
    const chosen = [...new Set(ids)].flatMap((id) => tasks.live.get(id) ?? []);
    const markdown = setTicks(tasks.markdown, tasks.list.tasks, chosen, done);
    if (markdown !== tasks.markdown) writeText(this.feature.tasks, markdown);
    tasks.markdown = markdown;
    for (const task of chosen) task.done = done;
  }

  /** The page is read later and elsewhere, so its commands name the plan, and are for the project root. */
  pageView(): RunView {
    const { call, planned, feature } = this;
    const command = (verb: string, ...args: string[]) =>
      call.commandFrom(feature.root, verb, shown(planned.planPath, feature.root), ...args);
    return withoutCommands(viewOf({ command }, this as PlannedScene, this.outdated), this);
  }
}

/** Runs `work` under the project's lock, and keeps the page true. */
export function withSession<Value>(call: Call, planned: Planned, work: (session: Session) => Value): Promise<Value> {
  const { feature, planPath, schedule } = planned;
  return withLock(feature, async (confirm) => {
    const session = new Session(call, planned, confirm);
    try {
      if (session.hasOldSnapshots) session.see([]);
      const isOrphaned = session.state.checking && !background.isAlive(planned) && statOf(feature.tasks);
      if (isOrphaned) session.perform('checksVanished', {});
      return work(session);
    } finally {
      if (statOf(feature.tasks)) await refreshPage(dirname(planPath), schedule, () => session.pageView());
    }
  });
}

export const plannedOf = (call: Call) => findPlanned(call.path, call.values.feature);

/** A verb that is one piece of work under the lock. */
export const inSession =
  (work: (call: Call, session: Session) => Outcome): Run =>
  (call) =>
    withSession(call, plannedOf(call), (session) => work(call, session));

/** Repeats `attempt` whenever the run's state has changed, until it has an answer. It must have one by the deadline. */
export async function untilAnswered(
  call: Call,
  planned: Planned,
  attempt: (session: Session) => Outcome | undefined,
  deadline = Infinity,
): Promise<Outcome> {
  const stamp = () => statOf(statePathOf(planned.feature.runs))?.mtimeMs;
  for (;;) {
    const seen = stamp();
    const answer = await withSession(call, planned, attempt);
    if (answer) return answer;
    const until = Math.min(deadline, Date.now() + RECHECK_MS);
    while (Date.now() < until && stamp() === seen) await sleep(POLL_MS);
  }
}

/** A plan that can be followed: it is there, and no edit by hand has made it unsafe. */
export function requirePlan(call: Call): WithPlan {
  const { schedule, ...rest } = plannedOf(call);
  const refusal = (code: string, message: string, fix: string) =>
    new Refusal({ code, file: shown(rest.planPath), message, fix });
  if (!schedule) {
    // A missing task list is the deeper fault, and has another fix.
    loadTasks(rest.feature);
    throw refusal('no-plan', 'There is no plan yet.', `Make one: ${call.command('plan')}`);
  }
  const [fault] = checkSchedule(schedule);
  if (fault) throw refusal('stale-plan', `The plan is unsafe: ${fault}.`, `Re-plan: ${call.command('replan')}`);
  return { ...rest, schedule };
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

export const idsNamed = (words: string[], { list }: Session) => tasksNamed(words, list).map(({ id }) => id);
