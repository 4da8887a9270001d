import type { Notice } from '../plan/run-view.ts';
import { shorten } from '../render/escape.ts';
import { isOpenFailure, keyOf } from '../run/checks.ts';
import type { BlockedBy, Question } from '../run/decide.ts';
import { checksOf, type Scene } from '../run/scene.ts';
import type { Stale } from '../run/standing.ts';
import type { Live, Loss, Overlap, RunState } from '../run/state.ts';
import type { Obstacle } from '../run/upcoming.ts';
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
  tasks: 'No task can be given to a subagent.',
  skipped: 'Only skipped tasks are left.',
};

/** Agents' shells cut long output. */
const MOST_NOTICES = 10;
const MOST_IDS = 20;

export function noticesOf(call: Pick<Voice, 'command'>, questions: Question[], scene: Scene): Notice[] {
  const { state, live } = scene;
  const choice = (label: string, verb: string, ...args: string[]) => ({ label, command: call.command(verb, ...args) });
  const doubted = questions
    .flatMap((question) => (question.kind === 'doubted' ? [question.id] : []))
    .slice(0, MOST_IDS);
  return questions.map((question): Notice => {
    switch (question.kind) {
      case 'overlap': {
        const lanes = state.round!.lanes.filter(({ agent_id }) => question.overlap.lanes.includes(agent_id));
        return {
          text: overlapText(question.overlap),
          tasks: lanes.flatMap(({ hand }) => hand.map(({ id }) => id)),
          choices: [
            choice('keep the file, once it is checked or mended by hand', 'collect', '--accept'),
            choice('run those tasks again, one subagent at a time', 'release'),
          ],
        };
      }
      case 'lost': {
        const tasks = [...new Set(question.losses.flatMap(({ task }) => task ?? []))];
        return {
          text: lossText(question.losses),
          tasks,
          choices: [
            choice('bring it back', 'restore'),
            ...(tasks.length > 0 ? [choice('do it again', 'mark', '--undo', ...tasks.slice(0, MOST_IDS))] : []),
            choice('go on without it', state.round ? 'collect' : 'next', '--accept'),
          ],
        };
      }
      case 'doubted':
        return {
          text: `${question.id} ${question.reason}.`,
          tasks: [question.id],
          choices: [
            choice('not done after all', 'mark', '--undo', ...doubted),
            choice('really done', 'mark', ...doubted),
          ],
        };
      case 'gate': {
        const { status, round, note } = question.gate;
        return {
          text:
            status === 'failed'
              ? `The tests failed after round ${round}: ${note}.`
              : `The tests have not run since round ${round}.`,
          tasks: [],
          choices:
            status === 'failed'
              ? [choice('mend the cause, then test again', 'gate'), choice('they pass now', 'gate', '--pass')]
              : [choice('run them', 'gate')],
        };
      }
      case 'checks': {
        const numbers = checksOf(scene).map(keyOf);
        const failed = question.results.filter((result) => isOpenFailure(result) && numbers.includes(result.key));
        const names = some(failed.map(({ key }) => String(numbers.indexOf(key) + 1)));
        const tried =
          state.tries > 0 && state.mends.length === 0 ? `, after ${count(state.tries, 'try', 'tries')} at mending` : '';
        return {
          text: `Check ${names} failed after round ${state.last_round}${tried}.`,
          tasks: state.written.filter((id) =>
            failed.some(({ named }) => state.receipts[id]!.files.some((file) => file in named)),
          ),
          output: failed.map(({ output, log }) => `${output}${log && `\nThe whole output is in ${log}.`}`).join('\n\n'),
          choices: [
            choice('mend the cause, then run the checks again', 'gate'),
            choice('let the failure stand, as when it was there before', 'gate', '--pass', '--reason', 'why'),
            choice('see what throwing the run away would undo', 'abort'),
          ],
        };
      }
      default: {
        const { id, why, waiting } = question.obstacle;
        return {
          text: obstacleText(question.obstacle, state, live),
          tasks: [id, ...waiting],
          choices: [
            choice('done by hand', 'mark', id),
            why === 'skipped'
              ? choice('take the skip back', 'release', '--unskip', id)
              : choice('give it to a subagent', 'next', '--launch', id),
            ...(state.skipped[id]?.unblock
              ? []
              : [choice('leave it undone, and let the rest go on', 'release', '--skip', '--unblock', id)]),
          ],
        };
      }
    }
  });
}

function overlapText({ path, kind, lanes: [first, ...others] }: Overlap): string {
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

function obstacleText({ id, why, waiting }: Obstacle, state: RunState, live: Live): string {
  const setback = state.setbacks[id];
  const what = {
    manual: 'is work for a person',
    skipped: 'is skipped',
    failed: `failed ${setback?.failures} times (${setback?.reason})`,
  };
  const behind = waiting.length > 0 ? ` (Waiting for it: ${some(waiting, 10)})` : '';
  return `${id} ${shorten(what[why], 200)}: ${shorten(live.get(id)!.description, 200)}${behind}`;
}

/** What to say when lost work is written off. */
export function givenUpLines(call: Pick<Voice, 'command'>, losses: Loss[], live: Live): string[] {
  if (losses.length === 0) return [];
  const ticked = [...new Set(losses.flatMap(({ task }) => (task && live.get(task)?.done ? [task] : [])))];
  const offer = `  Still ticked: ${some(ticked)}. To have that done again: ${call.command('mark', '--undo', ...ticked.slice(0, MOST_IDS))}`;
  return [`${lossText(losses)} Going on without it.`, ...(ticked.length > 0 ? [offer] : [])];
}

export function staleNotices(call: Pick<Voice, 'command'>, stale: Stale[]): Notice[] {
  const ids = stale.slice(0, MOST_IDS).map(({ id }) => id);
  return stale.map(({ id, built_on_it }) => ({
    text: `${id} was reworded after it was ticked${built_on_it.length > 0 ? `; built on it since: ${some(built_on_it, 8)}` : ''}.`,
    tasks: [id],
    choices: [
      { label: 'its work still holds, so clear this warning', command: call.command('mark', ...ids) },
      { label: 'do it again', command: call.command('mark', '--undo', ...ids) },
    ],
  }));
}

/** Notices in a row that have the same choices list them once. */
export function noticeLines(notices: Notice[]): string[] {
  const shown = notices.slice(0, MOST_NOTICES);
  const choicesOf = (notice: Notice | undefined) =>
    notice?.choices.map(({ label, command }) => `    ${label}: ${command}`) ?? [];
  const lines = shown.flatMap((notice, at) => {
    const choices = choicesOf(notice);
    const output = notice.output?.split('\n').map((line) => `  | ${line}`) ?? [];
    return [`  ${notice.text}`, ...output, ...(choices.join() === choicesOf(shown[at + 1]).join() ? [] : choices)];
  });
  return notices.length > shown.length ? [...lines, `  …and ${notices.length - shown.length} more`] : lines;
}
