import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../cli/verb.ts';
import { EXIT, Refusal } from '../diagnostic.ts';
import { findPlanned, loadTasks } from '../host/feature-files.ts';
import { isFolder, readText, shown, statOf } from '../host/files.ts';
import { findRepository } from '../host/git.ts';
import { dueHooks, hookStep, hooksFault } from '../host/hooks.ts';
import { agentCommand, EXTENSION } from '../host/project.ts';
import { loadState } from '../host/run-store.ts';
import { outline } from '../read/outline.ts';
import { boxOf, isTicked } from '../read/task-line.ts';
import { driftOf } from './session.ts';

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
    const marks = outline(readText(join(folder, name))).flatMap((line) =>
      line.hidden ? [] : (boxOf(line.text).mark ?? []),
    );
    return { name, total: marks.length, open: marks.filter((mark) => !isTicked(mark)).length };
  });
}

/** What core implement does before the work, as a list of steps for the orchestrator. */
export const prepare: Run = async (call) => {
  const { feature, schedule } = findPlanned(call.path, call.values.feature);
  const { root, folder } = feature;
  const { list } = loadTasks(feature);
  if (!statOf(join(folder, 'plan.md'))) {
    const fix = `Write it with ${agentCommand(root, 'speckit.plan')}: the lanes work from it.`;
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
  const resuming = state.claim !== null;
  const hooks = resuming ? [] : dueHooks(root, 'before_implement');
  const checklists = checklistsOf(join(folder, 'checklists'));
  const open = !resuming && pending > 0 && checklists.some((checklist) => checklist.open > 0);
  const outdated = schedule && driftOf(feature, schedule, list);
  const unreadable = hooksFault(root);
  const steps = [
    unreadable && `Tell the user that ${unreadable}, and go on.`,
    ...hooks.map((hook) => hookStep(root, hook)),
    open && 'Some checklists are open. Show the user the table, ask whether to go on, and wait. Do not edit them.',
    !resuming && pending > 0 && IGNORE_FILES,
    !(await findRepository(root)) &&
      'Tell the user that outside git the reports cannot be checked against the tree, and go on.',
    !schedule &&
      `There is no plan. Make one as ${EXTENSION}/commands/run.md says, for ${shown(feature.tasks)}, then go on with the step below, whatever its last line says.`,
    outdated &&
      `${outdated} Run ${call.command('review')} and answer its worksheet, if it gives one. Then run: ${call.command('replan')}`,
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
    ],
    json: {
      status: open ? 'blocked' : 'ready',
      feature: feature.name,
      pending,
      plan: schedule ? (outdated ? 'outdated' : 'current') : 'missing',
      hooks,
      checklists,
      steps,
    },
  };
};
