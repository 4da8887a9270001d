import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { EXIT, Refusal } from '../diagnostic.ts';
import { driftOf } from '../host/drift.ts';
import { isFolder, readText, shown, statOf } from '../host/files.ts';
import { findRepository } from '../host/git.ts';
import { dueHooks, hookStep, hooksFault } from '../host/hooks.ts';
import { findPlanned, type Planned } from '../host/plan-files.ts';
import { agentCommand } from '../host/project.ts';
import { loadState } from '../host/run-store.ts';
import { loadSettings } from '../host/settings-files.ts';
import { loadTasks } from '../host/task-files.ts';
import { outline } from '../read/outline.ts';
import { boxOf, isTicked } from '../read/task-line.ts';
import { review } from './review.ts';
import type { Call, Run } from './verb.ts';

const IGNORE_FILES =
  'Create or top up the ignore files that the stack in plan.md needs (.gitignore; for Docker, linters and formatters only if the project uses them), ' +
  'so that dependencies, build output, caches and secrets stay out. Only add lines.';

function checklistsOf(folder: string) {
  const names = isFolder(folder)
    ? readdirSync(folder)
        .filter((name) => name.endsWith('.md'))
        .sort()
    : [];
  return names.map((name) => {
    const marks = outline(readText(join(folder, name)), name).flatMap((line) =>
      line.hidden ? [] : (boxOf(line.text).mark ?? []),
    );
    return { name, total: marks.length, open: marks.filter((mark) => !isTicked(mark)).length };
  });
}

/** The command that gives the feature a plan to run, unless the one that it has will do. */
function planningCommand(
  call: Call,
  planned: Planned,
  settled: boolean,
  outdated: string | undefined,
): string | undefined {
  const { schedule } = planned;
  const wishes = [
    ...Object.entries(call.values).flatMap(([flag, value]) =>
      ['feature', 'format'].includes(flag) ? [] : [`--${flag}`, value],
    ),
    ...[...call.switches].map((flag) => `--${flag}`),
  ];
  const undecided =
    !loadSettings(planned.feature.root, schedule?.settings.flags).sources.handovers &&
    !wishes.some((word) => word.endsWith('handovers'));
  const flags = ['--agent-defaults', ...wishes];
  if (!schedule) return call.command('plan', ...flags);
  const plain = undecided && schedule.format === 1 && !settled;
  return outdated || plain || wishes.length > 0 ? call.command('replan', ...flags) : undefined;
}

/** What core implement does before the work, as a list of steps for the orchestrator. */
export const prepare: Run = async (call) => {
  const planned = findPlanned(call.path, call.values.feature);
  const { feature, schedule } = planned;
  const { root, folder } = feature;
  const { list } = loadTasks(feature);
  if (!statOf(join(folder, 'plan.md'))) {
    const fix = `Write it with ${agentCommand(root, 'speckit.plan')}: the subagents work from it.`;
    throw new Refusal({
      code: 'missing-file',
      file: shown(join(folder, 'plan.md')),
      message: 'There is no such file.',
      fix,
    });
  }
  const state = loadState(feature);
  const pending = list.tasks.filter((task) => !task.done).length;
  // Hooks and set-up would write to the tree beside the lanes, and have run before them.
  const resuming = state.round !== null;
  const hooks = resuming ? [] : dueHooks(root, 'before_implement');
  const checklists = checklistsOf(join(folder, 'checklists'));
  const open = !resuming && pending > 0 && checklists.some((checklist) => checklist.open > 0);
  const outdated = schedule && driftOf(feature, schedule, list);
  const planning = planningCommand(call, planned, resuming || pending === 0, outdated);
  const asked =
    planning && (!schedule || schedule.review.reviewed > 0) && !call.switches.has('no-review')
      ? await review({ ...call, path: call.path && feature.tasks })
      : undefined;
  const worksheet = asked && 'worksheet_path' in asked.json ? asked : undefined;
  const unreadable = hooksFault(root);
  const steps = [
    unreadable && `Tell the user that ${unreadable}, and go on.`,
    ...hooks.map((hook) => hookStep(root, hook)),
    open && 'Some checklists are open. Show the user the table, ask whether to go on, and wait. Do not edit them.',
    !resuming && pending > 0 && IGNORE_FILES,
    !findRepository(root) &&
      'Tell the user that outside git the reports cannot be checked against the tree, and go on.',
    worksheet && 'Review the dependencies: answer the worksheet below, and store the answer as it says.',
    planning && `${outdated ? `${outdated} ` : ''}Run: ${planning}`,
    `Run: ${call.command('next', '--require-gate')}`,
  ].filter((step) => typeof step === 'string');
  const table = checklists.map(
    ({ name, total, open: left }) => `  ${name}: ${total - left} of ${total} checked, ${left > 0 ? 'OPEN' : 'pass'}`,
  );
  return {
    exitCode: open ? EXIT.blocked : EXIT.fine,
    lines: [
      `${feature.name}: ${pending} of ${list.tasks.length} tasks to do${resuming ? ', with a round in flight' : ''}. Project root: ${root}`,
      ...(table.length > 0 ? ['Checklists:', ...table] : []),
      'Next:',
      ...steps.map((step, at) => `  ${at + 1}. ${step}`),
      ...(worksheet ? ['', ...worksheet.lines] : []),
    ],
    json: {
      status: open ? 'blocked' : 'ready',
      feature: feature.name,
      pending,
      plan: schedule ? (outdated ? 'outdated' : 'current') : 'missing',
      hooks,
      checklists,
      steps,
      review: worksheet?.json ?? null,
    },
  };
};
