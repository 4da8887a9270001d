import { readFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import type { Evidence } from '../loop/evidence.ts';
import { removedOnPurpose } from '../loop/removal.ts';
import { parseReport, touchedPaths } from '../loop/report.ts';
import type { Claim, ClaimedLane, RunState } from '../loop/state.ts';
import { disturbanceOf, type Tree } from './disturbance.ts';
import { slashed, statOf } from './files.ts';
import { findRepository, inProject } from './git.ts';
import type { Feature } from './project.ts';
import { Snapshots } from './snapshots.ts';

export async function snapshotsOf(feature: Feature): Promise<Snapshots | undefined> {
  const repository = await findRepository(feature.root);
  return repository && new Snapshots(repository, feature.runs);
}

export const fromRoot = ({ root }: Feature, path: string) => slashed(relative(root, path));

export interface Observation extends Evidence {
  /** The tree as it is now; none outside git. */
  now?: Tree;
  /** Someone committed during the round. */
  committed: boolean;
}

/** Reads the claim's reports and compares the tree with its snapshot. */
export async function observe(feature: Feature, state: RunState): Promise<Observation> {
  const claim = state.claim!;
  const { root } = feature;
  const tasksPath = fromRoot(feature, feature.tasks);
  const ours = (path: string) =>
    path === tasksPath ||
    path.startsWith('.specify/schedule/runs/') ||
    (/(?:^|\/)schedule(?:\.(?:md|json|html|deps\.yml)|-(?:gantt|dag)[\d-]*\.\w+)$/.test(path) &&
      posix.dirname(path) === posix.dirname(tasksPath));
  // Reports are read before the tree, so that the tree holds all the work that a report speaks of.
  const written = claim.lanes.flatMap((lane) => {
    const stats = statOf(join(root, lane.report_path));
    const report = stats?.isFile() ? parseReport(readFileSync(join(root, lane.report_path), 'utf8')) : undefined;
    return report ? [{ lane, report, at: stats!.mtime.toISOString() }] : [];
  });
  const snapshots = claim.snapshot ? await snapshotsOf(feature) : undefined;
  const now = snapshots && { snapshots, tree: await snapshots.currentTree() };
  const differing = now ? await now.snapshots.diff(claim.snapshot!.tree, now.tree) : [];
  const seen = differing.map((file) => inProject(snapshots!.repository, file));

  const said = written.map(({ report }) => touchedPaths(report, root, seen));
  const reports = new Map(
    written.map(({ lane, report, at }, n) => [lane, { ...report, at, paths: said[n]!.filter((path) => !ours(path)) }]),
  );
  const missing = claim.absent.filter((path) => !statOf(join(root, path)));
  const basics = { reports, missing, editedTaskList: said.flat().includes(tasksPath) };
  if (!now) return { ...basics, changed: null, disturbance: undefined, rewritten: [], committed: false };

  const named = claim.lanes.flatMap((lane) => lane.tasks.flatMap((task) => task.files));
  const hidden = await hiddenChanges(
    feature,
    claim,
    now,
    [...new Set([...named, ...said.flat()])].filter((path) => !seen.includes(path)),
  );
  const folders = claim.absent.filter(
    (path) => statOf(join(root, path))?.isDirectory() && !seen.some((file) => file.startsWith(path)),
  );
  const meant = (file: string, lanes: ClaimedLane[]) =>
    file !== tasksPath &&
    (ours(file) ||
      lanes.some(
        (lane) =>
          reports.has(lane) && removedOnPurpose(lane, reports.get(lane)!.paths, file, !statOf(join(root, file))),
      ));
  return {
    ...basics,
    now,
    changed: [...seen, ...hidden, ...folders].filter((path) => !ours(path)),
    ...(await disturbanceOf(state, claim, now, seen, meant)),
  };
}

/** Git does not see ignored files or those inside a submodule, so for them the time of the last write has to do. */
async function hiddenChanges(feature: Feature, claim: Claim, { snapshots, tree }: Tree, paths: string[]) {
  const start = statOf(join(feature.root, claim.lanes[0]!.brief_path))?.mtimeMs ?? Date.parse(claim.started_at);
  const fresh = paths.filter((path) => {
    const stats = statOf(join(feature.root, path));
    return stats?.isFile() && stats.mtimeMs >= start;
  });
  if (fresh.length === 0) return [];
  const visible = new Set(
    (await snapshots.filesOf(tree)).map((file) => inProject(snapshots.repository, file).toLowerCase()),
  );
  return fresh.filter((path) => !visible.has(path.toLowerCase()));
}
