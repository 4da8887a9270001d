import type { Notice } from '../plan/run-view.ts';
import { shorten } from '../render/escape.ts';
import { failedChecks } from '../run/checks.ts';
import { type BlockedBy, type Decision, doubts, tickedDespiteFailure } from '../run/decide.ts';
import type { PlannedScene, Scene } from '../run/scene.ts';
import { type Stale, staleTasks } from '../run/standing.ts';
import { inHand, type Live, type Loss, type Overlap } from '../run/state.ts';
import { type Obstacle, upcoming } from '../run/upcoming.ts';
import { count, some } from '../wording.ts';
import type { Voice } from './voice.ts';

/** The run's questions in words, the same for the terminal and the page. */

export const UNCHECKED =
  'This is not a git repository, so the changes could not be checked: reports are taken on trust.';

export const HEADLINES: Record<BlockedBy, string> = {
  decision: 'A decision is needed before this round can end.',
  doubted: 'A box is ticked for work that may not be done.',
  lost: 'Accepted work has been lost.',
  gate: 'The tests hold the run.',
  checks: 'The tests hold the run.',
  tasks: 'No task can be given to a subagent.',
  skipped: 'Only skipped tasks are left.',
};

/** Agents' shells cut long output. */
const MOST_NOTICES = 10;
const MOST_IDS = 20;

export type Commands = Pick<Voice, 'command'>;
/** What a person may do, and the arguments of the command that does it. */
type Choice = [label: string, verb: string, ...args: string[]];

function notice(voice: Commands, text: string, tasks: string[], ...offered: (Choice | false)[]): Notice {
  const choices = offered.filter((choice) => choice !== false);
  return { text, tasks, choices: choices.map(([label, ...words]) => ({ label, command: voice.command(...words) })) };
}

/** What a person must decide: lost work, files on which lanes met, and ticks that are doubted. */
export function questionsOf(voice: Commands, { state, live }: Scene): Notice[] {
  const { losses, round } = state;
  const tasks = [...new Set(losses.flatMap(({ task }) => task ?? []))];
  const redo: Choice = ['do it again', 'mark', '--undo', ...tasks.slice(0, MOST_IDS)];
  const accept: Choice = ['go on without it', round ? 'collect' : 'next', '--accept'];
  const lost = notice(voice, lossText(losses), tasks, ['bring it back', 'restore'], tasks.length > 0 && redo, accept);
  const met = (round?.overlaps ?? []).map((overlap) => {
    const held = round!.lanes.filter(({ agent_id }) => overlap.lanes.includes(agent_id)).flatMap(inHand);
    const keep: Choice = ['keep the file, once it is checked or mended by hand', 'collect', '--accept'];
    const retry: Choice = ['run those tasks again, one subagent at a time', 'release'];
    return notice(voice, overlapText(overlap), held, keep, retry);
  });
  return [...(losses.length > 0 ? [lost] : []), ...met, ...doubtNotices(voice, doubts(state, live))];
}

/** Boxes that are ticked, each with a reason to think that it should not be. */
function doubtNotices(voice: Commands, doubted: { id: string; reason: string }[]): Notice[] {
  const ids = doubted.slice(0, MOST_IDS).map(({ id }) => id);
  const undo: Choice = ['not done after all', 'mark', '--undo', ...ids];
  return doubted.map(({ id, reason }) =>
    notice(voice, `${id} ${reason}.`, [id], undo, ['really done', 'mark', ...ids]),
  );
}

export function gateNotice(voice: Commands, { state }: Scene): Notice {
  const { status, round, note } = state.gate!;
  if (status !== 'failed')
    return notice(voice, `The tests have not run since round ${round}.`, [], ['run them', 'gate']);
  const text = `The tests failed after round ${round}: ${note}.`;
  return notice(voice, text, [], ['mend the cause, then test again', 'gate'], ['they pass now', 'gate', '--pass']);
}

export function checksNotice(voice: Commands, scene: Scene): Notice {
  const { tries, last_round, written, receipts } = scene.state;
  const failed = failedChecks(scene);
  const tried = tries > 0 ? `, after ${count(tries, 'try', 'tries')} at mending` : '';
  const text = `Check ${some(failed.map(({ number }) => number))} failed after round ${last_round}${tried}.`;
  const tasks = written.filter((id) => failed.some(({ named }) => receipts[id]!.files.some((file) => file in named)));
  const output = failed.map(({ output, log }) => `${output}${log && `\nThe whole output is in ${log}.`}`).join('\n\n');
  const choices: Choice[] = [
    ['mend the cause, then run the checks again', 'gate'],
    ['let the failure stand, as when it was there before', 'gate', '--pass', '--reason', 'why'],
    ['see what throwing the run away would undo', 'abort'],
  ];
  return { ...notice(voice, text, tasks, ...choices), output };
}

export function overlapText({ path, kind, lanes: [first, ...others] }: Overlap): string {
  return kind === 'shared'
    ? `${[first, ...others].sort().join(' and ')} each changed ${path}, so one may have overwritten another.`
    : `${first} changed ${path}, which belongs to ${others.join(' and ')} in this round.`;
}

export function lossText(losses: Loss[]): string {
  const files = new Map<string | null, string[]>();
  for (const { task, path } of losses) files.set(task, [...(files.get(task) ?? []), path]);
  const parts = [...files].map(([task, paths]) => `${task ?? 'your uncommitted edits'} (${some(paths, 4)})`);
  return `Work has gone from the tree, as if stashed, reset or overwritten: ${some(parts, 12)}.`;
}

