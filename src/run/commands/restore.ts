import type { Loss, Version } from '../state.ts';
import type { Turn } from '../turn.ts';

export interface RestoreCommand {
  /** The files of the snapshot. `isChosen` if the user named it, so that nothing newer takes their place. */
  held: ReadonlyMap<string, string>;
  isChosen: boolean;
  all: boolean;
  /** Files and folders, from the project root. With none, what is lost is meant. */
  paths: string[];
  /** The feature's folder, if its task list is gone. */
  goneFeature: string | undefined;
  /** What a lost file should become, given the commits since. `earlier` are its versions before its tasks. */
  recover(loss: Loss, earlier: Version[]): Version;
}

/** Chooses the versions to put back. `unknown` are the paths of which there is none. */
export function onRestore(turn: Turn, { held, isChosen, all, paths, goneFeature, recover }: RestoreCommand) {
  turn.look([], { all: paths.length === 0 && !all });
  const { state } = turn;
  const tree = turn.tree!;
  // Work that was accepted after the snapshot is newer than it.
  const newer = [
    ...(state.round?.touches ?? []).map(({ path, after }) => [path, after] as const),
    ...state.losses.map(({ path, sound }) => [path, sound] as const),
  ];
  const known = [...new Map<string, Version>([...held, ...(isChosen ? [] : newer)])];
  const within = (path: string) =>
    known.filter(([file]) => path === '.' || file === path || file.startsWith(`${path}/`));
  const lost = () => [
    ...(goneFeature ? within(goneFeature).filter(([file]) => tree.now(file) === null) : []),
    ...state.losses.map((loss) => {
      const earlier = Object.values(state.receipts).map(({ blobs }) => blobs?.[loss.path]?.before ?? null);
      return [loss.path, isChosen ? (held.get(loss.path) ?? tree.now(loss.path)) : recover(loss, earlier)] as const;
    }),
  ];
  const wanted = new Map<string, Version>(
    all ? held : paths.length > 0 ? paths.flatMap((path) => within(tree.real(path))) : lost(),
  );
  return {
    versions: new Map([...wanted].filter(([path, version]) => tree.now(path) !== version).sort()),
    unknown: paths.filter((path) => within(tree.real(path)).length === 0),
    // A box that is open although its task has lost nothing may have been cleared on purpose.
    wasListReset: goneFeature !== undefined || state.losses.some(({ task }) => task && !turn.live.get(task)?.done),
  };
}

/** Files have been put back. Whatever took the work away may have cleared its boxes, which `tickAgain` undoes one by one. */
export function onRestored(
  turn: Turn,
  { tickAgain, facts }: { tickAgain: boolean; facts: object | undefined },
): Loss[] {
  turn.look();
  const { losses, receipts, audited } = turn.state;
  if (tickAgain) turn.tickSound(Object.keys(receipts));
  if (facts) turn.log('restore', facts);
  // After a run has ended, what could not be brought back is the user's business.
  const standing = losses.filter(({ task }) => task === null || receipts[task]?.watched);
  turn.apply({ type: 'audited', moment: audited, losses: standing, adopted: {} });
  return standing;
}
