import { posix } from 'node:path';
import { Refusal } from '../diagnostic.ts';
import { slashed, statOf } from '../host/files.ts';
import { findPlanned } from '../host/plan-files.ts';
import { logEvent } from '../host/run-store.ts';
import { sha256 } from '../read/task-list.ts';
import type { Version } from '../run/state.ts';
import { count, some, someLines } from '../wording.ts';
import type { Snapshot } from '../workspace/history.ts';
import { putBack, recoveredVersion } from '../workspace/restore.ts';
import { fromRoot, type Session, withSession } from './session.ts';
import type { Call, Outcome, Run } from './verb.ts';

const noSnapshot = (message: string, fix: string) => new Refusal({ code: 'no-snapshot', message, fix });

export const restore: Run = async (call) =>
  withSession(call, findPlanned(call.path, call.values.feature), (session) => {
    const listing = call.switches.has('list');
    session.look([], { all: !listing && call.words.length === 0 && !call.switches.has('all') });
    if (!session.tree)
      throw noSnapshot(
        'This is not a git repository, so there are no snapshots.',
        'Run git init before the next round.',
      );
    const { history } = session.tree;
    const names = history.snapshots.map(({ name }) => name);
    if (listing) {
      const snapshots = history.snapshots.map(({ name, mark }) => ({
        name,
        tree: sha256([...history.filesAt(mark)].join()).slice(0, 40),
      }));
      return { lines: ['Snapshots, oldest first:', ...someLines(names, Infinity)], json: { snapshots } };
    }
    const { from } = call.values;
    const source = history.snapshots.findLast(({ name }) =>
      from ? name === from || name.startsWith(`${from}-`) : /-(?:next|collect|mark)$/.test(name),
    );
    if (source) return bringBack(call, session, source);
    throw noSnapshot(
      `There is no snapshot${from ? ` ${from}` : ' yet'}.`,
      names.length > 0 ? `There are: ${names.join(', ')}.` : '`next` and `collect` take them.',
    );
  });

/** The versions to put back: of the files that are named, of all, or else of those whose work is lost. */
function choose(call: Call, session: Session, held: Map<string, string>): Map<string, Version> {
  const { state, feature } = session;
  const tree = session.tree!;
  const befores = (path: string) => Object.values(state.receipts).map(({ blobs }) => blobs?.[path]?.before ?? null);
  const lost = new Map(
    state.losses.map((loss) => [
      loss.path,
      call.values.from
        ? (held.get(loss.path) ?? tree.now(loss.path))
        : recoveredVersion(tree, loss, befores(loss.path)),
    ]),
  );
  if (call.switches.has('all')) return held;
  // Work that was accepted after the snapshot is newer than it.
  const stepped = call.values.from ? [] : (state.round?.touches ?? []).map(({ path, after }) => [path, after] as const);
  const known = new Map<string, Version>([
    ...held,
    ...stepped,
    ...(call.values.from ? [] : state.losses.map(({ path, sound }) => [path, sound] as const)),
  ]);
  const within = (path: string) =>
    [...known].filter(([file]) => path === '.' || file === path || file.startsWith(`${path}/`));
  if (call.words.length === 0) {
    const documents = statOf(feature.tasks) ? [] : within(fromRoot(feature, feature.folder) || '.');
    return new Map([...documents.filter(([file]) => tree.now(file) === null), ...lost]);
  }
  return new Map(
    call.words.flatMap((word) => {
      const found = within(tree.real(posix.normalize(slashed(word)).replace(/\/$/, '')));
      if (found.length > 0) return found;
      throw noSnapshot(
        `The snapshot has no file ${word}.`,
        'Name it from the project root, or choose another with --from.',
      );
    }),
  );
}

function bringBack(call: Call, session: Session, source: Snapshot): Outcome {
  const tree = session.tree!;
  const held = tree.history.filesAt(source.mark);
  const wanted = choose(call, session, held);
  const { losses, receipts } = session.state;
  // A box that is open although its task has lost nothing may have been cleared on purpose.
  const listWasReset =
    !statOf(session.feature.tasks) || losses.some(({ task }) => task && !session.live.get(task)?.done);
  const differs = ([path, version]: [string, Version]) => tree.now(path) !== version;
  // Looking at them copies what is about to be replaced, whether or not git ignores it.
  session.look([...wanted].filter(differs).map(([path]) => path));
  const versions = new Map([...wanted].filter(differs).sort());
  const saved = versions.size > 0 ? session.keep('before-restore') : undefined;
  const unable = putBack(tree, versions);
  const done = [...versions].filter(([path]) => !unable.includes(path));
  const [restored, deleted] = [true, false].map((exists) =>
    done.filter(([, version]) => (version !== null) === exists).map(([path]) => path),
  ) as [string[], string[]];
  if (saved) {
    session.look();
    if (listWasReset && call.words.length === 0 && !call.switches.has('all')) tickAgain(session);
    logEvent(session.feature, 'restore', { from: source.name, saved: saved.name, files: restored });
  }
  const differing = [...held]
    .filter(differs)
    .map(([path]) => path)
    .filter((path) => !versions.has(path) && !session.isOurs(path));
  const replaced = done.map(([path]) => path).filter((path) => tree.at(path, saved!.mark) !== null);
  // After a run has ended, what could not be brought back is the user's business.
  const standing = session.state.losses.filter(({ task }) => task === null || receipts[task]?.watched);
  session.apply({ type: 'audited', mark: session.state.audited, losses: standing, adopted: {} });
  const next = call.command(session.state.round ? 'collect' : 'next');
  return {
    lines: [
      saved
        ? `Restored ${count(restored.length, 'file')}: ${some(restored, 30)}`
        : `Nothing to bring back from snapshot ${source.name}.`,
      deleted.length > 0 && `Deleted again, as accepted work had: ${some(deleted, 30)}`,
      unable.length > 0 &&
        `Left alone, because one of the two versions is too large to keep or was pruned by git: ${some(unable)}`,
      replaced.length > 0 &&
        `What they replaced is saved. To undo: ${call.command('restore', '--from', saved!.name, ...(replaced.length > 20 ? ['--all'] : replaced))}`,
      session.state.round !== null &&
        saved &&
        'Work that no subagent had reported is not brought back. After a stash, it is in `git stash list`.',
      differing.length > 0 &&
        `Left as they are, though they differ from snapshot ${source.name}: ${some(differing, 15)}. To restore one, name it.`,
      call.words.length === 0 &&
        standing.length > 0 &&
        `Still lost, since a later commit has these as they are now: ${some([...new Set(standing.map(({ path }) => path))])}.`,
      `Next: ${next}`,
    ],
    json: {
      status: 'restored',
      from: source.name,
      restored,
      deleted,
      unable,
      differing,
      saved: saved?.name ?? null,
      next,
    },
  };
}

/** Whatever took the work away may have cleared its boxes. They are ticked one by one, so that later edits of the list stay. */
function tickAgain(session: Session): void {
  if (!statOf(session.feature.tasks)) return;
  const { receipts, losses } = session.state;
  const isSound = (id: string) =>
    session.live.get(id)?.hash === receipts[id]!.hash && !losses.some(({ task }) => task === id);
  session.tick(Object.keys(receipts).filter(isSound));
}
