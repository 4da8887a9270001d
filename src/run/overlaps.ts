import { heldFiles, type LaneWork } from './lane-work.ts';
import type { Lane, Overlap, RunState } from './state.ts';
import { traceOf } from './trace.ts';
import type { Tree } from './tree.ts';

/** A lane and the files that it answers for: as the tree shows them or, outside git, as it says. */
export interface Writer {
  lane: Lane;
  files: string[];
  work?: LaneWork;
}

/** Where the lanes that report now met another lane on a file, so that one may have overwritten the other. */
export function overlapsOf(state: RunState, writers: Writer[], tree: Tree | undefined): Overlap[] {
  const { lanes, touches } = state.round!;
  const holders = new Map(lanes.map((lane) => [lane.id, new Set(heldFiles(lane, tree))]));
  const agents = (ids: string[]) => [...new Set(ids)].map((id) => lanes.find((lane) => lane.id === id)!.agent_id);
  const found = new Map<string, Overlap>();
  const sure = ({ files, work }: Writer) => files.filter((path) => !work?.vague.has(path));
  for (const writer of writers) {
    const { lane } = writer;
    for (const path of sure(writer)) {
      const holding = lanes.filter(({ id }) => holders.get(id)!.has(path)).map(({ id }) => id);
      // Build output and caches are nobody's work.
      if (found.has(path) || (tree && !tree.visible.has(path) && tree.now(path) !== null && holding.length === 0))
        continue;
      const together = writers.filter((other) => sure(other).includes(path)).map((other) => other.lane.id);
      // An edit that came after the other lane's report, and kept all of that lane's work, overwrote nothing.
      const meanwhile = touches
        .filter(
          (touch) => touch.path === path && touch.lane !== lane.id && touch.at > (lane.claimed[path] ?? lane.base),
        )
        .filter((touch) => !tree || tree.now(path) === touch.after || traceOf(tree, path, touch) !== 'whole')
        .map((touch) => touch.lane);
      const reporting = [...meanwhile, ...together];
      const intruder = together.find((id) => !holding.includes(id) && holding.length > 0);
      const owners = holding.filter((id) => id !== intruder);
      const ownerLists = writers.some(
        (other) => owners.includes(other.lane.id) && (other.work?.listed ?? other.files).includes(path),
      );
      if (intruder && !ownerLists) found.set(path, { path, kind: 'trespass', lanes: agents([intruder, ...owners]) });
      else if (new Set(reporting).size > 1) found.set(path, { path, kind: 'shared', lanes: agents(reporting) });
    }
  }
  return [...found.values()];
}
