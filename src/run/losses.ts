import type { Event } from './events.ts';
import { heldFiles } from './lane-work.ts';
import { type Edit, isAtWork, type Loss, type RunState, type Version } from './state.ts';
import { traceOf } from './trace.ts';
import { editsBetween, type Tree } from './tree.ts';

/** Loss is judged from contents alone. It does not matter which command caused it, or what a task's text says. */

export const whatWasLost = ({ task }: Loss) => (task ? `the work of ${task}` : 'an uncommitted edit');

/** Every edit that must stay in the tree. With `all`, also those of a run that has ended. */
function watchedEdits(state: RunState, adopted: Record<string, Record<string, Edit>>, all: boolean) {
  const accepted = Object.entries(state.receipts).flatMap(([task, { blobs, watched }]) =>
    watched || all ? Object.entries(blobs ?? adopted[task] ?? {}).map(([path, edit]) => ({ task, path, ...edit })) : [],
  );
  const users = Object.entries(state.round?.uncommitted ?? {}).map(([path, edit]) => ({ task: null, path, ...edit }));
  return [...accepted, ...users];
}

/** The paths that a look at the tree must take in, whether or not git ignores them. */
export const watchedPaths = (state: RunState): string[] => [
  ...Object.values(state.receipts).flatMap(({ blobs, watched }) => (watched ? Object.keys(blobs ?? {}) : [])),
  ...(state.round?.lanes ?? []).flatMap((lane) => heldFiles(lane, undefined)),
];

/** A receipt of format 1 names files but no contents, so those come from the snapshots that were stored with it. */
function adopt(state: RunState, tree: Tree): Record<string, Record<string, Edit>> {
  const bare = Object.entries(state.receipts).filter(([, { blobs }]) => blobs === null);
  return Object.fromEntries(bare.map(([id, { files }]) => [id, editsBetween(tree, files, 0, state.audited)]));
}

/** What a file was when a lane last answered for it, or else when the round began. */
function soundVersion(state: RunState, tree: Tree, path: string): Version {
  const touch = state.round?.touches.findLast((each) => each.path === path);
  return touch ? touch.after : tree.at(path, state.round?.base ?? state.audited);
}

/** Compares the receipts with the tree. A loss, once seen, stands until the work is back: a later edit does not hide it. */
export function audit(state: RunState, tree: Tree, { all = false, reporting = [] as string[] } = {}): Event[] {
  const adopted = adopt(state, tree);
  const moved = new Set(tree.changedSince(state.audited));
  const standing = state.losses.filter(
    (loss) => tree.now(loss.path) !== loss.sound && traceOf(tree, loss.path, loss) !== 'whole',
  );
  const traces = watchedEdits(state, adopted, all)
    .filter(({ task, path }) => !standing.some((loss) => loss.path === path && (loss.task === task || task === null)))
    .flatMap((edit) => {
      const now = tree.now(edit.path);
      return moved.has(edit.path) || now === null || now === edit.before
        ? [{ edit, trace: traceOf(tree, edit.path, edit) }]
        : [];
    });
  // Where one edit is undone, the others that went at the same moment did not go by design.
  const undone = new Set(traces.flatMap(({ edit, trace }) => (trace === 'undone' ? [edit.path] : [])));
  const wasReset = [...undone].some((path) => tree.now(path) !== null);
  const fresh: Loss[] = [];
  for (const { edit, trace } of traces) {
    const { task, path, after } = edit;
    const lost = undone.has(path) ? trace !== 'whole' : wasReset && trace === 'replaced';
    if (!lost || (task === null && fresh.some((loss) => loss.path === path))) continue;
    const sound = soundVersion(state, tree, path);
    fresh.push({ ...edit, seen: tree.moment, sound: sound === tree.now(path) ? after : sound });
  }
  // A lane may be rewriting or moving its own file, and answers for it when it reports.
  const working = (state.round?.lanes ?? []).filter((lane) => isAtWork(lane) && !reporting.includes(lane.id));
  const busy = new Set(working.flatMap((lane) => heldFiles(lane, tree)));
  const passing = fresh.every(({ path }) => busy.has(path) && tree.now(path) === null);
  const losses = passing ? standing : [...standing, ...fresh];
  const same = losses.length === state.losses.length && standing.length === losses.length;
  if (moved.size === 0 && same && Object.keys(adopted).length === 0 && state.audited > 0) return [];
  return [{ type: 'audited', moment: tree.moment, losses, adopted }];
}

/** The losses that are declared removals. One that came together with an undeclared loss is as likely an accident. */
export function writeOff(state: RunState, declared: (path: string) => boolean, remark: string): Event[] {
  const accidents = new Set(state.losses.filter(({ path }) => !declared(path)).map(({ seen }) => seen));
  const losses = state.losses.filter(({ path, seen }) => declared(path) && !accidents.has(seen));
  return losses.length > 0 ? [{ type: 'written_off', losses, remark }] : [];
}

/** The uncommitted edits that are the user's: those that the run's own work does not account for. */
export function usersEdits(state: RunState, uncommitted: Record<string, Edit>): Record<string, Edit> {
  const isOurs = (path: string, { before, after }: Edit) => {
    const edits = [...watchedEdits(state, {}, false), ...state.edits].filter((edit) => edit.path === path);
    const answered = edits.some((edit) => edit.before === before) && edits.some((edit) => edit.after === after);
    return answered || Object.values(state.setbacks).some((setback) => setback.before[path] === before);
  };
  return Object.fromEntries(Object.entries(uncommitted).filter(([path, edit]) => !isOurs(path, edit)));
}
