import { isManifest } from '../../order/manifests.ts';
import { overlap } from '../../order/overlap.ts';
import { heldFiles, isPattern, namesOf } from '../lane-work.ts';
import { ownersOf } from '../mending.ts';
import { hasInterfaces, type Scene } from '../scene.ts';
import { inHand, isAtWork, type Lane, laneWith, outstanding } from '../state.ts';
import type { Turn } from '../turn.ts';

/** Lets a lane hold more files for the rest of its step: all that it asks for, or none. Returns those that it cannot have. */
export function onClaim(turn: Turn, { lane: id, files: asked }: { lane: string; files: string[] }) {
  const lane = laneWith(turn.state, id);
  if (!lane || lane.status === 'closed') return undefined;
  turn.look(asked);
  const { state, tree } = turn;
  if (!isAtWork(lane) && state.round!.checker !== id) return asked;
  const own = new Set(heldFiles(lane, tree));
  const files = asked.flatMap((path) => namesOf(path, tree)).filter((path) => !own.has(path));
  const taken = files.filter((path) => isTaken(turn, lane, path));
  for (const file of taken.length === 0 ? files : []) {
    // From the last change that another lane has answered for, so that an edit made just before asking still counts.
    const moment = Math.max(lane.base, state.round!.touches.findLast(({ path }) => path === file)?.at ?? 0);
    turn.apply({ type: 'claimed', lane: id, files: [file], moment });
  }
  return taken;
}

/** Whether another lane may write a path now: as a file that it holds, in a folder of its tasks, or through an install. */
function isTaken(scene: Scene, asking: Lane, path: string): boolean {
  const { state, tree, live, graph } = scene;
  const meets = (theirs: string) =>
    isPattern(theirs, tree) || isPattern(path, tree) ? overlap(theirs, path) : namesOf(theirs, tree).includes(path);
  const writes = (id: string) =>
    graph?.byId.get(id)?.file_paths.some(meets) || (live.get(id)?.installs && isManifest(path));
  const byLane = [...outstanding(state)].some(([lane, share]) => {
    // With interfaces a lane gets its share as soon as it asks, so that is as good as in its hand.
    const tasks = hasInterfaces(scene) && lane.status === 'unstarted' ? share : inHand(lane);
    return lane.id !== asking.id && (heldFiles(lane, tree).some(meets) || tasks.some(writes));
  });
  const owner = ownersOf(scene).get(path);
  const awaitsMend =
    owner !== asking.agent_id && state.mends.some((mend) => mend.owner === owner && mend.lane === null);
  return byLane || awaitsMend || state.losses.some((loss) => loss.path === path);
}
