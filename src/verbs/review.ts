import { join } from 'node:path';
import type { Call, Outcome, Run } from '../cli/verb.ts';
import { Refusal } from '../diagnostic.ts';
import { loadReview, loadTasks, planPathOf } from '../host/feature-files.ts';
import { readArgument, readIfThere, shown, statOf, writeText } from '../host/files.ts';
import { type Feature, findFeature } from '../host/project.ts';
import { makeRunsFolder } from '../host/run-store.ts';
import { loadSettings } from '../host/settings-files.ts';
import { buildGraph } from '../order/graph.ts';
import type { TaskList } from '../read/task-list.ts';
import { readAnswer } from '../review/answer.ts';
import { cyclesOf, keptBySafeguards, withoutFiles } from '../review/findings.ts';
import { mergeAnswer } from '../review/merge.ts';
import { readReview } from '../review/review.ts';
import { unreviewed, worksheetOf, worksheetText } from '../review/worksheet.ts';
import { count, some, someLines } from '../wording.ts';
import { planFlags } from './plan-flags.ts';

/** Agents' shells cut longer output. */
const LONGEST_PRINTED = 7500;

export const review: Run = async (call) => {
  const feature = findFeature(call.path, call.values.feature);
  const { list } = loadTasks(feature);
  return call.values.accept ? accept(call, feature, list, call.values.accept) : ask(call, feature, list);
};

function ask(call: Call, feature: Feature, list: TaskList): Outcome {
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
  const answerPath = shown(join(feature.runs, 'review-answer.yml'));
  const path = join(feature.runs, 'review-worksheet.md');
  const next = call.command('review', '--accept', answerPath);
  const sheet = worksheetOf({ list, review, settings }, asked);
  const text = worksheetText(sheet, { feature: feature.name, tasksPath: list.file, answerPath, accept: next });
  writeText(path, `${text}\n`);
  const pointer = [
    `${count(asked.length, 'task')} to review. The worksheet is too long to print.`,
    `Next: read all of ${shown(path)}, write the answer that it asks for to ${answerPath}, and run:`,
    `  ${next}`,
  ];
  return {
    lines: text.length > LONGEST_PRINTED ? pointer : [text],
    json: { status: 'review', ...sheet, worksheet_path: shown(path), answer_path: answerPath, next },
  };
}

function accept(call: Call, feature: Feature, list: TaskList, answerPath: string): Outcome {
  const file = shown(feature.review);
  const asked = unreviewed(list, loadReview(feature, list));
  const { entries, errors } = readAnswer(readArgument(answerPath), answerPath, list, asked);
  const text = mergeAnswer(readIfThere(feature.review), file, entries, list);
  const merged = readReview(text, file, list);
  const stated = buildGraph(list, merged, 'firm');
  errors.push(...cyclesOf(stated, merged, entries, answerPath));
  if (errors.length > 0) throw new Refusal(errors.sort((a, b) => a.line! - b.line!));
  writeText(feature.review, text);

  const own = [...entries.keys()]
    .filter((task) => merged.entries.get(task)?.stamped === false)
    .map((task) => list.tasks[task]!.id);
  const kept = keptBySafeguards(buildGraph(list, merged, 'cautious'), stated, [...entries.keys()]);
  const unplaced = withoutFiles(stated, [...entries.keys()]);
  const next = call.command('plan');
  return {
    lines: [
      `Stored the review of ${count(entries.size - own.length, 'task')} in ${file}.`,
      own.length > 0 && `Left as a person wrote them: ${some(own)}.`,
      kept.length > 0 && 'Safeguards add these edges, of kinds that reviews tend to miss. Leave them as they are:',
      ...someLines(
        kept.map(({ task, waits_for, detail }) => `${task} waits for ${some(waits_for, 6)}: ${detail}`),
        10,
      ),
      unplaced.length > 0 &&
        `No file is known for ${some(unplaced, 200)}, so another lane could write the same one. Add \`writes\` to the answer and accept it again before you plan.`,
      `Next: ${next}${statOf(planPathOf(feature.folder)) ? " (or replan, which keeps the last plan's flags)" : ''}`,
    ],
    json: {
      status: 'accepted',
      stored: entries.size - own.length,
      path: file,
      safeguards: kept,
      without_files: unplaced,
      next,
    },
  };
}
