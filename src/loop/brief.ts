import Mustache from 'mustache';
import template from '../../templates/lane-brief.md?raw';
import type { PlannedTask, Schedule } from '../plan/schedule.ts';
import { markdownCode, markdownText } from '../render/escape.ts';
import { some } from '../wording.ts';
import { predecessorsIn } from './dispatch.ts';
import { type ClaimedLane, idsOf, type RunState } from './state.ts';

const MAX_NOTES = 10;

export interface BriefContext {
  schedule: Schedule;
  state: RunState;
  tasksPath: string;
  /** The spec, plan, constitution and other documents that exist. */
  documents: string[];
}

/** A lane's brief. It stands alone: the subagent that reads it knows nothing else. */
export function briefOf(lane: ClaimedLane, { schedule, state, tasksPath, documents }: BriefContext): string {
  const claim = state.claim!;
  const byId = new Map(schedule.tasks.map((task) => [task.id, task]));
  const others = claim.lanes
    .filter((other) => other !== lane)
    .map(({ agent_id, tasks }) => {
      const files = [...new Set(tasks.flatMap((task) => task.files))].map(markdownCode).join(', ');
      const unnamed = tasks
        .filter((task) => task.files.length === 0 && !task.check_only)
        .map(({ id }) => `${id} (${markdownText(byId.get(id)!.description)})`);
      return `${markdownText(agent_id)}: ${[files, unnamed.length > 0 && `the files of ${some(unnamed, 5)}`].filter(Boolean).join(', and ') || 'none'}`;
    });
  const notes = notesFor(lane, schedule, state);
  const view = {
    agent: markdownText(lane.agent_id),
    feature: markdownText(schedule.feature),
    round: claim.round,
    totalRounds: claim.total_rounds,
    documents: documents.map(markdownCode),
    hasDocuments: documents.length > 0,
    tasks: idsOf(lane).map((id) => taskView(byId.get(id)!, state)),
    notes,
    hasNotes: notes.length > 0,
    others,
    shared: others.length > 0,
    alone: others.length === 0,
    tasksPath: markdownCode(tasksPath),
    reportPath: markdownCode(lane.report_path),
  };
  return Mustache.render(template, view, {}, { escape: String });
}

function taskView(task: PlannedTask, state: RunState) {
  const text = [task.description, task.details].filter(Boolean).join('\n');
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  const setback = state.setbacks[task.id];
  const awaited = task.fails_until.filter((id) => !state.receipts[id]);
  const partial = setback?.files.length
    ? ` It left partial work in ${some(setback.files.map(markdownCode), 30)}: read that first, keep what is right and finish it.`
    : '';
  return {
    id: task.id,
    phase: markdownText(task.phase),
    text: `${fence}text\n${text}\n${fence}`,
    files: task.file_paths.length > 0 ? `Files: ${task.file_paths.map(markdownCode).join(', ')}` : 'It names no file.',
    hints: [
      awaited.length > 0 &&
        `This test is written first, so it may fail until ${some(awaited, 6)} ${awaited.length > 1 ? 'are' : 'is'} done.`,
      task.check_only &&
        'This may need no change. It is DONE if what it checks holds, after any fixes that it asks for, and otherwise FAILED with what you saw.',
      setback && `This is a retry. Last time: ${markdownText(setback.reason)}.${partial}`,
    ].filter(Boolean),
  };
}

/** What the lanes of a lane's ancestors noted, nearest first. */
function notesFor(lane: ClaimedLane, schedule: Schedule, state: RunState): string[] {
  const predecessors = predecessorsIn(schedule);
  const reached = new Set(idsOf(lane));
  const authors = new Map<string, string[]>();
  for (const id of reached) {
    for (const other of predecessors.get(id) ?? []) reached.add(other);
    const notes = state.receipts[id]?.notes;
    if (notes && !authors.get(notes)?.unshift(id)) authors.set(notes, [id]);
  }
  return [...authors].slice(0, MAX_NOTES).map(([notes, ids]) => `${some(ids, 6)}: ${markdownCode(notes)}`);
}
