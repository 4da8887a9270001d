import { EXIT } from '../diagnostic.ts';
import type { Decision } from '../run/decide.ts';
import { isSolo, type Scene } from '../run/scene.ts';
import type { Lane } from '../run/state.ts';
import { count, some } from '../wording.ts';
import { laneJson } from './flight.ts';
import { gateFailed, gateStep } from './gate.ts';
import { gateNotice, HEADLINES, noticeLines, obstacleNotice, questionsOf, UNCHECKED } from './notices.ts';
import type { Outcome, Voice } from './voice.ts';

/** What `next` says of a round that it begins, and of a run that is held. */

export function launched(voice: Voice, scene: Scene): Outcome {
  const { number, total, lanes, base } = scene.state.round!;
  const modelOf = ({ model, provider }: Lane) => (model ? ` [model: ${model}${provider ? `, ${provider}` : ''}]` : '');
  // With very many lanes their command is given once, to stay within what agents' shells show.
  const many = lanes.length > 12;
  const rows = lanes.map((lane) => {
    const work = some(lane.planned, many ? 1 : 8, ' ') || 'to mend';
    return `  ${lane.agent_id}${modelOf(lane)} (${work}): ${many ? lane.id : voice.laneCommand('brief', lane.id)}`;
  });
  const how = many ? voice.laneCommand('brief', 'ITS_ID') : 'its command';
  const described = lanes.map((lane) => laneJson(voice, lane));
  const collect = voice.command('collect');
  return {
    lines: isSolo(scene)
      ? [
          `Round ${number} of ${total}: launch no subagent. One would do it all, so follow its brief yourself. After its STOP, run: ${collect}`,
          base === null && UNCHECKED,
          `\n${described[0]!.brief.trimEnd()}\n`,
        ]
      : [
          `Round ${number} of ${total}: launch ${count(lanes.length, 'subagent')}${lanes.length > 1 ? ', all at once' : ''}. Each runs ${how} and does what the brief that it prints says.`,
          ...rows,
          base === null && UNCHECKED,
          `Next: when every subagent has ended, run: ${collect}`,
        ],
    json: { status: 'round', round: number, lanes: described, checked: base !== null, next: collect },
  };
}

/** The round's first subagents are running already. The plan may have work for more, or for fewer. */
export function launchedAhead(voice: Voice, scene: Scene, ahead: string[]): Outcome {
  const { number, total, lanes, base } = scene.state.round!;
  const more = lanes.flatMap(({ id }) => (ahead.includes(id) ? [] : `  ${voice.laneCommand('brief', id)}`));
  const lines = [
    `Round ${number} of ${total} has begun, with ${count(lanes.length, 'subagent')}. Any others end by themselves.`,
    ...(more.length > 0 ? ['Launch these too, all at once:', ...more] : []),
    base === null && UNCHECKED,
    `Next: when every subagent has ended, run: ${voice.command('collect')}`,
  ];
  return { ...launched(voice, scene), lines };
}

export const blocked = (reason: string, headline: string, lines: Outcome['lines'], facts: object = {}): Outcome => ({
  exitCode: EXIT.blocked,
  lines: [`BLOCKED: ${headline}`, ...lines],
  json: { ...facts, status: 'blocked', reason, message: [headline, ...lines].filter(Boolean).join('\n') },
});

export function held(voice: Voice, scene: Scene, { reason, obstacles }: Decision & { status: 'blocked' }): Outcome {
  const { gate, round, losses, skipped } = scene.state;
  if (reason === 'checks') {
    const { lines, json } = gateFailed(voice, scene);
    return blocked('gate', lines[0] as string, lines.slice(1), json);
  }
  if (reason === 'gate') {
    const first = gate!.status === 'failed' && 'Mend the cause first.';
    return blocked(reason, gateNotice(voice, scene).text, [first, ...gateStep(voice, scene)]);
  }
  const facts = {
    ...(round && { round: round.number }),
    ...(losses.length > 0 && {
      lost: [...new Set(losses.map(({ path }) => path))].sort(),
      lost_tasks: [...new Set(losses.flatMap(({ task }) => task ?? []))],
    }),
    ...(obstacles.length > 0 && { blocked: obstacles }),
  };
  if (reason === 'skipped') {
    const stop = `Next: stop, and tell the user what was built and that the feature is not complete without ${some(obstacles.map(({ id }) => id))}.`;
    const later = `  To take one up later: ${voice.command('release', '--unskip', obstacles[0]!.id)}`;
    return blocked(reason, HEADLINES[reason], [stop, later], facts);
  }
  const open = obstacles.filter(({ id }) => !skipped[id]?.unblock);
  const notices = [...questionsOf(voice, scene), ...open.map((obstacle) => obstacleNotice(voice, obstacle, scene))];
  return blocked(reason, HEADLINES[reason], ['Ask the user:', ...noticeLines(notices)], facts);
}
