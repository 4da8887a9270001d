import { dirname, join, resolve } from 'node:path';
import { misuse } from '../diagnostic.ts';
import { findPlanned, type Planned } from '../host/plan-files.ts';
import { findRoot } from '../host/project.ts';
import { loadState, runFolders } from '../host/run-store.ts';
import { loadStandby, type Standby } from '../host/standby-file.ts';
import { laneWith } from '../run/state.ts';
import type { Call } from './verb.ts';

interface Found {
  id: string;
  /** If its round is in flight. */
  planned?: Planned;
  /** If it was launched ahead of a plan that is not there yet. */
  ahead?: { team: Standby; root: string; runs: string };
}

/** The lane that a call names. It does not depend on the folder or the active feature. */
export function findLane(call: Call): Found {
  const [id, ...extra] = call.words;
  if (id === undefined || extra.length > 0 || !/^lane-\d+-\d+(?:-[\da-f]{4})?$/.test(id))
    throw misuse(
      id ? `${call.words.join(' ')} is no lane id.` : 'The lane id is missing.',
      'Give the `lane_id` that `next` gave, as your brief has it.',
    );
  if (call.path !== undefined || call.values.feature)
    return { id, planned: findPlanned(call.path, call.values.feature) };
  for (const root of new Set([findRoot(), findRoot(dirname(resolve(process.argv[1]!)))])) {
    for (const runs of runFolders(root)) {
      const state = loadState({ runs });
      if (laneWith(state, id)) {
        const { plan } = state.round!;
        return { id, planned: findPlanned(plan === null ? undefined : join(root, plan), undefined) };
      }
      const team: Standby | undefined = loadStandby(runs);
      if (team?.ids.includes(id) && !team.started) return { id, ahead: { team, root, runs } };
    }
  }
  return { id };
}
