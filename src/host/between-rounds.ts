import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { RunState } from '../loop/state.ts';
import { inProject, snapshotsOf } from './observe.ts';
import { type Feature, runsFolder } from './project.ts';
import { loadState } from './run-store.ts';

/** Accepted work that has been stashed, reset or deleted since the last `collect`. */
export async function lostSinceCollect(feature: Feature, { collected, receipts }: RunState): Promise<string[]> {
  const snapshots = collected && (await snapshotsOf(feature));
  if (!snapshots) return [];
  const now = await snapshots.currentTree();
  // Git may have dropped a snapshot that was pruned long ago; then there is nothing to compare with, or to restore.
  const reverted = await snapshots.reverted(collected, now).catch(() => []);
  const accepted = new Set(Object.values(receipts).flatMap((receipt) => receipt.files));
  return reverted.map((file) => inProject(snapshots.repository, file)).filter((file) => accepted.has(file));
}

/** Another feature of the project whose lanes may be writing to this tree. */
export function otherFeatureInFlight(feature: Feature): string | undefined {
  const folder = runsFolder(feature.root);
  return readdirSync(folder).find(
    (name) => join(folder, name) !== feature.runs && loadState({ ...feature, runs: join(folder, name) }).claim,
  );
}