export function obstacleNotice(voice: Commands, { id, why, waiting }: Obstacle, { state, live }: Scene): Notice {
  const { failures, reason } = state.setbacks[id] ?? {};
  const what = {
    manual: 'is work for a person',
    skipped: 'is skipped',
    failed: `failed ${failures} times (${reason})`,
  };
  const behind = waiting.length > 0 ? ` (Waiting for it: ${some(waiting, 10)})` : '';
  return notice(
    voice,
    `${id} ${shorten(what[why], 200)}: ${shorten(live.get(id)!.description, 200)}${behind}`,
    [id, ...waiting],
    ['done by hand', 'mark', id],
    why === 'skipped' && ['take the skip back', 'release', '--unskip', id],
    why !== 'skipped' && ['give it to a subagent', 'next', '--launch', id],
    !state.skipped[id]?.unblock && ['leave it undone, and let the rest go on', 'release', '--skip', '--unblock', id],
  );
}

export function givenUpLines(voice: Commands, losses: Loss[], live: Live): string[] {
  if (losses.length === 0) return [];
  const ticked = [...new Set(losses.flatMap(({ task }) => (task && live.get(task)?.done ? [task] : [])))];
  const offer = `  Still ticked: ${some(ticked)}. To have that done again: ${voice.command('mark', '--undo', ...ticked.slice(0, MOST_IDS))}`;
  return [`${lossText(losses)} Going on without it.`, ...(ticked.length > 0 ? [offer] : [])];
}

export function staleNotices(voice: Commands, stale: Stale[]): Notice[] {
  const ids = stale.slice(0, MOST_IDS).map(({ id }) => id);
  const keep: Choice = ['its work still holds, so clear this warning', 'mark', ...ids];
  return stale.map(({ id, built_on_it }) => {
    const text = `${id} was reworded after it was ticked${built_on_it.length > 0 ? `; built on it since: ${some(built_on_it, 8)}` : ''}.`;
    return notice(voice, text, [id], keep, ['do it again', 'mark', '--undo', ...ids]);
  });
}

export function retryNotice(voice: Commands, text: string, ids: string[]): Notice {
  const skip: Choice = ['skip it', 'release', '--skip', ...ids];
  return notice(voice, text, ids, ['try it again', 'next'], ['done by hand', 'mark', ...ids], skip);
}

/** Tasks that are held back, or that failed and are to be retried. Work for a person is told only once it holds the run. */
function taskNotices(voice: Commands, scene: PlannedScene, holding: Obstacle[]): Notice[] {
  const { state, live } = scene;
  const obstacles = holding.length > 0 ? holding : upcoming(scene).obstacles.filter(({ why }) => why !== 'manual');
  const told = new Set([...obstacles.map(({ id }) => id), ...Object.keys(state.skipped)]);
  const retries = Object.entries(state.setbacks).flatMap(([id, { failures, reason }]) => {
    if (failures === 0 || live.get(id)?.done !== false || told.has(id)) return [];
    const text = `${id} failed: ${reason}. The next round tries it again.`;
    return state.round ? notice(voice, text, [id]) : retryNotice(voice, text, [id]);
  });
  return [...obstacles.map((obstacle) => obstacleNotice(voice, obstacle, scene)), ...retries];
}

/** All that `status` and the page tell of a run. `outdated` is why the plan no longer fits, if it does not. */
export function noticesOf(voice: Commands, scene: PlannedScene, decision: Decision, outdated?: string): Notice[] {
  const { state, live, graph } = scene;
  const { reason, obstacles = [] } = decision.status === 'blocked' ? decision : {};
  const output = state.mends.map(({ text }) => text).join('\n\n');
  const overruled = new Set(state.checked?.results.flatMap((result) => result.overruled ?? []));
  return [
    outdated !== undefined && notice(voice, outdated, [], ['plan what is left', 'replan']),
    ...questionsOf(voice, scene),
    reason === 'gate' && gateNotice(voice, scene),
    reason === 'checks' && checksNotice(voice, scene),
    ...taskNotices(voice, scene, obstacles),
    output !== '' && { ...notice(voice, 'This is being mended.', []), output },
    ...[...overruled].map((why) => notice(voice, `Failed checks were overruled: ${why}`, [])),
    ...doubtNotices(voice, tickedDespiteFailure(state, live)),
    ...staleNotices(voice, staleTasks(graph, state, live)),
  ].filter((each) => each !== false);
}

/** Notices in a row that have the same choices list them once. */
export function noticeLines(notices: Notice[]): string[] {
  const shown = notices.slice(0, MOST_NOTICES);
  const choicesOf = (each?: Notice) => each?.choices.map(({ label, command }) => `    ${label}: ${command}`) ?? [];
  const lines = shown.flatMap((each, at) => {
    const choices = choicesOf(each);
    const output = each.output?.split('\n').map((line) => `  | ${line}`) ?? [];
    return [`  ${each.text}`, ...output, ...(choices.join() === choicesOf(shown[at + 1]).join() ? [] : choices)];
  });
  return notices.length > shown.length ? [...lines, `  …and ${notices.length - shown.length} more`] : lines;
}
