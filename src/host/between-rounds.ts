import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { tickedIds } from '../loop/progress.ts';
import { asksRemoval } from '../loop/removal.ts';
import type { RunState } from '../loop/state.ts';
import { covers } from '../order/overlap.ts';
import type { Task } from '../read/task-list.ts';
import { lostWork, type Tree } from './disturbance.ts';
import { snapshotsOf } from './observe.ts';
import { type Feature, runsFolder } from './project.ts';
import { loadState } from './run-store.ts';

async function lostFrom(now: Tree, state: RunState, tasks: Task[]): Promise<string[]> {
  const known = new Set(state.sound?.ticked);
  const removals = tasks.filter(
    ({ id, done, description }) => (done ? !known.has(id) : id in state.setbacks) && asksRemoval(description),
  );
  const asked = removals.flatMap(({ writes }) => writes);
  return (await lostWork(state, now)).filter((file) => !asked.some((path) => covers(path, file)));
}

/** Accepted work that has been stashed, reset or deleted, unless a task worked on since asks for that. */
export async function lostBetweenRounds(feature: Feature, state: RunState, tasks: Task[]): Promise<string[]> {
  const snapshots = state.sound && (await snapshotsOf(feature));
  return snapshots ? lostFrom({ snapshots, tree: await snapshots.currentTree() }, state, tasks) : [];
}

/** Takes work done by hand into the sound snapshot, unless that would hide a loss. */
export async function keepHandWork(feature: Feature, state: RunState, tasks: Task[]): Promise<void> {
  const snapshots = state.sound && !state.claim && (await snapshotsOf(feature));
  if (!snapshots) return;
  const now = { snapshots, tree: await snapshots.currentTree() };
  if ((await lostFrom(now, state, tasks)).length > 0) return;
  const ticked = tickedIds(tasks);
  state.sound = { ...(await snapshots.keep(now.tree, 'mark')), marks: await snapshots.marks(), ticked };
}

/** Another feature of the project whose lanes may be writing to this tree. */
export function otherFeatureInFlight(feature: Feature): string | undefined {
  const folder = runsFolder(feature.root);
  return readdirSync(folder).find(
    (name) => join(folder, name) !== feature.runs && loadState({ ...feature, runs: join(folder, name) }).claim,
  );
}
