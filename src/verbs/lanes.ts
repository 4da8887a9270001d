import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Call, Outcome } from '../cli/verb.ts';
import type { Planned } from '../host/feature-files.ts';
import { readIfThere, statOf, writeText } from '../host/files.ts';
import { fromRoot, snapshotsOf } from '../host/observe.ts';
import type { Feature } from '../host/project.ts';
import { logEvent } from '../host/run-store.ts';
import { briefOf } from '../loop/brief.ts';
import type { Dispatch } from '../loop/dispatch.ts';
import type { Evidence } from '../loop/evidence.ts';
import { type ClaimedLane, idsOf, type RunState } from '../loop/state.ts';
import { claimRound } from '../loop/transitions.ts';
import type { Schedule } from '../plan/schedule.ts';
import type { TaskList } from '../read/task-list.ts';
import { count, some } from '../wording.ts';
import { flightOf, UNCHECKED } from './notices.ts';

/** What `next` has at hand once it holds the lock. */
export type Context = Planned & { schedule: Schedule; call: Call; list: TaskList; state: RunState };

const laneJson = ({ root }: Feature, lane: ClaimedLane) => ({
  agent_id: lane.agent_id,
  provider: lane.provider,
  model: lane.model,
  tasks: idsOf(lane),
  brief: readIfThere(join(root, lane.brief_path), 50) ?? '',
  brief_path: lane.brief_path,
  report_path: lane.report_path,
});

export function inFlight({ call, feature, state }: Context, evidence: Evidence): Outcome {
  const { round, total_rounds, started_at } = state.claim!;
  const { lanes, lines } = flightOf(state, evidence);
  const silent = lanes.filter(({ reported }) => !reported).length;
  const step = call.command(silent < lanes.length ? 'collect' : 'release');
  return {
    lines: [
      `Round ${round} of ${total_rounds} is in flight since ${started_at}. Launch nothing now.`,
      ...lines,
      evidence.disturbance &&
        `${evidence.disturbance} Once no lane runs, bring back what was lost: ${call.command('restore')}`,
      evidence.changed === null && UNCHECKED,
      silent > 0 && `If the subagents are still running, wait for them, then run: ${call.command('collect')}`,
      silent === 0
        ? `Next: ${step}`
        : `If they are gone, ${silent < lanes.length ? 'first collect the lanes that reported' : 'give their tasks back for a retry'}: ${step}`,
    ],
    json: {
      status: 'in_flight',
      round,
      total_rounds,
      lanes: lanes.map(({ lane, ...facts }) => ({ ...laneJson(feature, lane), ...facts })),
      next: step,
    },
  };
}

const DOCUMENTS = ['spec.md', 'plan.md', 'data-model.md', 'contracts', 'research.md', 'quickstart.md'];

/** The examples in Spec Kit's unfilled template would pass for rules. */
const isBlankConstitution = (path: string) =>
  path.endsWith('constitution.md') && readIfThere(path)!.includes('[PRINCIPLE_1_NAME]');

export async function launch(
  { call, feature, schedule, state }: Context,
  found: Dispatch & { status: 'round' },
  ticked: string[],
): Promise<Outcome> {
  const { root } = feature;
  const snapshots = await snapshotsOf(feature);
  const [kept, marks] = snapshots
    ? await Promise.all([snapshots.currentTree().then((tree) => snapshots.keep(tree, 'next')), snapshots.marks()])
    : [];
  const named = found.lanes.flatMap(({ tasks }) => tasks.flatMap(({ task }) => task.file_paths));
  const claim = claimRound(state, schedule, found, {
    started_at: new Date().toISOString(),
    snapshot: kept && marks ? { ...kept, marks } : null,
    absent: [...new Set(named)].filter((path) => !path.includes('*') && !statOf(join(root, path))),
    ticked,
    folder: fromRoot(feature, feature.runs),
  });
  const documents = [
    ...DOCUMENTS.map((name) => join(feature.folder, name)),
    join(root, '.specify', 'memory', 'constitution.md'),
  ]
    .filter((path) => statOf(path) && !isBlankConstitution(path))
    .map((path) => fromRoot(feature, path));
  for (const lane of claim.lanes) {
    writeText(
      join(root, lane.brief_path),
      briefOf(lane, { schedule, state, documents, tasksPath: fromRoot(feature, feature.tasks) }),
    );
    // The state may have been deleted while its reports were not.
    rmSync(join(root, lane.report_path), { force: true });
  }
  logEvent(feature, 'next', { round: claim.round, lanes: claim.lanes.map(idsOf) });

  const idsShown = claim.lanes.length > 12 ? 1 : 12;
  const modelOf = ({ model, provider }: ClaimedLane) =>
    model ? ` [model: ${model}${provider ? `, ${provider}` : ''}]` : '';
  // With very many lanes their common folder is given once, to stay within what agents' shells show.
  const folder = claim.lanes.length > 30 ? `${fromRoot(feature, feature.runs)}/` : '';
  return {
    lines: [
      `Round ${claim.round} of ${claim.total_rounds}: launch ${count(claim.lanes.length, 'subagent')}${claim.lanes.length > 1 ? ', all at once' : ''}. Each reads its brief${folder && ` in ${folder}`} and does what it says.`,
      ...claim.lanes.map(
        (lane) =>
          `  ${lane.agent_id}${modelOf(lane)}: ${lane.brief_path.slice(folder.length)} (${some(idsOf(lane), idsShown, ' ')})`,
      ),
      !snapshots && UNCHECKED,
      `Next: when every lane has ended, run: ${call.command('collect')}`,
    ],
    json: {
      status: 'round',
      round: claim.round,
      lanes: claim.lanes.map((lane) => laneJson(feature, lane)),
      checked: !!snapshots,
      next: call.command('collect'),
    },
  };
}
