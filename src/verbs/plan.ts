import { basename, dirname, relative, resolve } from 'node:path';
import { describe, misuse, Refusal } from '../diagnostic.ts';
import { loadChecks } from '../host/checks.ts';
import { driftOf } from '../host/drift.ts';
import { shown, slashed } from '../host/files.ts';
import { writeOutputs } from '../host/outputs.ts';
import { findPlanned, planPathOf } from '../host/plan-files.ts';
import { agentCommand, type Feature, findFeature } from '../host/project.ts';
import { loadState } from '../host/run-store.ts';
import { hasInterfaces, interfacesPathOf, loadSettings } from '../host/settings-files.ts';
import { loadReview, loadTasks } from '../host/task-files.ts';
import { describeChanges, moves, taskChanges } from '../plan/changes.ts';
import { packed } from '../plan/groups.ts';
import { makePlan } from '../plan/make-plan.ts';
import { summaryOf } from '../render/summary.ts';
import { some, someLines } from '../wording.ts';
import { planFlags } from './plan-flags.ts';
import { runContext } from './run-context.ts';
import { Session } from './session.ts';
import type { Call, Run } from './verb.ts';

export const plan: Run = async (call) => {
  const feature = call.path?.endsWith('.json')
    ? findPlanned(call.path, call.values.feature).feature
    : findFeature(call.path, call.values.feature);
  return (await solveAndWrite(call, feature, feature.folder, {})).outcome;
};

export const replan: Run = async (call) => {
  const { feature, planPath, schedule: before } = findPlanned(call.path, call.values.feature);
  if (call.switches.has('if-changed')) {
    const { list } = loadTasks(feature);
    const flags = { ...before?.settings.flags, ...planFlags(call, feature.root) };
    const sameScope = (flags.only ?? 'all').toLowerCase() === (before?.scope?.only ?? 'all').toLowerCase();
    if (!before || (sameScope && !driftOf(feature, before, list, flags))) {
      const reason = before ? 'The plan still fits tasks.md and the settings.' : 'This feature has no plan.';
      return { lines: [`${reason} Nothing to re-plan.`], json: { status: 'unchanged', reason } };
    }
  }
  // A review that was stored since then is meant to be used.
  const { 'no-review': unreviewed, ...kept } = before?.settings.flags ?? {};
  const sameReview = unreviewed && loadReview(feature, loadTasks(feature).list).sha256 === before?.source.review_sha256;
  const earlier = sameReview ? before!.settings.flags : kept;
  const { outcome, schedule, inFlight } = await solveAndWrite(call, feature, dirname(planPath), earlier);
  if (!before) return { ...outcome, lines: ['There was no earlier plan to compare with.', '', ...outcome.lines] };

  const changes = taskChanges(before.tasks, loadTasks(feature).list.tasks);
  const moved = moves(before, schedule);
  const place = ({ round, agent_id }: (typeof moved)[number]['to']) =>
    `round ${round}${schedule.settings.portfolio ? ` on ${agent_id}` : ''}`;
  return {
    lines: [
      `Since the last plan: ${describeChanges(changes).join('; ') || 'no task was added, edited or removed'}.`,
      inFlight.length > 0 && `Kept in flight as round ${schedule.rounds[0]!.round}: ${some(inFlight)}.`,
      moved.length > 0 ? 'Moved, counting the rounds that are left:' : 'No task moved to another round.',
      ...someLines(
        moved.map(({ id, from, to }) => `${id}: ${place(from)} → ${place(to)}`),
        20,
      ),
      '',
      ...outcome.lines,
    ],
    json: { ...outcome.json, changes: { ...changes, moved, in_flight: inFlight } },
  };
};

function outFolder(out: string): string {
  if (/^schedule\.(?:md|json)$/.test(basename(out))) return resolve(dirname(out));
  if (/\.(?:md|json|html)$/i.test(out))
    throw misuse(`--out takes a folder, not the file ${out}.`, 'The files in it are always named schedule.*.');
  return resolve(out);
}

async function solveAndWrite(call: Call, feature: Feature, defaultFolder: string, earlier: Record<string, string>) {
  const folder = call.values.out ? outFolder(call.values.out) : defaultFolder;
  const flags = { ...earlier, ...planFlags(call, feature.root) };
  const { settings, notes } = loadSettings(feature, flags);
  const { markdown, list } = loadTasks(feature);
  if (settings.ordering === 'interfaces' && !hasInterfaces(feature))
    throw new Refusal({
      code: 'missing-file',
      file: shown(interfacesPathOf(feature)),
      message: 'The ordering `interfaces` needs this file, with the names and signatures that the parts share.',
      fix: `Write it, or have ${agentCommand(feature.root, 'speckit.schedule.run')} do so, or give --ordering cautious.`,
    });
  const checks = loadChecks(feature, flags);
  const state = loadState(feature);
  const run = runContext(state, 'only' in call.values);
  const { schedule, log } = await makePlan({
    ...{ list, settings, markdown, flags, notes, ...run },
    review: loadReview(feature, list, 'no-review' in flags),
    unreviewed: () => loadReview(feature, list, true),
    feature: feature.name,
    tasksPath: slashed(relative(folder, feature.tasks)),
  });
  // The stored plan names files without their folders, so that it is the same from wherever it is made.
  const warnings = schedule.warnings.map((warning) => ({
    ...warning,
    ...(warning.file && { file: basename(warning.file) }),
  }));
  const planned = { feature, planPath: planPathOf(folder), schedule: { ...schedule, warnings } };
  const written = await writeOutputs(planned, ['json', ...call.switches], () => new Session(call, planned).pageView());
  const verbose = call.switches.has('verbose');
  const target = folder === feature.folder ? (call.path ?? call.values.feature) : shown(planned.planPath);
  const elsewhere = target ? ` ${target}` : '';
  const running = new Set(run.inFlight.flatMap((lane) => lane.tasks));
  // A run that is under way takes up the new plan by itself.
  const next =
    schedule.rounds.length > 0 && running.size === 0
      ? agentCommand(feature.root, 'speckit.schedule.implement') + elsewhere
      : undefined;
  const lines = [
    ...summaryOf(schedule, verbose, checks),
    ...(verbose ? ['Solver:', ...someLines(log, Infinity)] : []),
    '',
    ...written.warnings.map(describe),
    `Wrote ${some(written.files, 6)}`,
    next ? `Next: ${next}` : running.size > 0 && 'The run that is under way goes on with this plan.',
  ];
  const json = {
    ...packed(planned.schedule),
    warnings: [...warnings, ...written.warnings],
    outputs: written.files,
    next: next ?? null,
    ...(verbose && { solver_log: log }),
  };
  const inFlight = schedule.rounds[0]?.lanes.flatMap((lane) => lane.tasks.filter((id) => running.has(id))) ?? [];
  return { outcome: { lines, json }, schedule, inFlight };
}
