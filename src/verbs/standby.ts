import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT } from '../diagnostic.ts';
import { agentLimits } from '../host/agent-limits.ts';
import { loadStandby } from '../host/standby-file.ts';
import { dismissed } from '../words/step.ts';
import { brief } from './brief.ts';
import { findLane } from './find-lane.ts';
import { POLL_MS, plannedOf } from './session.ts';
import { secondsToWait } from './step.ts';
import type { Run } from './verb.ts';

/** Waits while the first subagent agrees the interfaces. Then another gets its brief, and their launcher what the plan said. */
export const standby: Run = async (call) => {
  const lane = call.words.length > 0 ? findLane(call) : undefined;
  if (lane && !lane.ahead) return brief(call);
  const { root, runs } = lane?.ahead ?? plannedOf(call).feature;
  const deadline = Date.now() + secondsToWait(call, root) * 1000;
  const isAwaited = (team = loadStandby(runs)) => team && !team.started && (!lane || team.ids.includes(lane.id));
  while (isAwaited() && Date.now() < deadline) await sleep(POLL_MS);
  const team = loadStandby(runs);
  if (!isAwaited(team)) {
    if (lane) return brief(call);
    const { text = `No team waits. Run: ${call.command('prepare')}`, isBlocked = true } = team?.started ?? {};
    const [exitCode, status] = isBlocked ? [EXIT.blocked, 'blocked'] : [EXIT.fine, 'round'];
    return { exitCode, lines: [text], json: { status, text } };
  }
  const waits = Number(call.values.waited ?? 0) + 1;
  if (lane && !(waits < agentLimits(root).patience)) return dismissed(lane.id);
  const again = call.command('standby', ...(lane ? [lane.id, '--waited', String(waits)] : []));
  const relaunch = !lane && 'If the first subagent has ended, launch it again with the same command.';
  return { lines: ['WAIT: there is no plan yet.', relaunch, `Run again now: ${again}`], json: { status: 'wait' } };
};
