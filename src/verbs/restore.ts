import { posix } from 'node:path';
import { Refusal } from '../diagnostic.ts';
import { slashed, statOf } from '../host/files.ts';
import type { Version } from '../run/state.ts';
import { count, some, someLines } from '../wording.ts';
import type { Snapshot } from '../workspace/history.ts';
import { putBack, recoveredVersion } from '../workspace/restore.ts';
import { inSession, type Session } from './session.ts';
import { fromRoot } from './surroundings.ts';
import type { Call, Outcome } from './verb.ts';

const noSnapshot = (message: string, fix: string) => new Refusal({ code: 'no-snapshot', message, fix });

export const restore = inSession((call, session) => {
  const tree = session.see([]);
  if (!tree)
    throw noSnapshot('This is not a git repository, so there are no snapshots.', 'Run git init before the next round.');
  if (call.switches.has('list')) return listing(tree.snapshots);
  const { from } = call.values;
  const source = tree.snapshots.findLast(({ name }) =>
    from ? name === from || name.startsWith(`${from}-`) : /-(?:next|collect|mark)$/.test(name),
  );
  if (source) return bringBack(call, session, source);
  const names = tree.snapshots.map(({ name }) => name);
  throw noSnapshot(
    `There is no snapshot${from ? ` ${from}` : ' yet'}.`,
    names.length > 0 ? `There are: ${names.join(', ')}.` : '`next` and `collect` take them.',
  );
});

function listing(kept: Snapshot[]): Outcome {
  const snapshots = kept.map(({ name, mark }) => ({
    name,
    // Snapshots of format 1 were numbered, and had no time.
    at: mark > Date.UTC(2020) ? new Date(mark).toISOString().replace(/\.\d+/, '') : null,
  }));
  const rows = snapshots.map(({ name, at }) => `${name.padEnd(18)} ${at ?? ''}`.trimEnd());
  return { lines: ['Snapshots, oldest first:', ...someLines(rows, Infinity)], json: { snapshots } };
}

/** Which files some versions bring back, and which they delete. */
export function kindsOf(versions: ReadonlyMap<string, Version>, paths = [...versions.keys()]) {
  const isDeleted = (path: string) => versions.get(path) === null;
  return { restored: paths.filter((path) => !isDeleted(path)), deleted: paths.filter(isDeleted) };
}

/** Writes versions over files, after a snapshot of what they replace. `saved` is its name. */
export function replaceFiles(session: Session, versions: ReadonlyMap<string, Version>, occasion: string) {
  // Looking at them copies what is about to be replaced, whether or not git ignores it.
  const tree = session.see([...versions.keys()])!;
  const saved = versions.size > 0 ? session.keep(occasion) : undefined;
  const unable = putBack(tree, versions);
  const done = [...versions.keys()].filter((path) => !unable.includes(path));
  const replaced = done.filter((path) => tree.at(path, saved!.mark) !== null);
  const lines = [
    unable.length > 0 &&
      `Left alone, because one of the two versions is too large to keep, damaged, or pruned by git: ${some(unable)}`,
    replaced.length > 0 &&
      `What they replaced is saved. To undo: ${session.call.command('restore', '--from', saved!.name, ...(replaced.length > 20 ? ['--all'] : replaced))}`,
  ];
  return { ...kindsOf(versions, done), saved: saved?.name ?? null, unable, lines };
}

function bringBack(call: Call, session: Session, source: Snapshot): Outcome {
  const { feature } = session;
  const tree = session.tree!;
  const held = tree.filesAt(source.mark);
  const paths = call.words.map((word) => posix.normalize(slashed(word)).replace(/\/$/, ''));
  const all = call.switches.has('all');
  const { versions, unknown, wasListReset } = session.perform('restore', {
    ...{ held, all, paths, isChosen: call.values.from !== undefined },
    goneFeature: statOf(feature.tasks) ? undefined : fromRoot(feature, feature.folder) || '.',
    recover: (loss, earlier) => recoveredVersion(tree, loss, earlier),
  });
  if (unknown.length > 0)
    throw noSnapshot(
      `The snapshot has no file ${unknown[0]}.`,
      'Name it from the project root, or choose another with --from.',
    );
  const { saved, unable, restored, deleted, lines } = replaceFiles(session, versions, 'before-restore');
  const standing = session.perform('restored', {
    tickAgain: saved !== null && wasListReset && paths.length === 0 && !all && statOf(feature.tasks) !== undefined,
    facts: saved ? { from: source.name, saved, files: restored } : undefined,
  });
  const next = call.command(session.state.round ? 'collect' : 'next');
  return {
    lines: [
      saved
        ? `Restored ${count(restored.length, 'file')}: ${some(restored, 30)}`
        : `Nothing to bring back from snapshot ${source.name}.`,
      deleted.length > 0 && `Deleted again, as accepted work had: ${some(deleted, 30)}`,
      ...lines,
      session.state.round !== null &&
        saved !== null &&
        'Work that no subagent had reported is not brought back. After a stash, it is in `git stash list`.',
      paths.length === 0 &&
        standing.length > 0 &&
        unable.length === 0 &&
        `Still lost, since a later commit has these as they are now: ${some([...new Set(standing.map(({ path }) => path))])}.`,
      `Next: ${next}`,
    ],
    json: { status: 'restored', from: source.name, restored, deleted, unable, saved, next },
  };
}
