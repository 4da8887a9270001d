import Mustache from 'mustache';
import briefTemplate from '../../templates/lane-brief.md?raw';
import checkTemplate from '../../templates/lane-check.md?raw';
import tasksTemplate from '../../templates/lane-tasks.md?raw';
import soloTemplate from '../../templates/solo-brief.md?raw';
import { groupBy } from '../collections.ts';
import type { PlannedTask } from '../plan/schedule.ts';
import { markdownCode, markdownText } from '../render/escape.ts';
import { resultsOf } from '../run/checks.ts';
import { remarksOnTasks } from '../run/last-words.ts';
import { hasInterfaces, hasMenders, isSolo, keepsLanes, type PlannedScene, type Scene } from '../run/scene.ts';
import { inHand, type Lane, type RunState, type Setback } from '../run/state.ts';
import { some } from '../wording.ts';
import type { Voice } from './voice.ts';

/** All that a lane is told. It stands alone: the subagent that reads it knows nothing else. */

const MAX_NOTES = 6;
/** Characters of source in one step. */
const MAX_SHOWN = 14_000;

const render = (template: string, view: object) =>
  Mustache.render(template, view, { tasks: tasksTemplate }, { escape: String });

const checkLabels = (scene: Scene) => resultsOf(scene).map(({ label }) => markdownCode(label));

export function briefOf(voice: Voice, scene: PlannedScene, lane: Lane): string {
  const { graph, state } = scene;
  const documents = voice.documents();
  const interfaces = hasInterfaces(scene) ? voice.interfaces() : undefined;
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
  return render(isSolo(scene) && keepsLanes(scene) ? soloTemplate : briefTemplate, {
    ...handView(scene, lane),
    agent: markdownText(lane.agent_id),
    feature: markdownText(graph.schedule.feature),
    round: round.number,
    totalRounds: round.total,
    root: markdownCode(voice.root),
    documents: documents.map(markdownCode),
    hasDocuments: documents.length > 0,
    handovers: round.handovers,
    step: voice.laneCommand('step', lane.id),
    interfaces: interfaces && fenced(interfaces.trim()),
    asks: round.handovers && !keepsLanes(scene),
    scriptChecks: hasMenders(scene),
    checks: checkLabels(scene).join(', '),
    hostNote: voice.waitingNote,
    others,
    shared: others.length > 0,
    tasksPath: markdownCode(voice.tasks),
    reportPath: markdownCode(lane.report_path),
  });
}

/** The tasks in a lane's hand in full, with the notes and the files that they build on, which saves it a call to read them. */
export function handText(voice: Voice, scene: PlannedScene, lane: Lane): string {
  const { graph, state, tree } = scene;
  if (isSolo(scene) && keepsLanes(scene)) return listOf(scene, lane);
  const seen = new Set([...lane.done, ...graph.ancestors(lane.done)]);
  const unseen = graph.ancestors(inHand(lane)).filter((id) => !seen.has(id));
  const built = unseen.flatMap(
    (id) => state.receipts[id]?.files.filter((path) => graph.byId.get(id)?.file_paths.includes(path)) ?? [],
  );
  const own = new Set(lane.done.flatMap((id) => state.receipts[id]?.files ?? []));
  const edited = lane.hand.flatMap(({ files }) => files).filter((path) => !own.has(path));
  let room = MAX_SHOWN;
  const sources = [...new Set([...edited, ...built])].slice(0, 40).flatMap((path) => {
    // A file that is hidden, or that git ignores, may hold secrets.
    const text = tree?.visible.has(path) && !/(?:^|\/)\.[^./]/.test(path) ? voice.smallText(path) : undefined;
    if (!text || text.length > room) return [];
    room -= text.length;
    return [{ path: markdownCode(path), text: fenced(text.trimEnd()) }];
  });
  return render(tasksTemplate, { ...handView(scene, lane), sources }).trimEnd();
}

