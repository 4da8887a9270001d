import type { Call, Run } from '../cli/verb.ts';
import { EXIT, Refusal } from '../diagnostic.ts';
import { findPlanned, loadTasks, type Planned } from '../host/feature-files.ts';
import { statOf } from '../host/files.ts';
import { type Check, failed, installationChecks } from '../host/health.ts';
import { agentCommand, findRoot } from '../host/project.ts';
import { loadState } from '../host/run-store.ts';
import { loadSettings } from '../host/settings-files.ts';
import { dispatch } from '../loop/dispatch.ts';
import { progressOf, staleTasks, tickedIds } from '../loop/progress.ts';
import type { TaskState } from '../plan/schedule.ts';
import { shorten } from '../render/escape.ts';
import { some, someLines } from '../wording.ts';
import { staleLines } from './notices.ts';
import { driftOf } from './session.ts';

const ALWAYS_SHOWN = ['workers', 'max_tasks_per_worker', 'round_overhead', 'ordering'];

export const status: Run = async (call) => {
  const problems: Check[] = [];
  const attempt = <Value>(name: string, work: () => Value): Value | undefined => {
    try {
      return work();
    } catch (error) {
      // Having no feature yet is how every project starts.
      const harmless = error instanceof Refusal && error.diagnostics[0]!.code === 'no-feature' && !call.values.feature;
      problems.push({ ...failed(name, error), ...(harmless && { state: 'note' }) });
      return undefined;
    }
  };
  const planned = attempt('feature', () => findPlanned(call.path, call.values.feature));
  const root = planned?.feature.root ?? findRoot();
  const settings = attempt('settings', () => settingsInForce(root));
  const progress =
    planned &&
    (statOf(planned.feature.tasks) || call.path ? attempt('feature', () => featureProgress(call, planned)) : undefined);
  const checks = [...(await installationChecks(root)), ...problems];
  const healthy = checks.every((check) => check.state !== 'problem');
  return {
    exitCode: healthy ? EXIT.fine : EXIT.blocked,
    lines: [
      healthy ? 'Healthy.' : 'Needs attention.',
      ...checks.map(
        ({ name, state, detail, fix }) =>
          `  ${state.padEnd(8)}${name.padEnd(9)}${detail}${fix ? `\n${' '.repeat(19)}${fix}` : ''}`,
      ),
      settings && 'Settings:',
      ...someLines(
        (settings ?? []).map(({ key, value, source }) => `${key}: ${shorten(JSON.stringify(value), 100)} (${source})`),
        40,
      ),
      ...(progress?.lines ??
        (planned && !statOf(planned.feature.tasks)
          ? [`${planned.feature.name} has no tasks.md yet.`, `Next: ${agentCommand(root, 'speckit.tasks')}`]
          : [])),
    ],
    json: {
      status: healthy ? 'healthy' : 'problems',
      checks,
      settings: settings ?? null,
      progress: progress?.json ?? null,
    },
  };
};

function settingsInForce(root: string) {
  const { settings, sources } = loadSettings(root);
  return [...new Set([...ALWAYS_SHOWN, ...Object.keys(sources)])].map((key) => ({
    key,
    value: key.split('.').reduce<unknown>((inner, step) => (inner as Record<string, unknown>)[step], settings),
    source: sources[key] ?? 'default',
  }));
}

function featureProgress(call: Call, { feature, schedule }: Planned) {
  const { list } = loadTasks(feature);
  const state = loadState(feature);
  const progress = progressOf(list.tasks, state);
  const inState = (wanted: TaskState) => Object.keys(progress).filter((id) => progress[id]!.state === wanted);
  const done = tickedIds(list.tasks);
  const outdated = schedule && driftOf(feature, schedule, list);
  const found = schedule && !outdated && !state.claim ? dispatch(schedule, new Set(done), state) : undefined;
  const upcoming =
    found?.status === 'round' ? found.lanes.flatMap(({ tasks }) => tasks.map(({ task }) => task.id)) : [];
  const blocked = found?.status === 'blocked' ? found.obstacles : [];
  const stale = staleTasks(list.tasks, state, schedule);
  const [in_flight, failures, skipped] = [inState('in_flight'), inState('failed'), inState('skipped')];
  const command = agentCommand(
    feature.root,
    schedule && !outdated ? 'speckit.schedule.implement' : 'speckit.schedule.run',
  );
  const next = done.length < list.tasks.length ? command : null;
  const row = (label: string, text: string | false | undefined) => (text ? `  ${label.padEnd(11)}${text}` : undefined);
  return {
    lines: [
      `${feature.name}: ${done.length} of ${list.tasks.length} tasks done`,
      row('plan', schedule ? outdated : 'none yet'),
      row('in flight', state.claim !== null && `round ${state.claim.round}: ${some(in_flight, 20)}`),
      ...(state.claim?.questions ?? []).slice(0, 5).map((question) => row('decide', question)),
      row('doubted', some(Object.keys(state.doubted))),
      ...failures.slice(0, 8).map((id) => row('failed', `${id}: ${shorten(progress[id]!.note ?? '', 160)}`)),
      row('skipped', some(skipped)),
      row(
        'for you',
        some(
          (schedule?.tasks ?? [])
            .filter(({ id, manual }) => manual && progress[id]?.state === 'pending')
            .map(({ id }) => id),
        ),
      ),
      row(
        'tests',
        state.gate !== null &&
          `${state.gate.status} after the latest round${state.gate.note && `: ${state.gate.note}`}`,
      ),
      row(
        'next',
        found?.status === 'round' && `round ${found.round} of ${schedule!.rounds.length}: ${some(upcoming, 20)}`,
      ),
      ...blocked
        .slice(0, 8)
        .map(({ id, why, waiting }) =>
          row(
            'blocked',
            `${id} (${why === 'manual' ? 'for a person' : why}) holds up ${some(waiting, 8) || 'nothing'}`,
          ),
        ),
      ...staleLines(call, stale),
      next !== null && `Next: ${next}`,
    ],
    json: {
      feature: feature.name,
      plan: schedule ? (outdated ? 'outdated' : 'current') : 'missing',
      total: list.tasks.length,
      ...{ done, in_flight, failed: failures, skipped, stale, blocked },
      next: upcoming,
      gate: state.gate,
      receipts: state.receipts,
    },
  };
}
