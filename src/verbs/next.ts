import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, EXIT, Refusal } from '../diagnostic.ts';
import { shown, writeText } from '../host/files.ts';
import { dueHooks, hookStep } from '../host/hooks.ts';
import { loadState, runFolders } from '../host/run-store.ts';
import type { Result } from '../run/handle.ts';
import { isSolo, type PlannedScene } from '../run/scene.ts';
import { staleTasks } from '../run/standing.ts';
import { briefOf } from '../words/brief.ts';
import { done } from '../words/done.ts';
import { inFlight } from '../words/flight.ts';
import { gatePassed } from '../words/gate.ts';
import { blocked, held, launched, launchedAhead } from '../words/next.ts';
import { givenUpLines, noticeLines, staleNotices } from '../words/notices.ts';
import { firstStep } from './brief.ts';
import { idsNamed, requirePlan, type Session, untilAnswered } from './session.ts';
import type { Call, Outcome } from './verb.ts';

/** `ahead` are the ids of subagents that were launched before the plan, and wait for this round. */
export async function next(call: Call, ahead: string[] = []): Promise<Outcome> {
  const planned = requirePlan(call);
  const { feature, schedule } = planned;
  const place = { round: null, total_rounds: schedule.rounds.at(-1)?.round ?? 0, lanes: [] };
  const preface: string[] = [];
  return untilAnswered(call, planned, (session) => {
    requireCurrent(session);
    const rival = runFolders(feature.root).find((runs) => runs !== feature.runs && loadState({ runs }).round);
    const result = session.perform('next', {
      requireGate: call.switches.has('require-gate'),
      accept: call.switches.has('accept'),
      forced: idsNamed([call.values.launch ?? ''], session),
      rival: rival && basename(rival),
      salt: ahead[0]?.split('-').at(-1) ?? randomBytes(2).toString('hex'),
    });
    preface.push(...givenUpLines(call, result.givenUp, session.live));
    const outcome = worded(session as Session & PlannedScene, result, ahead);
    if (!outcome) return undefined;
    const stale = staleTasks(session.graph, session.state, session.live);
    const warning = stale.length > 0 ? ['Tell the user, and go on:', ...noticeLines(staleNotices(call, stale))] : [];
    const lines = [...preface, ...warning, ...outcome.lines];
    return { ...outcome, lines, json: { ...place, stale, ...outcome.json } };
  });
}

function requireCurrent({ call, feature, graph, outdated: message }: Session): void {
  if (!message) return;
  const review = `\nTo keep the plan fast, first review what changed: ${call.command('review')}`;
  const fix = `Re-plan, which keeps what is ticked or in flight: ${call.command('replan')}${graph!.schedule.review.reviewed > 0 ? review : ''}`;
  throw new Refusal({ code: 'stale-plan', file: shown(feature.tasks), message, fix });
}

/** While the checks run there is no answer yet, so the command waits and asks again. */
function worded(session: Session & PlannedScene, result: Result<'next'>, ahead: string[]): Outcome | undefined {
  const { call, feature, list, voice } = session;
  switch (result.status) {
    case 'checks':
      return undefined;
    case 'in_flight':
      return inFlight(voice, session, result.flight);
    case 'blocked':
      return held(voice, session, result);
    case 'other_feature':
      return blocked(result.status, `Subagents of ${result.rival} are in flight in this working tree.`, [
        `Finish that round first. If they are gone, run \`release --feature ${result.rival}\`.`,
      ]);
    case 'commit': {
      const { lines, json } = gatePassed(voice, session, feature.name, result.tested);
      return { exitCode: EXIT.blocked, lines, json: { ...json, status: 'blocked', reason: 'commit', round: null } };
    }
    case 'done': {
      const hooks = dueHooks(feature.root, 'after_implement');
      const remarks = [...result.remarks, ...list.warnings.filter(({ code }) => code === 'open-boxes').map(describe)];
      const hookSteps = hooks.map((hook) => hookStep(feature.root, hook));
      const { lines, json } = done(voice, session, result.outside, remarks, hookSteps);
      return { lines, json: { ...json, hooks } };
    }
    default: {
      const { lanes } = session.state.round!;
      for (const lane of lanes) {
        writeText(join(feature.root, lane.brief_path), briefOf(voice, session, lane));
        // The state may have been deleted while its reports were not.
        rmSync(join(feature.root, lane.report_path), { force: true });
      }
      if (ahead.includes(lanes[0]!.id)) return launchedAhead(voice, session, ahead);
      const outcome = launched(voice, session);
      // A program that reads JSON launches the lane itself.
      const isOwn = isSolo(session) && call.values.format !== 'json';
      return isOwn ? { ...outcome, lines: [...outcome.lines, ...firstStep(session, lanes[0]!.id)] } : outcome;
    }
  }
}