/** An agent that has every task needs no files or notes with each, and a long list must fit one output. */
function listOf({ graph, state }: PlannedScene, lane: Lane): string {
  const tasks = inHand(lane).flatMap((id) => graph.byId.get(id) ?? []);
  const lines = tasks.flatMap(({ id, phase, description, details }, at) => [
    phase !== tasks[at - 1]?.phase && `# ${phase}`,
    `${id} ${description}`,
    details,
  ]);
  const retries = tasks.flatMap(({ id }) => (state.setbacks[id] ? `${id}: ${retryOf(state.setbacks[id])}` : []));
  return [fenced(lines.filter(Boolean).join('\n')), ...retries].join('\n');
}

function retryOf({ reason, files }: Setback): string {
  const partial = ` It left partial work in ${some(files.map(markdownCode), 30)}: read that first, keep what is right and finish it.`;
  return `This is a retry. Last time: ${markdownText(reason)}.${files.length > 0 ? partial : ''}`;
}

export function fenced(text: string): string {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}text\n${text}\n${fence}`;
}

/** For the last lane at work, where the script does not run checks beside the lanes. */
export function wholeText(voice: Voice, scene: Scene): string {
  const remarks = remarksOnTasks(scene.state).slice(0, 12).map(markdownText);
  const quickstart = voice.documents().find((path) => path.endsWith('/quickstart.md'));
  return render(checkTemplate, {
    testCommand: scene.rules.byHand && markdownCode(scene.rules.byHand),
    checks: checkLabels(scene).join(', '),
    quickstart: quickstart && markdownCode(quickstart),
    remarks,
    hasRemarks: remarks.length > 0,
  }).trimEnd();
}

function handView(scene: PlannedScene, lane: Lane) {
  const { graph, state } = scene;
  const notes = notesFor(scene, lane);
  const tasks = inHand(lane).flatMap((id) => graph.byId.get(id) ?? []);
  const { walkthrough } = graph.schedule;
  return {
    tasks: tasks.map((task) => taskView(task, state, inHand(lane), keepsLanes(scene))),
    notes,
    hasNotes: notes.length > 0,
    walkthrough: walkthrough && walkthrough.file in lane.claimed && markdownCode(walkthrough.file),
  };
}

function taskView(task: PlannedTask, state: RunState, hand: string[], isCovered: boolean) {
  const setback = state.setbacks[task.id];
  const awaited = task.fails_until.filter((id) => !state.receipts[id] && !hand.includes(id));
  return {
    id: task.id,
    phase: markdownText(task.phase),
    text: fenced([task.description, task.details].filter(Boolean).join('\n')),
    files:
      task.file_paths.length > 0
        ? `Files: ${task.file_paths.map(markdownCode).join(', ')}`
        : task.check_only
          ? 'It names no file.'
          : "It names no file. If its work goes into another task's file, name that file in --reason.",
    hints: [
      awaited.length > 0 &&
        `This test is written first, so it may fail until ${some(awaited, 6)} ${awaited.length > 1 ? 'are' : 'is'} done.`,
      task.check_only &&
        (isCovered
          ? "If the project's checks show this, leave it to them: report it done, and it is ticked once they pass. Otherwise see that it holds."
          : 'This may need no change. It is done if what it checks holds of the result, whatever the order of writing, after any fixes that it asks for. Otherwise it has failed.'),
      setback && retryOf(setback),
    ].filter(Boolean),
  };
}

/** What other lanes wrote and noted for the ancestors of a lane's hand, nearest first. */
function notesFor({ graph, state }: PlannedScene, lane: Lane): string[] {
  const others = graph.ancestors(inHand(lane)).filter((id) => state.receipts[id] && !lane.done.includes(id));
  const receiptOf = (id: string) => state.receipts[id]!;
  return [...groupBy(others, (id) => `${receiptOf(id).lane} ${receiptOf(id).finished_at}`).values()]
    .map((ids) => ({ ...receiptOf(ids[0]!), ids, files: [...new Set(ids.flatMap((id) => receiptOf(id).files))] }))
    .filter(({ files, notes }) => files.length > 0 || notes)
    .slice(0, MAX_NOTES)
    .map(({ ids, files, notes }) => {
      const parts = [markdownCode(notes), files.length > 0 && `in ${some(files.map(markdownCode), 6)}`];
      return `${some(ids.sort(), 6)}: ${parts.filter(Boolean).join(' ')}`;
    });
}
