import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { RunState } from '../loop/state.ts';
import { lostWork } from './disturbance.ts';
import { snapshotsOf } from './observe.ts';
import { type Feature, runsFolder } from './project.ts';
import { loadState } from './run-store.ts';

/** Accepted work that has been stashed, reset or deleted, and not brought back. */
export async function lostBetweenRounds(feature: Feature, state: RunState): Promise<string[]> {
  const snapshots = state.sound && (await snapshotsOf(feature));
  return snapshots ? lostWork(state, { snapshots, tree: await snapshots.currentTree() }) : [];
}

/** Another feature of the project whose lanes may be writing to this tree. */
export function otherFeatureInFlight(feature: Feature): string | undefined {
  const folder = runsFolder(feature.root);
  return readdirSync(folder).find(
    (name) => join(folder, name) !== feature.runs && loadState({ ...feature, runs: join(folder, name) }).claim,
  );
}
