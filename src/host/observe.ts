import { readFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { owns } from '../loop/attribution.ts';
import type { Evidence } from '../loop/judge.ts';
import { parseReport, touchedPaths } from '../loop/report.ts';
import type { Claim, GitMarks } from '../loop/state.ts';
import { count, some } from '../wording.ts';
import { slashed, statOf } from './files.ts';
import { findRepository, type Repository } from './git.ts';
import type { Feature } from './project.ts';
import { Snapshots } from './snapshots.ts';

export async function snapshotsOf(feature: Feature): Promise<Snapshots | undefined> {
  const repository = await findRepository(feature.root);
  return repository && new Snapshots(repository, feature.runs);
}

export const fromRoot = ({ root }: Feature, path: string) => slashed(relative(root, path));

/** A path from the top of the repository, as the project names it. */
export const inProject = ({ prefix }: Repository, file: string) =>
  (prefix ? posix.relative(`/${prefix}`, `/${file}`) : file).normalize('NFC');

export interface Observation extends Evidence {
  /** The tree as it is now; none outside git. */
  now?: { snapshots: Snapshots; tree: string };
  /** Someone committed during the round. */
  committed: boolean;
}

/** Reads a claim's reports and compares the tree with its snapshot. */
export async function observe(feature: Feature, claim: Claim): Promise<Observation> {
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
  if (!now) return { ...basics, changed: null, disturbance: undefined, committed: false };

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
  const accounted = (file: string) =>
    said.flat().includes(file) || claim.lanes.some((lane) => reports.has(lane) && owns(lane, file));
  const marks = await now.snapshots.marks();
  const moves = reflogSince(now.snapshots.repository, claim.snapshot!.marks, marks);
  const reverted = (await now.snapshots.reverted(claim.snapshot!, now.tree)).map((file) =>
    inProject(now.snapshots.repository, file),
  );
  const lost = reverted.filter((file) => !accounted(file) && !(ours(file) && file !== tasksPath));
  const signs = [
    marks.stash !== claim.snapshot!.marks.stash && 'the stash changed',
    ...new Set(moves.filter((move) => move !== 'commit').map((move) => `git ${move} ran`)),
    lost.length > 0 && `uncommitted work is gone from ${count(lost.length, 'file')} (${some(lost, 8)})`,
  ].filter(Boolean);
  return {
    ...basics,
    now,
    changed: [...seen, ...hidden, ...folders].filter((path) => !ours(path)),
    disturbance: signs.length > 0 ? `The tree was stashed or reset during the round: ${signs.join('; ')}.` : undefined,
    committed: moves.includes('commit'),
  };
}

/** Git does not see ignored files or those inside a submodule, so for them the time of the last write has to do. */
async function hiddenChanges(
  feature: Feature,
  claim: Claim,
  { snapshots, tree }: NonNullable<Observation['now']>,
  paths: string[],
) {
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

/** The commands that moved HEAD. A stash shows as a reset, even if it was popped again. */
function reflogSince({ reflog }: Repository, before: GitMarks, after: GitMarks): string[] {
  if (after.reflog_bytes <= before.reflog_bytes) return after.head === before.head ? [] : ['reset or checkout'];
  const entries = readFileSync(reflog).subarray(before.reflog_bytes).toString();
  return [...entries.matchAll(/\t([a-z-]+)/g)].map((match) => match[1]!);
}
