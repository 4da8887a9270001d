import Mustache from 'mustache';
import briefTemplate from '../../templates/lane-brief.md?raw';
import checkTemplate from '../../templates/lane-check.md?raw';
import tasksTemplate from '../../templates/lane-tasks.md?raw';
import type { PlannedTask } from '../plan/schedule.ts';
import { markdownCode, markdownText } from '../render/escape.ts';
import { some } from '../wording.ts';
import type { Graph } from './graph.ts';
import { type Claim, inHand, type RunState } from './state.ts';

/** All that a lane is told. It stands alone: the subagent that reads it knows nothing else. */

const MAX_NOTES = 6;
/** Characters of source in one step. Agents' shells cut long output. */
const MAX_SHOWN = 14_000;
/** Well under the two minutes after which hosts stop a shell command. */
export const DEFAULT_WAIT = 75;

export interface Surroundings {
  root: string;
  tasksPath: string;
  /** The spec, plan, constitution and other documents that exist. */
  documents: string[];
  /** The lane's `step` command. */
  step: string;
}

const render = (template: string, view: object) =>
  Mustache.render(template, view, { tasks: tasksTemplate }, { escape: String });

export function briefOf(graph: Graph, state: RunState, lane: Claim, around: Surroundings): string {
  const round = state.round!;
  const others = round.lanes
    .filter(({ id }) => id !== lane.id)
    .map(({ agent_id, hand }) => {
      const files = [...new Set(hand.flatMap((task) => task.files))].map(markdownCode).join(', ');
      const unnamed = hand
        .filter((task) => task.files.length === 0 && !task.check_only)
        .map(({ id }) => `${id} (${markdownText(graph.byId.get(id)!.description)})`);
      const owned = [files, unnamed.length > 0 && `the files of ${some(unnamed, 5)}`].filter(Boolean);
      return `${markdownText(agent_id)}: ${owned.join(', and ') || 'none'}`;
    });
  return render(briefTemplate, {
    ...handView(graph, state, lane),
    agent: markdownText(lane.agent_id),
    feature: markdownText(graph.schedule.feature),
    round: round.number,
    totalRounds: round.total,
    root: markdownCode(around.root),
    documents: around.documents.map(markdownCode),
    hasDocuments: around.documents.length > 0,
    handovers: round.handovers,
    step: around.step,
    wait: DEFAULT_WAIT,
    others,
    shared: others.length > 0,
    tasksPath: markdownCode(around.tasksPath),
    reportPath: markdownCode(lane.report_path),
  });
}

/** The tasks in a lane's hand in full, with the notes and the files that they build on, which saves it a call to read them. */
export function handText(
  graph: Graph,
  state: RunState,
  lane: Claim,
  read: (path: string) => string | undefined,
): string {
  const seen = new Set([...lane.done, ...graph.ancestors(lane.done)]);
  const unseen = graph.ancestors(inHand(lane)).filter((id) => !seen.has(id));
  const built = unseen.flatMap(
    (id) => state.receipts[id]?.files.filter((path) => graph.byId.get(id)?.file_paths.includes(path)) ?? [],
  );
  const own = new Set(lane.done.flatMap((id) => state.receipts[id]?.files ?? []));
  const edited = lane.hand.flatMap(({ files }) => files).filter((path) => !own.has(path));
  let room = MAX_SHOWN;
  const sources = [...new Set([...edited, ...built])].slice(0, 40).flatMap((path) => {
    const text = read(path);
    if (!text || text.length > room) return [];
    room -= text.length;
    return [{ path: markdownCode(path), text: fenced(text.trimEnd()) }];
  });
  return render(tasksTemplate, { ...handView(graph, state, lane), sources }).trimEnd();
}

function fenced(text: string): string {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}text\n${text}\n${fence}`;
}

export function checkText(state: RunState, around: Surroundings, testCommand: string | undefined): string {
  const remarks = remarksOf(state).slice(0, 12).map(markdownText);
  const quickstart = around.documents.find((path) => path.endsWith('/quickstart.md'));
  return render(checkTemplate, {
    testCommand: testCommand && markdownCode(testCommand),
    quickstart: quickstart && markdownCode(quickstart),
    remarks,
    hasRemarks: remarks.length > 0,
  }).trimEnd();
}

/** What the receipts say beyond "done". Tasks with the same remark share a line. */
export function remarksOf({ receipts }: RunState): string[] {
  const byRemark = new Map<string, string[]>();
  for (const [id, { remarks }] of Object.entries(receipts))
    for (const remark of remarks) byRemark.set(remark, [...(byRemark.get(remark) ?? []), id]);
  return [...byRemark].map(([remark, ids]) => `${some(ids)}: ${remark}`);
}

function handView(graph: Graph, state: RunState, lane: Claim) {
  const notes = notesFor(graph, state, lane);
  const tasks = inHand(lane).flatMap((id) => graph.byId.get(id) ?? []);
  return { tasks: tasks.map((task) => taskView(task, state)), notes, hasNotes: notes.length > 0 };
}

function taskView(task: PlannedTask, state: RunState) {
  const setback = state.setbacks[task.id];
  const awaited = task.fails_until.filter((id) => !state.receipts[id]);
  const partial = setback?.files.length
    ? ` It left partial work in ${some(setback.files.map(markdownCode), 30)}: read that first, keep what is right and finish it.`
    : '';
  return {
    id: task.id,
    phase: markdownText(task.phase),
    text: fenced([task.description, task.details].filter(Boolean).join('\n')),
    files: task.file_paths.length > 0 ? `Files: ${task.file_paths.map(markdownCode).join(', ')}` : 'It names no file.',
    hints: [
      awaited.length > 0 &&
        `This test is written first, so it may fail until ${some(awaited, 6)} ${awaited.length > 1 ? 'are' : 'is'} done.`,
      task.check_only &&
        'This may need no change. It is done if what it checks holds of the result, whatever the order of writing, after any fixes that it asks for. Otherwise it has failed.',
      setback && `This is a retry. Last time: ${markdownText(setback.reason)}.${partial}`,
    ].filter(Boolean),
  };
}

/** What other lanes wrote and noted for the ancestors of a lane's hand, nearest first. */
function notesFor(graph: Graph, state: RunState, lane: Claim): string[] {
  const steps = new Map<string, { ids: string[]; files: string[]; notes: string }>();
  for (const id of graph.ancestors(inHand(lane))) {
    const receipt = state.receipts[id];
    if (!receipt || lane.done.includes(id)) continue;
    const key = `${receipt.lane} ${receipt.finished_at}`;
    const step = steps.get(key) ?? { ids: [], files: [], notes: receipt.notes };
    steps.set(key, { ...step, ids: [...step.ids, id], files: [...new Set([...step.files, ...receipt.files])] });
  }
  return [...steps.values()]
    .filter(({ files, notes }) => files.length > 0 || notes)
    .slice(0, MAX_NOTES)
    .map(({ ids, files, notes }) => {
      const parts = [markdownCode(notes), files.length > 0 && `in ${some(files.map(markdownCode), 6)}`];
      return `${some(ids.sort(), 6)}: ${parts.filter(Boolean).join(' ')}`;
    });
}
