import { join } from 'node:path';
import { Refusal } from '../diagnostic.ts';
import { readArgument, readIfThere, shown, statOf, writeText } from '../host/files.ts';
import { planPathOf } from '../host/plan-files.ts';
import { type Feature, findFeature } from '../host/project.ts';
import { makeRunsFolder } from '../host/run-store.ts';
import { answersWithInterfaces, loadSettings } from '../host/settings-files.ts';
import { loadReview, loadTasks, sourceFiles } from '../host/task-files.ts';
import { buildGraph } from '../order/graph.ts';
import { estimator, unitsFor } from '../plan/effort.ts';
import type { Task, TaskList } from '../read/task-list.ts';
import { readAnswer } from '../review/answer.ts';
import { cyclesOf, keptBySafeguards, withoutFiles } from '../review/findings.ts';
import { mergeAnswer } from '../review/merge.ts';
import { readReview, unanswered } from '../review/review.ts';
import { unreviewed, worksheetOf } from '../review/worksheet.ts';
import { count, some, someLines } from '../wording.ts';
import { planFlags } from './plan-flags.ts';
import type { Call, Outcome, Run } from './verb.ts';

export const review: Run = async (call) => {
  const feature = findFeature(call.path, call.values.feature);
  const { list } = loadTasks(feature);
  return call.values.accept ? accept(call, feature, list, call.values.accept) : ask(call, feature, list);
};

export const answerPathOf = ({ runs }: Feature) => shown(join(runs, 'review-answer.yml'));

/** Where there are interfaces, an answer and a plan go by them unless a flag says that these go by dependencies. */
function byDependencies(call: Call, feature: Feature): string[] {
  const { ordering: _, ...flags } = planFlags(call, feature.root);
  return answersWithInterfaces(feature, flags) ? ['--ordering', 'cautious'] : [];
}

/** The worksheet on dependencies. `command` stores its answer. */
export function ask(call: Call, feature: Feature, list: TaskList, command?: string): Outcome {
  const { settings } = loadSettings(feature.root, planFlags(call, feature.root));
  const review = loadReview(feature, list, call.switches.has('all'));
  const asked = unreviewed(list, review);
  if (asked.length === 0) {
    const next = call.command('plan');
    return {
      lines: ['Nothing to review: every pending task has its needs.', `Next: ${next}`],
      json: { status: 'reviewed', tasks: [], next },
    };
  }
  makeRunsFolder(feature);
  const answerPath = answerPathOf(feature);
  const path = join(feature.runs, 'review-worksheet.md');
  const next = command ?? call.command('review', '--accept', answerPath, ...byDependencies(call, feature));
  const estimate = estimator(settings);
  const effortOf = (task: Task, given?: number) => unitsFor(estimate(task, given).tokens, settings.token_unit);
  const { sheet, textOf } = worksheetOf(list, review, asked, effortOf);
  const names = { feature: feature.name, tasksPath: list.file, answerPath, accept: next };
  const text = textOf(sourceFiles(feature.root), names);
  writeText(path, `${text}\n`);
  return {
    lines: [text],
    json: { status: 'review', ...sheet, worksheet_path: shown(path), answer_path: answerPath, next },
  };
}

export function accept(call: Call, feature: Feature, list: TaskList, answerPath: string): Outcome {
  const file = shown(feature.review);
  const agreed = answersWithInterfaces(feature, planFlags(call, feature.root));
  const asked = (agreed ? unanswered : unreviewed)(list, loadReview(feature, list));
  const answer = readAnswer(readArgument(answerPath), answerPath, list, asked, agreed);
  const { entries, errors } = answer;
  const text = mergeAnswer(readIfThere(feature.review), file, answer, list);
  const merged = readReview(text, file, list);
  const stated = buildGraph(list, merged, agreed ? 'interfaces' : 'firm');
  errors.push(...cyclesOf(stated, merged, answer, answerPath));
  if (errors.length > 0) throw new Refusal(errors.sort((a, b) => a.line! - b.line!));
  writeText(feature.review, text);

  const own = [...entries.keys()]
    .filter((task) => merged.entries.get(task)?.stamped === false)
    .map((task) => list.tasks[task]!.id);
  const stored = entries.size - own.length;
  const kept = agreed ? [] : keptBySafeguards(buildGraph(list, merged, 'cautious'), stated, [...entries.keys()]);
  const unplaced = agreed ? [] : withoutFiles(stated, [...entries.keys()]);
  const overruled = stated.warnings.filter(({ code }) => code === 'prose-overruled').map(({ message }) => message);
  const ordering = agreed ? [] : byDependencies(call, feature);
  const next = call.command('plan', ...ordering);
  return {
    lines: [
      `Stored the review of ${count(stored, 'task')} in ${file}.`,
      own.length > 0 && `Left as a person wrote them: ${some(own)}.`,
      ...someLines(overruled, 5),
      kept.length > 0 &&
        'These waits are added, since reviews tend to miss their kind. If one is wrong, give its task `not_needs` and accept again:',
      ...someLines(
        kept.map(({ task, waits_for, detail }) => `${task} waits for ${waits_for.join(', ')}: ${detail}`),
        Infinity,
      ),
      unplaced.length > 0 &&
        `No file is known for ${some(unplaced, 200)}, so another subagent could write the same one. Add \`writes\` to the answer and accept it again before you plan.`,
      `Next: plan, with the flags that your instructions give, or else: ${call.command(statOf(planPathOf(feature.folder)) ? 'replan' : 'plan', '--agent-defaults', ...ordering)}`,
    ],
    json: { status: 'accepted', stored, path: file, safeguards: kept, overruled, without_files: unplaced, next },
  };
}
