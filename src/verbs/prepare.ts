import { join } from 'node:path';
import { EXIT } from '../diagnostic.ts';
import { loadChecks } from '../host/checks.ts';
import { missingFile, namesIn, readText, shown, statOf } from '../host/files.ts';
import { findRepository } from '../host/git.ts';
import { dueHooks, hookStep, hooksFault } from '../host/hooks.ts';
import { agentCommand } from '../host/project.ts';
import { makeRunsFolder } from '../host/run-store.ts';
import { hasInterfaces, interfacesPathOf } from '../host/settings-files.ts';
import { saveStandby } from '../host/standby-file.ts';
import { sourceFiles } from '../host/task-files.ts';
import { outline } from '../read/outline.ts';
import { boxOf, isTicked } from '../read/task-line.ts';
import { interfacesWorksheet } from '../review/interfaces-worksheet.ts';
import { checkLabel } from '../run/checks.ts';
import { textOf } from '../words/voice.ts';
import { type Approach, approachOf, wishesOf } from './approach.ts';
import { lanesAhead, launchAhead } from './launch-ahead.ts';
import { answerPathOf, ask } from './review.ts';
import { plannedOf, Session } from './session.ts';
import { documentsOf } from './surroundings.ts';
import type { Outcome, Run } from './verb.ts';

const IGNORE_FILES =
  'Create or top up the ignore files that the stack in plan.md needs (.gitignore; for Docker, linters and formatters only if the project uses them), ' +
  'so that dependencies, build output, caches and secrets stay out. ' +
  'A formatter or linter that checks the whole tree must ignore the generated specs/*/schedule.* files. Only add lines.';

function checklistsOf(folder: string) {
  const names = namesIn(folder).filter((name) => name.endsWith('.md'));
  return names.map((name) => {
    const marks = outline(readText(join(folder, name)), name).flatMap((line) =>
      line.hidden ? [] : (boxOf(line.text).mark ?? []),
    );
    return { name, total: marks.length, open: marks.filter((mark) => !isTicked(mark)).length };
  });
}

/** What the agent must answer before there can be a plan, if anything. `accept` is the command that takes the answer. */
function worksheetFor(session: Session, approach: Approach, accept: string): Outcome | undefined {
  const { call, feature, list } = session;
  const { schedule } = session.planned;
  const isReviewed = (!schedule || schedule.review.reviewed > 0) && !call.switches.has('no-review');
  if (approach.kind === 'dependencies' && isReviewed) {
    const asked = ask(call, feature, list, accept);
    return 'worksheet_path' in asked.json ? asked : undefined;
  }
  if (approach.kind !== 'interfaces' || approach.asked.length === 0) return undefined;
  makeRunsFolder(feature);
  const [interfacesPath, answerPath] = [shown(interfacesPathOf(feature)), answerPathOf(feature)];
  const text = interfacesWorksheet(list, approach.asked, sourceFiles(feature.root), {
    ...{ feature: feature.name, tasksPath: list.file, interfacesPath, answerPath, accept },
    documents: documentsOf(feature),
    isPartial: hasInterfaces(feature),
    checks: loadChecks(feature, schedule?.settings.flags).map(checkLabel),
  });
  const tasks = approach.asked.map((at) => ({ id: list.tasks[at]!.id }));
  return {
    lines: [text],
    json: { status: 'interfaces', tasks, text, interfaces_path: interfacesPath, answer_path: answerPath, next: accept },
  };
}

/** What core implement does before the work, as a list of steps for the orchestrator. */
export const prepare: Run = async (call) => {
  const session = new Session(call, plannedOf(call));
  const { feature, list, state, outdated } = session;
  const { root, folder } = feature;
  const fix = `Write it with ${agentCommand(root, 'speckit.plan')}: the subagents work from it.`;
  if (!statOf(join(folder, 'plan.md'))) throw missingFile(join(folder, 'plan.md'), fix);
  const pending = list.tasks.filter((task) => !task.done).length;
  // Hooks and set-up would write to the tree beside the lanes, and have run before them.
  const planOnly = call.switches.has('plan-only');
  const resuming = state.round !== null || planOnly;
  const hooks = resuming ? [] : dueHooks(root, 'before_implement');
  const checklists = checklistsOf(join(folder, 'checklists'));
  const open = !resuming && pending > 0 && checklists.some((checklist) => checklist.open > 0);
  const approach = approachOf(session);
  const wishes = [...wishesOf(call), ...(approach.kind === 'alone' && !call.values.workers ? ['--workers', '1'] : [])];
  const ahead = approach.kind === 'interfaces' && !resuming ? await lanesAhead(session) : [];
  const lead = ahead.slice(0, 1).flatMap((id) => ['--lane', id]);
  const answered = call.command('start', '--answer', answerPathOf(feature), ...wishes, ...lead);
  const worksheet = worksheetFor(session, approach, answered);
  const unasked = approach.kind === 'kept' ? call.command('next', '--require-gate') : call.command('start', ...wishes);
  const unreadable = hooksFault(root);
  saveStandby(feature.runs, undefined);
  const launches = ahead.length > 0 && launchAhead(session, ahead, textOf(worksheet!.lines), IGNORE_FILES);
  const steps = [
    unreadable && `Tell the user that ${unreadable}, and go on.`,
    ...hooks.map((hook) => hookStep(root, hook)),
    open && 'Some checklists are open. Show the user the table, ask whether to go on, and wait. Do not edit them.',
    !resuming && !launches && pending > 0 && IGNORE_FILES,
    !findRepository(root) &&
      'Tell the user that outside git the reports cannot be checked against the tree, and go on.',
    worksheet && !launches && 'Answer the worksheet below.',
    approach.kind === 'alone' &&
      pending > 0 &&
      `This is work for one agent: a team would gain too little.${planOnly ? '' : ` You do it yourself, so in the same message as the next step, read: ${documentsOf(feature).join(' ')}`}`,
    ...(launches || [`${outdated ? `${outdated} ` : ''}Run: ${worksheet ? answered : unasked}`]),
  ].filter((step) => typeof step === 'string');
  const table = checklists.map(
    ({ name, total, open: left }) => `  ${name}: ${total - left} of ${total} checked, ${left > 0 ? 'OPEN' : 'pass'}`,
  );
  return {
    exitCode: open ? EXIT.blocked : EXIT.fine,
    lines: [
      `${feature.name}: ${pending} of ${list.tasks.length} tasks to do${state.round ? ', with a round in flight' : ''}. Project root: ${root}`,
      ...(table.length > 0 ? ['Checklists:', ...table] : []),
      'Next:',
      ...steps.map((step, at) => `  ${at + 1}. ${step}`),
      ...(worksheet && !launches ? ['', ...worksheet.lines] : []),
    ],
    json: {
      status: open ? 'blocked' : 'ready',
      feature: feature.name,
      pending,
      approach: approach.kind,
      plan: session.graph ? (outdated ? 'outdated' : 'current') : 'missing',
      hooks,
      checklists,
      steps,
      review: worksheet?.json ?? null,
    },
  };
};
