import { rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Call, Run } from '../cli/verb.ts';
import { Refusal } from '../diagnostic.ts';
import { findPlanned } from '../host/feature-files.ts';
import { slashed } from '../host/files.ts';
import { inProject } from '../host/git.ts';
import { snapshotsOf } from '../host/observe.ts';
import { logEvent, withState } from '../host/run-store.ts';
import type { Snapshot, Snapshots } from '../host/snapshots.ts';
import { count, some, someLines } from '../wording.ts';

const noSnapshot = (message: string, fix: string) => new Refusal({ code: 'no-snapshot', message, fix });

export const restore: Run = async (call) => {
  const { feature } = findPlanned(call.path, call.values.feature);
  const snapshots = await snapshotsOf(feature);
  if (!snapshots)
    throw noSnapshot('This is not a git repository, so there are no snapshots.', 'Run git init before the next round.');
  return withState(feature, async (state) => {
    const all = await snapshots.list();
    const names = all.map(({ name }) => name);
    if (call.switches.has('list'))
      return { lines: ['Snapshots, oldest first:', ...someLines(names, Infinity)], json: { snapshots: all } };
    const { from } = call.values;
    const source = from
      ? all.find(({ name }) => name === from || name.startsWith(`${from}-`))
      : (all.find(({ name }) => name === state.sound?.name) ??
        all.findLast(({ name }) => /-(?:next|collect|mark)$/.test(name)));
    if (!source)
      throw noSnapshot(
        `There is no snapshot${from ? ` ${from}` : ' yet'}.`,
        names.length > 0 ? `There are: ${names.join(', ')}.` : '`next` and `collect` take them.',
      );

    const now = await snapshots.currentTree();
    const differing = await snapshots.diff(source.tree, now, 'DMT');
    const files = await choose(call, snapshots, source, now, differing);
    // A reset also brings back what the work had deleted or renamed. That is known only for the run's own snapshots.
    const baseline = [state.claim?.snapshot, state.sound].find((own) => own?.name === source.name);
    const added = new Set(await snapshots.diff(source.tree, now, 'A'));
    const undeleted =
      baseline && call.words.length === 0
        ? (await snapshots.reverted(baseline, now)).filter((file) => added.has(file))
        : [];
    const saved = files.length + undeleted.length > 0 ? await snapshots.keep(now, 'before-restore') : undefined;
    if (saved) await snapshots.checkOut(source.tree, files);
    for (const file of undeleted) rmSync(join(snapshots.repository.top, file));
    const stashed = !!state.claim?.snapshot && state.claim.snapshot.marks.stash !== (await snapshots.marks()).stash;
    const local = (paths: string[]) => paths.map((file) => inProject(snapshots.repository, file));
    if (state.claim?.snapshot) {
      // The stash or reset is dealt with. The next collect judges the files as they are now, and strictly.
      const marks = await snapshots.marks();
      state.claim.disturbed ||= JSON.stringify(marks) !== JSON.stringify(state.claim.snapshot.marks);
      state.claim.snapshot.marks = marks;
      state.claim.questions = [];
      if (source.name === state.sound?.name) {
        const midway = new Set(await snapshots.diff(state.claim.snapshot.tree, source.tree));
        state.claim.rewound.push(...local(files.filter((file) => midway.has(file))));
      }
    }
    const [restored, left] = [local(files), local(differing.filter((file) => !files.includes(file)))];
    if (saved) logEvent(feature, 'restore', { from: source.name, saved: saved.name, files: restored });
    const next = call.command(state.claim ? 'collect' : 'next');
    return {
      lines: [
        saved
          ? `Restored ${count(files.length, 'file')} from snapshot ${source.name}: ${some(restored, 30)}`
          : `Nothing to bring back from snapshot ${source.name}.`,
        undeleted.length > 0 && `Deleted again, as in the snapshot: ${some(local(undeleted), 30)}`,
        stashed &&
          "This round's own work is in no snapshot. If the stash holds some, bring it back before you collect: see `git stash show -u`.",
        saved && `What they replaced is saved. To undo: ${call.command('restore', '--from', saved.name, '--all')}`,
        left.length > 0 &&
          `Left as they are, though they differ from the snapshot: ${some(left, 15)}. To restore one, name it.`,
        `Next: ${next}`,
      ],
      json: {
        status: 'restored',
        from: source.name,
        restored,
        deleted: local(undeleted),
        differing: left,
        saved: saved?.name ?? null,
        next,
      },
    };
  });
};

/** The files to bring back: those named, all, or those that are gone or back at their committed version. */
async function choose(
  call: Call,
  snapshots: Snapshots,
  source: Snapshot,
  now: string,
  differing: string[],
): Promise<string[]> {
  if (call.switches.has('all')) return differing;
  if (call.words.length > 0) {
    const wanted = call.words.map((word) => posix.join(snapshots.repository.prefix, slashed(word)).replace(/\/$/, ''));
    const isIn = (path: string) => (file: string) => path === '.' || file === path || file.startsWith(`${path}/`);
    const held = await snapshots.filesOf(source.tree);
    const unknown = wanted.find((path) => !held.some(isIn(path)));
    if (unknown)
      throw noSnapshot(
        `Snapshot ${source.name} has no file ${unknown}.`,
        'Name it from the project root, or choose another with --from.',
      );
    return differing.filter((file) => wanted.some((path) => isIn(path)(file)));
  }
  const { head } = await snapshots.marks();
  const edited = new Set(head ? await snapshots.diff(head, now, 'AMT') : await snapshots.filesOf(now));
  return differing.filter((file) => !edited.has(file));
}
