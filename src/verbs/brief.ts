import { join } from 'node:path';
import { readText } from '../host/files.ts';
import { loadState } from '../host/run-store.ts';
import { openLanes } from '../run/state.ts';
import { dismissed, findLane } from './find-lane.ts';
import type { Run } from './verb.ts';

const RESUMING =
  'An earlier subagent began this work and was cut off. Its files may be half written: read them, keep what is right and finish.';

/** Some hosts refuse to read a file that git ignores, so a lane gets its brief from a command. */
export const brief: Run = async (call) => {
  const { id, planned } = findLane(call);
  const state = planned && loadState(planned.feature);
  const lane = state && openLanes(state).find((each) => each.id === id);
  if (!lane) return dismissed(id);
  const text = readText(join(planned.feature.root, lane.brief_path), undefined, 50);
  const resuming = state.round!.handovers && lane.status === 'working';
  return { lines: [text.trimEnd(), resuming && `\n${RESUMING}`], json: { status: 'brief', lane_id: id, brief: text } };
};
